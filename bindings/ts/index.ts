/** @module tickless */
export { type ErrorCode, TicklessError } from './core/errors.ts';
export { EventQueue, type QueueEntry } from './core/event-queue.ts';
export type * from './core/types.ts';
export * from './process/index.ts';
export type { Distribution } from './random/distributions.ts';
export type { Random } from './random/random.ts';
export type { Command } from './replay/commands.ts';
export type { Recording } from './replay/recording.ts';
export { Replay, type ReplayOptions } from './replay/replay.ts';
export type { SeekOptions } from './replay/seek.ts';
export { type Report, Simulation } from './simulation.ts';
export type { Level } from './statistics/level.ts';
export type { Bin, HistogramOptions, LevelSummary, Summary } from './statistics/summary.ts';
export type { Tally } from './statistics/tally.ts';
