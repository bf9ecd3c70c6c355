import { readTable, resolveLogs, toCsv } from 'tickless/network';

export const LOG = 'arrived,service\n2026-03-14 08:00:00,1.5\n2026-03-14 08:01:30,1234.25\n2026-03-14 13:00:00,3\n';
export const SEMICOLON_LOG = LOG.replaceAll(',', ';');

export function readLog(contents) {
  const table = readTable(contents, { file: 'log.csv', columns: ['arrived', 'service'] });
  return { ...table.times('arrived', { timeUnit: 'min' }), service: table.numbers('service') };
}

/** Returns a table whose column "x" has `cells`, from row 2. */
export const createTable = (...cells) =>
  readTable(toCsv([['x', 'y'], ...cells.map((cell) => [cell, 'y'])]), { columns: ['x'] });

/** Resolves a model whose arrivals are the first column of `csv`. Returns their times and the origin. */
export async function resolveArrivals(csv, { columnOptions, ...modelOptions } = {}) {
  const sources = { a: { times: { file: 'log.csv', column: 1, ...columnOptions }, to: 'desk' } };
  const model = { timeUnit: 'min', sources, stations: { desk: { service: 1 } }, ...modelOptions };
  const resolvedModel = await resolveLogs(model, () => csv);
  return { times: resolvedModel.sources.a.times, origin: resolvedModel.origin };
}

/** Resolves a model whose service times are a column of `csv`, and returns them. */
export async function resolveDurations(csv, columnOptions, modelOptions) {
  const service = { type: 'empirical', values: { file: 'log.csv', column: 1, ...columnOptions } };
  const model = { timeUnit: 'min', sources: { a: { rate: 1, to: 'desk' } }, stations: { desk: { service } } };
  return (await resolveLogs({ ...model, ...modelOptions }, () => csv)).stations.desk.service.values;
}

export const createColumn = (column, options) => ({ file: 'log.csv', column, ...options });
export const createColumnSequence = (column, options) => ({ type: 'sequence', values: createColumn(column, options) });

/** Resolves a model with the source "a" and the station "desk", whose columns all read `csv`. */
export function resolveModel(csv, source, station = { service: 5 }, { onSkippedRows, ...modelOptions } = {}) {
  const model = { timeUnit: 'min', sources: { a: { ...source, to: 'desk' } }, stations: { desk: station } };
  return resolveLogs({ ...model, ...modelOptions }, () => csv, { onSkippedRows });
}
