import { type Node, type Position, type Program, parse, type Token, tokTypes } from 'acorn';

/** An error in a model. `line` and `column` start at 1. */
export interface SourceDiagnostic {
  message: string;
  line?: number;
  column?: number;
}

/** An error in a model's text that is detected before the code runs. */
export class SourceError extends Error implements SourceDiagnostic {
  readonly line: number;
  readonly column: number;

  constructor(message: string, location: Position | Node) {
    super(message);
    const { line, column } = ('type' in location ? location.loc?.start : location) ?? { line: 1, column: 0 };
    this.line = line;
    this.column = column + 1;
  }
}

/** Throws a `SourceError` for invalid code, since a browser's own syntax error for a module has no position. */
export function parseModule(code: string, onToken?: Token[]): Program {
  try {
    return parse(code, { ecmaVersion: 'latest', sourceType: 'module', locations: true, onToken });
  } catch (error) {
    const { message, loc } = error as SyntaxError & { loc: Position };
    throw new SourceError(message.replace(/ \(\d+:\d+\)$/, ''), loc);
  }
}

/** Returns a module's number literals in source order, except those in the declaration of `about`. */
export function findNumberLiterals(code: string): string[] {
  const tokens: Token[] = [];
  const about = parseModule(code, tokens).body.find((node) =>
    /^export \w+ about\b/.test(code.slice(node.start, node.end)),
  );
  return tokens
    .filter(({ type, start }) => type === tokTypes.num && !(about && start >= about.start && start < about.end))
    .map(({ start, end }) => code.slice(start, end));
}
