// Lets the engine check a model whose logs are unread. The engine accepts a column only as a list of durations or times.
import type { Problem } from './diagnostic.ts';
import { type ColumnReference, copyModel, findLogColumns, setAtPath } from './traversal.ts';
import type { Model } from './types.ts';

const requiresPlaceholder = ({ role }: ColumnReference): boolean =>
  role === 'rate' || role === 'priority' || role === 'attribute';

function replaceColumns(model: Model, references: ColumnReference[], attributeCell: number | string): Model {
  const copy = copyModel(model);
  for (const { path, role, form } of references) {
    const values = [role === 'attribute' ? attributeCell : 1];
    setAtPath(copy, form === 'value' ? path : path.slice(0, -1), role === 'rate' ? 1 : { type: 'empirical', values });
  }
  return copy;
}

/**
 * Returns the problems that `findProblems` reports for `model` with placeholders for its unread columns. A column of
 * attributes may have numbers or text, so a problem counts only if it occurs with both.
 */
export function checkWithPlaceholders(model: Model, findProblems: (model: Model) => Problem[]): Problem[] {
  const references = findLogColumns(model).filter(requiresPlaceholder);
  if (references.length === 0) return findProblems(model);
  const problems = findProblems(replaceColumns(model, references, 1));
  if (problems.length === 0 || references.every(({ role }) => role !== 'attribute')) return problems;
  const textMessages = new Set(findProblems(replaceColumns(model, references, 'text')).map(({ message }) => message));
  return problems.filter(({ message }) => textMessages.has(message));
}
