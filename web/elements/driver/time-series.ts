import type { SeriesView } from './protocol.ts';

const MAX_BUCKET_COUNT = 400;

/** The changes from the time `start` to the time `end`. The value is `last` from then until the next bucket. */
type Bucket = Readonly<Record<'start' | 'end' | 'min' | 'max' | 'last', number>>;

/**
 * The history of a step function in bounded memory, exact up to `MAX_BUCKET_COUNT` changes. After that, changes that
 * are close in time share a bucket, which retains their minimum and maximum. `recordValue` is amortised O(1).
 */
export class TimeSeries {
  /** Copies of the series share the bucket objects, which are therefore never modified. */
  #buckets: Bucket[] = [];
  /** Zero or a power of two, so that each bucket lies within one bucket of any greater width. */
  #bucketWidth = 0;
  /** The latest change, which is in no bucket yet. */
  #time = Number.NaN;
  #value = Number.NaN;

  /** Records `value` from `time` on. A value of zero duration is recorded only if `shouldRecordTransients` is set. */
  recordValue(time: number, value: number, shouldRecordTransients: boolean): void {
    if (value === this.#value) return;
    const [start, last] = [this.#time, this.#value];
    if (shouldRecordTransients ? time >= start : time > start)
      this.#appendBucket({ start, end: start, min: last, max: last, last });
    this.#time = time;
    this.#value = value;
    if (this.#buckets.length <= MAX_BUCKET_COUNT) return;
    const buckets = this.#buckets.splice(0);
    this.#bucketWidth = 2 ** Math.ceil(Math.log2((time - buckets[0].start) / (0.9 * MAX_BUCKET_COUNT)));
    for (const bucket of buckets) this.#appendBucket(bucket);
  }

  /** Returns the range of values from each point in time to the next. The last point is at `now`. */
  getPoints(now: number): SeriesView['series'][number]['points'] {
    const createPoint = (time: number, min: number, max = min) => ({ time, min, max });
    const points = this.#buckets.flatMap(({ start, end, min, max, last }) =>
      min === max ? createPoint(start, last) : [createPoint(start, min, max), createPoint(end, last)],
    );
    return [...points, createPoint(this.#time, this.#value), createPoint(now, this.#value)];
  }

  /** Returns a copy without the changes from `endTime` on. A bucket that spans `endTime` retains its whole range. */
  createCopy(endTime = Infinity): TimeSeries {
    const copy = new TimeSeries();
    copy.#bucketWidth = this.#bucketWidth;
    copy.#buckets = this.#buckets.filter(({ start }) => start < endTime);
    const lastBucket = copy.#buckets.at(-1);
    if (lastBucket && lastBucket.end > endTime) copy.#buckets.splice(-1, 1, { ...lastBucket, end: endTime });
    if (this.#time < endTime) [copy.#time, copy.#value] = [this.#time, this.#value];
    return copy;
  }

  #appendBucket(bucket: Bucket): void {
    const lastBucket = this.#buckets.at(-1);
    const getIndex = ({ start }: Bucket) => (this.#bucketWidth > 0 ? Math.floor(start / this.#bucketWidth) : start);
    if (!lastBucket || getIndex(lastBucket) !== getIndex(bucket)) return void this.#buckets.push(bucket);
    const [min, max] = [Math.min(lastBucket.min, bucket.min), Math.max(lastBucket.max, bucket.max)];
    this.#buckets[this.#buckets.length - 1] = { start: lastBucket.start, end: bucket.end, min, max, last: bucket.last };
  }
}
