import { generateGoldenCase } from './golden-models.js';

const REPLACEMENTS = [0, 1, 0.5, 9, 1e300, 1e-300, 'exit', 'z', 'b', 'unknown', {}, [0], ['b'], ['z'], undefined];
const REPLACEMENT_OBJECTS = [
  { bySource: {} },
  { bySource: { b: 1 } },
  { type: 'sequence', values: [1], rowsOf: ['b'] },
];

const listSlots = (node) =>
  Object.entries(node)
    .slice(0, Array.isArray(node) ? 3 : undefined)
    .flatMap(([key, value]) => [[node, key], ...(typeof value === 'object' ? listSlots(value) : [])]);

/** Returns a generated model in which one value is replaced or deleted. The arguments are non-negative integers. */
export function createMutatedModel(modelIndex, slotIndex, valueIndex) {
  const { model } = generateGoldenCase(modelIndex);
  const slots = listSlots(model);
  const [parent, key] = slots[slotIndex % slots.length];
  const values = [...REPLACEMENTS, ...REPLACEMENT_OBJECTS];
  parent[key] = values[valueIndex % values.length];
  return JSON.parse(JSON.stringify(model));
}
