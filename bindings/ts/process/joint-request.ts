// Atomic requests for several resources: `acquireAll` and `acquireAny`.
import { checkOptions, createCapacityError } from '../core/validation.ts';
import { createCombinator } from './combinators.ts';
import {
  DEFAULT_REQUEST,
  type JointRequestOptions,
  type ResolvedRequestOptions,
  readRequestOptions,
} from './options.ts';
import { INVALID_INDEX, type ProcessRuntime } from './process-runtime.ts';
import { Resource, UNTIMED } from './resource.ts';
import { SUBMIT_AS_ROOT, type Wait, type WaitType } from './wait.ts';

/** One unit of a resource, or `amount` units of it. */
export type ResourceAmount = Resource | { resource: Resource; amount?: number | undefined };

/** The engine's `Demand::kMaxEntryCount`. */
const MAX_ENTRY_COUNT = 1024;

/** Returns each of `items`, which is the parameter `parameterName`, as a resource and a valid amount. @internal */
export function readDemand(
  runtime: ProcessRuntime,
  items: readonly ResourceAmount[],
  parameterName: string,
  minCount: number,
): [Resource, number][] {
  if (!(Array.isArray(items) && items.length >= minCount && items.length <= MAX_ENTRY_COUNT))
    throw runtime.createArgumentError(`${parameterName} must be an array of ${minCount} to 1,024 items`, items);
  const listedResources = new Set<Resource>();
  return Array.from(items, (item, index) => {
    const fields = item instanceof Resource ? { resource: item } : item;
    const { resource, amount = 1 } = fields ?? {};
    if (resource instanceof Resource) resource.runtime.checkNotStale('this resource');
    if (!(resource instanceof Resource) || resource.runtime !== runtime || listedResources.has(resource)) {
      const constraint = 'must be a distinct resource of this simulation, or { resource, amount }';
      throw runtime.createArgumentError(`${parameterName}[${index}] ${constraint}`, item);
    }
    checkOptions(fields, ['resource', 'amount'], parameterName, runtime);
    listedResources.add(resource);
    return [resource, amount === 1 ? 1 : resource.readOptions({ amount }, parameterName).amount];
  });
}

/** Returns the engine's queue for `demand`, which equal demands share. */
function getDemandQueue(runtime: ProcessRuntime, demand: [Resource, number][], isAny: boolean): number {
  const entries = (isAny ? demand : [...demand].sort(([a], [b]) => a.id - b.id)).flatMap(([{ id }, amount]) => [
    id,
    amount,
  ]);
  const signature = `${isAny},${entries}`;
  const queueId =
    runtime.demandQueues.get(signature) ?? runtime.wasm.addDemandQueue(runtime.context.kernel, entries, isAny);
  if (queueId < 0) throw createCapacityError(-queueId, '100,000 resources and distinct joint requests', runtime);
  runtime.demandQueues.set(signature, queueId);
  return queueId;
}

type JointDetail = ResolvedRequestOptions & { queueId: number };

/** The wait's children are one `acquire` for each resource. The engine grants those of the selected alternative. */
const createType = (label: string, getResult: (claims: unknown[]) => unknown): WaitType<JointDetail> => ({
  getLabel: () => label,
  addNode({ runtime, children = [], detail: { queueId, priority, timeout } }, processId, parentId) {
    const { wasm, pointer } = runtime;
    const isRoot = parentId === SUBMIT_AS_ROOT;
    const id = wasm._add_request(
      pointer,
      processId,
      isRoot ? INVALID_INDEX : parentId,
      queueId,
      priority,
      UNTIMED,
      1,
      timeout,
    );
    if (id < 0) return id;
    for (const child of children) child.addTree(processId, id);
    return isRoot ? wasm._submit_wait(pointer, processId) : id;
  },
  getResult({ runtime, children = [] }) {
    const claims = [];
    for (const child of children) {
      child.removeTree();
      if (runtime.readWaitResult(child.id) === 1) claims.push(child.type.getResult?.(child, child.id));
    }
    return claims.length > 0 ? getResult(claims) : undefined;
  },
});

const ACQUIRE_ALL = createType('acquireAll', (claims) => claims);
const ACQUIRE_ANY = createType('acquireAny', (claims) => claims[0]);

/** @internal */
export function createJointRequest<T>(
  runtime: ProcessRuntime,
  isAny: boolean,
  items: readonly ResourceAmount[],
  options: JointRequestOptions | undefined,
): Wait<T> {
  const type = isAny ? ACQUIRE_ANY : ACQUIRE_ALL;
  try {
    if (options !== undefined) checkOptions(options, ['priority', 'patience'], type.getLabel(), runtime);
    const request = options === undefined ? DEFAULT_REQUEST : readRequestOptions(runtime, options, type.getLabel());
    const demand = readDemand(runtime, items, 'resources', 1);
    runtime.checkInProcess(type);
    const detail = { ...request, queueId: getDemandQueue(runtime, demand, isAny) };
    const claimWaits = demand.map(([resource, amount]) => resource.acquire(amount === 1 ? undefined : { amount }));
    return createCombinator(runtime, type, claimWaits, detail);
  } catch (error) {
    throw runtime.clearUnyieldedWaits(error);
  }
}
