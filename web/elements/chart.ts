import { css, html, nothing, type PropertyDeclarations, type TemplateResult } from 'lit';
import { guard } from 'lit/directives/guard.js';
import { until } from 'lit/directives/until.js';
import { createHistogram, createTimeSeriesChart } from '../../bindings/ts/chart/charts.ts';
import type { Query, SeriesView, WaitHistogramView } from './driver/protocol.ts';
import { formatCount, formatTime, formatValue, truncateText } from './format.ts';
import { SimulationElement } from './simulation-element.ts';
import { getSeriesColor, SERIES_COLOR_COUNT, theme } from './theme.ts';

const CHART_HEIGHT = 184;
const MIN_SERIES_HEIGHT = 40;
const CAPTION_HEIGHT = 20;

const TEXT_BY_KIND = {
  lines: { title: 'Queue length', selectLabel: 'Queue at', subjects: 'resources or stations' },
  levels: { title: 'Levels', selectLabel: 'Level of', subjects: 'levels, stores or containers' },
  waits: { title: 'Distribution of waits', selectLabel: 'Waits at', subjects: 'resources or stations' },
};

type ChartKind = keyof typeof TEXT_BY_KIND;

/** `<tickless-chart>`: queue lengths or levels over time, or the distribution of waits. */
export class ChartElement extends SimulationElement<ChartKind> {
  static override styles = [
    theme,
    css`
      .caption { display: flex; align-items: end; justify-content: space-between; height: ${CAPTION_HEIGHT}px; padding: 0 16px 0 42px; }
      .caption b { font-size: 12.5px; font-weight: 500; }
      .summary { min-height: ${CAPTION_HEIGHT}px; }
      .axis-label { margin-top: 6px; text-align: end; }
      select { max-width: 50%; }
    `,
  ];
  static override properties: PropertyDeclarations = { kind: { reflect: true }, resource: {} };

  /** The default is 'lines', which plots queue lengths. */
  declare kind: ChartKind | undefined;
  /** The resource, station or level to plot. Default: every series, or the waits at the longest queue. */
  declare resource: string | undefined;
  override refreshInterval = 200;

  override getQuery(): Query {
    return { view: this.#kind, name: this.resource || undefined };
  }

  protected override get isEmpty(): boolean {
    return !this.result?.names.length;
  }

  protected override render(): TemplateResult {
    const { result, width } = this;
    const { title, selectLabel, subjects: objectTypes } = TEXT_BY_KIND[this.#kind];
    const names = result?.names ?? [];
    const isHistogram = result !== undefined && 'bins' in result;
    const selectedName = isHistogram ? result.name : this.resource;
    const allLabel = names.length > SERIES_COLOR_COUNT ? `The first ${SERIES_COLOR_COUNT}` : 'All';
    const selectTemplate = html`<select class="small" aria-label=${selectLabel} @change=${this.#handleSelect}>
      ${isHistogram ? nothing : html`<option value="">${allLabel}</option>`}
      ${names.map((name) => html`<option value=${name} .selected=${name === selectedName}>${name}</option>`)}
    </select>`;
    const unit = this.status?.timeUnit;
    const renderBody = () => {
      if (!result || this.isEmpty) return html`<p class="empty">This model has no ${objectTypes}.</p>`;
      return html`${isHistogram ? this.#renderHistogram(result) : this.#renderSeries(result)}
        <p class="axis-label hint">${isHistogram ? 'wait' : 'time'}${unit ? ` (${unit})` : ''}</p>`;
    };
    return html`<div class="head"><h2 class="title">${title}</h2>${names.length > 1 ? selectTemplate : nothing}</div>
      ${guard([result, width], renderBody)}`;
  }

  get #kind(): ChartKind {
    return this.kind && Object.hasOwn(TEXT_BY_KIND, this.kind) ? this.kind : 'lines';
  }

  #handleSelect(event: Event): void {
    this.resource = (event.target as HTMLSelectElement).value;
  }

  /** Each series has its own axes, because overlaid series would hide each other. */
  #renderSeries({ startTime, series }: SeriesView): TemplateResult[] {
    const height = Math.max(MIN_SERIES_HEIGHT, CHART_HEIGHT / series.length - CAPTION_HEIGHT);
    return series.map(({ name, points }, index) => {
      const currentValue = `${formatValue(points.at(-1)?.max)} now`;
      const description = `${TEXT_BY_KIND[this.#kind].title} over time. ${name}: ${currentValue}.`;
      const style = { startTime, color: getSeriesColor(index), hasTimeAxis: index === series.length - 1 };
      const createChart = () => createTimeSeriesChart(points, style, { width: this.width, height, description });
      // While playing, each series is rendered in a separate frame, to stay within the frame budget.
      const frameDelay = this.status?.playing && new Promise((resolve) => setTimeout(resolve, 20 * (index + 1)));
      return html`<div class="caption"><b>${truncateText(name, 32)}</b><span class="hint number">${currentValue}</span></div>
        ${until(frameDelay ? frameDelay.then(createChart) : createChart())}`;
    });
  }

  #renderHistogram({ names, name, bins, renegedCount, waitingCount }: WaitHistogramView): TemplateResult {
    // On a wide page, the height matches that of an adjacent chart of queue lengths.
    const seriesCount = this.width < 400 ? 0 : Math.min(SERIES_COLOR_COUNT, names.length);
    const height = Math.max(CHART_HEIGHT, seriesCount * (MIN_SERIES_HEIGHT + CAPTION_HEIGHT)) - CAPTION_HEIGHT;
    const startedCount = bins.reduce((total, { count }) => total + count, 0);
    const summary = `${formatCount(startedCount)} started, ${formatCount(renegedCount)} abandoned, ${formatCount(waitingCount)} still waiting`;
    const titledBins = bins.map((bin) => ({
      ...bin,
      title: `${formatCount(bin.count)} waited ${formatTime(bin.from)} to ${formatTime(bin.to)}`,
    }));
    return html`<p class="summary hint">${summary}</p>
      ${createHistogram(titledBins, { width: this.width, height, description: `Waits at ${name}: ${summary}.` })}`;
  }
}
