// The options of `tickless optimize`. The command's implementation is imported only when it runs.
import { type Command, InvalidArgumentError, Option } from 'commander';
import type { SearchRange } from '../../experiment/optimize/types.ts';
import { parseCount, parseSet, parseTime, parseWarmup } from '../arguments.ts';
import { FORMATS } from '../output.ts';

const NUMBER_PATTERN = String.raw`[+-]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[+-]?\d+)?`;
const RANGE_PATTERN = new RegExp(
  `^([^=]+)=(${NUMBER_PATTERN})\\.\\.(${NUMBER_PATTERN})(?::(${NUMBER_PATTERN}))?$`,
  'i',
);

const HELP = `
Examples:
  tickless optimize centre.json --search 'resources.agent.capacity.steps.*.1=1..60' --minimize cost \\
    --constraint 'intervals.*.stations.answer.serviceLevel >= 0.8' --save-model best.json
  tickless optimize bank.js --search tellers=1..10 --minimize 'tellers + 5 * resources.teller.wait.mean'`;

/** Returns `search` extended by one `--search` option. */
function parseSearch(text: string, search: Record<string, SearchRange> = {}): Record<string, SearchRange> {
  const [, rangePath, min, max, step] = RANGE_PATTERN.exec(text) ?? [];
  const [[path, values]] = rangePath ? [[rangePath, []]] : Object.entries(parseSet(text));
  if (Object.hasOwn(search, path)) throw new InvalidArgumentError(`${path} is searched twice.`);
  const range = { min: Number(min), max: Number(max), ...(step !== undefined && { step: Number(step) }) };
  return { ...search, [path]: rangePath ? range : { values } };
}

/** Returns `params` extended by one `--set` option, which must have one value. */
function parseParam(text: string, params: Record<string, unknown> = {}): Record<string, unknown> {
  const [[path, values]] = Object.entries(parseSet(text));
  if (values.length !== 1) throw new InvalidArgumentError('Expected one value: pass several values to --search.');
  if (Object.hasOwn(params, path)) throw new InvalidArgumentError(`${path} is set twice.`);
  return { ...params, [path]: values[0] };
}

/** Adds the command to `program`. `onFinish` is called after it has succeeded or failed. */
export function addOptimizeCommand(program: Command, modelHelp: string, onFinish: () => void): void {
  const appendText = (text: string, texts: string[] = []) => [...texts, text];
  program
    .command('optimize')
    .description('search for the values that minimize or maximize an expression')
    .argument('<model>', modelHelp)
    .requiredOption(
      '--search <path=range>',
      'a path and its values: 1..60, 0.5..2:0.1 or 2,4,8; may be repeated',
      parseSearch,
    )
    .addOption(
      new Option('--minimize <expression>', 'the objective, over metrics and searched paths').conflicts('maximize'),
    )
    .option('--maximize <expression>', 'an alternative to --minimize')
    .option('--constraint <comparison>', 'such as "system.time.p95 <= 30"; may be repeated', appendText)
    .option('--set <path=value>', 'set a value in every plan; may be repeated', parseParam)
    .option('--until <time>', 'when a replication ends, warm-up included', parseTime)
    .option('--warmup <time>', 'when statistics start to count, or auto', parseWarmup)
    .option('--seed <n>', 'default: 0', parseCount)
    .option('--max-replications <n>', 'the budget of the whole search; default: 6000', parseCount)
    .option('--workers <n>', 'default: the number of available cores', parseCount)
    .option('--save-model <file>', 'write the network with the selected plan to a file')
    .addOption(new Option('--format <format>', "default: by --out's extension, or a table").choices(FORMATS))
    .option('--out <file>', 'write the result to a file, atomically')
    .addHelpText('after', HELP)
    .action(async (model, flags) => (await import('./optimize.ts')).optimizeModelFile(model, flags).finally(onFinish));
}
