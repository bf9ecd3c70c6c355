import { Simulation } from 'tickless';
import { loadModel, restoreRun, simulate } from 'tickless/network';

const SEED = 2024;

async function runExample(url) {
  if (url.endsWith('.json')) return simulate(await loadModel(new URL(url)), { seed: SEED });
  const { default: model, about } = await import(url);
  const sim = new Simulation({ seed: SEED });
  model(sim, about.params);
  sim.run({ until: about.until });
  return { fingerprint: sim.fingerprint, now: sim.now, ...sim.report() };
}

/** Continues a stored snapshot, both unchanged and as a fork, and saves the result again. */
function continueSnapshot(snapshotBase64) {
  const bytes = Uint8Array.from(atob(snapshotBase64), (character) => character.charCodeAt(0));
  const runs = [{}, { replication: 3, params: { 'resources.operator.capacity': 4 } }].map((options) =>
    restoreRun(bytes, options),
  );
  for (const run of runs) run.runUntil(200);
  return { reports: runs.map((run) => run.getReport()), checksum: [...runs[1].saveSnapshot().slice(-4)] };
}

/** Returns each example's fingerprint and report as JSON, which preserves every double. Runs in Node and browsers. */
export async function runExamples(directoryUrl, names, snapshotBase64) {
  const reports = { snapshot: continueSnapshot(snapshotBase64) };
  for (const name of names) reports[name] = await runExample(new URL(name, directoryUrl).href);
  return JSON.stringify(reports);
}
