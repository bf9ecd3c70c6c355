import { type JSONVisitor, printParseErrorCode, visit } from 'jsonc-parser';
import {
  type Contents,
  decodeText,
  formatSizeLimitMessage,
  getContentSize,
  NOT_UTF8_MESSAGE,
} from '../../csv/text-decoding.ts';
import { describeValue } from '../../messages/message-format.ts';
import { LIMITS } from '../limits.ts';
import { createProblem, ModelError, type Path, type Problem } from './diagnostic.ts';
import type { Model } from './types.ts';
import { checkModel } from './validate.ts';

/** A range of the text as the parser reports it, with a zero-based line and column. */
type TextRange = [offset: number, length: number, line: number, column: number, getPath?: () => Path];

const START_OF_TEXT: TextRange = [0, 0, 0, 0];

function addRange(problem: Problem, [offset, length, line, column]: TextRange): Problem {
  return { ...problem, line: line + 1, column: column + 1, offset, length };
}

const SYNTAX_MESSAGES: Record<string, (token: string) => string> = {
  PropertyNameExpected: (token) => `expected a key in double quotes, and found ${token}`,
  ValueExpected: (token) => `expected a value, and found ${token}`,
  ColonExpected: (token) => `a colon is missing before ${token}`,
  CommaExpected: (token) => `a comma is missing before ${token}`,
  CloseBraceExpected: (token) => `a closing } is missing before ${token}`,
  CloseBracketExpected: (token) => `a closing ] is missing before ${token}`,
  EndOfFileExpected: (token) => `${token} follows the end of the model`,
  InvalidCommentToken: () => 'comments are not allowed; a model may have a "description"',
  UnexpectedEndOfString: () => 'a closing double quote is missing',
  InvalidEscapeCharacter: () => 'a backslash in a string must be doubled; a path can use / instead',
  InvalidUnicode: () => 'a backslash in a string must be doubled; a path can use / instead',
  InvalidCharacter: () => 'a string contains a tab or another control character',
};

function describeSyntaxError(text: string, code: string, [offset, length]: TextRange): string {
  const token = text.slice(offset, offset + length);
  if (text.trim() === '') return 'the file is empty';
  if (/^[\]}]$/.test(token) && text.slice(0, offset).trimEnd().endsWith(',')) {
    return `the comma before this ${token} must be removed`;
  }
  if (/^['‘’“”„]/.test(token)) return `a string requires straight double quotes ("), not ${token[0]}`;
  if (/^[^\S ]/.test(token)) return 'the character is a no-break or other special space; type an ASCII space';
  if (token.startsWith('```')) return 'this code fence (```) must be removed';
  const description = token === '' ? 'the end of the file' : describeValue(token.replace(/^"(.*)"$/, '$1'));
  return (
    SYNTAX_MESSAGES[code]?.(description) ?? `${description} is not a number, a string in double quotes, true or false`
  );
}

/** Throws at the first syntax error, duplicate key or excessive nesting. */
function checkSyntax(text: string, throwError: (path: Path, cause: string, range: TextRange) => never): void {
  const keyStack: Set<string>[] = [];
  const pushScope = (...range: TextRange) => {
    if (keyStack.push(new Set()) > LIMITS.maxJsonDepth)
      throwError([], `is nested more than ${LIMITS.maxJsonDepth} deep`, range);
  };
  const popScope = () => void keyStack.pop();
  const visitor: JSONVisitor = {
    onObjectBegin: pushScope,
    onArrayBegin: pushScope,
    onObjectEnd: popScope,
    onArrayEnd: popScope,
    onObjectProperty(key, ...range) {
      const keys = keyStack[keyStack.length - 1];
      if (keys.has(key)) throwError([...range[4](), key], 'is defined twice', range);
      keys.add(key);
    },
    onError: (code, ...range) =>
      throwError([], `is not valid JSON: ${describeSyntaxError(text, printParseErrorCode(code), range)}`, range),
  };
  visit(text, visitor, { disallowComments: true });
}

const isPrefix = (prefix: Path, path: Path): boolean => prefix.every((key, index) => key === path[index]);

/** Matches the text that represents one code point in a JSON string. */
const CODE_POINT_PATTERN = /\\ud[89ab]..\\ud...|\\u....|\\.|./gisu;

/** Returns the part of the string literal at `range` from its code point number `expressionColumn`, counted from 1. */
function locateInString(text: string, [offset, length, line, column]: TextRange, expressionColumn: number): TextRange {
  const codePoints = text.slice(offset + 1, offset + length - 1).match(CODE_POINT_PATTERN) ?? [];
  const prefixLength = 1 + codePoints.slice(0, expressionColumn - 1).join('').length;
  return [offset + prefixLength, Math.max(1, length - prefixLength - 1), line, column + prefixLength];
}

/**
 * Adds to each problem its position inside an expression, or that of its key or list item or, if that is missing, of
 * its nearest ancestor.
 */
function addPositions(text: string, problems: Problem[]): Problem[] {
  const ranges = problems.map(() => START_OF_TEXT);
  const assignRange = (path: Path, range: TextRange) => {
    for (const [index, problem] of problems.entries()) {
      if (isPrefix(path, problem.path)) ranges[index] = range;
    }
  };
  const assignItemRange = (...range: Required<TextRange>) => {
    const path = range[4]();
    if (typeof path.at(-1) !== 'string') assignRange(path, range);
  };
  visit(text, {
    onObjectProperty: (key, ...range) => assignRange([...range[4](), key], range),
    onLiteralValue(value, ...range) {
      assignItemRange(...range);
      if (typeof value !== 'string') return;
      const path = range[4]();
      for (const [index, { column, path: problemPath }] of problems.entries()) {
        if (column && path.length === problemPath.length && isPrefix(path, problemPath))
          ranges[index] = locateInString(text, range, column);
      }
    },
    onArrayBegin: assignItemRange,
    onObjectBegin: assignItemRange,
  });
  return problems.map((problem, index) => addRange(problem, ranges[index]));
}

/**
 * Reads a model from JSON, as text or as UTF-8 bytes. The logs that it names stay unread: see `resolveLogs`.
 * Throws a `ModelError` that states `file`, and each problem's line and column.
 */
export function parseModel(contents: Contents, file?: string): Model {
  const throwError = (path: Path, cause: string, range = START_OF_TEXT): never => {
    throw new ModelError([addRange(createProblem(path, cause), range)], file);
  };
  if (getContentSize(contents) > LIMITS.maxModelBytes)
    throwError([], `${formatSizeLimitMessage(LIMITS.maxModelBytes)}; put long lists in a log`);
  // Replacing a byte-order mark with a space preserves every offset.
  const text = decodeText(contents).replace(/^\uFEFF/, ' ');
  if (/[\0\uFFFD]/.test(text)) throwError([], `${NOT_UTF8_MESSAGE}; save the file as UTF-8`);
  checkSyntax(text, throwError);
  const model = JSON.parse(text);
  const problems = checkModel(model);
  if (problems.length > 0) throw new ModelError(addPositions(text, problems), file);
  return model;
}

/** Returns the problems of a model's JSON text, each with its position in that text, or none if it is valid. */
export function checkModelText(text: string): Problem[] {
  try {
    parseModel(text);
    return [];
  } catch (error) {
    if (error instanceof ModelError) return [...error.problems];
    throw error;
  }
}
