import { readFileSync } from 'node:fs';
import { TicklessError } from 'tickless';
import { checkModel, checkModelText, LIMITS, ModelError, modelJsonSchema, parseModel } from 'tickless/network';
import { captureError, createExponential, createSequence, createSingleStation } from './helpers.js';

const createStationModel = (settings) => createSingleStation({ rate: 1 }, { service: 1, ...settings });
const createSourceModel = (settings) => createSingleStation(settings, { service: 1 });
const listMessages = (model) => checkModel(model).map(({ message }) => message);

describe('a problem has its path and its cause', () => {
  test.each([
    [createStationModel({ service: createExponential(-3) }), 'stations.desk.service.mean must be above 0; got -3'],
    [createStationModel({ service: createExponential('3') }), 'stations.desk.service.mean must be a number; got "3"'],
    [createStationModel({ service: createExponential(NaN) }), 'stations.desk.service.mean must be a number; got NaN'],
    [createStationModel({ service: Infinity }), 'stations.desk.service must be a finite number; got Infinity'],
    [createStationModel({ service: true }), 'stations.desk.service must be a number, or a distribution such as'],
    [
      createStationModel({ service: { mean: 3 } }),
      'stations.desk.service.type is missing; expected "exponential", "uniform"',
    ],
    [
      createStationModel({ service: { type: 'exponental', mean: 3 } }),
      'type cannot be "exponental"; did you mean "exponential"?',
    ],
    [
      createStationModel({ service: { type: 'normal', mean: 3, sd: 1 } }),
      'stations.desk.service.min is missing; a normal draw can be negative, so add "min": 0',
    ],
    [
      createStationModel({ service: { type: 'exponential', mean: 1, rate: 3 } }),
      'stations.desk.service.rate is not a known key; use "mean", which is 1 / rate',
    ],
    [
      createStationModel({ service: { type: 'uniform', min: 3, max: 1 } }),
      'service.max must be at least min (3); got 1',
    ],
    [
      createStationModel({ service: { type: 'triangular', min: 1, mode: 5, max: 4 } }),
      'max must be at least mode (5); got 4',
    ],
    [createStationModel({ service: createSequence() }), 'stations.desk.service.values must not be empty'],
    [
      createStationModel({ service: createSequence(1, -2, -3) }),
      'stations.desk.service.values[1] must be 0 or more; got -2',
    ],
    [
      createStationModel({ service: { bySource: { b: 1, a: 1 } } }),
      'service.bySource.b names "b", which is not a source',
    ],
    [
      createStationModel({ service: { bySource: {} } }),
      'service.bySource has no entry for the source "a", whose customers can arrive here',
    ],
    [
      createStationModel({ service: { bysource: { a: 1 } } }),
      'service.bysource is not a known key; did you mean "bySource"?',
    ],
    [createStationModel({ server: 2 }), 'stations.desk.server is not a known key; did you mean "servers"?'],
    [createStationModel({ capacity: 2 }), 'stations.desk.capacity is not a known key; did you mean "queueCapacity"?'],
    [createStationModel({ toString: 2 }), 'stations.desk.toString is not a known key'],
    [
      createSingleStation({ rate: 1 }, { servce: 1 }),
      'stations.desk.servce is not a known key; did you mean "service"?',
    ],
    [createSingleStation({ rate: 1 }, []), 'stations.desk must be an object; got an empty list'],
    [createStationModel({ servers: 1.5 }), 'stations.desk.servers must be an integer; got 1.5'],
    [createStationModel({ servers: Infinity }), 'stations.desk.servers must be an integer, "unlimited", or a schedule'],
    [
      createStationModel({ servers: { steps: [[5, 1]] } }),
      'servers.steps[0][0] must be 0, where a schedule starts; got 5',
    ],
    [
      createStationModel({ servers: { steps: [[0]] } }),
      'servers.steps[0] must be a pair, [time, value]; got a list of 1',
    ],
    [
      createStationModel({ servers: { steps: Array(2).fill([0, 1]) } }),
      'steps[1][0] must be later than the step before (0); got 0',
    ],
    [createStationModel({ discipline: 'FIFO' }), 'stations.desk.discipline cannot be "FIFO"; did you mean "fifo"?'],
    [createStationModel({ whenFull: 'wait' }), 'stations.desk.whenFull cannot be "wait"; expected "reject" or "block"'],
    [
      createStationModel({ discipline: 'sharing', preemptive: true }),
      'preemptive cannot be true with the discipline "sharing"',
    ],
    [
      createStationModel({ discipline: 'sharing', patience: 5 }),
      'patience would have no effect with the discipline "sharing"',
    ],
    [createStationModel({ to: 'Exit' }), 'stations.desk.to names "Exit", which is not a station; did you mean "exit"?'],
    [createStationModel({ to: 'constructor' }), 'stations.desk.to names "constructor", which is not a station'],
    [
      createStationModel({ to: { desk: 0.5, exit: 0.4 } }),
      'stations.desk.to must have probabilities that sum to 1; got 0.9',
    ],
    [createStationModel({ to: { desk: 70, exit: 0.3 } }), 'stations.desk.to.desk must be at most 1; got 70'],
    [
      createStationModel({ to: { roundrobin: ['desk'] } }),
      'to.roundrobin is not a known key; did you mean "roundRobin"?',
    ],
    [
      createStationModel({ to: { shortestQueue: ['dsk'] } }),
      'shortestQueue[0] names "dsk", which is not a station; did you mean "desk"?',
    ],
    [createStationModel({ service: 0, to: 'desk' }), 'service is always 0, in a loop that has no exit ("desk")'],
    [createSourceModel({}), 'sources.a must have one of "interarrival", "rate", "times" or "saturated"; got none'],
    [
      createSourceModel({ rate: 1, times: [1] }),
      'sources.a must have one of "interarrival", "rate", "times" or "saturated"; got "rate" and "times"',
    ],
    [createSourceModel({ interarrival: 0 }), 'sources.a.interarrival is always 0, so the source requires a "limit"'],
    [createSourceModel({ rate: 1, priority: 0.5 }), 'sources.a.priority must be an integer; got 0.5'],
    [createSourceModel({ times: { file: 'log.csv' } }), 'sources.a.times.column is missing'],
    [
      createSingleStation({ times: [1, 2] }, { service: { ...createSequence(1), rowsOf: ['a'] } }),
      'values must have 2 values',
    ],
    [
      { ...createStationModel({}), version: 2, future: true },
      'version is 2, and this tickless reads version 1; update it',
    ],
    [{ ...createStationModel({}), origin: '03/04/2026' }, 'origin must be a timestamp such as'],
    [{ ...createStationModel({}), timeZone: 'Europe/Berlim' }, 'timeZone must be an IANA time zone such as'],
    [
      createSourceModel({ times: { file: 'a.csv', column: 1, since: '2026-01-01' } }),
      'times.unit is missing; "since" needs it',
    ],
    [
      createSourceModel({ interarrival: createSequence(1.7e15, 0.1, 60) }),
      'values[1] is too small to advance the clock from',
    ],
    [{ ...createStationModel({}), timeUnit: 'minutes' }, 'timeUnit cannot be "minutes"; did you mean "min"?'],
    [{ ...createStationModel({}), until: 5, warmup: 6 }, 'warmup must be below until (5), which includes it; got 6'],
    [{ sources: {}, stations: {} }, 'sources must name at least one source'],
    [
      { ...createStationModel({}), stations: [{ service: 1 }] },
      'stations must be an object with names as its keys; got a list of 1',
    ],
    ['clinic.json', 'The model must be an object; got "clinic.json"; loadModel reads a file'],
    [Promise.resolve(), 'The model is a promise; await it first'],
    [null, 'The model must be an object; got null'],
  ])('%#: %j', (model, message) => {
    expect(listMessages(model)).toEqual([expect.stringContaining(message)]);
  });

  test('the path is also data', () => {
    expect(checkModel(createStationModel({ service: createSequence(1, -2) }))[0].path).toEqual([
      'stations',
      'desk',
      'service',
      'values',
      1,
    ]);
  });

  test('several problems are reported at once, up to twenty', () => {
    expect(listMessages(createStationModel({ servers: -1, patience: -1 }))).toHaveLength(2);
    const stations = Object.fromEntries(Array.from({ length: 50 }, (_, index) => [`s${index}`, { service: -1 }]));
    expect(listMessages({ ...createStationModel({}), stations })).toHaveLength(20);
  });

  test('bySource need not cover a source whose customers never arrive', () => {
    const model = createStationModel({ service: { bySource: { a: 1 } } });
    model.sources.b = { rate: 1 };
    expect(listMessages(model)).toEqual([]);
  });
});

describe('the shape of a flow model', () => {
  const nestSwitches = (depth, leaf) =>
    depth === 0 ? leaf : { switch: '1', cases: { 1: nestSwitches(depth - 1, leaf) } };
  const createModel = (settings) => ({ ...createStationModel({}), ...settings });
  const state = { rate: 1, duration: 1 };

  test.each([
    [createStationModel({ service: nestSwitches(1, -1) }), 'service.cases.1 must be 0 or more; got -1'],
    [
      createStationModel({ service: { switch: 'x', case: {} } }),
      'service.case is not a known key; did you mean "cases"?',
    ],
    [createStationModel({ service: 'x'.repeat(10_001) }), 'service must be at most 10,000 characters'],
    [createStationModel({ service: { type: 'choice', items: [1, 'a'] } }), 'items[1] must be a number; got "a"'],
    [createStationModel({ service: nestSwitches(17, 1) }), 'is nested more than 16 levels deep'],
    [createStationModel({ to: nestSwitches(17, 'exit') }), 'is nested more than 16 levels deep'],
    [createStationModel({ balk: 2 }), 'stations.desk.balk must be at most 1; got 2'],
    [createStationModel({ assign: { isDone: true } }), 'stations.desk.assign.isDone must be a number, or'],
    [createStationModel({ resources: { nurse: 0 } }), 'stations.desk.resources.nurse must be 1 or more; got 0'],
    [createStationModel({ alternatives: [{}] }), 'stations.desk.alternatives[0].resources is missing'],
    [createStationModel({ to: { fork: ['desk'] } }), 'stations.desk.to.join is missing'],
    [createStationModel({ to: JSON.parse('{ "if": "1", "then": "exit" }') }), 'stations.desk.to.else is missing'],
    [createSourceModel({ rate: 1, attributes: { kind: { file: 'a.csv' } } }), 'attributes.kind.column is missing'],
    [createSourceModel({ saturated: false }), 'sources.a.saturated must be true, or omitted; got false'],
    [createSourceModel({ rate: { states: [state] } }), 'sources.a.rate.states must be a list of at least 2'],
    [createSourceModel({ rate: { states: [state, { rate: 1 }] } }), 'rate.states[1].duration is missing'],
    [createModel({ report: { quantiles: [101] } }), 'report.quantiles[0] must be at most 100; got 101'],
    [createModel({ layout: { stations: { desk: [1] } } }), 'layout.stations.desk must be a pair, [x, y]'],
  ])('invalid model %# is rejected with one message', (model, message) => {
    expect(listMessages(model)).toEqual([expect.stringContaining(message)]);
  });

  test('a value and a route of 16 levels are accepted from JSON text', () => {
    const model = createStationModel({ service: nestSwitches(16, 1), to: nestSwitches(16, 'exit') });
    expect(checkModelText(JSON.stringify(model))).toEqual([]);
  });

  test('a cyclic value with many paths is rejected with one message', () => {
    const service = { switch: '1', cases: {} };
    for (let key = 0; key < 100; key++) service.cases[key] = service;
    expect(listMessages(createStationModel({ service }))).toEqual([expect.stringContaining('or contains itself')]);
  });

  test('stations named like route keys remain valid in a probabilities route', () => {
    const names = ['if', 'else', 'switch', 'cases', 'fork', 'join', 'joinCount', 'default'];
    const mapNames = (value) => Object.fromEntries(names.map((name) => [name, value]));
    expect(
      listMessages({ sources: { a: { rate: 1, to: mapNames(1 / 8) } }, stations: mapNames({ service: 1 }) }),
    ).toEqual([]);
  });
});

describe('names', () => {
  const createNamedStationModel = (name, station) => ({
    sources: { a: { rate: 1 } },
    stations: Object.fromEntries([[name, station]]),
  });

  test.each(['constructor', 'prototype', 'toString', 'then', 'St. Mary', '受付'])(
    '%s is checked like any other',
    (name) => {
      expect(checkModel(createNamedStationModel(name, { service: 1 }))).toEqual([]);
      expect(checkModel(createNamedStationModel(name, { service: -1 }))[0].path).toEqual(['stations', name, 'service']);
    },
  );

  test.each(['__proto__', 'exit', 'roundRobin', ' '])('the station name "%s" is invalid', (name) => {
    expect(listMessages(createNamedStationModel(name, { service: 1 }))).toEqual([
      expect.stringMatching(/must (not be named|have a name)/),
    ]);
  });

  test('a name that contains a period is quoted in a path', () => {
    expect(listMessages(createNamedStationModel('St. Mary', { service: -1 }))).toEqual([
      'stations["St. Mary"].service must be 0 or more; got -1',
    ]);
  });
});

describe('limits', () => {
  const createMultiStationModel = (count) => ({
    sources: { a: { rate: 1 } },
    stations: Object.fromEntries(Array.from({ length: count }, (_, index) => [`s${index}`, { service: 1 }])),
  });

  test('at most 1,000 stations are accepted', () => {
    expect(listMessages(createMultiStationModel(LIMITS.maxStationCount))).toEqual([]);
    expect(listMessages(createMultiStationModel(LIMITS.maxStationCount + 1))).toEqual([
      'stations has 1,001 entries; the limit is 1,000',
    ]);
  });

  test('a list is rejected by its length, before its items are read', () => {
    expect(listMessages(createSourceModel({ times: Array(LIMITS.maxListLength + 1) }))).toEqual([
      expect.stringContaining('at most 5,000,000'),
    ]);
  });

  test('an oversized or deeply nested file is rejected', () => {
    expect(() => parseModel(new Uint8Array(LIMITS.maxModelBytes + 1))).toThrow('larger than the limit of 32 MB');
    expect(() => parseModel('['.repeat(1e6))).toThrow('line 1, column 49: The model is nested more than 48 deep');
  });
});

describe('JSON text', () => {
  const text = JSON.stringify(createStationModel({ service: createExponential(3) }), null, 2);

  test.each([
    ['a byte-order mark', `\uFEFF${text}`],
    ['a byte-order mark, as bytes', Buffer.from(`\uFEFF${text}`)],
    ['CRLF', text.replaceAll('\n', '\r\n')],
  ])('%s changes nothing', (_, contents) => {
    expect(parseModel(contents)).toEqual(JSON.parse(text));
  });

  test.each([
    ['{\n  "a": 1\n  "b": 2\n}', 3, 3, 'a comma is missing before "b"'],
    ['{\r\n  "a": 1,\r\n}', 3, 1, 'the comma before this } must be removed'],
    ['{\n  // note\n}', 2, 3, 'comments are not allowed'],
    ['{ “a”: 1 }', 1, 3, 'a string requires straight double quotes'],
    ['{ "a": .5 }', 1, 8, '".5" is not a number'],
    ['{ "a": "C:\\logs" }', 1, 8, 'a backslash in a string must be doubled'],
    ['{ "a": [1', 1, 10, 'a closing ] is missing before the end of the file'],
    ['{ "stations": { "a": {},\n "a": {} } }', 2, 2, 'stations.a is defined twice'],
    ['', 1, 1, 'the file is empty'],
  ])('%j is rejected at %d:%d', (json, line, column, cause) => {
    expect(checkModelText(json)).toMatchObject([{ line, column, message: expect.stringContaining(cause) }]);
  });

  test('UTF-16 is named as the cause', () => {
    expect(() => parseModel(Buffer.from(text, 'utf16le'))).toThrow('not UTF-8');
  });

  test('a problem is located at its key, or at the parent of a missing key', () => {
    const listMarkedText = (json) =>
      checkModelText(json).map(({ offset, length }) => json.slice(offset, offset + length));
    expect(listMarkedText(text.replace('3', '-3'))).toEqual(['"mean"']);
    expect(
      listMarkedText(JSON.stringify(createSingleStation({ times: [1, -27] }, { setup: { duration: 1 } }))),
    ).toEqual(['-27', '"setup"']);
  });

  test('the error has the file, the position and the path', () => {
    const error = captureError(() => parseModel(text.replace('3', '-3'), 'bank.json'));
    expect(error).toBeInstanceOf(ModelError);
    expect(error).toBeInstanceOf(TicklessError);
    expect(error).toMatchObject({
      code: 'INVALID_MODEL',
      path: ['stations', 'desk', 'service', 'mean'],
      message: 'bank.json, line 12, column 9: stations.desk.service.mean must be above 0; got -3',
    });
  });
});

// After a change to the definition, `npm run build:schema` writes the file again.
test('the published JSON Schema matches the generated one', () => {
  const publishedSchema = JSON.parse(
    readFileSync(new URL('../../../docs/network.schema.json', import.meta.url), 'utf8'),
  );
  expect(publishedSchema).toEqual(modelJsonSchema());
  expect(publishedSchema.$defs.resource.required).toEqual(['capacity']);
});
