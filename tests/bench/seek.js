// Measures the CPU time of the playground's seeks in a network's run. It imports TypeScript sources, so it is bundled:
// npx esbuild tests/bench/seek.js --bundle --platform=node | node - web/examples/clinic.json 1e8
import { readFileSync } from 'node:fs';
import { compileModel, createNetworkReplay } from 'tickless/network';
import { Driver } from '../../web/elements/driver/driver.ts';

const SEEK_COUNT = 50;
/** Only this many events of the run are observed, which fills the charts' series. The seeks are always observed. */
const OBSERVED_EVENT_COUNT = 200_000;
const GOLDEN_RATIO = (Math.sqrt(5) - 1) / 2;

async function measureCpuMs(action) {
  const startUsage = process.cpuUsage();
  await action();
  const { user, system } = process.cpuUsage(startUsage);
  return (user + system) / 1000;
}

async function measureSeeks(modelPath, eventCount) {
  let driver;
  const model = compileModel(JSON.parse(readFileSync(modelPath, 'utf8')));
  const replay = createNetworkReplay(model, {}, { getObserver: (sim) => driver?.getRecorder(sim) });
  driver = new Driver(replay);
  replay.run({ maxEvents: Math.min(eventCount, OBSERVED_EVENT_COUNT) });
  const recorder = driver.getRecorder(replay.sim);
  recorder.stopRecording();
  replay.run({ maxEvents: eventCount - replay.position });
  recorder.resumeRecording(recorder.saveState(), false);

  const durationsByType = { seek: [], stepBack: [] };
  for (let index = 1; index <= SEEK_COUNT; index++) {
    const position = Math.ceil(((index * GOLDEN_RATIO) % 1) * replay.length);
    for (const command of [{ type: 'stepBack' }, { type: 'seek', position }])
      durationsByType[command.type].push(await measureCpuMs(() => driver.send(command)));
  }
  console.log(`${replay.length} events, ${Math.round(process.memoryUsage().rss / 1e6)} MB resident`);
  for (const [type, durations] of Object.entries(durationsByType)) {
    durations.sort((a, b) => a - b);
    console.log(
      `${type}: median ${durations[SEEK_COUNT / 2].toFixed(0)} ms, maximum ${durations.at(-1).toFixed(0)} ms`,
    );
  }
}

void measureSeeks(process.argv[2], Number(process.argv[3]));
