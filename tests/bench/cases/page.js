import { createPageVariant } from '../harness/page.js';

const FRAME_NANOSECONDS = 1e9 / 60;

const createPageCase = (name, count, limit) => ({
  name: `page/${name}`,
  sizes: [100_000, 1_000_000],
  count,
  subject: createPageVariant(name),
  expected: ({ size }) => size,
  limit,
});

export const pageGroup = {
  title: 'The elements',
  description:
    'Every element on one page in Chromium, with the simulation on that page too, playing with `size` events pending. ' +
    "`frame` is the main thread's time for each frame; `frameDeep` is the same with every event in the timeline's view " +
    'and the table at its end; `frameTied` is that with nearly all of them at one time; ' +
    '`pause` is the longest time from a click on Pause to a page that shows it, in an endless ' +
    'zero-delay chain.',
  cases: [
    createPageCase('frame', 240, FRAME_NANOSECONDS),
    createPageCase('frameDeep', 240, FRAME_NANOSECONDS),
    createPageCase('frameTied', 240, FRAME_NANOSECONDS),
    createPageCase('pause', 10, 100e6),
  ],
};
