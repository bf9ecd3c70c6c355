// Each class `FooElement` is registered as the tag `tickless-foo`.
export { ChartElement } from './chart.ts';
export { ControlsElement } from './controls.ts';
export { HistoryElement } from './history.ts';
export { InspectorElement } from './inspector.ts';
export { NetworkElement } from './network/network.ts';
export { QueueElement } from './queue.ts';
export { ScheduleElement } from './schedule.ts';
export { StatisticsElement } from './statistics.ts';
export { TimelineElement } from './timeline/timeline.ts';
