import type { SimulationContext } from '../../core/simulation-context.ts';
import type { RecordedCommand } from '../../replay/commands.ts';
import { type MemoryImage, MemoryImageStore } from './memory-image.ts';

/** Bounds the time of an eviction, which examines every checkpoint. */
const MAX_CHECKPOINT_COUNT = 2048;
const SLOT_BYTE_COUNT = 24;

/** What an observer of the simulation stores with a checkpoint. `byteCount` is an estimate of its size. */
export interface ObserverState {
  readonly byteCount: number;
}

/** The state directly after the event at `position`: before the clock advances or a command is applied. */
export interface Checkpoint {
  readonly position: number;
  /** The number of commands that had been applied, and the last of them. */
  readonly commandCount: number;
  readonly lastCommand: RecordedCommand | undefined;
  readonly observerState: ObserverState | undefined;
  readonly image: MemoryImage;
  readonly slotTables: Pick<SimulationContext, 'handlers' | 'data' | 'labels'>;
}

/** Logs share their records and only append to a prefix, so an identical record implies identical earlier records. */
const isOnBranch = ({ position, commandCount, lastCommand }: Checkpoint, commands: RecordedCommand[]): boolean =>
  commands[commandCount - 1] === lastCommand && (commands[commandCount]?.at ?? position) >= position;

const copySlotTables = ({ handlers, data, labels }: Checkpoint['slotTables']): Checkpoint['slotTables'] => ({
  handlers: handlers.slice(),
  data: data.slice(),
  labels: labels.slice(),
});

const countHostBytes = ({ observerState, slotTables }: Checkpoint): number =>
  (observerState?.byteCount ?? 0) + SLOT_BYTE_COUNT * slotTables.handlers.length;

/**
 * The checkpoints of a simulation that is alone in its Wasm instance, and whose only JavaScript state is its slot
 * tables. It retains those of discarded branches, for an undo, until their memory is required.
 */
export class CheckpointStore {
  readonly #context: SimulationContext;
  readonly #maxByteCount: number;
  readonly #images = new MemoryImageStore();
  /** In ascending order of position. */
  readonly #checkpoints: Checkpoint[] = [];
  #hostByteCount = 0;

  constructor(context: SimulationContext, maxByteCount: number) {
    this.#context = context;
    this.#maxByteCount = maxByteCount;
  }

  /** At most `maxByteCount`. */
  get byteCount(): number {
    return this.#images.byteCount + this.#hostByteCount;
  }

  /** Returns the last checkpoint at or before `position`, and the first after it, of the run that has `commands`. */
  findNeighbors(position: number, commands: RecordedCommand[]): [Checkpoint | undefined, Checkpoint | undefined] {
    const checkpoints = this.#checkpoints;
    return [
      checkpoints.findLast((checkpoint) => checkpoint.position <= position && isOnBranch(checkpoint, commands)),
      checkpoints.find((checkpoint) => checkpoint.position > position && isOnBranch(checkpoint, commands)),
    ];
  }

  /** Saves the current state, which is at `position` after the first `commandCount` of `commands`. */
  saveCheckpoint(position: number, commands: RecordedCommand[], commandCount: number, observerState?: ObserverState) {
    const checkpoints = this.#checkpoints;
    const checkpoint = {
      position,
      commandCount,
      lastCommand: commands[commandCount - 1],
      observerState,
      image: this.#images.saveImage(this.#context.wasm.HEAP32),
      slotTables: copySlotTables(this.#context),
    };
    checkpoints.splice(checkpoints.findLastIndex((other) => other.position <= position) + 1, 0, checkpoint);
    this.#hostByteCount += countHostBytes(checkpoint);
    while (this.byteCount > this.#maxByteCount || checkpoints.length > MAX_CHECKPOINT_COUNT) {
      const [evictedCheckpoint] = checkpoints.splice(this.#selectEvictionIndex(position, commands), 1);
      this.#images.releaseImage(evictedCheckpoint.image);
      this.#hostByteCount -= countHostBytes(evictedCheckpoint);
    }
  }

  restoreCheckpoint({ image, slotTables }: Checkpoint): void {
    const context = this.#context;
    this.#images.restoreImage(image, context.wasm.HEAP32);
    Object.assign(context, copySlotTables(slotTables));
    context.updateObservedFlag();
  }

  /**
   * Selects a checkpoint of another branch, or else the one whose removal leaves the smallest weighted gap. Gaps grow
   * with the square root of the distance to the start or to `currentPosition`, so the largest is about twice the mean.
   */
  #selectEvictionIndex(currentPosition: number, commands: RecordedCommand[]): number {
    const checkpoints = this.#checkpoints;
    const otherBranchIndex = checkpoints.findLastIndex((checkpoint) => !isOnBranch(checkpoint, commands));
    if (otherBranchIndex >= 0) return otherBranchIndex;
    let [bestIndex, minCost] = [checkpoints.length - 1, Infinity];
    for (let index = 1; index < checkpoints.length - 1; index++) {
      const { position } = checkpoints[index];
      const gap = checkpoints[index + 1].position - checkpoints[index - 1].position;
      const cost = gap / Math.sqrt(1 + Math.min(position, Math.abs(position - currentPosition)));
      if (cost < minCost) [bestIndex, minCost] = [index, cost];
    }
    return bestIndex;
  }
}
