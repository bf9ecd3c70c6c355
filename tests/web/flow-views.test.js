import { Simulation } from 'tickless';
import { attach, checkModelText } from 'tickless/network';
import { getNetworkView } from '../../web/elements/driver/model-views.ts';
import { getStatisticsView } from '../../web/elements/driver/statistics-view.ts';
import { computeLayout, getNodeSize } from '../../web/elements/network/layout.ts';
import emergencyCare from '../../web/examples/emergency-care.json';
import webService from '../../web/examples/web-service.json';
import { findParameters } from '../../web/playground/panels/sweep-parameters.ts';
import { generateFlowModel } from '../api/flow/model-generator.js';

function runModel(model, until) {
  const sim = new Simulation();
  attach(sim, model);
  sim.run({ until });
  return sim;
}

const listEdges = ({ nodes, routes }) =>
  routes.map(({ from, to, kind, label }) => `${nodes[from].name}>${nodes[to].name} ${kind} ${label}`.trim());

test('the network view has an edge for each condition, fork, join and renege route, and none of probability 0', () => {
  expect(listEdges(getNetworkView(runModel(emergencyCare, 0)))).toEqual(
    expect.arrayContaining([
      "patients>getBed route if acuity == 'critical'",
      'patients>triage route otherwise',
      expect.stringMatching(/^assess>lab fork .* fork$/),
      'assess>review join join all',
      'review>boarding route critical, urgent 35%',
    ]),
  );
  expect(listEdges(getNetworkView(runModel(webService, 0)))).toContain(
    'query>backoff exception reneged: if attempt < maxAttempts',
  );
  const stations = { fork: { service: 1, to: { fork: 0, exit: 1 } } };
  expect(listEdges(getNetworkView(runModel({ sources: { a: { rate: 1, to: 'fork' } }, stations }, 0)))).toEqual([
    'a>fork route',
    'fork>exit route 100%',
  ]);
});

test('shared resources are laid out above the stations that name them', () => {
  const view = getNetworkView(runModel(emergencyCare, 0));
  const { nodePositions } = computeLayout(view, 700);
  const nodes = view.nodes.map((node, index) => ({ ...node, ...nodePositions[index], ...getNodeSize(node) }));
  const resources = nodes.filter(({ kind }) => kind === 'resource');
  expect(resources.map(({ name }) => name)).toEqual(['bed', 'doctor', 'nurse']);
  expect(Math.max(...resources.map(({ y, height }) => y + height))).toBeLessThan(
    Math.min(...nodes.filter(({ kind }) => kind !== 'resource').map(({ y }) => y)),
  );
  expect(nodes.find(({ name }) => name === 'assess').resourceUse).toEqual(['uses doctor + nurse']);
});

test('the diagram of a generated model has finite coordinates and no negative count', () => {
  for (let seed = 0; seed < 20; seed++) {
    const view = getNetworkView(runModel(generateFlowModel(seed), 20));
    expect(JSON.stringify([seed, computeLayout(view, 900)])).not.toMatch(/null|NaN|undefined/);
    expect(view.nodes.flatMap(({ unitCounts }) => Object.values(unitCounts)).filter((count) => count < 0)).toEqual([]);
  }
});

test.each([
  [0.5, 'busy'],
  [2, 'setup'],
  [6, 'blocked'],
  [15, 'down'],
])('at time %d a server counts only as %s', (time, state) => {
  const model = {
    sources: { parts: { times: [0, 0.25], attributes: { product: 'now' }, to: 'press' } },
    stations: {
      press: {
        service: 1,
        setup: { attribute: 'product', duration: 3 },
        failures: { uptime: 12, repair: 9 },
        to: 'pack',
      },
      pack: { service: 9, queueCapacity: 0, whenFull: 'block' },
    },
  };
  const [press] = getNetworkView(runModel(model, time)).nodes;
  expect(press.unitCounts).toEqual({ busy: 0, setup: 0, blocked: 0, down: 0, [state]: 1 });
});

test('the statistics show the service level, cost, metrics, each resource once, and the groups', () => {
  const sim = runModel(emergencyCare, 1000);
  const { groups } = getStatisticsView(sim, {});
  const getValue = (groupName, rowName) =>
    groups.find(({ name }) => name === groupName).rows.find(({ name }) => name === rowName)?.value;
  expect(getValue('bed', 'Cost')).toBeCloseTo(14 * 0.2 * 1000);
  expect(getValue('metrics', 'costPerPatient')).toBeCloseTo(
    getValue('whole network', 'Cost') / getValue('whole network', 'Completed'),
  );
  expect(getValue('group urgent', 'Service level')).toBeGreaterThan(0);
  expect(getValue('lab', 'Service level')).toBeUndefined();
  expect(groups.filter(({ name }) => name === 'doctor')).toHaveLength(1);
});

test('a sweep offers variables and capacities first, and no server count for a station that resources limit', () => {
  const paths = [...findParameters({ network: webService, metadata: {} }).keys()];
  expect(paths[0]).toBe('variables.queryTimeout');
  expect(paths).toContain('resources.worker.capacity');
  expect(paths).not.toContain('stations.query.servers');
});

test.each([
  ['"2 * sise"', 'sise'],
  [String.raw`"(source == \"\u00e9\ud83d\ude00😀\") + sise"`, 'sise'],
  ['{ "switch": "1 + sise", "cases": { "1": 1 } }', 'sise'],
  ['"2 *"', '"'],
])('an error in the expression %s is located at its column in the JSON text', (service, expectedText) => {
  const text = `{ "sources": { "a": { "rate": 1, "to": "b" } },\n  "stations": { "b": { "service": ${service} } } }`;
  const [{ line, column, offset, length }] = checkModelText(text);
  expect(text.slice(offset, offset + length)).toBe(expectedText);
  expect([line, column]).toEqual([2, offset - text.indexOf('\n')]);
});
