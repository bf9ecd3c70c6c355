import { ensureBuild } from '../../package/ensure-build.js';
import { launchChromium, serveSite } from '../../web/browser.js';
import { ELEMENTS_PAGE, getButton, showSimulation } from '../../web/elements-page.js';

/** Creates the hold model at 100 events per second of playback. With `hasTies`, all but 100 events have one time. */
function createHoldModel({ Simulation }, size, hasTies) {
  const sim = new Simulation();
  const random = sim.random('delays');
  const labels = ['arrive', 'serve', 'leave', 'retry'];
  const activeCount = hasTies ? 100 : size;
  const scheduleNext = () =>
    sim.schedule(random.exponential(activeCount / 100), scheduleNext, { label: labels[random.int(0, 3)] });
  for (let i = 0; i < activeCount; i++) scheduleNext();
  for (let i = activeCount; i < size; i++) sim.schedule(1e4, scheduleNext, { label: 'tied' });
  return sim;
}

const waitForFrames = (page, count) =>
  page.evaluate(async (count) => {
    for (let i = 0; i < count; i++) await new Promise(requestAnimationFrame);
  }, count);

/** Returns the main thread's task time per frame, as Chromium reports it: script, style, layout and paint. */
async function measureFrame(page, { warmup, count, cpu }) {
  const devtools = await page.context().newCDPSession(page);
  await devtools.send('Performance.enable', { timeDomain: cpu ? 'threadTicks' : 'timeTicks' });
  const getTaskSeconds = async () => {
    const { metrics } = await devtools.send('Performance.getMetrics');
    return metrics.find(({ name }) => name === 'TaskDuration').value;
  };
  await getButton(page, 'Play').click();
  await waitForFrames(page, warmup);
  const startSeconds = await getTaskSeconds();
  await waitForFrames(page, count);
  return (((await getTaskSeconds()) - startSeconds) * 1e9) / count;
}

async function measureScrolledFrame(page, job) {
  await getButton(page, 'Fit').click();
  await page.getByRole('group', { name: 'Scroll the queue' }).press('End');
  return measureFrame(page, job);
}

/** Returns the maximum time from a click's timestamp, which includes input delay, to the first paused frame. */
async function measurePauseLatency(page, { count }) {
  await page.evaluate(() => {
    const scheduleZeroDelay = () => source.schedule(0, scheduleZeroDelay, { label: 'again' });
    source.cancel(source.peek().id);
    scheduleZeroDelay();
    addEventListener('click', ({ timeStamp }) => {
      window.pauseLatency = (async () => {
        while (session.status.playing) await new Promise(requestAnimationFrame);
        return performance.now() - timeStamp;
      })();
    });
  });
  let maxLatency = 0;
  for (let i = 0; i < count; i++) {
    await getButton(page, 'Play').click();
    await waitForFrames(page, 10);
    await getButton(page, 'Pause').click();
    maxLatency = Math.max(maxLatency, await page.evaluate(() => pauseLatency));
  }
  return maxLatency * 1e6;
}

/** Returns a variant that times `name` on a page with every element. Its check value is the displayed event count. */
export function createPageVariant(name) {
  return {
    label: 'tickless',
    id: ['page', name],
    async measure(job) {
      const siteServer = await serveSite({ directory: ensureBuild('standalone'), files: { '/': ELEMENTS_PAGE } });
      const browser = await launchChromium();
      try {
        const page = await browser.newPage({ viewport: { width: 1440, height: 1200 } });
        await page.goto(siteServer.url);
        await showSimulation(
          page,
          `(tickless) => (${createHoldModel})(tickless, ${job.size}, ${name === 'frameTied'})`,
        );
        const cost = await {
          frame: measureFrame,
          frameDeep: measureScrolledFrame,
          frameTied: measureScrolledFrame,
          pause: measurePauseLatency,
        }[name](page, job);
        return { cost, checkValue: await page.evaluate(() => session.status.pending) };
      } finally {
        await Promise.all([browser.close(), siteServer.close()]);
      }
    },
  };
}
