import { createExponential, createVisitLog, drawValues } from '../fit/support.js';
import { useCommand } from './command.js';

const { tickless, writeText, readText, listFiles } = useCommand();

const STATION_NAME = '<b>=desk';
const { csv: visitLog } = createVisitLog(
  {
    sources: { door: { rate: 1, to: STATION_NAME } },
    stations: { [STATION_NAME]: { servers: 2, service: createExponential(1.2) } },
  },
  { until: 3000 },
);

describe('tickless fit', () => {
  test('fits the difference of two timestamps, with a filter and censoring', () => {
    const rows = ['09:00,09:10,done,a', '09:05,09:09,done,a', '09:06,09:13,cut,a', '09:07,11:00,done,b'];
    writeText('calls.csv', ['began,left,state,queue', ...rows].join('\n'));
    const flags = '--column left --minus began --where queue!=b --censored state=cut --format json'.split(' ');
    const { stdout, stderr } = tickless('fit', 'calls.csv', ...flags);
    const { timeUnit, fits } = JSON.parse(stdout);
    expect(timeUnit).toBe('min');
    expect(fits.map(({ distribution }) => distribution)).toContainEqual({ type: 'exponential', mean: 10.5 });
    expect(stderr).toContain('The number of uncensored values is 2');
  });

  test('prints a ranking that recommends empirical for two modes, and plots it in HTML', () => {
    writeText('times.csv', drawValues(300, (random, index) => random.gamma(30, index % 2 ? 1 : 0.1)).join('\n'));
    expect(tickless('fit', 'times.csv').stdout).toMatch(
      /300 values.*gamma +shape .* no\n.*"type": "empirical".*No family fits/s,
    );
    expect(tickless('fit', 'times.csv', '--out', 'fit.html').status).toBe(0);
    expect(readText('fit.html').match(/<svg [^>]*aria-label="\w+: (histogram|Q-Q plot)/g)).toHaveLength(8);
  });

  test('fits arrivals, and names the flag that resolves an ambiguous date', () => {
    writeText('log.csv', 'at\n03/04/2026 08:00\n03/04/2026 08:30\n03/04/2026 09:00\n');
    expect(tickless('fit', 'log.csv', '--arrivals', 'at')).toMatchObject({
      status: 1,
      stderr: expect.stringContaining('set --date-order to'),
    });
    expect(tickless('fit', 'log.csv', '--arrivals', 'at', '--date-order', 'dmy').stdout).toContain(
      '{ "interarrival": 30 }',
    );
  });
});

describe('tickless discover', () => {
  test('writes a model that tickless run accepts, and prints its validation', () => {
    writeText('visits.csv', visitLog);
    const { stdout } = tickless('discover', 'visits.csv', '--out', 'model.json');
    expect(stdout).toMatch(/stations\.<b>=desk\.wait\.mean .* reproduced\n.*The model reproduces all 7 metrics/s);
    expect(readText('model.json').split('\n').length).toBeLessThan(10);
    expect(
      JSON.parse(tickless('run', 'model.json', '--format', 'json').stdout).stations[STATION_NAME].utilization,
    ).toBeCloseTo(0.6, 1);
  });

  test('writes a page with charts in which names stay text, and saves the model', () => {
    writeText('visits.csv', visitLog);
    tickless('discover', 'visits.csv', '--time-unit', 'min', '--out', 'report.html', '--save-model', 'model.json');
    const page = readText('report.html');
    expect(page).toMatch(
      /aria-label="door: arrivals by hour.*aria-label="&#60;b&#62;=desk.wait: observed and simulated/s,
    );
    expect(page).not.toContain('<b>');
    expect(JSON.parse(readText('model.json')).timeUnit).toBe('min');
  });

  test('writes nothing for an invalid row, and omits the row on request', () => {
    writeText('log.csv', 'von,bis\n1,2\n5,4\n6,7\n');
    const args = ['discover', 'log.csv', '--start', 'von', '--end', '2'];
    expect(tickless(...args, '--out', 'model.json')).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/row 3.*pass --skip-invalid-rows/),
    });
    expect(tickless(...args, '--save-model', 'log.csv').status).toBe(2);
    expect(listFiles()).toEqual(['log.csv']);
    const { stdout, stderr } = tickless(...args, '--skip-invalid-rows', '--format', 'csv');
    expect(stdout).toContain('metric,observed,mean,low,high,verdict\r\nsystem.arrived,2,2,2,2,reproduced\r\n');
    expect(stderr).toContain('Skipped 1 of 3 rows');
  });
});
