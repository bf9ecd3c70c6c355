import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { rootDirectory } from '../../../bindings/toolchain/entries.js';
import { useCommand } from './command.js';

const { execute, readText } = useCommand();
const manualText = readFileSync(join(rootDirectory, 'docs/command-line.md'), 'utf8');
const [, recipe] = /```sh\n(cat > shard\.sh.*?)```/s.exec(manualText);

test.each(['42', '42;cluster'])('the Slurm recipe depends on the job ID when sbatch prints %s', (output) => {
  execute('sh', ['-c', `sbatch() { echo "$1" >> calls.txt; echo '${output}'; }\n${recipe}`]);
  expect(readText('calls.txt')).toBe('--parsable\n--dependency=afterany:42\n');
});
