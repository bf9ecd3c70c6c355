export const about = {
  title: 'A café opens',
  summary: 'The clock jumps from one event to the next, with no ticks between.',
  timeUnit: 'min',
};

/**
 * A short run with two ties: one is broken by priority, and one by scheduling order.
 * @param {import('tickless').Simulation} sim
 */
export default (sim) => {
  /** @type {(time: number, customer: number, drink: string, minutes: number) => void} */
  const order = (time, customer, drink, minutes) => {
    const brew = () => sim.schedule(minutes, () => {}, { label: `drink ${customer} ready`, data: { drink } });
    sim.scheduleAt(time, brew, { label: `customer ${customer} orders`, data: { drink, minutes } });
  };
  sim.scheduleAt(0, () => {}, { label: 'doors open' });
  order(2, 1, 'espresso', 1.5);
  order(5, 2, 'flat white', 3);
  order(5, 3, 'tea', 2);
  order(9, 4, 'cocoa', 4);
  sim.scheduleAt(9, () => {}, { label: 'milk delivered', priority: -1, data: { litres: 12 } });
  order(12, 5, 'filter coffee', 2.5);
  sim.scheduleAt(16, () => {}, { label: 'tables cleared', priority: 1 });
};
