/** The states of a unit that is on duty, in the order of a stacked bar. */
export const DUTY_STATES = ['busy', 'setup', 'blocked', 'down', 'idle'] as const;

export type DutyState = (typeof DUTY_STATES)[number];

/** The division of the time on duty of one station or resource. The fractions sum to 1. */
export interface DutyBar {
  label: string;
  fractions: Record<DutyState, number>;
  isBottleneck: boolean;
}
