/**
 * Times the workload `name` of the module `workloads`, in Node or in a browser. For the name 'hold', the export
 * `prepareHold(job)` performs the untimed setup and returns a function that runs `count` operations. That function
 * returns a check value, which the harness verifies, or `{ checkValue, cost }` if the cost is not its running time.
 */
export async function measureWorkload(workloads, name, job, getMilliseconds = () => performance.now()) {
  const runWorkload = await workloads[`prepare${name[0].toUpperCase()}${name.slice(1)}`](job);
  // Two warm-up calls, so that the timed call starts in optimized code and needs no on-stack replacement.
  await runWorkload(job.warmup);
  await runWorkload(job.warmup);
  const startTime = getMilliseconds();
  const result = await runWorkload(job.count);
  const cost = ((getMilliseconds() - startTime) * 1e6) / job.count;
  return typeof result === 'object' ? result : { checkValue: result, cost };
}
