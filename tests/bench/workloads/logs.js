import Papa from 'papaparse';
import { discoverModel } from 'tickless/fit';
import { readTable, simulate } from 'tickless/network';

/** Returns a call log with a timestamp, a duration and a note in each of `size` rows. */
function createLog(size) {
  const startTime = Date.UTC(2026, 0, 1);
  const formatRow = (_, i) =>
    `${new Date(startTime + 1000 * i).toISOString().slice(0, 19)},${(i % 997) / 10},caller ${i}`;
  return new TextEncoder().encode(['arrived,service,note', ...Array.from({ length: size }, formatRow)].join('\r\n'));
}

/** The warm-up reads a short log, and the timed run reads one of `count` rows. */
function createReadWorkload(readColumn) {
  return ({ count }) => {
    const [warmupLog, fullLog] = [createLog(1000), createLog(count)];
    return (rowCount) => readColumn(rowCount === count ? fullLog : warmupLog) / rowCount;
  };
}

export const prepareTable = createReadWorkload((bytes) => {
  const rows = readTable(bytes, { columns: ['arrived', 'service'] });
  return Math.min(rows.times('arrived', { timeUnit: 's' }).values.length, rows.numbers('service').length);
});

/** Splits the text into cells, and converts none of them. */
export const preparePapa = createReadWorkload((bytes) => Papa.parse(new TextDecoder().decode(bytes)).data.length - 1);

/** Discovers and validates a model from the visit log of a tandem network, which has about `count` rows. */
export function prepareDiscovery({ count }) {
  const service = { type: 'gamma', shape: 2, scale: 0.8 };
  const createVisitLog = (rowCount) => {
    const sources = { door: { rate: 1, limit: rowCount / 2, to: 'first' } };
    const stations = { first: { servers: 2, service, to: 'second' }, second: { servers: 2, service } };
    const chunks = [];
    simulate({ sources, stations }, { visitLog: (chunk) => chunks.push(chunk) });
    return new TextEncoder().encode(chunks.join(''));
  };
  const [warmupLog, fullLog] = [createVisitLog(1000), createVisitLog(count)];
  return async (rowCount) =>
    (await discoverModel(rowCount === count ? fullLog : warmupLog)).model.stations.second.servers;
}
