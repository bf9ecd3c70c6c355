// Prints the figures of docs/optimization.md: node tests/bench/optimization-quality.js PROBLEM SEED_COUNT [BUDGET].
// PROBLEM is line, skills, shifts, or a number of intervals. It requires `npm run build`.
import { experiment, optimizeModel } from 'tickless/experiment';
import { compileModel, simulate } from 'tickless/network';
import * as problems from './workloads/optimization.js';

const [name, seedCount = 1, budget] = process.argv.slice(2);
const CHECK_REPLICATION_COUNT = 2000;
const CHECK_SEED = 1_000_003;
const sum = (values) => values.reduce((total, value) => total + value, 0);

/** Returns the exact throughput of the line. State (a, b) counts the parts that machines 2 and 3 have yet to finish. */
function computeLineThroughput([rate1, rate2, rate3, capacity2, capacity3]) {
  // A part that blocks the preceding machine counts too, and occupies that machine.
  const isValid = (a, b) => a >= 0 && b >= 0 && b <= capacity3 + 2 && a + Number(b === capacity3 + 2) <= capacity2 + 2;
  const width = capacity3 + 3;
  let probabilities = new Float64Array((capacity2 + 3) * width);
  probabilities[0] = 1;
  const totalRate = rate1 + rate2 + rate3;
  for (let iteration = 0; iteration < 20_000; iteration++) {
    const next = new Float64Array(probabilities.length);
    probabilities.forEach((probability, state) => {
      const [a, b] = [Math.floor(state / width), state % width];
      for (const [rate, nextA, nextB] of [
        [rate1, a + 1, b],
        [rate2, a - 1, b + 1],
        [rate3, a, b - 1],
      ])
        next[isValid(nextA, nextB) ? nextA * width + nextB : state] += (probability * rate) / totalRate;
    });
    probabilities = next;
  }
  return rate3 * sum(probabilities.filter((_, state) => state % width > 0));
}

function findErlangCStaffing(rate) {
  const load = rate * problems.MEAN_SERVICE;
  for (let agents = 1, blocking = 1; ; agents++) {
    blocking = (load * blocking) / (agents + load * blocking);
    const waiting = (agents * blocking) / (agents - load * (1 - blocking));
    const decay = Math.exp(((load - agents) * problems.WAIT_TARGET) / problems.MEAN_SERVICE);
    if (agents > load && 1 - waiting * decay >= 0.8) return agents;
  }
}

const createProblem = {
  line: problems.createLineProblem,
  skills: problems.createSkillProblem,
  shifts: problems.createShiftProblem,
}[name];
const problem = createProblem?.() ?? problems.createStaffingProblem(Number(name));
const checks = new Map();

/** Returns the cost and the service levels of a plan, on a seed that no search uses. */
async function measurePlan(params, replications = CHECK_REPLICATION_COUNT) {
  const key = JSON.stringify([params, replications]);
  if (!checks.has(key)) {
    const { metrics } = (await experiment({ model: problem.model, params, replications, seed: CHECK_SEED }))
      .scenarios[0];
    const pattern = name === 'skills' ? /^stations\..*serviceLevel$/ : /^intervals\..*answer.serviceLevel$/;
    const levels = Object.keys(metrics).flatMap((path) => (pattern.test(path) ? metrics[path].mean : []));
    checks.set(key, { cost: metrics.cost?.mean, levels, minLevel: Math.min(...levels) });
  }
  return checks.get(key);
}

async function describePlan(params) {
  const values = Object.values(params);
  if (name === 'line') return `${values}: exact throughput ${computeLineThroughput(values).toFixed(4)}`;
  const { cost, minLevel } = await measurePlan(params);
  return `${values}: sum ${sum(values)}, cost ${cost?.toFixed(1)}, lowest service level ${minLevel.toFixed(3)}`;
}

let result;
for (let seed = 0; seed < seedCount; seed++) {
  const [startTime, startUsage] = [performance.now(), process.cpuUsage()];
  result = await optimizeModel({ ...problem, seed, maxReplications: budget && Number(budget) });
  const cpuSeconds = sum(Object.values(process.cpuUsage(startUsage))) / 1e6;
  const work = `${result.replications} replications, ${cpuSeconds.toFixed(1)} CPU s, ${((performance.now() - startTime) / 1000).toFixed(1)} s`;
  console.log(`seed ${seed}: feasible ${result.feasible}, ${work}; ${await describePlan(result.params)}`);
}

if (!createProblem) {
  const toParams = (values) =>
    Object.fromEntries(Object.keys(result.params).map((path, index) => [path, values[index]]));
  console.log(
    'Erlang C:',
    await describePlan(toParams(problems.listArrivalRates(Number(name)).map(findErlangCStaffing))),
  );

  // The reference has no safety margin: it removes an agent from every second interval wherever the estimate allows.
  let reference = Object.values(result.params);
  for (const parity of [0, 1]) {
    const reduced = reference.map((agents, index) => agents - Number(index % 2 === parity));
    const { levels } = await measurePlan(toParams(reduced));
    reference = reference.map((agents, index) => (levels[index] >= 0.8 ? reduced[index] : agents));
  }
  console.log('Reference:', await describePlan(toParams(reference)));

  // Random search screens each plan with 4 replications, and accepts any whose estimates are feasible.
  let [randomState, minSum, feasibleCount] = [1, Infinity, 0];
  const drawAgents = () => {
    randomState = (randomState * 48_271) % 2_147_483_647;
    return 1 + (randomState % 60);
  };
  for (let planIndex = 0; planIndex < result.replications / 4; planIndex++) {
    const plan = reference.map(drawAgents);
    const model = structuredClone(problem.model);
    for (const [index, step] of model.resources.agent.capacity.steps.entries()) step[1] = plan[index];
    const compiledModel = compileModel(model);
    const reports = [0, 1, 2, 3].map((replication) => simulate(compiledModel, { replication }));
    const getLevel = (index) => sum(reports.map(({ intervals }) => intervals[index].stations.answer.serviceLevel)) / 4;
    if (plan.some((_, index) => getLevel(index) < 0.8)) continue;
    feasibleCount++;
    minSum = Math.min(minSum, sum(plan));
  }
  console.log(`Random search: ${feasibleCount} plans appeared feasible, and the lowest sum was ${minSum}`);
}
console.log(`${(sum(Object.values(process.cpuUsage())) / 1e6).toFixed(0)} CPU s in all`);
