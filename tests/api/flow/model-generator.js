// Seeded models that combine every flow feature. Integer durations produce many simultaneous events.
import { checkModel } from 'tickless/network';
import { createLehmerGenerator } from '../../bench/workloads/delays.js';

const STATION_NAMES = ['p', 'q', 'r', 's'];
const RESOURCE_NAMES = ['x', 'y', 'z'];

function generateCandidate(drawUniform) {
  const drawInteger = (min, max) => min + Math.floor(drawUniform() * (max - min + 1));
  const selectItem = (items) => items[drawInteger(0, items.length - 1)];
  const callOneOf = (...factories) => selectItem(factories)();
  const mapNames = (names, createValue) => Object.fromEntries(names.map((name) => [name, createValue(name)]));
  const featureDensity = selectItem([0.1, 0.2, 0.35]);
  /** Calls each factory with a probability of `scale` times the model's feature density. */
  const selectFields = (factories, scale = 1) =>
    mapNames(
      Object.keys(factories).filter(() => drawUniform() < scale * featureDensity),
      (key) => factories[key](),
    );

  const usesIntegerTimes = drawUniform() < 0.7;
  const createDuration = () =>
    usesIntegerTimes
      ? selectItem([
          1,
          2,
          3,
          'int(0, 4)',
          'size',
          { type: 'int', min: 1, max: 5 },
          { switch: 'kind', cases: { red: 1 }, default: 3 },
        ])
      : selectItem(['exponential(2)', 'size * uniform(0.5, 1.5)', { type: 'exponential', mean: 1 }]);
  const createCapacity = () =>
    drawUniform() < 0.6
      ? drawInteger(2, 3)
      : {
          steps: [
            [0, drawInteger(0, 3)],
            [drawInteger(1, 9), drawInteger(2, 3)],
          ],
          ...(drawUniform() < 0.7 && { repeat: 14 }),
        };
  const createAmounts = () =>
    mapNames([selectItem(RESOURCE_NAMES), selectItem(RESOURCE_NAMES)].slice(drawInteger(0, 1)), () =>
      selectItem([1, 1, 1, 2]),
    );
  const createPriority = () => selectItem([-1, 0, 1, 'size - 2', "kind == 'red' ? -1 : 1"]);
  const createFailures = () => ({
    uptime: usesIntegerTimes ? selectItem([7, 'int(2, 12)']) : 'exponential(9)',
    repair: usesIntegerTimes ? selectItem([2, 'int(0, 3)']) : 'exponential(2)',
    ...selectFields({ clock: () => 'busy', resources: () => ({ [selectItem(['crew', 'crew', 'x'])]: 1 }) }, 2),
  });

  /** Returns a route from the station at `index`. Only a probabilistic route leads backward, so most customers leave. */
  function createRoute(index, depth = 0) {
    const laterNames = STATION_NAMES.slice(index + 1);
    const selectDestination = () => selectItem([...laterNames, ...laterNames, 'exit']);
    if (depth > 1 || drawUniform() < 0.4) return selectDestination();
    const createNestedRoute = () => createRoute(index, depth + 1);
    return callOneOf(
      () => ({ [selectItem(STATION_NAMES)]: 0.25, exit: 0.75 }),
      () => ({
        if: selectItem(['size > 1', "queueLength('q') < 2", "available('x')"]),
        then: createNestedRoute(),
        else: createNestedRoute(),
      }),
      () => ({ switch: 'kind', cases: { red: createNestedRoute() }, default: createNestedRoute() }),
      () => (laterNames.length > 0 ? { [selectItem(['roundRobin', 'shortestQueue'])]: laterNames } : 'exit'),
      () => {
        if (laterNames.length < 2) return 'exit';
        const fork = Array.from({ length: drawInteger(1, 3) }, () => selectItem(laterNames.slice(0, -1)));
        return { fork, join: laterNames.at(-1), ...selectFields({ joinCount: () => 1 }, 2) };
      },
    );
  }

  const createStation = (name) => {
    const index = STATION_NAMES.indexOf(name);
    const createAlternative = () => ({
      resources: createAmounts(),
      ...selectFields({ service: createDuration, priority: createPriority, minWait: () => drawInteger(1, 3) }, 1.5),
    });
    return {
      service: createDuration(),
      to: createRoute(index),
      ...selectFields({ servers: createCapacity, resources: createAmounts, waitTarget: () => 2 }, 2),
      ...selectFields({
        acquire: createAmounts,
        release: () => [selectItem(RESOURCE_NAMES)],
        alternatives: () => [createAlternative(), createAlternative()],
        priority: createPriority,
        assignAtStart: () => ({ counter: 'counter + 1' }),
        assign: () => selectItem([{ counter: 'counter + size' }, { size: 'size % 3 + 1' }, { kind: "'blue'" }]),
        queueCapacity: () => drawInteger(0, 3),
        whenFull: () => 'block',
        discipline: () => selectItem(['lifo', 'shortest', 'lifo', 'shortest', 'sharing']),
        preemptive: () => true,
        patience: createDuration,
        timeout: () => selectItem([3, 6, 'int(0, 8)']),
        onReject: () => createRoute(index),
        onRenege: () => createRoute(index),
        batchService: () => ({
          maxSize: drawInteger(2, 3),
          ...selectFields({ minSize: () => 1, timeout: () => 2 }, 2.5),
        }),
        setup: () => ({ attribute: selectItem(['kind', 'size']), duration: createDuration() }),
        failures: createFailures,
        cost: () => 2,
      }),
      ...selectFields(
        {
          waitUntil: () => 'counter % 3 != 2 || size == 1',
          balk: () => selectItem([0.2, `queueLength('${name}') > 2`]),
        },
        0.5,
      ),
    };
  };
  const createSource = () => ({
    attributes: { kind: { type: 'choice', items: ['red', 'green'], weights: [1, 2] }, size: 'int(1, 3)' },
    limit: drawInteger(5, 25),
    ...(drawUniform() < 0.15
      ? { saturated: true, to: selectItem(STATION_NAMES) }
      : {
          interarrival: usesIntegerTimes ? 'int(0, 5)' : 'exponential(2.5)',
          to: createRoute(-1),
          ...selectFields({ batch: () => 2 }),
        }),
    ...selectFields({ priority: createPriority }, 2),
  });
  const createResource = () => ({
    capacity: createCapacity(),
    ...selectFields({ preemptive: () => true, cost: () => 1 }, 2),
    ...selectFields({ failures: createFailures }),
  });
  return {
    timeTarget: 8,
    variables: { counter: 0 },
    resources: { ...mapNames(RESOURCE_NAMES, createResource), crew: { capacity: selectItem([1, createCapacity()]) } },
    sources: mapNames(['a', 'b'], createSource),
    stations: mapNames(STATION_NAMES, createStation),
    report: { interval: 10, groupBy: 'kind', ...selectFields({ period: () => 30, quantiles: () => [80] }) },
  };
}

/** Returns the valid model of the non-negative integer `seed`. Each of its sources has a `limit`. */
export function generateFlowModel(seed) {
  const drawUniform = createLehmerGenerator(1 + ((seed * 2654435761) % 2147483646));
  for (let attempt = 0; attempt < 1000; attempt++) {
    const model = generateCandidate(drawUniform);
    if (checkModel(model).length === 0) return model;
  }
  throw new Error(`seed ${seed} produced no valid model in 1000 attempts`);
}
