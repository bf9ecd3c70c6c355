// The one script that a page requires: the engine, networks and the elements.
export * from 'tickless';
export { attach, createRun, loadModel, restoreRun, simulate } from 'tickless/network';
export { Session, sessionOf } from './index.ts';
