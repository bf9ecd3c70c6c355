import { EventQueue } from 'tickless';
import { captureTicklessError } from './support.js';

const drainQueue = (queue) => Array.from({ length: queue.size }, () => queue.pop());

describe('EventQueue', () => {
  test('peek and pop return undefined when the queue is empty', () => {
    const queue = new EventQueue();
    expect([queue.peek(), queue.pop(), queue.size]).toEqual([undefined, undefined, 0]);
  });

  test('peek returns the entry that pop removes next', () => {
    const queue = new EventQueue();
    const value = { any: 'thing' };
    const id = queue.add(3, value, -2);
    expect([queue.peek(), queue.size]).toEqual([{ id, time: 3, priority: -2, value }, 1]);
    expect([queue.pop(), queue.size]).toEqual([{ id, time: 3, priority: -2, value }, 0]);
  });

  test('orders entries by time, then priority, then insertion order', () => {
    const queue = new EventQueue();
    queue.add(5, 'A', 1);
    queue.add(5, 'B', -1);
    queue.add(5, 'C');
    queue.add(4, 'D', 9);
    queue.add(5, 'E');
    expect(drainQueue(queue).map((entry) => entry.value)).toEqual(['D', 'B', 'C', 'E', 'A']);
  });

  test('accepts any finite time, including one before the last popped time', () => {
    const queue = new EventQueue();
    queue.add(100, 'popped');
    queue.pop();
    const times = [Number.MAX_VALUE, 7, Number.MIN_VALUE, -3, -Number.MAX_VALUE];
    for (const time of times) queue.add(time, null);
    expect(drainQueue(queue).map((entry) => entry.time)).toEqual(times.toReversed());
  });

  test('cancel returns true once, and false for an id that expired by pop or reset', () => {
    const queue = new EventQueue();
    const [poppedId, cancelledId, clearedId] = [1, 2, 3].map((time) => queue.add(time, time));
    queue.pop();
    expect([queue.cancel(cancelledId), queue.cancel(cancelledId), queue.size]).toEqual([true, false, 1]);
    queue.reset();
    expect(queue.size).toBe(0);
    for (const time of [1, 2, 3]) queue.add(time, time);
    expect([poppedId, cancelledId, clearedId].some((id) => queue.cancel(id))).toBe(false);
    expect(queue.size).toBe(3);
  });

  test.each([
    [Number.NaN, 0, 'NaN'],
    [Infinity, 0, 'Infinity'],
    [-Infinity, 0, '-Infinity'],
    ['5', 0, '5'],
    [undefined, 0, 'undefined'],
    [1, 0.5, '0.5'],
    [1, 2 ** 31, '2147483648'],
  ])('add rejects time %p with priority %p', (time, priority, expectedText) => {
    const queue = new EventQueue();
    expect(captureTicklessError(() => queue.add(time, 'value', priority)).message).toContain(expectedText);
    expect(queue.size).toBe(0);
  });
});
