// Detects errors in a model written as code that would otherwise produce plausible results and no exception.
import { TicklessError } from '../core/errors.ts';
import { describeValue } from '../messages/message-format.ts';
import { importModule } from './module-format.ts';
import type { Params } from './types.ts';

export const NOT_REPEATABLE_WARNING = {
  code: 'NOT_REPEATABLE',
  message:
    'The model did not run the same twice with one seed, so its results are not reproducible and may be wrong. ' +
    'Keep all state inside the model function, draw from sim.random, and do not read the system clock.',
};

export const MATH_RANDOM_WARNING = {
  code: 'NOT_REPEATABLE',
  message: 'The model called Math.random, which ignores the seed and is not reproducible. Draw from sim.random.',
};

const ABOUT_KEY_PATTERNS = {
  until: /^until$/i,
  warmup: /^warm_?up(?:_?time)?$/i,
  timeUnit: /^time_?units?$/i,
  period: /^period$/i,
  params: /^param(?:s|eters?)?$/i,
};

/** Throws for a misspelling of a known key. Any other key, such as a title, is allowed. */
export function checkAboutKeys(about: object): void {
  for (const [expectedKey, pattern] of Object.entries(ABOUT_KEY_PATTERNS)) {
    const key = Object.keys(about).find((actualKey) => actualKey !== expectedKey && pattern.test(actualKey));
    if (key) throw new TicklessError('INVALID_MODEL', `about.${key} has no effect; did you mean "${expectedKey}"?`);
  }
}

/** Adds accessors for `keys` to `params`. Returns a map of warnings, from which reading a key removes its entry. */
export function trackUnreadParams(params: Params, keys: string[]) {
  const warnings = new Map<string, { code: string; message: string }>();
  for (const key of keys) {
    const message = `The model never read the parameter ${describeValue(key)}, so it has no effect. Check the parameter name.`;
    warnings.set(key, { code: 'UNREAD_PARAMETER', message });
    let value = params[key];
    const get = () => {
      warnings.delete(key);
      return value;
    };
    Object.defineProperty(params, key, { get, set: (newValue) => (value = newValue) });
  }
  return warnings;
}

const nativeRandom = Math.random;
let onRandomCall: (() => void) | undefined;

function callTrackedRandom(): number {
  onRandomCall?.();
  return nativeRandom();
}

/**
 * Calls `listener` for each call to `Math.random` until `action` returns or its promise settles, including calls through
 * a reference saved during an earlier action. A replacement for `Math.random` that the model installs is left in place.
 */
export function trackRandom<Result>(listener: () => void, action: () => Result): Result {
  const restoreRandom = () => {
    onRandomCall = undefined;
    if (Math.random === callTrackedRandom) Math.random = nativeRandom;
  };
  onRandomCall = listener;
  if (Math.random === nativeRandom) Math.random = callTrackedRandom;
  let result: Result | undefined;
  try {
    result = action();
    return result instanceof Promise ? (result.finally(restoreRandom) as Result) : result;
  } finally {
    if (!(result instanceof Promise)) restoreRandom();
  }
}

/** The modules that called `Math.random` while they loaded. A thread evaluates each module only once. */
export const randomModuleUrls = new Set<string | undefined>();

/** Imports a model. Calls from installed packages are ignored, because many generate an id when they load. */
export function importTrackedModule(url: string): Promise<unknown> {
  const recordCall = () => {
    // The first two frames are this function and `callTrackedRandom`.
    if (!new Error().stack?.match(/.*:\d+:\d+/g)?.[2]?.includes('node_modules')) randomModuleUrls.add(url);
  };
  return trackRandom(recordCall, () => importModule(url));
}

/** In Node, discards standard output and standard error while `action` runs. */
export function muteOutput<Result>(action: () => Result): Result {
  const streams = [globalThis.process?.stdout, globalThis.process?.stderr].filter(Boolean);
  const writeMethods = streams.map((stream) => stream.write);
  for (const stream of streams) stream.write = () => true;
  try {
    return action();
  } finally {
    for (const [index, stream] of streams.entries()) stream.write = writeMethods[index];
  }
}
