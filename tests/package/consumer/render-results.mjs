/** Appends a queue element and `results`, as JSON, to the page for the test to read. */
export function renderResults({ Simulation }, results) {
  const sim = new Simulation();
  sim.schedule(5, () => {}, { label: 'kettle boils' });
  document.body.append(
    Object.assign(document.createElement('tickless-queue'), { simulation: sim }),
    Object.assign(document.createElement('pre'), { id: 'results', textContent: JSON.stringify(results) }),
  );
}
