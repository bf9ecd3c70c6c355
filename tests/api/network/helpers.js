import Papa from 'papaparse';
import { simulate } from 'tickless/network';

export const createExponential = (mean) => ({ type: 'exponential', mean });
export const createSequence = (...values) => ({ type: 'sequence', values });
export const createStepSchedule = (...pairs) => ({ steps: pairs });
export const createRepeatingSchedule = (repeat, ...pairs) => ({ steps: pairs, repeat });

/** Returns a model in which the source "a" routes to the station "desk". */
export const createSingleStation = (source, station, modelFields = {}) => ({
  sources: { a: { to: 'desk', ...source } },
  stations: { desk: station },
  ...modelFields,
});

/** Returns the error that `call` throws, and fails the test if it returns. */
export function captureError(call) {
  try {
    call();
  } catch (error) {
    return error;
  }
  throw new Error('The call did not throw');
}

/** Returns a run's report, with the rows of its visit log as `visits`. */
export function simulateWithVisits(model, options) {
  let csv = '';
  const report = simulate(model, { ...options, visitLog: (chunk) => (csv += chunk) });
  const { data: visits } = Papa.parse(csv, { header: true, dynamicTyping: true, skipEmptyLines: true });
  return { ...report, visits };
}

/** Returns one field of each visit to `station`, in customer order. */
export const listVisitField = ({ visits }, station, field) =>
  visits
    .filter((visit) => visit.station === station)
    .sort((a, b) => a.customer - b.customer)
    .map((visit) => visit[field]);
