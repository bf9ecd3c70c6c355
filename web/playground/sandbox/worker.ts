import { expose } from 'comlink';
import { hostModel } from 'tickless/experiment';
import { ForkHost } from '../what-if/fork-host.ts';
import { Guest } from './guest.ts';
import { importModel } from './import-model.ts';

/** A sandbox hosts an interactive run, the forks of a network's run, or an experiment's replications of `code`. */
export type SandboxTask = { type: 'run' | 'fork' } | { type: 'experiment'; code: string };

addEventListener(
  'message',
  ({ data: task, ports: [port] }: MessageEvent<SandboxTask>) => {
    port.start();
    if (task.type === 'experiment') hostModel(importModel(task.code), port);
    else expose(task.type === 'fork' ? new ForkHost() : new Guest(), port);
  },
  { once: true },
);
