// The division of each station's and resource's time on duty, and the bottleneck that follows from it.
import { DUTY_STATES, type DutyBar } from '../../chart/duty-states.ts';
import type { ExperimentResult, Scenario } from '../../experiment/types.ts';
import { createColumns } from './columns.ts';
import type { MetricColumn } from './metric-groups.ts';
import { formatPercentage } from './number-format.ts';
import { formatParams, listSweptKeys } from './report-data.ts';
import {
  createScenarioRows,
  type Figure,
  listNames,
  MAX_CHARTED_SCENARIO_COUNT,
  type ReportTable,
} from './report-table.ts';

/** A station or a resource. `path` is the prefix of its metrics. */
export interface Pool {
  name: string;
  path: string;
}

const MAX_BAR_COUNT = 60;

export const listPools = (paths: string[]): Pool[] =>
  (['station', 'resource'] as const).flatMap((noun) =>
    listNames(paths, `${noun}s.`, '.utilization').map((name) => ({ name, path: `${noun}s.${name}.` })),
  );

/** Returns the fraction of time on duty in each state, or `undefined` for an unlimited or an empty pool. */
function getFractions({ metrics }: Scenario, path: string): DutyBar['fractions'] | undefined {
  const busy = metrics[`${path}utilization`]?.mean ?? null;
  if (busy === null) return undefined;
  const [setup, blocked, down] = ['setup', 'blocked', 'down'].map((key) => metrics[path + key]?.mean ?? 0);
  // Rounding discards the residue of the subtraction, which would be printed as "<0.1%".
  return { busy, setup, blocked, down, idle: Math.max(0, Number((1 - busy - setup - blocked - down).toFixed(9))) };
}

const STATE_COLUMNS = DUTY_STATES.map(
  (state): MetricColumn => ({
    title: state,
    metric: state,
    kind: 'fraction',
    isOptional: state !== 'busy' && state !== 'idle',
    computeValue: (scenario, path) => getFractions(scenario, path)?.[state] ?? null,
  }),
);

const TOTAL_COLUMNS: MetricColumn[] = [
  { title: 'overtime', metric: 'overtime', kind: 'time', isOptional: true },
  { title: 'cost', metric: 'cost', kind: 'number', isOptional: true },
];

/**
 * Returns the limited pools, in descending order of the time that they are busy, in setup or down. Blocked and idle
 * time are caused by other pools, so the first is the bottleneck.
 */
function rankPools(pools: Pool[], scenario: Scenario): (Pool & { activeFraction: number })[] {
  return pools
    .flatMap((pool) => {
      const fractions = getFractions(scenario, pool.path);
      return fractions ? { ...pool, activeFraction: fractions.busy + fractions.setup + fractions.down } : [];
    })
    .sort((a, b) => b.activeFraction - a.activeFraction);
}

function createFigure(pools: Pool[], scenario: Scenario, subtitle: string): Figure {
  const [bottleneck] = rankPools(pools, scenario);
  const bars = pools.flatMap(({ name, path }) => {
    const fractions = getFractions(scenario, path);
    return fractions ? { label: name, fractions, isBottleneck: path === bottleneck.path } : [];
  });
  return { title: 'time on duty', subtitle, bars };
}

function buildBottleneckTable(pools: Pool[], result: ExperimentResult): ReportTable {
  const { keys, rows: scenarioRows } = createScenarioRows(result);
  const rows = scenarioRows.map((row) => {
    const { name = '–', path = '' } = rankPools(pools, row.scenario)[0] ?? {};
    return { ...row, labels: [...row.labels, name], path };
  });
  const sweptKeys = listSweptKeys(result.scenarios.map(({ params }) => params));
  const figures = result.scenarios
    .filter((scenario) => pools.length <= MAX_BAR_COUNT && rankPools(pools, scenario).length > 0)
    .slice(0, MAX_CHARTED_SCENARIO_COUNT)
    .map((scenario) => createFigure(pools, scenario, formatParams(scenario.params, sweptKeys)));
  const caption = 'The station or resource that is busy, in setup or down for the largest part of its time on duty.';
  const columns = createColumns(STATE_COLUMNS, rows, result);
  return { title: 'Bottleneck', caption, keys: [...keys, 'bottleneck'], rows, columns, figures };
}

/** Returns no table for processes, or for a network whose only limited pool has a utilization and nothing else. */
export function buildDutyTables(paths: string[], result: ExperimentResult): ReportTable[] {
  if (!paths.includes('system.arrived')) return [];
  const { scenarios } = result;
  const isLimited = ({ path }: Pool) => scenarios.some((scenario) => getFractions(scenario, path));
  const pools = listPools(paths).filter((pool) => isLimited(pool) || scenarios[0].metrics[`${pool.path}cost`]);
  if (scenarios.length > 1) return pools.filter(isLimited).length > 1 ? [buildBottleneckTable(pools, result)] : [];

  const [scenarioRow] = createScenarioRows(result).rows;
  const rows = pools.map(({ name, path }) => ({ ...scenarioRow, labels: [name], path }));
  const columns = createColumns([...STATE_COLUMNS, ...TOTAL_COLUMNS], rows, result);
  const [first, second] = rankPools(pools, scenarios[0]);
  const hasDetails = columns.some(({ title }) => !['busy', 'idle', 'overtime'].includes(title));
  if (!second && !hasDetails) return [];
  const caption =
    second && first.activeFraction > 0
      ? `The bottleneck is ${first.name}, active for ${formatPercentage(first.activeFraction)} of its time on duty. ` +
        `Next is ${second.name}, at ${formatPercentage(second.activeFraction)}.`
      : '';
  const figures = first && pools.length <= MAX_BAR_COUNT ? [createFigure(pools, scenarios[0], '')] : [];
  return [{ title: 'Time on duty', caption, keys: ['name'], rows, columns, figures }];
}
