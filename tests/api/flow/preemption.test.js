import { createJob, createRepeatingSchedule, PREEMPTIVE_UNIT, runStations } from './helpers.js';

describe('a preemptive resource', () => {
  const urgent = createJob([2], { doctor: 1 }, 3, { priority: -1 });

  test('evicts a customer, who keeps its queue position and resumes its remaining time', () => {
    const { spans, stations } = runStations(
      { doctor: PREEMPTIVE_UNIT },
      { a: createJob([0, 1], { doctor: 1 }, 5), urgent },
    );
    expect(spans).toEqual({
      a: [
        [0, 8],
        [8, 13],
      ],
      urgent: [[2, 5]],
    });
    expect(stations.a).toMatchObject({ preempted: 1, wait: { count: 2 } });
  });

  test("returns the victim's other resources", () => {
    const { spans } = runStations(
      { doctor: PREEMPTIVE_UNIT, nurse: 1 },
      { a: createJob([0], { doctor: 1, nurse: 1 }, 5), b: createJob([1], { nurse: 1 }, 1), urgent },
    );
    expect(spans).toMatchObject({ a: [[0, 8]], b: [[2, 3]] });
  });

  test('evicts the holder with the highest priority number, then the latest to arrive', () => {
    const doctor = { doctor: 1 };
    const { spans } = runStations(
      { doctor: { capacity: 3, preemptive: true } },
      { a: createJob([0, 1], doctor, 10, { priority: 2 }), b: createJob([1.5], doctor, 10, { priority: 1 }), urgent },
    );
    expect(spans).toMatchObject({
      a: [
        [0, 10],
        [1, 14],
      ],
      b: [[1.5, 11.5]],
    });
  });

  test('evicts only once that makes the whole request feasible', () => {
    const { spans } = runStations(
      { doctor: PREEMPTIVE_UNIT, nurse: 1 },
      {
        a: createJob([0], { doctor: 1 }, 10),
        b: createJob([0], { nurse: 1 }, 6),
        urgent: { ...urgent, resources: { doctor: 1, nurse: 1 } },
      },
    );
    expect(spans).toMatchObject({ a: [[0, 13]], urgent: [[6, 9]] });
  });

  test('evicts no customer while a later alternative is free', () => {
    const alternatives = [{ resources: { doctor: 1 } }, { resources: { nurse: 1 } }];
    const { spans } = runStations(
      { doctor: PREEMPTIVE_UNIT, nurse: 1 },
      { a: createJob([0], { doctor: 1 }, 10), urgent: { times: [2], service: 3, priority: -1, alternatives } },
    );
    expect(spans).toEqual({ a: [[0, 10]], urgent: [[2, 5]] });
  });

  test('resumes its victim on any alternative, without repeating acquire, assignAtStart or waitUntil', () => {
    const alternatives = [{ resources: { doctor: 1 } }, { resources: { nurse: 1 } }];
    const a = {
      times: [0],
      service: 10,
      alternatives,
      acquire: { bed: 1 },
      waitUntil: 'starts == 0',
      assignAtStart: { starts: 'starts + 1' },
    };
    const { spans, variables } = runStations(
      { doctor: PREEMPTIVE_UNIT, nurse: 1, bed: 1 },
      { a, urgent },
      { variables: { starts: 0 } },
    );
    expect([spans.a, variables.starts.value]).toEqual([[[0, 10]], 1]);
  });

  test.each([
    [4, 4],
    [5, 11],
  ])('whose shift ends at 4 and restarts at 10 ends a service of %d at %d', (service, expectedEnd) => {
    const doctor = { capacity: createRepeatingSchedule(10, [0, 1], [4, 0]), preemptive: true };
    expect(runStations({ doctor }, { a: createJob([0], { doctor: 1 }, service) }).spans.a).toEqual([[0, expectedEnd]]);
  });
});
