// A variant is one implementation in a comparison: { label, id, getSkipReason?, measure }. `getSkipReason` returns why
// it cannot run on this machine, and `measure` runs it in a new process and returns { checkValue, cost }.
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { configureProject } from '../../../bindings/toolchain/cmake.js';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { findProgram } from '../../../bindings/toolchain/shell.js';
import { createDelayTable } from '../workloads/delays.js';

export const buildDirectory = join(rootDirectory, 'build', 'bench');
const binaryDirectory = join(buildDirectory, 'tests', 'bench');

function runProgram(job, program, args) {
  if (job.verbose) console.error(program, ...args.map((argument) => `'${argument}'`));
  return execFileSync(program, args, { encoding: 'utf8', stdio: 'pipe' });
}

/** `workload` is 'module.name', for the export `prepareName` in ../workloads; `params` are added to its job. */
export function createNodeVariant(label, workload, params = {}) {
  const childScript = fileURLToPath(new URL('child.js', import.meta.url));
  return {
    label,
    id: ['node', workload, params],
    measure: (job) =>
      JSON.parse(runProgram(job, process.execPath, [childScript, workload, JSON.stringify({ ...job, ...params })])),
  };
}

let toolchain;

/** Returns the versions of the compiler and the native peers, or {} before the first native variant is used. */
export const getNativeVersions = () => toolchain ?? {};

function findToolchain() {
  if (!findProgram('cmake')) return {};
  configureProject(buildDirectory, ['-DCMAKE_BUILD_TYPE=Release', '-DTICKLESS_BENCH=ON']);
  return JSON.parse(readFileSync(join(binaryDirectory, 'versions.json'), 'utf8'));
}

const createdFiles = new Set();

function ensureFile(file, createFile) {
  if (!createdFiles.has(file)) createFile(file);
  createdFiles.add(file);
  return file;
}

/** Returns a variant that runs `workload` in a program of ../native, which is built on first use. */
export function createNativeVariant(label, program, workload) {
  return {
    label,
    id: ['native', program, workload],
    getSkipReason() {
      toolchain ??= findToolchain();
      if (!toolchain.compiler) return 'needs CMake and a C++20 compiler';
      return toolchain[program] === '' ? `needs lib${program}-dev` : undefined;
    },
    measure(job) {
      const { pattern = 'exponential', size, warmup, count, cpu } = job;
      const buildTarget = `bench_${program}`;
      const binaryPath = ensureFile(join(binaryDirectory, buildTarget), () =>
        runProgram({}, 'cmake', ['--build', buildDirectory, '--target', buildTarget]),
      );
      const delayFile = ensureFile(join(buildDirectory, `${pattern}.f64`), (file) =>
        writeFileSync(file, createDelayTable(pattern)),
      );
      const args = [workload, delayFile, size, warmup, count, cpu ? 'cpu' : 'wall'];
      return JSON.parse(runProgram(job, binaryPath, args.map(String)));
    },
  };
}

/** Returns a variant for Cimba's M/M/1 benchmark of a million customers. The whole process is timed. */
export function createCimbaVariant() {
  const program = process.env.TICKLESS_BENCH_CIMBA;
  return {
    label: 'Cimba',
    id: ['cimba'],
    getSkipReason: () =>
      program && existsSync(program) ? undefined : 'needs TICKLESS_BENCH_CIMBA, the path of its MM1_single program',
    measure(job) {
      const runCount = Math.ceil(job.count / 1e6);
      runProgram(job, program, []);
      let total = 0;
      const startTime = performance.now();
      for (let i = 0; i < runCount; i++) total += Number(runProgram(job, program, []).match(/[\d.]+/)[0]);
      return { checkValue: total / runCount, cost: (performance.now() - startTime) / runCount };
    },
  };
}

mkdirSync(buildDirectory, { recursive: true });
