import fc from 'fast-check';
import { checkModel, compileModel, simulate } from 'tickless/network';
import {
  captureError,
  createArrivals,
  createSingleStation,
  evaluateExpression,
  expectProblem,
  listServiceSpans,
  listVisitField,
  simulateWithVisits,
} from './helpers.js';

const createServiceModel = (service, source = {}) => createSingleStation({ times: [3], ...source }, { service });

describe('evaluation', () => {
  test.each([
    ['1 + 2 * 3 - 4 / 8', 6.5],
    ['-7 % 4', -3],
    ['10 - 3 - 2', 5],
    ['1.5e2 + .5', 150.5],
    ['true + true + false', 2],
    ['2 && 3', 1],
    ['0 || 7', 1],
    ['1 < 2 == 1', 1],
    ['0 ? 1 : 0 ? 2 : 3', 3],
    ['min(3, 1) + max(3, 1) + abs(-2)', 6],
    ['floor(-1.5) + ceil(1.2) + round(2.5) + round(-2.5)', 1],
    ['sqrt(16) + pow(2, 10) + exp(0) + log(1)', 1029],
    ["'red' == 'red' && 'red' != 'green'", 1],
    ["source == 'a'", 1],
    ['now + arrivalTime', 6],
  ])('%s is %p', (expression, expected) => {
    expect(evaluateExpression(expression)).toBe(expected);
  });

  test('attributes are evaluated in listed order, and can read variables', () => {
    const attributes = { width: 'scale * 2', area: 'width * width', size: "area > 10 ? 'large' : 'small'" };
    expect(evaluateExpression("size == 'large' ? area : -1", { attributes, variables: { scale: 3 } })).toBe(36);
  });

  test("an attribute that has not been assigned is 0 or ''", () => {
    const station = { service: "label == '' ? 2 + count : 100", assign: { count: 5, label: "'done'" } };
    expect(simulate(createSingleStation({ times: [0, 10] }, station)).system.time.max).toBe(2);
  });

  test.each(['0 && uniform(0, 1)', '1 || uniform(0, 1)', '1 ? 0 : uniform(0, 1)'])(
    '%s draws no random number',
    (prefix) => {
      expect(evaluateExpression(`0 * (${prefix}) + uniform(0, 1)`)).toBe(evaluateExpression('uniform(0, 1)'));
    },
  );

  test('state functions read the queue length, and the units of resources and stations', () => {
    const expressions = {
      queued: "queueLength('desk')",
      heldUnits: "inUse('tool')",
      totalUnits: "capacity('tool')",
      freeUnits: "available('tool')",
      busyServers: "inUse('desk')",
      totalServers: "capacity('desk')",
      freeServers: "available('desk')",
    };
    const { variables } = simulate({
      variables: Object.fromEntries(Object.keys(expressions).map((name) => [name, -1])),
      resources: { tool: { capacity: 7 } },
      sources: { jobs: createArrivals('desk', [0, 0, 0, 0, 0]), probe: createArrivals('monitor', [1]) },
      stations: { desk: { servers: 3, resources: { tool: 3 }, service: 5 }, monitor: { assign: expressions } },
    });
    expect(Object.keys(expressions).map((name) => variables[name].value)).toEqual([3, 6, 7, 1, 2, 3, 1]);
  });

  test.each([
    ['exponential(2)', 2],
    ['uniform(1, 5)', 3],
    ['int(1, 6)', 3.5],
    ['triangular(0, 1, 5)', 2],
    ['normal(10, 1, 0)', 10],
    ['lognormal(4, 2)', 4],
    ['gamma(2, 3)', 6],
    ['weibull(1, 2)', 2],
    ['pareto(5, 4)', 5],
    ['poisson(3)', 3],
    ['bernoulli(0.5)', 0.5],
  ])('the samples of %s have the mean %p', (service, expectedMean) => {
    const { system } = simulate(
      createSingleStation({ interarrival: 1, limit: 8000 }, { servers: 'unlimited', service }),
    );
    expect(Math.abs(system.time.mean / expectedMean - 1)).toBeLessThan(0.05);
  });

  test('an added attribute leaves the draws of the other values unchanged', () => {
    const listEndTimes = (attributes) => {
      const source = {
        interarrival: 'exponential(1)',
        limit: 20,
        attributes: { ...attributes, size: 'uniform(0, 1)' },
      };
      return listVisitField(
        simulateWithVisits(createSingleStation(source, { service: 'size + exponential(1)' })),
        'desk',
        'left',
      );
    };
    expect(listEndTimes({ extra: 'uniform(0, 1)' })).toEqual(listEndTimes({}));
  });

  test('service is evaluated on joining, and the service of an alternative at its start', () => {
    const listSpans = (station) =>
      listServiceSpans(
        simulateWithVisits(createSingleStation({ times: [1, 2] }, station, { resources: { clerk: { capacity: 1 } } })),
      );
    expect(listSpans({ resources: { clerk: 1 }, service: '3 * now' })).toEqual([
      [1, 4],
      [4, 10],
    ]);
    expect(listSpans({ alternatives: [{ resources: { clerk: 1 }, service: '3 * now' }] })).toEqual([
      [1, 4],
      [4, 16],
    ]);
  });

  test('a switch selects a case by number or text, or its default, and nests with bySource', () => {
    const byLabel = { switch: "size > 1 ? 'large' : 'small'", cases: { large: { bySource: { a: 'size * 10' } } } };
    const service = { switch: 'size', cases: { 0: 5, 2: byLabel }, default: 7 };
    const model = createSingleStation({ times: [0, 1, 2], attributes: { size: 'now' } }, { servers: 3, service });
    expect(listVisitField(simulateWithVisits(model), 'desk', 'left')).toEqual([5, 8, 22]);
  });
});

describe('generated expressions', () => {
  const VARIABLES = { x: 2.5, y: -3, z: 0 };
  // Each node is [expression, equivalent JavaScript, precedence]. Only the JavaScript is fully parenthesized.
  const PRECEDENCES = {
    '||': 2,
    '&&': 3,
    '==': 4,
    '!=': 4,
    '<': 5,
    '<=': 5,
    '>': 5,
    '>=': 5,
    '+': 6,
    '-': 6,
    '*': 7,
    '/': 7,
    '%': 7,
  };
  const formatOperand = ([text, , precedence], minPrecedence) => (precedence < minPrecedence ? `(${text})` : text);
  const { expression } = fc.letrec((getArbitrary) => {
    const operand = getArbitrary('expression');
    const leaf = fc.constantFrom('0', '1', '2', '7', '0.1', '0.5', '1e308', '5e-324', 'true', 'false', 'x', 'y', 'z');
    const binary = fc
      .tuple(operand, fc.constantFrom(...Object.keys(PRECEDENCES)), operand)
      .map(([left, operator, right]) => {
        const precedence = PRECEDENCES[operator];
        const prefix = precedence <= 3 ? '+!!' : '+';
        const text = `${formatOperand(left, precedence)} ${operator} ${formatOperand(right, precedence + 1)}`;
        return [text, `(${prefix}(${left[1]} ${operator} ${right[1]}))`, precedence];
      });
    const unary = fc
      .tuple(fc.constantFrom('-', '!'), operand)
      .map(([operator, node]) => [`${operator} ${formatOperand(node, 8)}`, `(+${operator}${node[1]})`, 8]);
    const conditional = fc
      .tuple(operand, operand, operand)
      .map(([a, b, c]) => [`${formatOperand(a, 2)} ? ${b[0]} : ${c[0]}`, `(${a[1]} ? ${b[1]} : ${c[1]})`, 1]);
    const call = fc
      .oneof(
        fc.tuple(fc.constantFrom('abs', 'floor', 'ceil', 'round', 'sqrt'), operand),
        fc.tuple(fc.constantFrom('min', 'max'), operand, operand),
      )
      .map(([name, ...nodes]) => [
        `${name}(${nodes.map((node) => node[0])})`,
        `Math.${name}(${nodes.map((node) => node[1])})`,
        9,
      ]);
    return {
      expression: fc.oneof(
        { maxDepth: 4, depthSize: 'xlarge' },
        leaf.map((text) => [text, `(+${text})`, 9]),
        binary,
        binary,
        unary,
        conditional,
        call,
      ),
    };
  });

  test('have the value that JavaScript computes', () => {
    fc.assert(
      fc.property(expression, ([text, script]) => {
        const expected = new Function(...Object.keys(VARIABLES), `return ${script}`)(...Object.values(VARIABLES));
        // A variable must be finite, so a non-finite result is tested by comparison.
        const comparison = Number.isNaN(expected)
          ? `(${text}) != (${text})`
          : `(${text}) ${expected > 0 ? '> ' : '< -'}1.7976931348623157e308`;
        const isFiniteResult = Number.isFinite(expected);
        expect(evaluateExpression(isFiniteResult ? text : comparison, { variables: VARIABLES }) + 0).toBe(
          isFiniteResult ? expected + 0 : 1,
        );
      }),
      { seed: 1, numRuns: 600 },
    );
  });

  test('of random tokens are rejected with a path, or run, or throw an error that names the path', () => {
    const token = fc.constantFrom(
      ..."1 . e ( ) , ? : ' 'a' - ! && | == = now source min exponential inUse 'desk' \\ é __proto__".split(' '),
    );
    fc.assert(
      fc.property(fc.array(token, { maxLength: 7 }), fc.constantFrom('', ' '), (tokens, separator) => {
        const model = createServiceModel(tokens.join(separator));
        const problems = checkModel(model);
        for (const { path } of problems) expect(path).toEqual(['stations', 'desk', 'service']);
        if (problems.length > 0) return;
        try {
          simulate(model);
        } catch (error) {
          expect(error).toMatchObject({
            code: expect.any(String),
            message: expect.stringContaining('stations.desk.service'),
          });
        }
      }),
      { seed: 2, numRuns: 1000 },
    );
  });
});

describe('an invalid expression', () => {
  test('with a misspelled name is reported with its path, its column and a suggestion', () => {
    const model = createServiceModel('2 * wieght', { attributes: { weight: 1 } });
    const { message } = expectProblem(model, 'stations.desk.service');
    expect(message).toMatch(/column 5\b/);
    expect(message).toMatch(/did you mean "weight"/);
    expect(captureError(() => compileModel(model))).toMatchObject({ code: 'INVALID_MODEL' });
  });

  test.each([
    '',
    '1 +',
    '(1',
    '1 2',
    '1 = 1',
    "'open",
    "'text'",
    "'a' + 1",
    "'a' < 'b'",
    "'a' == 1",
    "1 ? 'a' : 2",
    'sqrt(1, 2)',
    'exponential()',
    'unknown(1)',
    'constructor',
    "queueLength('missing')",
    'inUse(1)',
    'now.x',
  ])('%j is rejected as a service time', (service) => {
    expectProblem(createServiceModel(service), 'stations.desk.service');
  });

  test.each([
    ['length', `1${' + 1'.repeat(1e6)}`],
    ['parenthesis depth', `${'('.repeat(900)}1${')'.repeat(900)}`],
    ['operator depth', `${'!'.repeat(1e5)}1`],
  ])('that exceeds the limit on %s is rejected with a short message', (_, service) => {
    expect(expectProblem(createServiceModel(service), 'stations.desk.service').message.length).toBeLessThan(400);
  });

  test('that assigns text to a variable, or both text and a number to an attribute, is rejected', () => {
    expectProblem(
      createSingleStation({ times: [0] }, { assign: { total: "'a'" } }, { variables: { total: 0 } }),
      'stations.desk.assign.total',
    );
    expect(
      checkModel(createSingleStation({ times: [0], attributes: { kind: 1 } }, { assign: { kind: "'a'" } })),
    ).not.toEqual([]);
  });

  test.each(['now > 1', 'bernoulli(0.5)', "queueLength('desk') > 1"])('%j is rejected in waitUntil', (waitUntil) => {
    expectProblem(createSingleStation({ times: [0] }, { waitUntil }), 'stations.desk.waitUntil');
  });

  test.each([
    ['1 - now', '-2'],
    ['1 / (now - 3)', /inf/i],
    ['sqrt(-now)', /nan/i],
    ['exponential(-now)', '-3'],
    [{ switch: 'now + 4', cases: { 1: 1 } }, '7'],
    [{ switch: 'source', cases: { other: 1 } }, /["']a["']/],
  ])('%j stops the run with its path, its value and the time', (service, expectedValue) => {
    const { message } = captureError(() => simulate(createServiceModel(service)));
    expect(message).toContain('stations.desk.service');
    expect(message).toMatch(expectedValue);
    expect(message).toMatch(/time 3\b/);
  });

  test.each([
    ['patience', '-now'],
    ['timeout', '-now'],
    ['balk', 'now'],
    ['priority', 'sqrt(-now)'],
  ])('in %s, %j stops the run with its path', (key, value) => {
    const model = createSingleStation({ times: [0, 3] }, { service: 5, [key]: value });
    expect(captureError(() => simulate(model)).message).toContain(`stations.desk.${key}`);
  });
});
