import { javascript } from '@codemirror/lang-javascript';
import { json } from '@codemirror/lang-json';
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language';
import { type Diagnostic, linter, lintGutter } from '@codemirror/lint';
import { EditorState, Prec, StateEffect, type Text } from '@codemirror/state';
import { EditorView, keymap } from '@codemirror/view';
import { tags } from '@lezer/highlight';
import { basicSetup } from 'codemirror';
import { checkModelText } from 'tickless/network';
import { appState } from '../app-state.ts';
import type { Language } from '../document/document.ts';
import { runController } from '../run-controller.ts';
import { parseModule, type SourceDiagnostic, type SourceError } from '../sandbox/syntax.ts';

/** Notifies the linter that `runController.diagnostic` has changed. */
export const diagnosticChangeEffect = StateEffect.define<null>();

const highlightStyle = HighlightStyle.define([
  { tag: [tags.keyword, tags.bool, tags.null], color: 'var(--_series-4)' },
  { tag: [tags.string, tags.regexp], color: 'light-dark(#11695a, #62c7b0)' },
  { tag: tags.number, color: 'light-dark(#9a4f10, #e8a763)' },
  { tag: [tags.function(tags.variableName), tags.function(tags.propertyName)], color: 'var(--_accent)' },
  { tag: tags.comment, color: 'var(--_muted)' },
]);

/** Creates an editor state that writes its edits to the open document, and underlines the model's errors. */
export function createEditorState(): EditorState {
  const { text, language } = appState.document;
  const runModel = () => {
    void runController.restartRun();
    return true;
  };
  const getDiagnostics = ({ state: { doc } }: EditorView) => {
    const errors = findStaticErrors(doc.toString(), language);
    return (errors.length > 0 ? errors : [runController.diagnostic]).flatMap((error) => locateDiagnostic(error, doc));
  };
  return EditorState.create({
    doc: text,
    extensions: [
      Prec.highest(keymap.of([{ key: 'Mod-Enter', run: runModel }])),
      basicSetup,
      language === 'json' ? json() : javascript(),
      syntaxHighlighting(highlightStyle),
      EditorView.contentAttributes.of({ 'aria-label': 'Model', tabindex: '0' }),
      EditorView.updateListener.of(
        ({ docChanged, state }) => docChanged && appState.updateDocument({ text: state.doc.toString() }),
      ),
      lintGutter(),
      linter(getDiagnostics, {
        delay: 300,
        needsRefresh: ({ transactions }) =>
          transactions.some(({ effects }) => effects.some((effect) => effect.is(diagnosticChangeEffect))),
      }),
    ],
  });
}

function findStaticErrors(text: string, language: Language): SourceDiagnostic[] {
  if (language === 'json') return checkModelText(text);
  try {
    parseModule(text);
    return [];
  } catch (error) {
    return [error as SourceError];
  }
}

/** Returns the range from the diagnostic's column to the end of its line, or no range if `doc` has no such line. */
export function locateDiagnostic(diagnostic: SourceDiagnostic | undefined, doc: Text): Diagnostic[] {
  const { message = '', line, column = 1 } = diagnostic ?? {};
  if (!line || line > doc.lines) return [];
  const { from, to } = doc.line(line);
  return [{ from: Math.min(from + column - 1, to), to, severity: 'error', message }];
}
