import { EventQueue, Simulation, TicklessError } from 'tickless';
import 'tickless/elements';
import { experiment } from 'tickless/experiment';
import { fitDistributions } from 'tickless/fit';
import { attach, type Model, simulate } from 'tickless/network';

const sim = new Simulation({ seed: 1 });
export const id: number = sim.schedule(1, () => {}, { label: 'tick' });
// @ts-expect-error A delay is a number.
sim.schedule('soon', () => {});

const store = sim.store<string>();
sim.process(function* () {
  const item = yield* store.get();
  item.toUpperCase();
  // @ts-expect-error The store holds strings.
  item.toFixed();
});

export const nextValue: string | undefined = new EventQueue<string>().peek()?.value;
export const getErrorCode = (error: unknown): string | undefined =>
  error instanceof TicklessError ? error.code : undefined;

const model: Model = { sources: { door: { rate: 1, to: 'desk' } }, stations: { desk: { service: 0.5 } } };
// @ts-expect-error A service time cannot be a boolean.
export const invalidModel: Model = { sources: {}, stations: { desk: { service: true } } };
export const completed: number = simulate(model, { until: 10 }).system.completed;
model.stations.desk.service = fitDistributions([1, 2, 4])[0].distribution;
attach(sim, model).station('desk').setCapacity(2);
export const scenarios: Promise<number> = experiment({ model, until: 10 }).then((result) => result.scenarios.length);

document.createElement('tickless-queue').simulation = sim;
