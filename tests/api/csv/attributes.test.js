import { checkModel, simulate } from 'tickless/network';
import { createColumn, createColumnSequence, resolveModel } from './helpers.js';

const times = createColumn('at');

test('a priority column orders the queue', async () => {
  const csv = 'at,level,kind\n0,1,x\n1,1,x\n2,-1,y\n';
  const source = { times, priority: createColumn('level'), attributes: { kind: createColumn('kind') } };
  const model = await resolveModel(csv, source, { service: 5 }, { report: { groupBy: 'kind' } });
  expect(model.sources.a.priority).toEqual({ type: 'sequence', values: [1, 1, -1], rowsOf: ['a'] });
  // The third row arrives at 2 and starts at 5.
  expect(simulate(model).groups.y.stations.desk.wait.max).toBe(3);
});

test.each([
  ['numbers', '-1,5;7', {}, [-1.5, 7]],
  ['one text cell', '1;b', {}, ['1', 'b']],
  ['text and an empty cell', ';b', {}, ['', 'b']],
  ['"empty"', ';7', { empty: -1 }, [-1, 7]],
  ['"unit"', '30;90', { unit: 's' }, [0.5, 1.5]],
])('an attribute column with %s has the values of its rows', async (_, cells, options, values) => {
  const csv = `at;x (h)\n${cells
    .split(';')
    .map((cell, index) => `${index};${cell}\n`)
    .join('')}`;
  const model = await resolveModel(csv, { times, attributes: { x: createColumn('x', options) } });
  expect(model.sources.a.attributes.x).toEqual({ type: 'sequence', values, rowsOf: ['a'] });
});

test.each([
  [{ priority: createColumn('x') }, 'at,x\n0,1\n1,1.5\n', 'row 3, column "x": "1.5" must be a 32-bit integer'],
  [{ attributes: { x: createColumn('x') } }, 'at,x\n0,1\n1,\n', 'row 3, column "x": the cell is empty'],
])('%j rejects an invalid cell', async (source, csv, message) => {
  await expect(resolveModel(csv, { times, ...source })).rejects.toThrow(message);
});

test('each case of a switch reads the row of its customer, in an unsorted log', async () => {
  const csv = 'at,kind,short,long\n20,big,1,8\n0,small,2,9\n10,big,3,7\n';
  const service = {
    switch: 'kind',
    cases: { small: createColumnSequence('short') },
    default: createColumnSequence('long'),
  };
  const model = await resolveModel(csv, { times, attributes: { kind: createColumn('kind') } }, { service });
  const { min, max, mean } = simulate(model).system.time;
  expect([min, max, 3 * mean]).toEqual([2, 8, expect.closeTo(17)]);
});

test('sources that select different rows keep their own cells inside a switch', async () => {
  const selectKind = (kind) => ({ times: createColumn('at', { where: { kind } }), to: 'desk' });
  const service = { switch: 'now < 100', cases: { 1: createColumnSequence('work') }, default: 0 };
  const sources = { x: selectKind('x'), y: selectKind('y') };
  const report = simulate(await resolveModel('at,kind,work\n0,x,2\n10,y,7\n20,x,4\n', {}, { service }, { sources }));
  expect([report.sources.x.time.mean, report.sources.y.time.mean]).toEqual([3, 7]);
});

describe('a model whose attribute columns are unread', () => {
  const listMessages = (service) => {
    const attributes = { kind: createColumn('kind'), size: createColumn('size') };
    const model = { sources: { a: { times, attributes, to: 'desk' } }, stations: { desk: { service } } };
    return checkModel(model).map(({ message }) => message);
  };

  test.each(['2 * size', "kind == 'big' ? 1 : 2", "kind == 'big' ? size : 2"])(
    'accepts the expression %s',
    (service) => {
      expect(listMessages(service)).toEqual([]);
    },
  );

  test('reports an unknown name', () => {
    expect(listMessages('2 * sise')).toEqual([expect.stringContaining('sise')]);
  });
});
