import { getEventDetails, getHistoryView, getQueueView } from './event-views.ts';
import { Lanes } from './lanes.ts';
import { getNetworkView, getWaitHistogramView, getWarnings } from './model-views.ts';
import type { Query, QueryResult, Status, View } from './protocol.ts';
import type { Recorder } from './recorder.ts';
import { getStatisticsView, type StatisticsOptions } from './statistics-view.ts';
import { getTimelineView } from './timeline-view.ts';

/** While a run is playing, a result is reused for this multiple of the time that it took to compute. */
const CACHE_TIME_FACTOR = 8;

/**
 * Executes queries, and caches the results of the last snapshot. Scrolling one table therefore recomputes no other
 * view, and an expensive view (a million events at one time) refreshes less often instead of slowing every frame.
 */
export class ViewSource {
  lanes = new Lanes();
  readonly #options: StatisticsOptions;
  #cache = new Map<string, { result: QueryResult; revision: string; expiryTime: number }>();

  constructor(options: StatisticsOptions) {
    this.#options = options;
  }

  /** Returns one result for each of `queries`. `isIdle` is whether no run or seek is in progress. */
  getResults(queries: Query[], recorder: Recorder, { revision, playing }: Status, isIdle: boolean): QueryResult[] {
    const previousCache = this.#cache;
    this.#cache = new Map();
    return queries.map((query) => {
      const key = JSON.stringify(query);
      const startTime = performance.now();
      let cacheEntry = previousCache.get(key);
      if (!cacheEntry || !(cacheEntry.revision === revision || (playing && startTime < cacheEntry.expiryTime))) {
        const result = this.#executeQuery(query, recorder, isIdle);
        cacheEntry = { result, revision, expiryTime: startTime + CACHE_TIME_FACTOR * (performance.now() - startTime) };
      }
      this.#cache.set(key, cacheEntry);
      return cacheEntry.result;
    });
  }

  #executeQuery<V extends View>(query: Query<V> & { view: V }, recorder: Recorder, isIdle: boolean): QueryResult {
    const { sim, sampler } = recorder;
    const handlers: { [Name in View]: (query: Query<Name>) => QueryResult<Name> } = {
      queue: (query) => getQueueView(sim, query),
      history: (query) => getHistoryView(recorder, query),
      inspect: (query) => getEventDetails(recorder, query),
      timeline: ({ edges }) => getTimelineView(recorder, this.lanes, edges, isIdle),
      network: () => getNetworkView(sim),
      lines: ({ name }) => sampler.getView('lines', name),
      levels: ({ name }) => sampler.getView('levels', name),
      waits: ({ name }) => getWaitHistogramView(sim, name),
      statistics: () => getStatisticsView(sim, this.#options),
      warnings: () => getWarnings(sim),
    };
    return handlers[query.view as V](query);
  }
}
