import { Simulation } from 'tickless';
import { simulate } from 'tickless/network';

/** Returns `count` results of `draw(random)`, for a random stream with a fixed seed. */
export function drawValues(count, draw, seed = 1) {
  const random = new Simulation({ seed }).random('sample');
  return Array.from({ length: count }, (_, index) => draw(random, index));
}

/** Returns the visit log and the report of one run. */
export function createVisitLog(model, options = {}) {
  const chunks = [];
  const report = simulate(model, { seed: 1, ...options, visitLog: (chunk) => chunks.push(chunk) });
  return { csv: chunks.join(''), report };
}

/** Converts a visit log to a process-mining export: served steps only, with timestamps and no arrival column. */
export function convertToEventLog(visitLog) {
  const formatTime = (minutes) =>
    new Date(Date.UTC(2026, 2, 2) + Math.round(minutes * 60_000)).toISOString().slice(0, -1);
  const rows = visitLog
    .trim()
    .split('\r\n')
    .map((line) => line.split(','))
    .filter((cells) => cells[6] === 'served')
    .map(([customer, , station, , started, left]) => [customer, station, formatTime(started), formatTime(left)]);
  return ['Case ID,Activity,Start Timestamp,Complete Timestamp', ...rows].join('\n');
}

export const createExponential = (mean) => ({ type: 'exponential', mean });

export function expectWithin(actual, expected, relativeError) {
  expect(Math.abs(actual / expected - 1)).toBeLessThanOrEqual(relativeError);
}

const createDailySchedule = (...steps) => ({ steps, repeat: 1440 });

/** A clinic with a daily peak, shifts, rework, abandonment, two classes and a pool that two stations share. */
export const CLINIC_MODEL = {
  timeUnit: 'min',
  resources: { doctor: { capacity: createDailySchedule([0, 2], [480, 4], [1080, 3]) } },
  sources: {
    walkIn: { rate: createDailySchedule([0, 0.05], [540, 0.17], [1020, 0.1]), priority: 1, to: 'triage' },
    ambulance: { rate: 0.03, to: 'triage' },
  },
  stations: {
    triage: { service: { type: 'gamma', shape: 4, scale: 0.9 }, to: 'consult' },
    consult: {
      resources: { doctor: 1 },
      service: { bySource: { walkIn: { type: 'lognormal', mean: 11, sd: 6 }, ambulance: createExponential(20) } },
      patience: { bySource: { walkIn: { type: 'weibull', shape: 2, scale: 70 }, ambulance: 1e6 } },
      to: { lab: 0.4, exit: 0.6 },
    },
    lab: { servers: 2, service: { type: 'triangular', min: 5, mode: 12, max: 30 }, to: 'review' },
    review: { resources: { doctor: 1 }, service: 4, to: { lab: 0.15, exit: 0.85 } },
  },
};
