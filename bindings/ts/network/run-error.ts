import { type ErrorCode, TicklessError } from '../core/errors.ts';
import { createOutOfMemoryError } from '../core/validation.ts';
import type { WasmInstance } from '../core/wasm-instance.ts';
import { formatEngineMessage } from '../messages/message-format.ts';

/** Converts the error that the engine reported at `time`, if there is one. */
export function toRunError(error: ReturnType<WasmInstance['takeNetworkError']>, time: number): Error | undefined {
  if (!error) return undefined;
  const [code, message] = error;
  if (!message) return createOutOfMemoryError({ time });
  return new TicklessError(code as ErrorCode, formatEngineMessage(message), { time });
}
