import { Status } from '../core/engine-enums.ts';
import { checkCount, checkOptions, createArgumentError, createCapacityError, EVENT_LIMIT } from '../core/validation.ts';
import { type CapacitySchedule, readSchedule } from './capacity-schedule.ts';
import { createDurationError, type DurationEncoder, encodeFailures, type FailureOptions } from './failures.ts';
import { checkName } from './options.ts';
import type { ProcessRuntime } from './process-runtime.ts';
import { Resource } from './resource.ts';

export interface ResourceOptions {
  /** The resource's unique key in `sim.report()`. The default is "resource 1", and so on. */
  name?: string | undefined;
  /** An integer number of units, Infinity, or a schedule; 1 by default. */
  capacity?: number | CapacitySchedule | undefined;
  /** Whether a capacity decrease, or a request with a lower priority number, may evict a holder. */
  preemptive?: boolean | undefined;
  /** Makes each unit fail and be repaired on its own. The capacity must then be at most 100,000. */
  failures?: FailureOptions | undefined;
}

function findUnusedName({ resourceNames }: ProcessRuntime): string {
  let suffix = resourceNames.size + 1;
  while (resourceNames.has(`resource ${suffix}`)) suffix++;
  return `resource ${suffix}`;
}

/** @internal */
export function createResource(
  runtime: ProcessRuntime,
  options: ResourceOptions,
  encodeDuration: DurationEncoder,
): Resource {
  checkOptions(options, ['name', 'capacity', 'preemptive', 'failures'], 'resource', runtime);
  const { name, capacity = 1, preemptive = false, failures } = options;
  checkName(name, runtime);
  if (typeof preemptive !== 'boolean') throw createArgumentError('preemptive must be a boolean', preemptive, runtime);
  const isConstant = typeof capacity !== 'object' || capacity === null;
  if (isConstant) checkCount(capacity, 'capacity', runtime);
  const [steps, repeat] = isConstant ? [[], 0] : readSchedule(runtime, capacity, 'capacity');
  const uniqueName = name ?? findUnusedName(runtime);
  const initialCapacity = isConstant ? capacity + 0 : 0;
  const maxCapacity = steps.reduce((max, value, index) => (index % 2 ? Math.max(max, value) : max), initialCapacity);
  const failureFields =
    failures === undefined ? [] : encodeFailures(runtime, failures, uniqueName, maxCapacity, encodeDuration);
  runtime.checkMutable('this resource');
  if (runtime.resourceNames.has(uniqueName)) {
    throw createArgumentError('name must be unique among resources and stations', uniqueName, runtime);
  }
  const id = runtime.wasm.addResource(
    runtime.context.kernel,
    initialCapacity,
    preemptive,
    steps,
    repeat,
    failureFields,
  );
  if (failures && id === -Status.invalidTime) throw createDurationError(runtime, failures);
  if (id < 0) {
    const otherLimit = failures ? ', or 1,000,000 units with failures' : isConstant ? '' : `, or ${EVENT_LIMIT}`;
    throw createCapacityError(-id, `100,000 resources${otherLimit}`, runtime);
  }
  const resource = new Resource(runtime, id, uniqueName, preemptive);
  runtime.commitChanges();
  return resource;
}
