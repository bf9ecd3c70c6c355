import type { Failure, Params, Scenario } from '../../experiment/types.ts';
import { formatCount } from '../../messages/message-format.ts';
import { formatParams, listSweptKeys, pluralize, type ReportData } from './report-data.ts';

/** The symbols that refer from a row or a cell to a footnote. */
export const MARKS = { failed: '!', imprecise: '~', partial: '*' };

const MAX_LINE_COUNT = 20;
const MAX_LISTED_REPLICATIONS = 10;
const AVERAGED_NOTE =
  "Warning: Format 1 shards cannot be pooled. Each percentile is the mean of the replications' own, which is biased; " +
  'run the shards again for the percentile of all observations.';

export const getMarks = ({ failures, precise }: Scenario): string =>
  (failures.length > 0 ? MARKS.failed : '') + (precise === false ? MARKS.imprecise : '');

function truncateList(items: string[], maxCount: number): string[] {
  const omittedCount = items.length - maxCount;
  return omittedCount > 0 ? [...items.slice(0, maxCount), `and ${formatCount(omittedCount)} more`] : items;
}

/** Returns a function that prefixes a line with the parameters of a scenario, if there is more than one. */
function createPrefixer(scenarios: Params[]): (scenario: number, text: string) => string {
  const keys = listSweptKeys(scenarios);
  return (scenario, text) => (keys.length > 0 ? `${formatParams(scenarios[scenario], keys)}: ${text}` : text);
}

/** Returns one line for each scenario and message, which lists the failed replications. */
export function formatFailures(scenarios: Params[], failures: Failure[]): string[] {
  const groups = new Map<string, Failure[]>();
  for (const failure of failures) {
    const key = `${failure.scenario} ${failure.message}`;
    if (!groups.get(key)?.push(failure)) groups.set(key, [failure]);
  }
  const addPrefix = createPrefixer(scenarios);
  const lines = [...groups.values()].map((group) => {
    const [{ scenario, message }] = group;
    const replicationNumbers = group.map(({ replication }) => String(replication));
    const replicationList = truncateList(replicationNumbers, MAX_LISTED_REPLICATIONS).join(', ');
    return addPrefix(scenario, `replication${group.length > 1 ? 's' : ''} ${replicationList} failed: ${message}`);
  });
  return truncateList(lines, MAX_LINE_COUNT);
}

/** Returns the footnotes and warnings, most severe first. An indented line is a detail of the note above it. */
export function getNotes({ result, report }: ReportData): string[] {
  const { scenarios, failures, allowFailures, quantiles } = result;
  const params = scenarios.map((scenario) => scenario.params);
  const notes: string[] = [];
  if (report?.deadlock) {
    notes.push(`${MARKS.failed} The run encountered a ${failures[0].message}.`);
  } else if (failures.length > 0) {
    const totalCount = scenarios.reduce((sum, { replications }) => sum + replications, 0);
    const error = failures.find(({ kind }) => kind === 'error');
    const biasNote = allowFailures
      ? 'Estimates use only the other replications, which are a biased sample.'
      : 'Successful replications are a biased sample, so such a scenario has no estimates without --allow-failures.';
    notes.push(`${MARKS.failed} ${formatCount(failures.length)} of ${pluralize(totalCount, 'replication')} failed.`);
    notes.push(...[biasNote, ...formatFailures(params, failures)].map((line) => `  ${line}`));
    if (error) notes.push(`  To locate an error, run its scenario alone with --only-replication ${error.replication}.`);
  }
  const counts = scenarios.filter(({ precise }) => precise === false).map(({ replications }) => replications);
  if (counts.length > 0) {
    const limit = `in ${pluralize(Math.max(...counts), 'replication')}`;
    const cause = 'relativePrecision' in result ? 'within the event limit, or a metric has no value' : limit;
    notes.push(`${MARKS.imprecise} The precision was not reached ${cause}.`);
  }
  if (quantiles === 'averaged') notes.push(AVERAGED_NOTE);
  const addPrefix = createPrefixer(params);
  const warnings = scenarios.flatMap(({ warnings }, scenario) => warnings.map((text) => addPrefix(scenario, text)));
  return [...notes, ...truncateList(warnings, MAX_LINE_COUNT).map((line) => `Warning: ${line}`)];
}
