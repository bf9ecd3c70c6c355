import { html, type TemplateResult } from 'lit';

const ICON_PATHS = {
  play: 'M4.5 2.8v10.4L13 8z',
  pause: 'M5.5 3v10M10.5 3v10',
  step: 'M3.5 3.5v9L10 8zM12.5 3.5v9',
  stepBack: 'M12.5 3.5v9L6 8zM3.5 3.5v9',
  nextInstant: 'M2.5 4l4 4-4 4M7 4l4 4-4 4M13.5 3.5v9',
  reset: 'M2.5 2.5V6H6M2.9 6a5.4 5.4 0 1 1-.1 3.5',
  undo: 'M5.5 3L2.5 6l3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7',
  runTo: 'M2 8h8.5M7.5 5l3 3-3 3M13.5 3.5v9',
  reschedule: 'M8 2.2a5.8 5.8 0 1 0 0 11.6A5.8 5.8 0 0 0 8 2.2M8 5v3.2l2 1.3',
  cancel: 'M4 4l8 8M12 4l-8 8',
  zoomIn: 'M3.5 8h9M8 3.5v9',
  zoomOut: 'M3.5 8h9',
  keys: 'M1.5 4h13v8h-13zM4.3 6.7h.1M6.8 6.7h.1M9.2 6.7h.1M11.7 6.7h.1M5.5 9.5h5',
};

export type IconName = keyof typeof ICON_PATHS;

export const renderIcon = (name: IconName): TemplateResult =>
  html`<svg class="icon-image" viewBox="0 0 16 16" aria-hidden="true"><path d=${ICON_PATHS[name]} /></svg>`;
