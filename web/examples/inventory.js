export const about = {
  title: 'An inventory policy',
  summary: 'Each evening a shop that has run low orders back up to a target. More stock costs money; less loses sales.',
  timeUnit: 'd',
  until: 3650,
  warmup: 30,
  speed: 5,
  params: { reorderAt: 40, orderUpTo: 100, customersPerDay: 4 },
};

const COST = { order: 60, unitHeldOvernight: 0.2, unitOfLostSale: 8 };

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { reorderAt, orderUpTo, customersPerDay } = { ...about.params, ...params };
  const stock = sim.level('stock', orderUpTo);
  const onOrder = sim.level('on order', 0);
  const satisfied = sim.tally('satisfied'); // Records 1 or 0, so its mean is a fraction.
  const dailyCost = sim.tally('daily cost');
  const demandStream = sim.random('demand');
  const supplierStream = sim.random('supplier');
  let lostUnitsToday = 0;

  sim.process(function* customers() {
    while (true) {
      yield sim.timeout(demandStream.exponential(1 / customersPerDay));
      const requestedUnits = demandStream.choice([1, 2, 3, 6], [4, 3, 2, 1]);
      const soldUnits = Math.min(requestedUnits, stock.value);
      stock.add(-soldUnits);
      lostUnitsToday += requestedUnits - soldUnits;
      satisfied.add(soldUnits === requestedUnits ? 1 : 0);
    }
  });

  /** @param {number} units */
  function* delivery(units) {
    onOrder.add(units);
    yield sim.timeout(supplierStream.triangular(2, 3, 7));
    onOrder.add(-units);
    stock.add(units);
  }

  sim.process(function* review() {
    while (true) {
      yield sim.timeout(1);
      let cost = stock.value * COST.unitHeldOvernight + lostUnitsToday * COST.unitOfLostSale;
      // The position includes units on order; otherwise every review would reorder until the delivery.
      const inventoryPosition = stock.value + onOrder.value;
      if (inventoryPosition <= reorderAt && inventoryPosition < orderUpTo) {
        sim.process(delivery(orderUpTo - inventoryPosition), { name: 'delivery' });
        cost += COST.order;
      }
      dailyCost.add(cost);
      lostUnitsToday = 0;
    }
  });
};
