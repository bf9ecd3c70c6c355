#!/usr/bin/env node
// Start-up dominates a short run, so modules that a single run does not need are imported lazily.
import { Command, Option } from 'commander';
import { DEFAULT_REPLICATIONS } from '../experiment/resolve-options.ts';
import { parseCount, parsePort, parsePrecision, parseSet, parseShard, parseTime, parseWarmup } from './arguments.ts';
import { reportError } from './error-reporting.ts';
import { addFitCommands } from './fit/commands.ts';
import { listExampleNames } from './model-file.ts';
import { addOptimizeCommand } from './optimize/command.ts';
import { FORMATS } from './output.ts';
import { FIXED_LENGTH_FLAGS, runModel } from './run.ts';
import { VERSION } from './version.ts';

const MODEL_HELP = 'a .json network, a JavaScript module, or the name of a bundled example';

const formatRunHelp = () => `
Examples:
  tickless run call-centre --set stations.agents.servers=8..13
  tickless run clinic.json --until 10080 --precision system.time.mean=0.02
  tickless run bank.js --set tellers=2,3 --replications 100 --out report.html

Bundled: ${listExampleNames().join(', ')}`;

function addOutputOptions(command: Command): Command {
  const appendPath = (path: string, paths: string[] = []) => [...paths, path];
  return command
    .option('--metric <path>', 'show only this metric; may be repeated', appendPath)
    .addOption(new Option('--format <format>', "default: by --out's extension, or a table").choices(FORMATS))
    .option('--out <file>', 'write the result to a file, atomically')
    .option('--allow-failures', 'estimate from the successful replications of a scenario that has failures');
}

/** Ends the process once no I/O request is pending, even if the model has left a timer or a socket open. */
function exitWhenIdle(): void {
  const hasPendingIo = () => process.getActiveResourcesInfo().some((type) => /Req|Write/.test(type));
  setInterval(() => hasPendingIo() || process.stderr.writableLength > 0 || process.exit(), 200).unref();
}

const program = new Command('tickless')
  .description('Runs discrete-event simulations, and reports their results with confidence intervals.')
  .version(VERSION)
  .exitOverride();

addOutputOptions(
  program
    .command('run')
    .description('run a model once, or as an experiment')
    .argument('<model>', `a .snapshot file, ${MODEL_HELP}`)
    .option('--until <time>', 'when a run ends, warm-up included', parseTime)
    .option('--warmup <time>', 'when statistics start to count, or auto', parseWarmup)
    .addOption(
      new Option('--steady-state', 'choose both times; the default for an endless network').conflicts([
        ...FIXED_LENGTH_FLAGS,
      ]),
    )
    .option('--seed <n>', 'default: 0', parseCount)
    .option('--replications <n>', `of each scenario; default: 1, or ${DEFAULT_REPLICATIONS} in a sweep`, parseCount)
    .addOption(
      new Option('--precision <metric=fraction>', "replicate until the metric's interval is within ± this fraction")
        .argParser(parsePrecision)
        .conflicts(['replications', 'shard']),
    )
    .option('--min-replications <n>', 'the minimum for --precision; default: 300, or 10 without randomness', parseCount)
    .option('--max-replications <n>', 'the maximum for --precision; default: 10000', parseCount)
    .option('--set <path=values>', 'set a value, or sweep several: 2,3,4 or 2..4; may be repeated', parseSet)
    .option('--workers <n>', 'default: the number of available cores', parseCount)
    .addOption(
      new Option('--shard <i/n>', 'run shard i of n, from 1, and write it for merge')
        .argParser(parseShard)
        .conflicts('metric'),
    )
    .option('--fork-time <time>', 'share one history up to this time, and apply --set from then on', parseTime)
    .option('--save-snapshot <file>', "save a network's run at its end, as a .snapshot file that run continues")
    .option('--only-replication <k>', 'run replication k alone, from 0', parseCount)
    .option('--visit-log <file>', "stream a network's visits to a CSV file, or one file for each replication"),
)
  .addHelpText('after', formatRunHelp)
  .action((model, flags) => runModel(model, flags).finally(exitWhenIdle));

addOutputOptions(
  program
    .command('merge')
    .description('combine the shards of one experiment')
    .argument('<shard...>', 'every file that run --shard wrote'),
).action(async (files, flags) => (await import('./merge.ts')).mergeShards(files, flags));

addOptimizeCommand(program, MODEL_HELP, exitWhenIdle);
addFitCommands(program);

program
  .command('serve')
  .description('serve the playground on the loopback address')
  .argument('[model]', MODEL_HELP)
  .option('--port <n>', 'default: 8425, or the next free port; 0 selects any free port', parsePort)
  .action(async (model, flags) => (await import('./serve.ts')).startServer(model, flags));

program.parseAsync().catch((error: unknown) => {
  process.exitCode = reportError(error);
});
