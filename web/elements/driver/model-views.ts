import type { Simulation } from 'tickless';
import { networksOf } from 'tickless/network';
import type { NetworkNode, NetworkView, WaitHistogramView } from './protocol.ts';
import { describeResourceUse, listSourceEdges, listStationEdges } from './route-branches.ts';

const BIN_COUNT = 36;

/** The maximum number of resources, levels or tables in a view, so that a huge model cannot block the page. */
export const MAX_ITEM_COUNT = 100;

function createPoolNode(pool: Simulation['resources'][number]): NetworkNode {
  const { name, capacity: serverCount, inUse, waiting: queueLength } = pool;
  const { blocked, setup, down } = pool.countUnitsByState();
  const unitCounts = { busy: inUse - blocked - setup, setup, blocked, down };
  return { name, kind: 'station', serverCount, unitCounts, queueLength, customerCount: pool.stats().served };
}

export function getNetworkView(sim: Simulation): NetworkView {
  const pools = sim.resources.slice(0, MAX_ITEM_COUNT);
  const nodes = pools.map(createPoolNode);
  const poolIndices = new Map(pools.map(({ name }, index) => [name, index]));
  const addTerminal = (kind: 'source' | 'exit', name: string, customerCount: number) => {
    const unitCounts = { busy: 0, setup: 0, blocked: 0, down: 0 };
    return nodes.push({ name, kind, serverCount: 0, unitCounts, queueLength: 0, customerCount }) - 1;
  };
  const routes: NetworkView['routes'] = [];
  const omittedCount = sim.resources.length - pools.length;
  for (const network of omittedCount > 0 ? [] : networksOf(sim)) {
    const { system, sources } = network.report();
    const exitIndex = addTerminal('exit', 'exit', system.completed);
    const getIndex = (name: string) => (name === 'exit' ? exitIndex : (poolIndices.get(name) as number));
    const addEdges = (from: number, edges: ReturnType<typeof listStationEdges>) => {
      for (const { to, kind, label } of edges) routes.push({ from, to: getIndex(to), kind, label });
    };
    for (const [name, source] of Object.entries(network.model.sources))
      addEdges(addTerminal('source', name, sources[name].arrived), listSourceEdges(source));
    for (const [name, station] of Object.entries(network.model.stations)) {
      addEdges(getIndex(name), listStationEdges(station));
      nodes[getIndex(name)].resourceUse = describeResourceUse(station);
    }
    for (const name of Object.keys(network.model.resources ?? {}))
      nodes[poolIndices.get(name) as number].kind = 'resource';
  }
  return { nodes, routes, omittedCount };
}

/** Returns the waits at the resource `name`, or by default at the one with the longest mean queue. */
export function getWaitHistogramView(sim: Simulation, name: string | undefined): WaitHistogramView {
  const resources = sim.resources.slice(0, MAX_ITEM_COUNT);
  const queueLengths = resources.map((resource) => resource.stats().meanQueue ?? 0);
  const resource =
    sim.resources.find((candidate) => candidate.name === name) ??
    resources.at(queueLengths.indexOf(Math.max(...queueLengths)));
  return {
    names: resources.map(({ name }) => name),
    name: resource?.name,
    bins: resource?.waitHistogram({ bins: BIN_COUNT }) ?? [],
    renegedCount: resource?.stats().reneged ?? 0,
    waitingCount: resource?.waiting ?? 0,
  };
}

export function getWarnings(sim: Simulation): string[] {
  const reports = networksOf(sim).map((network) => network.report());
  const deadlockMessages = reports.flatMap(({ deadlock }) =>
    deadlock ? `Deadlock: the stations ${deadlock.join(', ')} block each other, so their customers cannot move.` : [],
  );
  const warnings = [...sim.warnings(), ...reports.flatMap(({ warnings }) => warnings)];
  return [...deadlockMessages, ...warnings.map(({ message }) => message)];
}
