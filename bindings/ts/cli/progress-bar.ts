import { CLEAR_LINE, printMessage } from './terminal.ts';

const REDRAW_INTERVAL_MS = 100;
const UNTIL_HINT_DELAY_MS = 5000;

interface ProgressStatus {
  /** The completed fraction, or `undefined` if the total is unknown. */
  fraction?: number;
  text: string;
  /** Whether the run has no end time and may be endless. */
  isUnbounded: boolean;
}

function formatDuration(milliseconds: number): string {
  const hours = Math.floor(milliseconds / 3_600_000);
  const minutesAndSeconds = new Date(milliseconds % 3_600_000).toISOString().slice(14, 19);
  return hours > 0 ? `${hours}:${minutesAndSeconds}` : minutesAndSeconds.replace(/^0/, '');
}

/** Returns fewer than `columnCount` characters, because a wrapped line cannot be overwritten. */
function formatProgressLine({ fraction, text }: ProgressStatus, elapsedMs: number, columnCount: number): string {
  const parts = [
    text,
    fraction ? `${formatDuration(elapsedMs / fraction - elapsedMs)} left` : formatDuration(elapsedMs),
  ];
  if (fraction !== undefined) {
    const width = Math.max(10, Math.min(30, columnCount - 65));
    const percent = String(Math.floor(100 * fraction)).padStart(3);
    parts.unshift(`${'█'.repeat(fraction * width).padEnd(width, '░')} ${percent}%`);
  }
  return parts.join(' · ').slice(0, columnCount - 1);
}

/** Shows progress and the --until hint while `task` runs. A task that blocks timers must call `redraw` periodically. */
export function showProgress<Result>(getStatus: () => ProgressStatus, task: (redraw: () => void) => Promise<Result>) {
  const startTime = performance.now();
  let [refreshTime, hintTime] = [startTime, startTime + UNTIL_HINT_DELAY_MS];
  const refreshBar = () => {
    const now = performance.now();
    if (now - refreshTime < REDRAW_INTERVAL_MS) return;
    refreshTime = now;
    const status = getStatus();
    if (status.isUnbounded && now >= hintTime) {
      hintTime = Infinity;
      printMessage('Still running. If the model never runs out of events, press Ctrl-C and pass --until.');
    }
    const { stderr } = process;
    if (CLEAR_LINE) stderr.write(CLEAR_LINE + formatProgressLine(status, now - startTime, stderr.columns || 80));
  };
  const timer = setInterval(refreshBar, 2 * REDRAW_INTERVAL_MS).unref();
  return task(refreshBar).finally(() => {
    clearInterval(timer);
    if (refreshTime > startTime) process.stderr.write(CLEAR_LINE);
  });
}
