import Papa from 'papaparse';
import { getCodeBlocks } from '../../package/markdown.js';
import { draws, experiment, findReplicationsBelow, getFixturePath, queue } from '../experiment/library.js';
import { getCells, getRows, getTableLines, MAIN, TERMINAL_FLAGS, useCommand } from './command.js';

const { tickless, execute, writeText } = useCommand();

const parseCsv = (text) => Papa.parse(text, { header: true, skipEmptyLines: true }).data;

test('the call-centre example prints the 95th-percentile wait and its margin for each number of agents', async () => {
  const agents = [9, 11, 13];
  const { status, stdout } = tickless('run', 'call-centre', '--set', `stations.agents.servers=${agents}`);
  const model = require('../../../web/examples/call-centre.json');
  const { scenarios } = await experiment({ model, sweep: { 'stations.agents.servers': agents }, workers: 0 });

  expect(status).toBe(0);
  expect(getTableLines(stdout, 'Station agents').slice(0, 2).join('\n')).toMatch(
    /p95 wait.*gave up.*still.*\n.*\(min\)/,
  );
  expect(stdout.split('\n\n').map((part) => part.split('\n')[0])).toEqual([
    'call-centre.json',
    'Station agents',
    'Whole system',
  ]);
  const printedValues = getRows(stdout, 'Station agents').map((row) =>
    /(\d+) +([\d.]+) ± +([\d.]+)/.exec(row).slice(1).map(Number),
  );
  expect(printedValues).toEqual(
    scenarios.map(({ metrics }, i) => {
      const { mean, low, high } = metrics['stations.agents.wait.p95'];
      return [agents[i], expect.closeTo(mean, 1), expect.closeTo(Math.max(high - mean, mean - low), 1)];
    }),
  );
  expect(Math.max(...stdout.split('\n').map((line) => line.length))).toBeLessThanOrEqual(100);
});

test("the manual's first command prints the documented output", () => {
  const [{ code, output }] = getCodeBlocks('docs/command-line.md');
  expect(tickless(...code.trim().split(' ').slice(2)).stdout).toBe(output);
});

test('a table of waits also counts abandonments and waiting customers', () => {
  const sources = { door: { times: [0, 0, 0, 8, 8, 8, 8, 8], to: 'desk' } };
  writeText('model.json', { timeUnit: 'h', sources, stations: { desk: { service: 100, patience: 5 } } });
  const fullReport = tickless('run', 'model.json', '--until', '10').stdout;
  expect(getCells(fullReport, 'Stations')[0]).toEqual(['desk', '0', '0', '2 (25.0%)', '5', '100.0%']);
  const selectedReport = tickless('run', 'model.json', '--until', '10', '--metric', 'stations.desk.wait.max').stdout;
  expect(getCells(selectedReport, 'Metrics')[0]).toEqual(['0', '2 (25.0%)', '5']);
});

test('a table of a selected wait or time also counts rejections', () => {
  const sources = { door: { times: [0, 0, 0, 0], to: 'desk' } };
  writeText('model.json', { sources, stations: { desk: { service: 4, queueCapacity: 1 } } });
  const getMetricCells = (metric) =>
    getCells(tickless('run', 'model.json', '--until', '5', '--metric', metric).stdout, 'Metrics');
  expect(getMetricCells('stations.desk.wait.max')).toEqual([['4', '0', '0', '2']]);
  expect(getMetricCells('system.time.max')).toEqual([['4', '0', '1', '2 (50.0%)']]);
});

test('each tally has its own number of decimals', () => {
  writeText(
    'model.mjs',
    "export default (sim) => { sim.tally('cost').add(250000.4); sim.tally('lost').add(0.0213); };",
  );
  expect(getCells(tickless('run', 'model.mjs').stdout, 'Tallies')).toEqual([
    ['cost', '250,000', '250,000', '250,000', '1'],
    ['lost', '0.0213', '0.0213', '0.0213', '1'],
  ]);
});

test('a small positive percentage is not printed as 0.0%', () => {
  const sources = { steady: { interarrival: 1, limit: 5000, to: 'desk' }, extra: { times: [1.25], to: 'desk' } };
  writeText('model.json', { sources, stations: { desk: { service: 0.5, queueCapacity: 0 } } });
  expect(getCells(tickless('run', 'model.json').stdout, 'Whole system')[0]).toContain('1 (<0.1%)');
});

test('the heading reports the end time if replications ended before --until', () => {
  writeText('model.mjs', 'export default (sim, { end }) => { sim.schedule(end, () => sim.stop()); };');
  const getHeading = (ends) =>
    tickless('run', 'model.mjs', '--until', '100', '--set', `end=${ends}`).stdout.split('\n')[1];
  expect(getHeading('30')).toContain('· ended at 30 ·');
  expect(getHeading('30,200')).toContain('· ended at 30 to 100 ·');
  expect(getHeading('200,300')).toContain('· until 100 ·');
});

test('a replayed log has no confidence interval at any number of replications', () => {
  const { stdout } = tickless('run', 'post-office', '--set', 'stations.counters.servers=2,3');
  expect(stdout).toContain('Every replication gave the same figures');
  expect(stdout).not.toContain('±');
});

test('a scenario with failures is marked in every format, and its failures are listed by replication', () => {
  const runCommand = (format) =>
    tickless('run', draws, '--set', 'below=0,0.3', '--replications', '12', '--format', format);
  const failedReplications = findReplicationsBelow(0.3, 12);
  const failureLine = `below = 0.3: replications ${failedReplications.join(', ')} failed: the draw is too small`;

  const table = runCommand('table');
  expect(table).toMatchObject({ status: 1, stdout: expect.stringContaining(failureLine) });
  expect(table.stdout).toContain(`--only-replication ${failedReplications[0]}.`);
  expect(getRows(table.stdout, 'Tally draw').map((row) => row.includes('!'))).toEqual([false, true]);
  expect(getCells(table.stdout, 'Tally draw')[1]).toEqual(['!', '0.3', '–', '–', '–', '–', '–']);
  expect(table.stdout).toContain('--allow-failures');

  const csv = runCommand('csv');
  expect(csv).toMatchObject({ status: 1, stderr: expect.stringContaining(failureLine) });
  for (const row of parseCsv(csv.stdout).filter(({ metric }) => metric === 'tallies.draw.mean')) {
    expect([Number(row.failed), row.mean === '']).toEqual(
      row.below === '0' ? [0, false] : [failedReplications.length, true],
    );
  }

  const html = runCommand('html').stdout;
  expect(html).toContain(failureLine);
  expect(html).toContain(`0.3 <span class="badge">! ${failedReplications.length} failed</span>`);
  expect(html).toContain('>0.3 !</text>');
});

test('with --allow-failures, a scenario with failures has estimates and a note on their bias', () => {
  const { status, stdout } = tickless('run', draws, '--set', 'below=0,0.3', '--allow-failures');
  expect(status).toBe(1);
  expect(getRows(stdout, 'Tally draw')[1]).toMatch(/^ +! +0\.3 +\d\.\d+ ± /);
  expect(stdout).toContain('Estimates use only the other replications, which are a biased sample.');
});

test('a request that loses a race is counted as withdrawn, apart from abandonments', () => {
  writeText(
    'model.mjs',
    `export default (sim) => {
      const desk = sim.resource({ name: 'desk' });
      const start = (createWait) => sim.process(function* () { yield createWait(); });
      start(() => desk.use(10));
      start(() => desk.use(1, { patience: 2 }));
      for (const delay of [3, 4]) start(() => sim.race([desk.acquire(), sim.timeout(delay)]));
    };`,
  );
  const { stdout } = tickless('run', 'model.mjs');
  expect(getTableLines(stdout, 'Resources')[0]).toMatch(/gave up +withdrawn/);
  expect(getCells(stdout, 'Resources')[0].slice(3, 5)).toEqual(['1 (25.0%)', '2 (50.0%)']);
});

test('a large value is printed with the precision of its margin', () => {
  writeText('model.mjs', "export default (sim) => sim.tally('x').add(sim.random().normal(1e9, 0.01));");
  const { stdout } = tickless('run', 'model.mjs', '--replications', '10');
  expect(getCells(stdout, 'Tallies')[0][1]).toMatch(/^[\d,]+\.\d{3} ± 0\.00[1-9]$/);
});

test('a precision that was not reached, and a metric that some replications lack, are marked', () => {
  const flags = ['--set', 'below=0.5', '--set', 'failureMode=skip', '--max-replications', '15'];
  const { stdout } = tickless('run', draws, '--precision', 'tallies.draw.mean=0.001', ...flags);
  expect(getRows(stdout, 'Precision')[0]).toMatch(/^ +~ .*\* +15$/);
  expect(stdout).toContain('~ The precision was not reached');
  expect(stdout).toContain('* Over only the replications in which it is defined');
});

test('CSV has every metric at full precision', async () => {
  const flags = ['--until', '100', '--set', 'stations.desk.servers=1,2', '--replications', '3', '--format', 'csv'];
  const rows = parseCsv(tickless('run', getFixturePath('queue.json'), ...flags).stdout);
  const sweep = { 'stations.desk.servers': [1, 2] };
  const { metrics, differences } = (await experiment({ model: queue, until: 100, sweep, replications: 3 }))
    .scenarios[1];
  const metric = 'system.time.mean';
  expect(rows).toHaveLength(2 * Object.keys(metrics).length);
  expect(rows.findLast((row) => row.metric === metric)).toMatchObject({
    'stations.desk.servers': '2',
    low: String(metrics[metric].low),
    difference: String(differences[metric].mean),
  });
});

describe('user text is escaped', () => {
  const NAMES = ['<script>alert(1)</script>', '受付', 'red\u001b[31m\nline'];
  beforeEach(() => {
    const module = `export default (sim) => { for (const name of ${JSON.stringify(NAMES)}) sim.tally(name).add(1); };`;
    writeText('<b>.mjs', module);
  });
  const runCommand = (...flags) => tickless('run', '<b>.mjs', ...flags).stdout;

  test('in a terminal, where columns stay aligned in any script', () => {
    const text = runCommand();
    expect(text).toContain('red\\u001b[31m\\u000aline');
    const widths = getRows(text, 'Tallies').map((row) => row.replace(/\p{Script=Han}/gu, '##').length);
    expect(new Set(widths).size).toBe(1);
  });

  test('in a spreadsheet', () => {
    const cells = Papa.parse(runCommand('--set', '@key==1+1,+SUM(A1),-2', '--format', 'csv')).data.map(
      ([first]) => first,
    );
    expect([...new Set(cells)]).toEqual(["'@key", "'=1+1", "'+SUM(A1)", '-2', '']);
  });

  test('in a page', () => {
    const page = runCommand('--set', '<u>="<img src=x>","\\" onload=\\"x"', '--format', 'html');
    expect(page).not.toMatch(/<(script|img|b|u)\b|" onload/);
    expect(page).toContain('&#60;script&#62;alert(1)');
  });
});

test('the progress bar is written and then cleared on a terminal, and omitted on a pipe', () => {
  writeText('slow.mjs', 'export default () => new Promise((resolve) => setTimeout(resolve, 120));');
  const args = ['run', 'slow.mjs', '--replications', '3', '--workers', '1', '--out', 'result.json'];
  const { stderr } = execute(process.execPath, [...TERMINAL_FLAGS, MAIN, ...args]);
  expect(stderr).toMatch(/█+░* +\d+% · \d of 3 replications/);
  expect(stderr.endsWith('\r\u001b[K')).toBe(true);
  expect(tickless(...args).stderr).toBe('');
});
