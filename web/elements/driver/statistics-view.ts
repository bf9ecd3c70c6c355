import type { Simulation } from 'tickless';
import { type NetworkReport, networksOf } from 'tickless/network';
import { MAX_ITEM_COUNT } from './model-views.ts';
import type { QueryResult, StatisticsGroup } from './protocol.ts';

export interface StatisticsOptions {
  /** Expected values by their path in the report, such as `{ 'resources.teller.wait.mean': 4 }`. */
  theory?: Record<string, number>;
  /** The time that the model passes to `sim.resetStatsAt`, for display only. */
  warmup?: number;
}

/** The label of each displayed metric, by its path in a report. */
type MetricLabels = Record<string, string>;

const RESOURCE_METRICS: MetricLabels = {
  utilization: 'Utilization',
  meanQueue: 'Queue, mean',
  maxQueue: 'Queue, longest',
  'wait.mean': 'Wait, mean',
  'wait.p95': 'Wait, 95th percentile',
  served: 'Served',
  reneged: 'Abandoned',
  waiting: 'Still waiting',
};
const SYSTEM_METRICS: MetricLabels = {
  'time.mean': 'Time, mean',
  'time.p95': 'Time, 95th percentile',
  arrived: 'Arrived',
  completed: 'Completed',
  rejected: 'Rejected',
  reneged: 'Abandoned',
  inSystem: 'Still present',
};
const TALLY_METRICS = {
  count: 'Count',
  mean: 'Mean',
  sd: 'Standard deviation',
  p95: '95th percentile',
  max: 'Largest',
};
const LEVEL_METRICS = { mean: 'Mean over time', min: 'Lowest', max: 'Highest' };
const VARIABLE_METRICS = { value: 'Now', ...LEVEL_METRICS };
/** The metrics that are displayed only if nonzero. */
const OPTIONAL_METRICS = {
  withdrawn: 'Withdrawn',
  preempted: 'Preempted',
  rejected: 'Rejected',
  blocked: 'Blocked share',
  setup: 'Setup share',
  down: 'Down share',
};
/** The metrics that a report has only if the model sets a target or a price. They are displayed first. */
const TARGET_METRICS = { serviceLevel: 'Service level', cost: 'Cost' };

function getMetric(report: object, path: string): number | null {
  const value = path.split('.').reduce<unknown>((node, key) => (node as Record<string, unknown> | null)?.[key], report);
  return typeof value === 'number' ? value : null;
}

/** Each group has the default metrics of its type, and any other for which `theory` has a value. */
export function getStatisticsView(sim: Simulation, options: StatisticsOptions): QueryResult<'statistics'> {
  const { theory = {}, warmup } = options;
  const createGroup = (name: string, prefix: string, report: object, defaults: MetricLabels): StatisticsGroup => {
    const labels: MetricLabels = { ...OPTIONAL_METRICS, ...TARGET_METRICS, ...defaults };
    const targetPaths = Object.keys(TARGET_METRICS).filter((path) => path in report);
    const optionalPaths = Object.keys(OPTIONAL_METRICS).filter((path) => getMetric(report, path));
    const theoryKeys = Object.keys(theory).filter((key) => key.startsWith(prefix));
    const theoryPaths = theoryKeys.map((key) => key.slice(prefix.length));
    const paths = new Set([...targetPaths, ...Object.keys(defaults), ...optionalPaths, ...theoryPaths]);
    const rows = [...paths].map((path) => ({
      name: labels[path] ?? path,
      value: getMetric(report, path),
      theory: theory[prefix + path],
    }));
    return { name, rows };
  };
  const createGroups = (key: string, reports: [string, object][], defaults: MetricLabels) =>
    reports.map(([name, report]) => createGroup(name, `${key}.${name}.`, report, defaults));

  const { resources, tallies, levels, stores, containers } = sim.report();
  const networks = networksOf(sim).map((network) => network.report());
  const isInNetwork = (name: string) =>
    networks.some(({ stations, resources = {} }) => Object.hasOwn(stations, name) || Object.hasOwn(resources, name));
  const plainResources = Object.entries(resources).filter(([name]) => !isInNetwork(name));
  const createNetworkGroups = (report: NetworkReport): StatisticsGroup[] => {
    const { system, cost, stations, resources = {}, variables = {}, groups = {}, metrics = {} } = report;
    const metricRows = Object.entries(metrics).map(([name, value]) => {
      return { name, value, theory: theory[`metrics.${name}`] };
    });
    // A variable that has never changed is a parameter of the model, and not a result.
    const changedVariables = Object.entries(variables).filter(([, { min, max }]) => min !== max);
    return [
      createGroup('whole network', 'system.', { ...system, ...(cost !== undefined && { cost }) }, SYSTEM_METRICS),
      ...(metricRows.length > 0 ? [{ name: 'metrics', rows: metricRows.slice(0, MAX_ITEM_COUNT) }] : []),
      ...createGroups('stations', Object.entries(stations), RESOURCE_METRICS),
      ...createGroups('resources', Object.entries(resources), RESOURCE_METRICS),
      ...createGroups('variables', changedVariables, VARIABLE_METRICS),
      ...Object.entries(groups).map(([name, group]) =>
        createGroup(`group ${name}`, `groups.${name}.system.`, group.system, SYSTEM_METRICS),
      ),
    ];
  };
  const groups = [
    ...networks.flatMap(createNetworkGroups),
    ...createGroups('resources', plainResources, RESOURCE_METRICS),
    ...createGroups('tallies', Object.entries(tallies), TALLY_METRICS),
    ...createGroups('levels', Object.entries(levels), LEVEL_METRICS),
    ...createGroups('stores', Object.entries(stores), LEVEL_METRICS),
    ...createGroups('containers', Object.entries(containers), LEVEL_METRICS),
  ];
  return { groups: groups.slice(0, MAX_ITEM_COUNT), omittedCount: Math.max(0, groups.length - MAX_ITEM_COUNT), warmup };
}
