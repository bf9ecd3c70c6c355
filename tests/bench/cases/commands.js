import { createNodeVariant } from '../harness/variants.js';

const createCommandCase = (name, sizes) => ({
  name: `command/cli/${name}`,
  sizes,
  count: 2,
  subject: createNodeVariant('tickless', `commands.${name}`),
  peers: [{ ...createNodeVariant('empty Node process', 'commands.bareNode'), size: 1 }],
  expected: 1,
});

export const commandGroup = {
  title: 'Cold start',
  description:
    'From the import to the first event; and a whole `tickless run` of `size` customers, replications or rows of a log.',
  cases: [
    {
      name: 'start/node',
      sizes: [1],
      count: 9,
      subject: createNodeVariant('tickless', 'commands.firstEvent'),
      expected: 1,
      limit: 25e6,
    },
    createCommandCase('run', [300_000, 3_000_000]),
    createCommandCase('sweep', [30, 300]),
    createCommandCase('fromLog', [30_000, 300_000]),
  ],
};
