import { createBrowserGroup } from './browser.js';
import { commandGroup } from './commands.js';
import { createCppGroup } from './cpp.js';
import { featureGroups } from './features.js';
import { modelGroups } from './models.js';
import { pageGroup } from './page.js';
import { queueGroups } from './queue.js';

const libraryGroups = [...queueGroups, ...modelGroups, ...featureGroups];

/** Every table of the benchmark: { title, description, cases, unit?, hasChart? }. */
export const groups = [
  ...libraryGroups,
  createCppGroup(libraryGroups),
  createBrowserGroup(libraryGroups),
  pageGroup,
  commandGroup,
];
