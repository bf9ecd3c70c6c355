import { TicklessError } from '../../core/errors.ts';
import { describeValue } from '../../messages/message-format.ts';

/** The keys and list indices from a model's root to one of its values. */
export type Path = (string | number)[];

/** One error in a model. An error found in JSON text also has its position in that text. */
export interface Problem {
  path: Path;
  /** The path and the cause, such as `stations.doctor.service.mean must be above 0; got -3`. */
  message: string;
  /** One-based, as is `column`. */
  line?: number;
  /** In the JSON text if there is a `line`, and otherwise in an expression. */
  column?: number;
  /** The start of the invalid text, in UTF-16 code units. */
  offset?: number;
  length?: number;
}

/** Returns a problem whose message is the formatted `path`, followed by `cause`. */
export function createProblem(path: Path, cause: string): Problem {
  const segments = path.map((key) =>
    typeof key === 'string' && /^[^.[\]"\p{C}]{1,60}$/u.test(key) ? `.${key}` : `[${describeValue(key)}]`,
  );
  return { path, message: `${segments.join('').replace(/^\./, '') || 'The model'} ${cause}` };
}

/** An invalid model, with the code `INVALID_MODEL`. The message has one line for each problem. */
export class ModelError extends TicklessError {
  readonly problems: readonly Problem[];
  /** The first problem's path. */
  readonly path: Path;

  constructor(problems: readonly Problem[], file?: string) {
    const lines = problems.map(({ message, line, column }) => {
      const location = [file, line && `line ${line}, column ${column}`].filter(Boolean).join(', ');
      return location ? `${location}: ${message}` : message;
    });
    super('INVALID_MODEL', lines.join('\n'));
    this.problems = problems;
    this.path = problems[0].path;
  }
}
