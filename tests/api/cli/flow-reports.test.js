import { renderCsv } from '../../../bindings/ts/cli/report/csv.ts';
import { renderText } from '../../../bindings/ts/cli/report/text-table.ts';
import { experiment } from '../experiment/library.js';
import { generateFlowModel } from '../flow/model-generator.js';
import { getCells } from './command.js';

async function renderReport(model, options = {}, metrics = undefined) {
  const result = await experiment({ model, replications: 1, workers: 0, ...options });
  return renderText({ name: 'model.json', result, metrics });
}

const listTitles = (text) => text.split('\n\n').map((part) => part.split('\n')[0]);

/** Four customers arrive together in each hour, and are served for 10 minutes each by one clerk, and then by two. */
const office = {
  timeUnit: 'min',
  until: 120,
  timeTarget: 20,
  variables: { count: 0, price: 5 },
  resources: {
    clerk: {
      capacity: {
        steps: [
          [0, 1],
          [60, 2],
        ],
      },
      cost: 0.5,
    },
  },
  sources: { door: { times: [0, 60], batch: 4, attributes: { shift: "now < 60 ? 'early' : 'late'" }, to: 'desk' } },
  stations: { desk: { resources: { clerk: 1 }, service: 10, waitTarget: 5, assign: { count: 'count + 1' } } },
  report: { interval: 60, groupBy: 'shift' },
  metrics: { profit: 'variables.price.value * system.completed - cost' },
};

/** The press alternates between 1 minute of work and 3 of setup. The packer works for 2 minutes in every 4. */
const line = {
  warmup: 100,
  until: 500,
  variables: { count: 0 },
  sources: { parts: { saturated: true, attributes: { product: 'count % 2' }, to: 'press' } },
  stations: {
    press: {
      service: 1,
      assignAtStart: { count: 'count + 1' },
      setup: { attribute: 'product', duration: 3 },
      to: 'pack',
    },
    pack: { service: 2, queueCapacity: 0, whenFull: 'block' },
  },
};

test('a single run lists service levels, cost, metrics, groups, changed variables and intervals', async () => {
  const text = await renderReport(office);
  expect(getCells(text, 'Summary')).toEqual([
    ['service level, whole system', '75.0%'],
    ['service level, desk', '37.5%'],
    ['total cost', '90'],
    ['profit', '-50'],
  ]);
  expect(getCells(text, 'Time on duty')).toEqual([['clerk', '44.4%', '55.6%', '90']]);
  expect(getCells(text, 'Groups').map((cells) => [cells[0], cells[3]])).toEqual([
    ['early', '50.0%'],
    ['late', '100.0%'],
  ]);
  expect(getCells(text, 'Variables').map(([name]) => name)).toEqual(['count']);
  expect(getCells(text, 'Intervals')).toEqual([
    ['0:00', '4', '50.0%', '25.0%', '1'],
    ['1:00', '4', '100.0%', '50.0%', '2'],
  ]);
});

test('intervals of the warm-up are omitted, unless a period pools them with later ones', async () => {
  expect(getCells(await renderReport(office, { warmup: 60 }), 'Intervals').map(([start]) => start)).toEqual(['1:00']);
  const text = await renderReport({ ...office, report: { interval: 30, period: 60 } }, { warmup: 30 });
  expect(text).toContain('Each row pools the same interval of every period.');
  expect(getCells(text, 'Intervals').map((cells) => cells.slice(0, 2))).toEqual([
    ['0', '4'],
    ['30', '0'],
  ]);
});

test('a table of more than 48 intervals is truncated, and CSV has all of them', async () => {
  const result = await experiment({ model: { ...office, report: { interval: 2 } }, replications: 1, workers: 0 });
  const text = renderText({ name: 'model.json', result });
  expect(getCells(text, 'Intervals')).toHaveLength(48);
  expect(text).toContain('the first 48 of 60 intervals');
  expect(renderCsv({ result })).toContain('intervals.59.resources.clerk.meanCapacity,2,');
});

test('the bottleneck is the station with the most busy, setup and down time, not the highest utilization', async () => {
  const text = await renderReport(line);
  expect(text).toContain('The bottleneck is press, active for 100.0% of its time on duty. Next is pack, at 50.0%.');
  expect(getCells(text, 'Time on duty')).toEqual([
    ['press', '25.0%', '75.0%', '0.0%'],
    ['pack', '50.0%', '0.0%', '50.0%'],
  ]);
});

test('a sweep names the bottleneck of each scenario, and does not count blocked time as active', async () => {
  const text = await renderReport(line, { sweep: { 'stations.pack.service': [2, 8] } });
  expect(getCells(text, 'Bottleneck').map((cells) => cells.slice(0, 2))).toEqual([
    ['2', 'press'],
    ['8', 'pack'],
  ]);
});

test('a sweep compares service levels and metrics, and lists the worst interval of each scenario', async () => {
  const text = await renderReport(office, { sweep: { 'stations.desk.service': [10, 2] } });
  expect(listTitles(text).slice(1)).toEqual([
    'Service level',
    'Cost and metrics',
    'Worst interval',
    'Station desk',
    'Resources: utilization',
    'Whole system',
    'Groups: service level',
    'Variables: mean',
  ]);
  expect(getCells(text, 'Service level')).toEqual([
    ['10', '75.0%', '37.5%'],
    ['2', '100.0%', '87.5%', '+25.0%'],
  ]);
  expect(getCells(text, 'Worst interval').slice(2)).toEqual([
    ['10', 'desk', '0:00', '25.0%'],
    ['2', 'desk', '0:00', '75.0%'],
  ]);
});

test('a service level of 0 is shown, and one just below 1 is not rounded to 100%', async () => {
  const createModel = (timeTarget) => ({
    timeTarget,
    sources: { many: { interarrival: 1, limit: 9999, to: 'desk' }, one: { times: [0], to: 'desk' } },
    stations: { desk: { servers: 'unlimited', service: { bySource: { many: 1, one: 3 } } } },
  });
  expect(getCells(await renderReport(createModel(2)), 'Summary')[0][1]).toBe('99.99%');
  expect(getCells(await renderReport(createModel(0.5)), 'Sources').map((cells) => cells[3])).toEqual(['0.0%', '0.0%']);
});

test('a selected metric of an interval or a group has the unit of its kind', async () => {
  const text = await renderReport(office, {}, [
    'intervals.1.stations.desk.serviceLevel',
    'groups.late.system.time.max',
  ]);
  expect(getCells(text, 'Metrics')[0].slice(0, 2)).toEqual(['50.0%', '20']);
  expect(text).toContain('(min)');
});

test('the tables of generated models have no undefined or NaN cell, with one scenario and in a sweep', async () => {
  for (let seed = 0; seed < 20; seed++) {
    const sweep = seed % 2 === 0 ? undefined : { timeTarget: [1, 10] };
    const text = await renderReport(generateFlowModel(seed), { replications: 2, sweep });
    expect([seed, /.*(undefined|NaN|Infinity).*/.exec(text)?.[0]]).toEqual([seed, undefined]);
  }
});
