import { discoverModel } from 'tickless/fit';
import { simulate } from 'tickless/network';
import { CLINIC_MODEL, convertToEventLog, createExponential, createVisitLog, expectWithin } from './support.js';

const discoverFromRun = (model, until, options = {}) =>
  discoverModel(createVisitLog(model, { until }).csv, { replications: 0, ...options });

const createSingleStationModel = (station, rate = 1) => ({
  sources: { door: { rate, to: 'desk' } },
  stations: { desk: station },
});

describe('the visit log of a clinic with 20,000 cases', () => {
  const until = 160 * 1440;
  let discovery;
  beforeAll(async () => {
    discovery = await discoverFromRun(CLINIC_MODEL, until, { timeUnit: 'min', replications: 5 });
  });

  test('gives the shifts, the shared pool, the priorities and the routes', () => {
    const { resources, sources, stations } = discovery.model;
    expect(resources).toEqual({ 'pool 1': CLINIC_MODEL.resources.doctor });
    expect(sources.walkIn).toMatchObject({ rate: { repeat: 1440 }, priority: 1, to: 'triage' });
    expect(sources.ambulance).toEqual({ rate: expect.closeTo(0.03, 2), to: 'triage' });
    expect(stations.consult).toMatchObject({
      resources: { 'pool 1': 1 },
      service: { bySource: { walkIn: { type: 'lognormal' }, ambulance: { type: 'exponential' } } },
      patience: { bySource: { walkIn: { type: 'weibull' }, ambulance: expect.any(Number) } },
    });
    expect(stations.lab).toEqual({
      servers: 2,
      service: expect.objectContaining({ type: 'triangular' }),
      to: 'review',
    });
    expect(stations.review).toEqual({
      resources: { 'pool 1': 1 },
      service: 4,
      to: { lab: expect.closeTo(0.15, 1), exit: expect.closeTo(0.85, 1) },
    });
  });

  test('gives utilizations within 3% and mean waits within 10% of the original', () => {
    const [expected, actual] = [CLINIC_MODEL, discovery.model].map((model) =>
      simulate(model, { seed: 2, until: 10 * until }),
    );
    expectWithin(actual.resources['pool 1'].utilization, expected.resources.doctor.utilization, 0.03);
    for (const name of ['triage', 'lab'])
      expectWithin(actual.stations[name].utilization, expected.stations[name].utilization, 0.03);
    for (const [name, { wait }] of Object.entries(expected.stations))
      expectWithin(actual.stations[name].wait.mean, wait.mean, 0.1);
  });

  test('is reproduced in every metric of the validation', () => {
    const metrics = discovery.validation.map(({ metric }) => metric);
    expect(metrics).toEqual(
      expect.arrayContaining(['system.arrived', 'system.reneged', 'system.time.mean', 'stations.lab.wait.mean']),
    );
    expect(discovery.validation.filter(({ verdict }) => verdict !== 'reproduced')).toEqual([]);
    expect(discovery.warnings).toEqual([]);
  });
});

test('measures a wait from the end of the previous step in a log with no arrival column', async () => {
  const model = {
    sources: { door: { rate: 0.15, to: 'cut' } },
    stations: { cut: { servers: 2, service: createExponential(8), to: 'paint' }, paint: { service: 5 } },
  };
  const { csv, report } = createVisitLog(model, { until: 20_000 });
  const { model: discovered, validation, warnings } = await discoverModel(convertToEventLog(csv), { replications: 5 });
  expect(discovered).toMatchObject({ timeUnit: 'min', sources: { arrivals: { rate: expect.closeTo(0.15, 1) } } });
  expect(discovered.stations).toMatchObject({ cut: { servers: 2, to: 'paint' }, paint: { servers: 1, service: 5 } });
  const waitRows = validation.filter(({ metric }) => metric.endsWith('wait.mean'));
  expect(waitRows).toMatchObject([{ metric: 'stations.paint.wait.mean', verdict: 'reproduced' }]);
  expectWithin(waitRows[0].observed, report.stations.paint.wait.mean, 0.01);
  expect(warnings.map(({ code }) => code)).toEqual(['NO_ARRIVAL_TIMES']);
});

test('finds two resources that one station holds together', async () => {
  const { model } = await discoverFromRun(
    {
      resources: { doctor: { capacity: 2 }, nurse: { capacity: 3 } },
      sources: { door: { rate: 1, to: { consult: 0.3, surgery: 0.2, dressing: 0.5 } } },
      stations: {
        consult: { resources: { doctor: 1 }, service: createExponential(2) },
        surgery: { resources: { doctor: 1, nurse: 1 }, service: createExponential(3) },
        dressing: { resources: { nurse: 1 }, service: createExponential(3) },
      },
    },
    4000,
  );
  const listCapacities = (name) =>
    Object.keys(model.stations[name].resources)
      .map((pool) => model.resources[pool].capacity)
      .sort();
  expect(['consult', 'surgery', 'dressing'].map(listCapacities)).toEqual([[2], [2, 3], [3]]);
});

test('finds a queue capacity, a fixed timeout and the route of rejected customers', async () => {
  const model = createSingleStationModel({
    service: createExponential(1),
    queueCapacity: 3,
    patience: 2.5,
    onReject: 'overflow',
  });
  model.stations.overflow = { service: 1, servers: 'unlimited' };
  const { stations } = (await discoverFromRun(model, 3000)).model;
  expect(stations.desk).toMatchObject({ servers: 1, queueCapacity: 3, patience: 2.5, onReject: 'overflow' });
});

test('finds bursts', async () => {
  const rate = {
    states: [
      { rate: 0.2, duration: 50 },
      { rate: 5, duration: 10 },
    ],
  };
  const { model } = await discoverFromRun(createSingleStationModel({ servers: 3, service: 1 }, rate), 4000);
  expect(model.sources.door.rate.states).toHaveLength(2);
});

test('reports as failed the waits of a discipline that it does not discover', async () => {
  const model = createSingleStationModel({
    service: { type: 'gamma', shape: 0.5, scale: 1.7 },
    discipline: 'shortest',
  });
  const { validation } = await discoverFromRun(model, 20_000, { replications: 10 });
  const row = validation.find(({ metric }) => metric === 'stations.desk.wait.mean');
  expect(row.verdict).toBe('failed');
  expect(row.observed).toBeLessThan(row.low);
});
