/** @module tickless/experiment */
export { experiment } from './experiment.ts';
export { optimizeModel } from './optimize/optimize-model.ts';
export type * from './optimize/types.ts';
export { estimateSteadyState } from './steady-state.ts';
export type * from './steady-state-types.ts';
export type * from './types.ts';
export { hostModel } from './worker-handler.ts';
