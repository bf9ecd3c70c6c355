// Lists the edges of a network's diagram from the routes of its model.
import type { Model, Route, Station } from 'tickless/network';
import type { EdgeKind } from './protocol.ts';

/** One destination of a route. `labels` are the conditions that select it, outermost first. */
export interface Branch {
  to: string;
  labels: string[];
  kind: EdgeKind;
}

const formatProbability = (probability: number): string => `${Number((probability * 100).toPrecision(3))}%`;

/** Returns the branches of `route` that have a positive probability. A fork also has a branch to its join. */
function listBranches(route: Route = 'exit', labels: string[] = []): Branch[] {
  const createBranch = (to: string, ...lastLabels: string[]): Branch => {
    return { to, labels: [...labels, ...lastLabels], kind: 'route' };
  };
  const listCases = (cases: [label: string, route: Route | undefined][]) =>
    cases.flatMap(([label, caseRoute]) => (caseRoute === undefined ? [] : listBranches(caseRoute, [...labels, label])));
  if (typeof route === 'string') return [createBranch(route)];
  // A station may be named like a keyword, so the probabilities are recognized by their values.
  if (hasProbabilities(route)) {
    return Object.entries(route).flatMap(([to, probability]) =>
      probability > 0 ? createBranch(to, formatProbability(probability)) : [],
    );
  }
  if ('shortestQueue' in route) return route.shortestQueue.map((to) => createBranch(to, 'shortest'));
  if ('roundRobin' in route) return route.roundRobin.map((to) => createBranch(to, 'in turn'));
  if ('bySource' in route) return listCases(Object.entries(route.bySource));
  if ('switch' in route) return listCases([...Object.entries(route.cases), ['otherwise', route.default]]);
  if ('if' in route)
    return listCases([
      [`if ${route.if}`, route.then],
      ['otherwise', route.else],
    ]);
  const { fork, join, joinCount = fork.length } = route;
  const joinLabel = joinCount < fork.length ? `join ${joinCount} of ${fork.length}` : 'join all';
  return [
    ...fork.map((to): Branch => ({ ...createBranch(to, 'fork'), kind: 'fork' })),
    { to: join, labels: [joinLabel], kind: 'join' },
  ];
}

const hasProbabilities = (route: object): route is Record<string, number> =>
  Object.values(route).every((value) => typeof value === 'number');

/** Merges the branches with one destination and kind, so that a route has at most a few edges for each station. */
function mergeBranches(branches: Branch[]): (Omit<Branch, 'labels'> & { label: string })[] {
  const groups = new Map<string, Branch[]>();
  for (const branch of branches) {
    const key = `${branch.kind} ${branch.to}`;
    if (!groups.get(key)?.push(branch)) groups.set(key, [branch]);
  }
  return [...groups.values()].map((group) => {
    const label = [...new Set(group.map(({ labels }) => labels.join(' ')))].join(', ');
    return { to: group[0].to, kind: group[0].kind, label };
  });
}

export const listSourceEdges = ({ to }: Model['sources'][string]) => mergeBranches(listBranches(to));

/** Returns the edges of a station's `to`, and of its `onReject` and `onRenege` if it has them. */
export function listStationEdges({ to, onReject, onRenege }: Station) {
  const listExceptions = (route: Route | undefined, label: string) =>
    route === undefined ? [] : listBranches(route, [label]).map((branch): Branch => ({ ...branch, kind: 'exception' }));
  return mergeBranches([
    ...listBranches(to),
    ...listExceptions(onReject, 'rejected:'),
    ...listExceptions(onRenege, 'reneged:'),
  ]);
}

/** Returns a phrase for each way in which a station uses shared resources, such as "keeps bed". */
export function describeResourceUse({ resources, acquire, alternatives = [], release, failures }: Station): string[] {
  const formatAmounts = (amounts: Record<string, number> = {}) =>
    Object.entries(amounts)
      .map(([name, amount]) => (amount === 1 ? name : `${amount} × ${name}`))
      .join(' + ');
  const phrases = [
    ['uses', formatAmounts(resources)],
    ...alternatives.map(({ resources }, index) => [index > 0 ? 'or' : 'uses', formatAmounts(resources) || 'nothing']),
    ['keeps', formatAmounts(acquire)],
    ['releases', release?.join(' + ')],
    ['repaired by', formatAmounts(failures?.resources)],
  ];
  return phrases.filter(([, names]) => names).map((words) => words.join(' '));
}
