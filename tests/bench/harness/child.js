// Measures one variant in a separate process: child.js MODULE.WORKLOAD JOB
import { measureWorkload } from './measure.js';

const [module, workload] = process.argv[2].split('.');
const job = JSON.parse(process.argv[3]);
const workloads = await import(`../workloads/${module}.js`);

function getCpuMilliseconds() {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

const result = await measureWorkload(workloads, workload, job, job.cpu ? getCpuMilliseconds : undefined);
console.log(JSON.stringify(result));
