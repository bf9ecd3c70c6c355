// The options of `tickless fit` and `tickless discover`. Their implementations are imported lazily.
import { type Command, InvalidArgumentError, Option } from 'commander';
import { parseCount } from '../arguments.ts';
import { FORMATS } from '../output.ts';
import type { CellConditions } from './log-file.ts';

const TIME_UNITS = ['ms', 's', 'min', 'h', 'd'];

const FIT_HELP = `
Examples:
  tickless fit calls.csv --column duration --out duration.html
  tickless fit calls.csv --column ended --minus started --where outcome=answered
  tickless fit calls.csv --column wait --censored outcome=answered
  tickless fit requests.csv --arrivals timestamp --time-unit s`;

const DISCOVER_HELP = `
Columns with usual headers are found without an option. Pass '' to ignore one.

Examples:
  tickless discover calls.csv --out calls.json
  tickless discover log.csv --start began --end done --out report.html --save-model model.json`;

/** Returns `conditions` extended by one COLUMN=VALUES or COLUMN!=VALUES. */
function parseCondition(text: string, conditions: CellConditions = {}): CellConditions {
  const [, column, negation, list] = /^(.+?)(!?)=(.*)$/s.exec(text) ?? [];
  if (!column)
    throw new InvalidArgumentError('Expected a column and values, as in outcome=answered or type!=test,demo.');
  if (Object.hasOwn(conditions, column))
    throw new InvalidArgumentError(`${column} has two conditions: list all values in one.`);
  return { ...conditions, [column]: negation ? { not: list.split(',') } : list.split(',') };
}

function parseOutcomes(text: string, outcomes: Record<string, string> = {}): Record<string, string> {
  const entries = text.split(',').map((item) => /^(.*)=(served|reneged|rejected)$/s.exec(item)?.slice(1));
  if (entries.every((entry) => entry !== undefined)) return { ...outcomes, ...Object.fromEntries(entries) };
  throw new InvalidArgumentError('Expected VALUE=served, VALUE=reneged or VALUE=rejected, separated by commas.');
}

function parseScale(text: string): number {
  if (Number(text) > 0 && Number.isFinite(Number(text))) return Number(text);
  throw new InvalidArgumentError('Expected a positive number.');
}

const createChoiceOption = (flags: string, description: string, choices: readonly string[]) =>
  new Option(flags, description).choices(choices);

function addLogOptions(command: Command): Command {
  return command
    .argument('<log>', 'a CSV file')
    .option('--where <column=values>', 'keep only these rows, or with != the others; may be repeated', parseCondition)
    .option('--skip-invalid-rows', 'omit rows that cannot be right, and report their number')
    .addOption(createChoiceOption('--time-unit <unit>', "of the result; default: the log's, or min", TIME_UNITS))
    .addOption(createChoiceOption('--unit <unit>', "of the log's numbers; default: the unit in the header", TIME_UNITS))
    .option('--time-zone <zone>', 'the IANA zone of timestamps that have no offset')
    .addOption(createChoiceOption('--date-order <order>', 'of a date such as 03/04/2026', ['dmy', 'mdy', 'ymd']))
    .option('--date-format <pattern>', 'such as yyMMdd, for dates that are not read by default')
    .option('--date-column <column>', 'the dates of times of day; default: the column named date')
    .option('--since <timestamp>', "the timestamp from which the log's numbers count")
    .addOption(
      createChoiceOption('--repeated-hour <occurrence>', 'of a time that a clock change repeats', ['earlier', 'later']),
    )
    .addOption(createChoiceOption('--decimal <mark>', 'the decimal mark, if the file does not show it', ['.', ',']))
    .option('--allow-outliers', 'accept a row that resembles a total, and timestamps far from the others')
    .addOption(createChoiceOption('--format <format>', "default: by --out's extension, or a table", FORMATS))
    .option('--out <file>', 'write the result to a file, atomically');
}

/** Adds the commands `fit` and `discover` to `program`. */
export function addFitCommands(program: Command): void {
  addLogOptions(
    program
      .command('fit')
      .description('fit distributions to a column of durations, or an arrival process to a column of times')
      .option('--column <column>', 'the durations, by header or by number from 1; default: the only column')
      .addOption(new Option('--arrivals <column>', 'the arrival times').conflicts(['column', 'censored', 'scale']))
      .option('--minus <column>', 'a column to subtract, such as the start from the end')
      .option('--scale <factor>', 'multiply the durations', parseScale)
      .option('--censored <column[=values]>', 'the rows whose duration is only a lower bound: true, or these values')
      .option('--distinct <column>', 'keep only the first row of each value'),
  )
    .addHelpText('after', FIT_HELP)
    .action(async (path, { censored, ...flags }) => {
      const conditions = censored?.includes('=') ? parseCondition(censored) : censored;
      await (await import('./fit.ts')).fitLog(path, { ...flags, censored: conditions });
    });

  addLogOptions(
    program
      .command('discover')
      .description('discover a model from an event log, and compare the model with the log')
      .option('--start <column>', 'when service starts, by header or by number from 1')
      .option('--end <column>', 'when service or an abandoned wait ends')
      .option('--arrival <column>', "when a case's first wait begins")
      .option('--case <column>', 'the identifier that joins the steps of a case')
      .option('--activity <column>', 'the name of the station')
      .option('--resource <column>', 'the worker or machine')
      .option('--class <column>', 'the kind of case')
      .option('--outcome <column>', 'whether the step was served, abandoned or rejected')
      .option(
        '--outcomes <value=outcome>',
        'the meaning of other outcomes, as in HANG=reneged,AGENT=served',
        parseOutcomes,
      )
      .option(
        '--replications <n>',
        'of the validation, which 0 omits; default: 30, or fewer for a large log',
        parseCount,
      )
      .option('--seed <n>', 'of the validation; default: 0', parseCount)
      .option('--save-model <file>', 'also write the model, which is what the format json writes'),
  )
    .addHelpText('after', DISCOVER_HELP)
    .action(async (path, flags) => (await import('./discover.ts')).discoverLog(path, flags));
}
