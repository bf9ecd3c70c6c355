import type { Simulation } from 'tickless';
import { attach, type CompiledModel, compileModel, type Model, parseModel, resolveLogs } from 'tickless/network';
import { getNiceStep } from '../../elements/scale.ts';
import { getBaseName, type ModelDocument } from '../document/document.ts';
import { importModel } from './import-model.ts';
import { type ModelMetadata, parseMetadata } from './model-metadata.ts';
import { findNumberLiterals } from './syntax.ts';

/** A network has no `speed`, so its speed is chosen to reach `until` within this time. */
const PLAY_SECONDS = 600;

export interface PreparedModel {
  /** Returns what the model's own function returns, so that `Replay` can reject a promise. */
  setUp(sim: Simulation): unknown;
  metadata: ModelMetadata;
  /** The network with its logs resolved, if the model is a network. */
  network?: Model;
  compiledModel?: CompiledModel;
  theoryBaseline?: ModelDocument['theoryBaseline'];
  /** True if `metadata.theory` was removed because the model's parameters changed and the theory values did not. */
  isTheoryOutdated?: boolean;
}

/** Converts a module or a network into a function that sets up a simulation, including its warm-up. */
export async function prepareModel(document: ModelDocument): Promise<PreparedModel> {
  const model = await (document.language === 'json' ? prepareNetwork(document) : prepareModule(document));
  const { warmup } = model.metadata;
  const setUp = (sim: Simulation) => {
    const result = model.setUp(sim);
    if (warmup && document.run?.hasWarmupEvent) {
      sim.scheduleAt(warmup * (1 + Number.EPSILON), () => sim.resetStats(), { label: 'warm-up ends' });
    } else if (warmup) sim.resetStatsAt(warmup);
    return result;
  };
  return { ...model, setUp };
}

async function prepareModule({ text, theoryBaseline: oldBaseline }: ModelDocument): Promise<PreparedModel> {
  const { default: setUp, about = {} } = await importModel(text);
  if (Object.prototype.toString.call(setUp).endsWith('GeneratorFunction]')) {
    throw new Error('The default export must be a plain function; got a generator. Pass generators to sim.process.');
  }
  const metadata = parseMetadata(about);
  const parameters = JSON.stringify([metadata.params, findNumberLiterals(text)]);
  const baseline = metadata.theory && { theory: JSON.stringify(metadata.theory), parameters };
  const isTheoryOutdated = baseline && baseline.theory === oldBaseline?.theory && parameters !== oldBaseline.parameters;
  return {
    setUp: (sim) => setUp(sim, { ...about.params }),
    metadata: isTheoryOutdated ? { ...metadata, theory: undefined } : metadata,
    theoryBaseline: isTheoryOutdated ? oldBaseline : baseline,
    isTheoryOutdated,
  };
}

async function prepareNetwork({ name, text, logs }: ModelDocument): Promise<PreparedModel> {
  const network = await resolveLogs(parseModel(text, name), (path) => {
    const log = logs.find((candidate) => candidate.path === path);
    if (!log) throw new Error(`a log is missing: drop ${getBaseName(path)} on the page, or choose it with Import`);
    return log.bytes;
  });
  const compiledModel = compileModel(network);
  const { title, description: summary, timeUnit, until, warmup } = network;
  const speed = until ? getNiceStep(until / PLAY_SECONDS) : undefined;
  return {
    setUp: (sim) => attach(sim, compiledModel),
    metadata: { title, summary, timeUnit, until, warmup, speed },
    network,
    compiledModel,
  };
}
