import { createOutOfMemoryError, formatValue } from '../core/validation.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import type { Servers } from './resource-base.ts';

/** A condition of a model's processes that makes its statistics misleading. */
export type SimulationWarning =
  | { code: 'DEADLOCK'; message: string; resources: string[] }
  | { code: 'OVERLOADED'; message: string; resource: string };

const MAX_LISTED_NAMES = 10;

/** @internal */
export function getWarnings(runtime: ProcessRuntime): SimulationWarning[] {
  if (!runtime.wasm._has_process_diagnostics(runtime.pointer)) return [];
  const diagnostics = runtime.wasm.diagnoseProcesses(runtime.context.kernel);
  if (diagnostics.isOutOfMemory) throw createOutOfMemoryError(runtime);
  const getName = (id: number) => (runtime.resources[id] as Servers).name;
  const warnings = Array.from(diagnostics.overloadedResources, (id): SimulationWarning => {
    const cause = `the resource ${formatValue(getName(id))} is overloaded: its queue keeps growing`;
    return {
      code: 'OVERLOADED',
      message: `${cause}, so its waits depend on the length of the run`,
      resource: getName(id),
    };
  });
  if (diagnostics.deadlockedProcessCount === 0) return warnings;
  const resources = Array.from(diagnostics.deadlockedResources, getName);
  const names = resources.slice(0, MAX_LISTED_NAMES).map(formatValue).join(', ');
  const cycleText = names
    ? `hold and wait for ${names}${resources.length > MAX_LISTED_NAMES ? ', …' : ''}`
    : 'wait for each other';
  const message = `deadlock: processes ${cycleText} in a cycle, and the statistics omit their unfinished waits`;
  return [{ code: 'DEADLOCK', message, resources }, ...warnings];
}
