const HOUR = 60;
const DAY = 24 * HOUR;

export const about = {
  title: 'An emergency department',
  summary: 'Doctors work shifts and see the sickest first. Minor cases absorb the delay, and some of them go home.',
  timeUnit: 'min',
  until: 92 * DAY,
  warmup: 2 * DAY, // Excludes the transient from the empty initial state.
  speed: 60,
  params: { nightDoctors: 2, dayDoctors: 4, eveningDoctors: 3 },
};

/** Arrivals per hour, for each three-hour period from midnight. */
const ARRIVAL_RATES = [3, 2, 4, 8, 8, 7, 7, 5];

const ACUITIES = [
  { name: 'critical', probability: 0.1, priority: 0, meanTreatment: 60, patience: undefined },
  { name: 'urgent', probability: 0.35, priority: 1, meanTreatment: 35, patience: undefined },
  { name: 'minor', probability: 0.55, priority: 2, meanTreatment: 18, patience: 3 * HOUR },
];

/**
 * @param {import('tickless').Simulation} sim
 * @param {Partial<typeof about.params>} [params]
 */
export default (sim, params = {}) => {
  const { nightDoctors, dayDoctors, eveningDoctors } = { ...about.params, ...params };
  const nurse = sim.resource({ name: 'triage nurse' });
  const doctor = sim.resource({
    name: 'doctor',
    preemptive: true, // A patient of higher priority, or the end of a shift, suspends a treatment.
    capacity: {
      steps: [
        [0, nightDoctors],
        [8 * HOUR, dayDoctors],
        [16 * HOUR, eveningDoctors],
      ],
      repeat: DAY,
    },
  });
  const arrivalStream = sim.random('arrivals');
  const patientStream = sim.random('needs');
  const probabilities = ACUITIES.map(({ probability }) => probability);
  for (const { name } of ACUITIES) sim.tally(`${name} stay`);

  /** @param {(typeof ACUITIES)[number]} acuity */
  function* patient({ name, priority, meanTreatment, patience }) {
    const arrivalTime = sim.now;
    // Sampled on arrival, so that a patient's durations do not depend on the staffing.
    const triageTime = patientStream.triangular(2, 4, 8);
    const treatmentTime = patientStream.lognormal(meanTreatment, meanTreatment / 2);
    if (name !== 'critical') yield nurse.use(triageTime);
    const treated = yield* doctor.use(treatmentTime, { priority, patience });
    if (treated) sim.tally(`${name} stay`).add(sim.now - arrivalTime);
  }

  sim.process(function* entrance() {
    // Thinning: candidates arrive at the peak rate, and each is accepted with probability rate / peakRate.
    const peakRate = Math.max(...ARRIVAL_RATES);
    while (true) {
      yield sim.timeout(arrivalStream.exponential(HOUR / peakRate));
      const rate = ARRIVAL_RATES[Math.floor((sim.now % DAY) / (3 * HOUR))] ?? 0;
      if (!arrivalStream.bernoulli(rate / peakRate)) continue;
      const acuity = patientStream.choice(ACUITIES, probabilities);
      sim.process(patient(acuity), { name: `${acuity.name} patient` });
    }
  });
};
