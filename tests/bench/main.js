import { parseArgs } from 'node:util';
import { groups } from './cases/index.js';
import { compareVariants } from './harness/compare.js';
import { formatTerminalLine } from './harness/format.js';
import { writeMarkdownReport } from './harness/markdown-report.js';

const USAGE = `npm run bench -- [PATTERN...] [OPTIONS]

Runs the cases whose NAME/SIZE matches a regular expression, such as 'hold/js/exponential/1000$'.
  --list        list the cases without running them
  --all         run the slow peers, and Chromium, on every case and not only the headline ones
  --repeat N    take the median of N processes for each variant
  --write FILE  write the results into a Markdown file, and a chart beside it
  --cpu         measure CPU time, not wall time, for tuning on a busy machine
  --verbose     print each variant's command, to run under a profiler
  --smoke       use small sizes, to verify the check values; the timings are not meaningful`;

const BOOLEAN_OPTION = { type: 'boolean' };
const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    ...{
      help: BOOLEAN_OPTION,
      list: BOOLEAN_OPTION,
      all: BOOLEAN_OPTION,
      cpu: BOOLEAN_OPTION,
      verbose: BOOLEAN_OPTION,
      smoke: BOOLEAN_OPTION,
    },
    repeat: { type: 'string', default: '1' },
    write: { type: 'string' },
  },
});
const options = { ...values, repeat: Number(values.repeat) };
const filter = new RegExp(positionals.join('|'));
const skipReasons = new Set();
const recordSkip = (reason) => void skipReasons.add(reason);

function selectSizes({ name, sizes, slow }) {
  if (slow && !options.all) return [];
  const selectedSizes = sizes.filter((size) => filter.test(`${name}/${size}`));
  return options.smoke ? selectedSizes.slice(0, 1) : selectedSizes;
}

async function runCase(benchmarkCase, unit) {
  const rows = [];
  for (const size of selectSizes(benchmarkCase)) {
    try {
      const row = await compareVariants(benchmarkCase, size, options, recordSkip);
      if (!row) continue;
      if (rows.length > 0) row.growth = row.cost / rows.at(-1).cost;
      console.log(formatTerminalLine(row, unit));
      rows.push(row);
    } catch (error) {
      console.error(`${benchmarkCase.name}/${size} FAILED: ${error.message}`);
      process.exitCode = 1;
    }
  }
  return rows;
}

async function runGroups(groupsToRun) {
  for (const group of groupsToRun) {
    console.log(`\n${group.title}. ${group.description}`);
    group.rows = [];
    for (const benchmarkCase of group.cases) group.rows.push(...(await runCase(benchmarkCase, group.unit)));
  }
  const missedCases = groupsToRun
    .flatMap((group) => group.rows)
    .filter((row) => [row, ...row.peers].some((variant) => variant.isTargetMissed))
    .map((row) => `${row.name}/${row.size}`);
  console.log('\n"2× peer" is twice as fast as that peer; "grew" compares with the size before.');
  if (!options.smoke) console.log(`Targets missed: ${missedCases.join(', ') || 'none'}`);
  for (const reason of skipReasons) console.log(`Skipped: ${reason}`);
  if (options.write && !process.exitCode) writeMarkdownReport(options.write, groupsToRun);
}

const selectedGroups = groups
  .map((group) => ({ ...group, cases: group.cases.filter((benchmarkCase) => selectSizes(benchmarkCase).length > 0) }))
  .filter((group) => group.cases.length > 0);

if (options.help) {
  console.log(USAGE);
} else if (selectedGroups.length === 0 || !Number.isInteger(options.repeat) || options.repeat < 1) {
  console.error(
    `${selectedGroups.length === 0 ? 'No case matches' : '--repeat must be a positive integer'}.\n\n${USAGE}`,
  );
  process.exitCode = 2;
} else if (options.list) {
  for (const benchmarkCase of selectedGroups.flatMap((group) => group.cases)) {
    console.log(`${benchmarkCase.name}/{${selectSizes(benchmarkCase)}}`);
  }
} else {
  await runGroups(selectedGroups);
}
