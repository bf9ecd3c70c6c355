// Calls the public API in random order, often with invalid arguments, and reentrantly from every callback that it
// passes. Only a TicklessError, an Interrupt or the fuzzer's UserError may be thrown.
import { Interrupt, Simulation, TicklessError } from 'tickless';
import { createLehmerGenerator } from '../../../bench/workloads/delays.js';
import { API_MEMBERS, entryPoints, RESULT_KINDS, WAIT_METHODS } from './api-table.js';
import { startControlSimulation } from './common.js';

class UserError extends Error {}

const CALLS_PER_SEED = 400;
const MAX_CALL_DEPTH = 4;
const RARE_MEMBERS = ['reset', 'dispose', 'sim', 'replay', 'simulate'];
const INVALID_VALUES = [
  ...[undefined, null, NaN, Infinity, -Infinity, -1, -0, 0, 0.5, 2 ** 31, 2 ** 53, Number.MAX_VALUE, Number.MIN_VALUE],
  ...[true, '', '5', '__proto__', '\ud800', 5n, Symbol('wrong'), {}, [], [[]], [NaN], Array(3), Object.create(null)],
  ...[new Float64Array(2), new Date(0), new Map(), () => {}, async () => {}, function* () {}, async function* () {}],
];

class ApiFuzzer {
  #random;
  #remainingCallCount = CALLS_PER_SEED;
  #depth = 0;
  #objectsByKind = { module: [entryPoints], sim: [new Simulation()] };
  #promises = [];

  constructor(seed, unexpectedErrors) {
    this.#random = createLehmerGenerator(seed);
    this.unexpectedErrors = unexpectedErrors;
    this.seed = seed;
    this.invalidProbability = this.pick([0.01, 0.05, 0.2]);
  }

  pickIndex = (limit) => Math.floor(this.#random() * limit);
  pick = (choices) => choices[this.pickIndex(choices.length)];
  pickAmount = () => this.pick([0, 0.1, 1, 1, 2, 3]);
  pickPriority = () => this.pickIndex(3) - 1;
  pickName = () => this.pick(['a', 'b', 'c', 'd', 'e', 'f']);
  pickNearTime = () => this.runCatching(() => this.#objectsByKind.sim.at(-1).now + this.pickAmount());
  /** Usually returns a recent object, so that consecutive calls interact. */
  pickObject = (kind) =>
    this.pick(this.#objectsByKind[kind]?.slice(this.pickIndex(8) ? (kind === 'sim' ? -1 : -3) : 0) ?? []);
  pickEventId = () =>
    this.pickIndex(2) ? this.pickObject('id') : this.runCatching(() => this.pick(this.pickObject('sim').pending())?.id);
  pickInvalidValue = () =>
    this.pickIndex(5) ? this.pick(INVALID_VALUES) : this.pickObject(this.pick(Object.keys(this.#objectsByKind)));

  pickOptions(entries) {
    if (this.pickIndex(4) === 0) return undefined;
    return Object.fromEntries(Object.entries(entries).filter(() => this.pickIndex(2)));
  }

  /** Replaces parts of a valid argument with invalid values, or with accessors that make reentrant calls. */
  #mutateArgument(value) {
    if (this.#random() < this.invalidProbability) return this.pickInvalidValue();
    if (!Array.isArray(value) && value?.constructor !== Object) return value;
    const copy = Array.isArray(value) ? [] : {};
    for (const [key, element] of Object.entries(value)) {
      // A run with no event limit may legitimately never return.
      copy[key] = key === 'maxEvents' ? element : this.#mutateArgument(element);
      if (this.#random() >= this.invalidProbability) continue;
      const [originalValue, makeReentrantCalls] = [copy[key], this.createCallback()];
      Object.defineProperty(copy, key, {
        enumerable: true,
        get: () => [makeReentrantCalls(), originalValue][1],
        set: makeReentrantCalls,
      });
    }
    return copy;
  }

  createCallback = () => () => {
    for (let callCount = this.pickIndex(3); callCount > 0; callCount--) this.call();
    if (this.#remainingCallCount > 0 && this.pickIndex(30) === 0) throw new UserError();
    return this.pickIndex(30) ? this.pick([true, undefined]) : this.pickInvalidValue();
  };

  createWait() {
    const kind = this.pick(Object.keys(WAIT_METHODS).filter((candidate) => this.#objectsByKind[candidate]));
    return this.pickIndex(20)
      ? this.call(kind, this.pick(WAIT_METHODS[kind]))
      : this.pickObject(this.pick(['wait', 'process']));
  }

  createProcessBody() {
    const fuzzer = this;
    function* runProcessBody() {
      while (fuzzer.#remainingCallCount-- > 0 && fuzzer.pickIndex(8)) {
        try {
          fuzzer.createCallback()();
          const wait = fuzzer.createWait();
          const result = wait && fuzzer.pickIndex(4) === 0 ? yield* wait : yield fuzzer.#mutateArgument(wait);
          for (const claim of [result].flat()) if (claim?.handTo) fuzzer.#registerObject('claim', claim);
        } catch (error) {
          fuzzer.#recordUnexpectedError(error);
          if (fuzzer.pickIndex(5) === 0) throw error;
        }
      }
    }
    if (this.pickIndex(8)) return runProcessBody;
    return this.pickIndex(2) ? this.#registerObject('generator', runProcessBody()) : this.pickObject('generator');
  }

  #registerObject(kind, value) {
    this.#objectsByKind[kind] ??= [];
    this.#objectsByKind[kind].push(value);
    return value;
  }

  #recordUnexpectedError(error) {
    if ([TicklessError, Interrupt, UserError].some((type) => error instanceof type)) return;
    this.unexpectedErrors[
      String(error?.stack ?? error)
        .split('\n', 4)
        .join('\n')
    ] ??= this.seed;
  }

  runCatching(action) {
    try {
      return action();
    } catch (error) {
      return this.#recordUnexpectedError(error);
    }
  }

  #pickMember(kind) {
    const name = this.pick(Object.keys(API_MEMBERS[kind]));
    return RARE_MEMBERS.includes(name) && this.pickIndex(6) ? this.#pickMember(kind) : name;
  }

  call(
    kind = this.pickIndex(2)
      ? 'sim'
      : this.pick(Object.keys(API_MEMBERS).filter((candidate) => this.#objectsByKind[candidate])),
    member = this.#pickMember(kind),
  ) {
    if (this.#remainingCallCount <= 0 || this.#depth === MAX_CALL_DEPTH) return undefined;
    this.#remainingCallCount--;
    this.#depth++;
    const result = this.runCatching(() => this.#invoke(this.pickObject(kind), kind, member));
    this.#depth--;
    return result;
  }

  #invoke(object, kind, member) {
    const args = API_MEMBERS[kind][member]?.(this, object).map((argument) => this.#mutateArgument(argument));
    if (member.startsWith('run') && args[0]?.maxEvents === undefined) args[0] = null;
    const result = args ? object[member](...args) : object[member];
    this.coveredMembers.add(`${kind}.${member}`);
    if (result instanceof Promise) this.#promises.push(result.catch((error) => this.#recordUnexpectedError(error)));
    const resultKind = RESULT_KINDS[member] ?? member;
    if (args && result !== undefined && (resultKind in API_MEMBERS || resultKind === 'id'))
      this.#registerObject(resultKind, result);
    else if (WAIT_METHODS[kind]?.includes(member)) this.#registerObject('wait', result);
    if (member === 'dispose' && kind === 'sim') this.#registerObject('sim', new Simulation());
    return result;
  }

  async run(coveredMembers) {
    this.coveredMembers = coveredMembers;
    while (this.#remainingCallCount > 0) {
      if (this.pickIndex(5)) this.call();
      else this.call('sim', this.pick(['process', 'run', 'step']));
      if (this.#promises.length > 0 && this.pickIndex(3) === 0) await Promise.all(this.#promises.splice(0));
    }
    while (this.#promises.length > 0) await this.#promises.pop();
    for (const sim of this.#objectsByKind.sim) this.runCatching(() => checkQueue(sim));
    for (const sim of this.#objectsByKind.sim) sim.dispose();
  }
}

function checkQueue(sim) {
  const times = [sim.now, ...sim.pending().map((event) => event.time)];
  if (times.length !== sim.size + 1) throw new Error('size differs from the list of pending events');
  if (!times.every((time, i) => i === 0 || time >= times[i - 1])) throw new Error('pending events are out of order');
  for (const { inUse, waiting } of sim.resources)
    if (!(inUse >= 0 && waiting >= 0)) throw new Error('a count is negative');
}

/** In the result, `unexpectedErrors` maps each unexpected error to the first seed that produced it. */
export async function runFuzzer(firstSeed, lastSeed) {
  // `runAsync` calls `onProgress` by wall time, so the call sequence of a seed is reproducible only on a constant clock.
  performance.now = () => 0;
  const checkControl = startControlSimulation();
  const [unexpectedErrors, coveredMembers] = [{}, new Set()];
  for (let seed = firstSeed; seed <= lastSeed; seed++) await new ApiFuzzer(seed, unexpectedErrors).run(coveredMembers);
  const listedMembers = Object.entries(API_MEMBERS).flatMap(([kind, entries]) =>
    Object.keys(entries).map((name) => `${kind}.${name}`),
  );
  const unlistedMembers = [];
  for (let type = Simulation.prototype; type !== Object.prototype; type = Object.getPrototypeOf(type)) {
    unlistedMembers.push(...Object.getOwnPropertyNames(type).filter((name) => !(name in API_MEMBERS.sim)));
  }
  return {
    unexpectedErrors,
    uncoveredMembers: listedMembers.filter((name) => !coveredMembers.has(name)),
    unlistedMembers,
    isControlCorrect: checkControl(),
  };
}
