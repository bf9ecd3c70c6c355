import type { Simulation } from 'tickless';
import { MAX_ITEM_COUNT } from './model-views.ts';
import type { SeriesView } from './protocol.ts';
import { TimeSeries } from './time-series.ts';

const MAX_SERIES_COUNT = 6;

type Gauge = { name: string; readValue: () => number; series: TimeSeries };

/** The start time of a sampler, and its series in the order of their creation. */
export interface SamplerState {
  startTime: number;
  series: TimeSeries[];
}

/** Samples queue lengths and levels between every two events, so the charts miss no change, at any speed. */
export class Sampler {
  readonly #sim: Simulation;
  readonly #startTime: number;
  readonly #gauges = { lines: [] as Gauge[], levels: [] as Gauge[] };
  readonly #registeredItems = new Set<object>();
  readonly #series: TimeSeries[];
  #nextScanPosition = 0;

  /** Continues the series of `state`, up to `endTime`, if `sim` has the same objects as when `state` was saved. */
  constructor(sim: Simulation, state?: SamplerState, endTime?: number) {
    this.#sim = sim;
    this.#startTime = state?.startTime ?? sim.now;
    this.#series = state?.series.map((series) => series.createCopy(endTime)) ?? [];
  }

  saveState(): SamplerState {
    return { startTime: this.#startTime, series: this.#series.map((series) => series.createCopy()) };
  }

  /** Reads every gauge. As in the report, zero-duration values are recorded for levels but not for queue lengths. */
  sampleGauges(): void {
    const { now, eventCount } = this.#sim;
    if (eventCount >= this.#nextScanPosition) this.#scanModel();
    for (const { readValue, series } of this.#gauges.lines) series.recordValue(now, readValue(), false);
    for (const { readValue, series } of this.#gauges.levels) series.recordValue(now, readValue(), true);
  }

  /** Returns the series `selectedName`, or the first few if there is no such series. */
  getView(kind: 'lines' | 'levels', selectedName: string | undefined): SeriesView {
    this.#scanModel();
    this.sampleGauges();
    const gauges = this.#gauges[kind];
    const selectedGauge = gauges.find(({ name }) => name === selectedName);
    const series = (selectedGauge ? [selectedGauge] : gauges.slice(0, MAX_SERIES_COUNT)).map(({ name, series }) => ({
      name,
      points: series.getPoints(this.#sim.now),
    }));
    return { names: gauges.map(({ name }) => name), startTime: this.#startTime, series };
  }

  /** Adds a gauge for each new object. A large model is scanned less often, which bounds the cost per event. */
  #scanModel(): void {
    const { resources, levels, stores, containers, eventCount } = this.#sim;
    const itemCount = resources.length + levels.length + stores.length + containers.length;
    this.#nextScanPosition = eventCount + Math.floor(itemCount / MAX_ITEM_COUNT);
    if (itemCount === this.#registeredItems.size) return;
    this.#addGauges(this.#gauges.lines, resources, (resource) => resource.waiting);
    this.#addGauges(this.#gauges.levels, levels, (level) => level.value);
    this.#addGauges(this.#gauges.levels, stores, (store) => store.size);
    this.#addGauges(this.#gauges.levels, containers, (container) => container.level);
  }

  #addGauges<Item extends { name: string }>(gauges: Gauge[], items: readonly Item[], getter: (item: Item) => number) {
    for (const item of items) {
      if (gauges.length < MAX_ITEM_COUNT && !this.#registeredItems.has(item)) {
        const index = this.#gauges.lines.length + this.#gauges.levels.length;
        this.#series[index] ??= new TimeSeries();
        gauges.push({ name: item.name, readValue: () => getter(item), series: this.#series[index] });
      }
      this.#registeredItems.add(item);
    }
  }
}
