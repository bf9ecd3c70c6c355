import { simulate } from 'tickless/network';
import {
  createSingleStation,
  createStepSchedule,
  expectProblem,
  listVisitField,
  runStations,
  simulateWithVisits,
} from './helpers.js';

describe('assignments and conditions', () => {
  test('assignAtStart and assign run in listed order, at the start and the end of service', () => {
    const a = {
      times: [1],
      service: 4,
      assignAtStart: { start: 'now' },
      assign: { duration: 'now - start', total: 'duration * 10 + start' },
    };
    expect(runStations({}, { a }, { variables: { total: 0 } }).variables.total.value).toBe(41);
  });

  test('waitUntil is tested again after each assignment, including that of the previous start', () => {
    const { spans } = runStations(
      {},
      {
        demand: { times: [0, 1, 2], waitUntil: 'stock > 0', assignAtStart: { stock: 'stock - 1' } },
        supply: { times: [5, 8], assign: { stock: 'stock + 2' } },
      },
      { variables: { stock: 0 } },
    );
    expect(spans.demand).toEqual([
      [5, 5],
      [5, 5],
      [8, 8],
    ]);
  });

  test("a source's priority can depend on its attributes", () => {
    const source = { times: [0, 1, 2], attributes: { urgency: 'now' }, priority: '-urgency' };
    expect(listVisitField(simulateWithVisits(createSingleStation(source, { service: 5 })), 'desk', 'started')).toEqual([
      0, 10, 5,
    ]);
  });

  test('a station with only assign and service has one server', () => {
    expect(runStations({}, { a: { times: [0, 0], service: 1, assign: { x: 1 } } }).spans.a).toEqual([
      [0, 1],
      [1, 2],
    ]);
  });
});

describe('validation', () => {
  const createModel = (station, resources = { clerk: { capacity: createStepSchedule([0, 1], [5, 2]) } }) =>
    createSingleStation({ times: [0] }, { service: 1, ...station }, { resources });

  test.each([
    [{ resources: { clerk: 3 } }, 'stations.desk.resources'],
    [{ resources: { clerk: 1 }, acquire: { clerk: 2 } }, 'stations.desk'],
    [{ resources: { clerk: 1 }, alternatives: [{ resources: { clerk: 2 } }] }, 'stations.desk'],
    [{ resources: { clerk: -1 } }, 'stations.desk.resources.clerk'],
    [{ resources: { clrk: 1 } }, 'stations.desk.resources'],
    [{ release: ['clrk'] }, 'stations.desk.release'],
    [{ alternatives: [] }, 'stations.desk.alternatives'],
    [{ service: undefined, priority: 1 }, 'stations.desk'],
  ])('rejects the station %j at %s', (station, expectedPath) => {
    expectProblem(createModel(station), expectedPath);
  });

  test("rejects a resource that has a station's name", () => {
    expectProblem(createModel({}, { desk: { capacity: 1 } }), 'resources.desk');
  });

  test('warns of an unlimited station that routes to a blocking one', () => {
    const model = createModel({ resources: { clerk: 1 }, to: 'next' });
    model.stations.next = { service: 1, queueCapacity: 0, whenFull: 'block' };
    expect(simulate(model).warnings).toContainEqual(
      expect.objectContaining({ station: 'desk', message: expect.stringContaining('next') }),
    );
  });
});
