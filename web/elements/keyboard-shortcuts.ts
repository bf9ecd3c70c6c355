import { html, type TemplateResult } from 'lit';

/** The label of each action, and its key in the syntax of `aria-keyshortcuts`. */
export const SHORTCUTS = {
  play: { name: 'Play or pause', key: 'Space' },
  step: { name: 'Step', key: 'S' },
  stepBack: { name: 'Step back', key: 'B' },
  nextInstant: { name: 'Next instant', key: 'N' },
  reset: { name: 'Reset', key: 'R' },
  undo: { name: 'Undo', key: 'Control+Z' },
  slower: { name: 'Slower', key: '[' },
  faster: { name: 'Faster', key: ']' },
  until: { name: 'Run until a time', key: 'U' },
  breakOn: { name: 'Break on a label', key: 'L' },
  position: { name: 'Go to the scrubber', key: 'G' },
  pause: { name: 'Cancel a replay', key: 'Escape' },
  keys: { name: 'Show these keys', key: '?' },
} as const;

export type Action = keyof typeof SHORTCUTS;

/** Returns the action of a key press, or undefined if the key is unbound or the focused control uses that key. */
export function getAction(event: KeyboardEvent): Action | undefined {
  const hasModifier = (event.ctrlKey || event.metaKey || event.altKey) && !event.getModifierState('AltGraph');
  const isUndo = (event.ctrlKey || event.metaKey) && !event.altKey && !event.shiftKey && /^z$/i.test(event.key);
  if (event.defaultPrevented || (hasModifier && !isUndo)) return undefined;
  const [targetElement] = event.composedPath();
  if (targetElement instanceof HTMLElement) {
    const textInputSelector = 'textarea, select, dialog *, input:not([type=range], [type=checkbox], [type=radio])';
    if (targetElement.isContentEditable || targetElement.matches(textInputSelector)) return undefined;
    if (event.key === ' ' && targetElement.matches('button, summary, input:not([type=range])')) return undefined;
  }
  if (isUndo) return 'undo';
  const pressedKey = event.key === ' ' ? 'SPACE' : event.key.toUpperCase();
  return (Object.keys(SHORTCUTS) as Action[]).find((action) => SHORTCUTS[action].key.toUpperCase() === pressedKey);
}

export const renderShortcutList = (): TemplateResult =>
  html`<dl>${Object.values(SHORTCUTS).map(({ name, key }) => html`<dt>${name}</dt><dd><kbd>${key}</kbd></dd>`)}</dl>`;
