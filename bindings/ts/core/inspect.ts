/** The key of the method that formats an object in Node's console, as a summary without engine internals. */
export const INSPECT: unique symbol = Symbol.for('nodejs.util.inspect.custom');
