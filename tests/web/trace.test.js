import { formatHistoryTrace } from '../../web/playground/sandbox/history-formats.ts';

const getInstants = (times, timeUnit) => {
  const events = times.map((time, index) => ({
    sequenceNumber: index + 1,
    time,
    label: 'job',
    priority: 0,
    pendingCount: 0,
  }));
  return JSON.parse(formatHistoryTrace(events, 'model', timeUnit)).traceEvents.filter(({ ph }) => ph === 'I');
};

test.each([0, 5, 3650])('1,000 events tied at day %i get distinct nanoseconds, and retain their exact time', (day) => {
  const instants = getInstants(Array(1000).fill(day), 'd');
  expect(new Set(instants.map(({ ts }) => Math.round(ts * 1000))).size).toBe(1000);
  expect(instants[0].ts).toBe(day * 86_400e6);
  expect(instants[999].ts - instants[0].ts).toBeLessThan(200);
  expect(new Set(instants.map(({ args }) => args.time))).toEqual(new Set([day]));
});

test('an unknown unit is treated as seconds, and a huge time is scaled to fit 64-bit nanoseconds', () => {
  expect(getInstants([2], 'weeks')[0].ts).toBe(2e6);
  expect(getInstants([1e15], 'd')[0].ts * 1000).toBeLessThan(2 ** 63);
});
