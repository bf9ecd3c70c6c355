import { getButton, getLabels, getReadout, showSimulation, useElements } from './elements-page.js';
import { waitUntil } from './wait-until.js';

const openPage = useElements();

const createRandomWalk = ({ Replay }) =>
  new Replay((sim) => {
    const random = sim.random('gaps');
    const scheduleNext = () =>
      sim.schedule(random.exponential(1), scheduleNext, { label: `step ${sim.eventCount + 1}` });
    scheduleNext();
  });

const getFingerprint = (page) => page.evaluate(() => source.sim.fingerprint);

async function runToLabel(page, label) {
  await page.getByLabel('Break on').fill(label);
  await page.getByLabel('Speed').selectOption('Maximum');
  await getButton(page, 'Play').click();
  await page.getByText(`Paused after “${label}”.`).waitFor();
}

test('seeking back 500 of 1,000 events and forward again restores the fingerprint', async () => {
  const page = await showSimulation(await openPage(), createRandomWalk);
  await runToLabel(page, 'step 1000');
  expect(await getReadout(page, 'Run')).toBe('1,000');
  const fingerprint = await getFingerprint(page);

  await page.getByRole('slider', { name: 'Position' }).fill('500');
  await waitUntil(async () => (await getLabels(page, 'Recent events'))[0], 'step 500');
  expect(await getFingerprint(page)).not.toBe(fingerprint);
  await getButton(page, 'Step back').click();
  await waitUntil(() => getLabels(page), ['step 500']);

  await page.getByRole('slider', { name: 'Position' }).fill('1000');
  await waitUntil(() => getReadout(page, 'Run'), '1,000');
  expect(await getFingerprint(page)).toBe(fingerprint);
});

test('Step back shows an error and leaves the run unchanged when the model is nondeterministic', async () => {
  const page = await showSimulation(
    await openPage(),
    ({ Replay }) =>
      new Replay((sim) => {
        const scheduleNext = () => sim.schedule(Math.random(), scheduleNext);
        scheduleNext();
      }),
  );
  for (let step = 0; step < 3; step++) await getButton(page, 'Step').click();
  await waitUntil(() => getReadout(page, 'Run'), '3');
  const fingerprint = await getFingerprint(page);
  await getButton(page, 'Step back').click();
  await page.getByText(/not replay the same/).waitFor();
  expect(await getFingerprint(page)).toBe(fingerprint);
  expect(await getLabels(page, 'Recent events')).toHaveLength(3);
});

test('a long seek shows its progress and can be cancelled', async () => {
  const page = await showSimulation(
    await openPage(),
    ({ Replay }) =>
      new Replay((sim) => {
        const scheduleNext = () => {
          const endTimeMs = performance.now() + (window.handlerDurationMs ?? 0);
          while (performance.now() < endTimeMs);
          sim.schedule(1, scheduleNext, { label: `step ${sim.eventCount + 1}` });
        };
        scheduleNext();
      }),
  );
  await runToLabel(page, 'step 100000');
  await page.evaluate(() => Object.assign(window, { handlerDurationMs: 1 }) && undefined);
  await getButton(page, 'Step back').click();
  await page.getByRole('progressbar', { name: 'Replaying' }).waitFor();
  await getButton(page, 'Cancel replay').click();
  await page.getByRole('progressbar').waitFor({ state: 'detached' });
  expect(await getReadout(page, 'Run')).toBe('100,000');
});

test('every control has a shortcut, which is ignored outside the elements and in text fields', async () => {
  const page = await showSimulation(
    await openPage(),
    ({ Replay }) =>
      new Replay((sim) => {
        for (const time of [1, 2, 2, 2, 3, 4, 1e6]) sim.scheduleAt(time, () => {}, { label: `at ${time}` });
      }),
  );
  const pressAndExpect = async (key, name, expected) => {
    await page.keyboard.press(key);
    await waitUntil(() => getReadout(page, name), expected);
  };
  const timeline = page.getByRole('application', { name: 'Timeline' });
  await page.keyboard.press('s');
  await page.getByLabel('Label', { exact: true }).pressSequentially('snr');
  await timeline.focus();
  await pressAndExpect('s', 'Run', '1');
  await pressAndExpect('n', 'Run', '4');
  await pressAndExpect('b', 'Run', '3');
  await page.keyboard.press('g');
  await pressAndExpect('ArrowLeft', 'Run', '2');
  await page.keyboard.press('u');
  await page.keyboard.type('3.5');
  await pressAndExpect('Enter', 'Clock', '3.5');

  await timeline.focus();
  await page.keyboard.press(']');
  await waitUntil(() => page.getByLabel('Speed').inputValue(), '2');
  await page.keyboard.press('[');
  await waitUntil(() => page.getByLabel('Speed').inputValue(), '1');
  await pressAndExpect('Space', 'Run', '6');
  await page.keyboard.press('Space');
  await getButton(page, 'Play').waitFor();
  await pressAndExpect('r', 'Run', '0');
  await page.keyboard.press('?');
  await page.getByRole('heading', { name: 'Keys' }).waitFor();
  await page.keyboard.press('l');
  await page.keyboard.type('at 3');
  await waitUntil(() => page.evaluate(() => session.status.breakOn), 'at 3');
});

test('Pause ends an endless zero-delay chain, whose rate is shown meanwhile', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation }) => {
    const sim = new Simulation();
    const scheduleNext = () => sim.schedule(0, scheduleNext, { label: 'scheduleNext' });
    scheduleNext();
    return sim;
  });
  for (const buttonName of ['Play', 'Next instant']) {
    await getButton(page, buttonName).click();
    await waitUntil(() => getReadout(page, 'Events a second'), expect.stringMatching(/^[1-9]/));
    await getButton(page, 'Pause').click();
    await getButton(page, 'Play').waitFor();
    expect(await page.evaluate(() => source.eventCount - session.status.events)).toBe(0);
  }
  expect(await getReadout(page, 'Clock')).toBe('0');
  expect(await getButton(page, 'Step back').count()).toBe(0);
});

test('an error in a handler pauses the run and is shown, and the run can continue', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation }) => {
    const sim = new Simulation();
    sim.schedule(0, () => {
      throw new Error('the <oven> is cold');
    });
    sim.schedule(0, async () => {}, { label: 'next' });
    return sim;
  });
  await getButton(page, 'Play').click();
  await page.getByText('the <oven> is cold').waitFor();
  await getButton(page, 'Step').click();
  await waitUntil(() => getReadout(page, 'Run'), '2');
  expect(await page.getByText('is cold').count()).toBe(0);
});

const createFourEvents = ({ Replay }) =>
  new Replay((sim) => {
    for (const time of [1, 2, 3, 4]) sim.scheduleAt(time, () => {}, { label: `at ${time}` });
  });

test('a double click on Cancel cancels one event, and Undo restores it', async () => {
  const page = await showSimulation(await openPage(), createFourEvents);
  await page.evaluate(() => session.addEventListener('edit', () => (window.editCount = session.status.editCount)));
  await getButton(page, 'Cancel at 2').click();
  await waitUntil(() => getLabels(page), ['at 1', 'at 3', 'at 4']);
  // The second click lands on the row that has moved under the pointer.
  await page.mouse.down({ clickCount: 2 });
  await page.mouse.up({ clickCount: 2 });
  await getButton(page, 'Undo').click();
  await waitUntil(() => getLabels(page), ['at 1', 'at 2', 'at 3', 'at 4']);
  expect(await page.evaluate(() => editCount)).toBe(2);
});

test('Ctrl+Z restores the later run after a click on the timeline has discarded it', async () => {
  const page = await showSimulation(await openPage(), createFourEvents);
  await page.evaluate(async () => {
    source.run();
    await source.seek(1);
  });
  await page.getByText('1 of 4').waitFor();
  await page.getByRole('application', { name: 'Timeline' }).click({ position: { x: 1100, y: 40 } });
  await page.getByText('This edit discarded the later run (events: 3).').waitFor();
  await page.keyboard.press('Control+z');
  await page.getByText('1 of 4').waitFor();
  expect(await getLabels(page)).toEqual(['at 2', 'at 3', 'at 4']);
});

test('the controls show a warning when a station is overloaded', async () => {
  const page = await showSimulation(await openPage(), ({ Simulation, attach }) => {
    const sim = new Simulation();
    attach(sim, { sources: { door: { rate: 2, to: 'desk' } }, stations: { desk: { service: 1 } } });
    return sim;
  });
  await waitUntil(
    () => page.getByRole('group', { name: 'Warnings' }).innerText(),
    expect.stringMatching(/desk.*load of 2/),
  );
});
