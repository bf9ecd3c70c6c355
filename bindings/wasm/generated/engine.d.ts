// TypeScript bindings for emscripten-generated code.  Automatically generated at compile time.
declare const RuntimeExports: { HEAPF64: Float64Array; HEAP32: Int32Array; HEAPU32: Uint32Array };
interface WasmModule {
  _enable_departure_notifications(_0: number, _1: number, _2: number): void;
  _get_variable(_0: number, _1: number, _2: number): number;
  _set_variable(_0: number, _1: number, _2: number, _3: number): void;
  _get_event_resource(_0: number, _1: number, _2: number): number;
  _get_first_item(_0: number, _1: number): number;
  _get_next_item(_0: number, _1: number): number;
  _get_store_size(_0: number, _1: number): number;
  _count_store_waiters(_0: number, _1: number, _2: number): number;
  _is_valid_transfer_amount(_0: number, _1: number, _2: number): number;
  _get_container_level(_0: number, _1: number): number;
  _count_container_waiters(_0: number, _1: number, _2: number): number;
  _try_schedule(_0: number, _1: number): number;
  _schedule(_0: number, _1: number, _2: number, _3: number): number;
  _schedule_at(_0: number, _1: number, _2: number, _3: number): number;
  _schedule_periodic(_0: number, _1: number, _2: number): number;
  _cancel(_0: number, _1: number): number;
  _reschedule(_0: number, _1: number, _2: number, _3: number): number;
  _begin_run(_0: number, _1: number, _2: number, _3: number): void;
  _dispatch_next(_0: number): number;
  _execute_process_event(_0: number, _1: number, _2: number): number;
  _dispatch_single_event(_0: number): number;
  _get_upcoming_address(_0: number): number;
  _get_upcoming_count(_0: number): number;
  _now(_0: number): number;
  _event_count(_0: number): number;
  _get_current_event_id(_0: number): number;
  _read_journal(_0: number, _1: number): number;
  _has_process_diagnostics(_0: number): number;
  _describe_process_event(_0: number, _1: number, _2: number): number;
  _try_sleep(_0: number, _1: number, _2: number): number;
  _try_sleep_until(_0: number, _1: number, _2: number): number;
  _submit_wait(_0: number, _1: number): number;
  _finish_process(_0: number, _1: number, _2: number): number;
  _advance_waits(_0: number): number;
  _provide_verdict(_0: number, _1: number): number;
  _discard_wait(_0: number, _1: number): number;
  _interrupt_process(_0: number, _1: number): number;
  _release_allocation(_0: number, _1: number): number;
  _emit_signal(_0: number, _1: number, _2: number): number;
  _try_get(_0: number, _1: number): number;
  _try_put(_0: number, _1: number, _2: number, _3: number): number;
  _try_transfer(_0: number, _1: number, _2: number, _3: number): number;
  _start_process(_0: number): number;
  _add_timeout(_0: number, _1: number, _2: number, _3: number): number;
  _add_deadline(_0: number, _1: number, _2: number, _3: number): number;
  _add_request(_0: number, _1: number, _2: number, _3: number, _4: number, _5: number, _6: number, _7: number): number;
  _add_put(_0: number, _1: number, _2: number, _3: number, _4: number, _5: number): number;
  _add_get(_0: number, _1: number, _2: number, _3: number, _4: number, _5: number): number;
  _add_transfer(_0: number, _1: number, _2: number, _3: number, _4: number, _5: number): number;
  _add_signal_wait(_0: number, _1: number, _2: number, _3: number, _4: number, _5: number): number;
  _add_join(_0: number, _1: number, _2: number, _3: number, _4: number): number;
  _add_combinator(_0: number, _1: number, _2: number, _3: number): number;
  _get_time_after(_0: number, _1: number): number;
  _transfer_allocation(_0: number, _1: number, _2: number): void;
  _mark_returned(_0: number, _1: number, _2: number): number;
  _get_resumed_result_address(_0: number): number;
  _get_wait_result(_0: number, _1: number): number;
  _get_wait_process(_0: number, _1: number): number;
  _get_grant_time(_0: number, _1: number): number;
  _has_joiners(_0: number, _1: number): number;
  _has_allocations(_0: number, _1: number): number;
  _get_queue_address(_0: number): number;
  _add_queue_event(_0: number, _1: number, _2: number): number;
  _read_front_event(_0: number, _1: number): number;
  _find_queue_event(_0: number, _1: number): number;
  _read_slot_event(_0: number, _1: number): void;
  _cancel_queue_event(_0: number, _1: number): number;
  _get_queue_size(_0: number): number;
  _get_result_buffer_address(): number;
  _can_allocate_with_reserve(_0: number): number;
  _draw_uniform(_0: number, _1: number, _2: number, _3: number): number;
  _draw_int(_0: number, _1: number, _2: number, _3: number): number;
  _draw_exponential(_0: number, _1: number, _2: number): number;
  _draw_normal(_0: number, _1: number, _2: number, _3: number): number;
  _draw_truncated_normal(_0: number, _1: number, _2: number, _3: number, _4: number): number;
  _draw_lognormal(_0: number, _1: number, _2: number, _3: number): number;
  _draw_triangular(_0: number, _1: number, _2: number, _3: number, _4: number): number;
  _draw_gamma(_0: number, _1: number, _2: number, _3: number): number;
  _draw_weibull(_0: number, _1: number, _2: number, _3: number): number;
  _draw_pareto(_0: number, _1: number, _2: number, _3: number): number;
  _draw_poisson(_0: number, _1: number, _2: number): number;
  _draw_bernoulli(_0: number, _1: number, _2: number): number;
  _reseed_streams(_0: number, _1: number): void;
  _resize_weight_buffer(_0: number): number;
  _draw_weighted(_0: number, _1: number): number;
  _is_valid_request_amount(_0: number, _1: number, _2: number): number;
  _get_capacity(_0: number, _1: number): number;
  _get_units_in_use(_0: number, _1: number): number;
  _read_unit_states(_0: number, _1: number): void;
  _get_queue_length(_0: number, _1: number): number;
  _set_capacity(_0: number, _1: number, _2: number): number;
  _draw_arrival_time(_0: number, _1: number, _2: number): number;
  _add_to_tally(_0: number, _1: number, _2: number): number;
  _get_tally_count(_0: number, _1: number): number;
  _set_level(_0: number, _1: number, _2: number): void;
  _get_level_value(_0: number, _1: number): number;
}

type EmbindString = ArrayBuffer|Uint8Array|Uint8ClampedArray|Int8Array|string;
export interface ClassHandle {
  isAliasOf(other: ClassHandle): boolean;
  delete(): void;
  deleteLater(): this;
  isDeleted(): boolean;
  // @ts-ignore - If targeting lower than ESNext, this symbol might not exist.
  [Symbol.dispose](): void;
  clone(): this;
}
export interface EventKindValue<T extends number> {
  value: T;
}
export type EventKind = EventKindValue<0>|EventKindValue<1>|EventKindValue<2>|EventKindValue<3>|EventKindValue<4>|EventKindValue<5>|EventKindValue<6>|EventKindValue<7>|EventKindValue<8>|EventKindValue<9>|EventKindValue<10>|EventKindValue<11>|EventKindValue<12>|EventKindValue<13>|EventKindValue<14>|EventKindValue<15>|EventKindValue<16>|EventKindValue<17>|EventKindValue<18>|EventKindValue<19>|EventKindValue<20>;

export interface EventPhaseValue<T extends number> {
  value: T;
}
export type EventPhase = EventPhaseValue<0>|EventPhaseValue<1>|EventPhaseValue<2>|EventPhaseValue<3>|EventPhaseValue<4>|EventPhaseValue<5>|EventPhaseValue<6>|EventPhaseValue<7>|EventPhaseValue<8>;

export interface StatusValue<T extends number> {
  value: T;
}
export type Status = StatusValue<0>|StatusValue<1>|StatusValue<2>|StatusValue<3>|StatusValue<4>;

export interface ChangeTypeValue<T extends number> {
  value: T;
}
export type ChangeType = ChangeTypeValue<0>|ChangeTypeValue<1>|ChangeTypeValue<2>;

export interface StopReasonValue<T extends number> {
  value: T;
}
export type StopReason = StopReasonValue<-1>|StopReasonValue<-2>|StopReasonValue<-3>|StopReasonValue<-4>|StopReasonValue<-5>|StopReasonValue<-6>|StopReasonValue<-7>|StopReasonValue<-8>;

export interface Kernel extends ClassHandle {
  queue(): Queue;
  stop(): void;
  reset(): void;
  resetStats(): void;
  observe(_0: boolean): void;
  isStalled(): boolean;
  address(): number;
  fingerprint(): bigint;
  setWarmupTime(_0: number): boolean;
}

export interface WakeLabelValue<T extends number> {
  value: T;
}
export type WakeLabel = WakeLabelValue<0>|WakeLabelValue<1>|WakeLabelValue<2>|WakeLabelValue<3>|WakeLabelValue<4>;

export interface HostActionKindValue<T extends number> {
  value: T;
}
export type HostActionKind = HostActionKindValue<0>|HostActionKindValue<1>|HostActionKindValue<2>|HostActionKindValue<3>|HostActionKindValue<4>|HostActionKindValue<5>|HostActionKindValue<6>|HostActionKindValue<7>|HostActionKindValue<8>|HostActionKindValue<9>;

export interface VerdictValue<T extends number> {
  value: T;
}
export type Verdict = VerdictValue<0>|VerdictValue<1>|VerdictValue<2>;

export interface WaitErrorValue<T extends number> {
  value: T;
}
export type WaitError = WaitErrorValue<1>|WaitErrorValue<2>|WaitErrorValue<3>|WaitErrorValue<4>|WaitErrorValue<5>|WaitErrorValue<6>|WaitErrorValue<7>;

export interface Queue extends ClassHandle {
  countBefore(_0: ArrayLike<number>): ArrayLike<number>;
  clear(): void;
  address(): number;
  getSequenceNumber(_0: number): number;
  listSlots(_0: number, _1: number): any;
}

export interface DistributionKindValue<T extends number> {
  value: T;
}
export type DistributionKind = DistributionKindValue<0>|DistributionKindValue<1>|DistributionKindValue<2>|DistributionKindValue<3>|DistributionKindValue<4>|DistributionKindValue<5>|DistributionKindValue<6>|DistributionKindValue<7>|DistributionKindValue<8>|DistributionKindValue<9>|DistributionKindValue<10>|DistributionKindValue<11>|DistributionKindValue<12>|DistributionKindValue<13>;

export interface ScheduleErrorValue<T extends number> {
  value: T;
}
export type ScheduleError = ScheduleErrorValue<0>|ScheduleErrorValue<1>|ScheduleErrorValue<2>|ScheduleErrorValue<3>|ScheduleErrorValue<4>|ScheduleErrorValue<5>|ScheduleErrorValue<6>;

export type ProcessDiagnostics = {
  isOutOfMemory: boolean,
  deadlockedProcessCount: number,
  deadlockedResources: ArrayLike<number>,
  overloadedResources: ArrayLike<number>
};

export type ResourceStats = {
  utilization: number,
  down: number,
  overtime: number,
  meanInUse: number,
  meanQueue: number,
  maxQueue: number,
  waiting: number,
  arrived: number,
  served: number,
  reneged: number,
  withdrawn: number,
  preempted: number
};

export type Summary = {
  count: number,
  mean: number,
  sd: number,
  min: number,
  max: number,
  p50: number,
  p90: number,
  p95: number,
  p99: number
};

export type LevelSummary = {
  mean: number,
  min: number,
  max: number
};

export type ParameterError = {
  index: number,
  constraint: EmbindString
};

interface EmbindModule {
  EventKind: {user: EventKindValue<0>, detailed: EventKindValue<1>, series: EventKindValue<2>, wake: EventKindValue<3>, lateWake: EventKindValue<4>, workCompleted: EventKindValue<5>, timeout: EventKindValue<6>, shift: EventKindValue<7>, eviction: EventKindValue<8>, arrival: EventKindValue<9>, sharingCompleted: EventKindValue<10>, serviceCompleted: EventKindValue<11>, renege: EventKindValue<12>, transfer: EventKindValue<13>, setupCompleted: EventKindValue<14>, visitTimeout: EventKindValue<15>, saturatedArrival: EventKindValue<16>, failure: EventKindValue<17>, repairCompleted: EventKindValue<18>, eligibility: EventKindValue<19>, notification: EventKindValue<20>};
  EventPhase: {shift: EventPhaseValue<0>, ordinary: EventPhaseValue<1>, repair: EventPhaseValue<2>, failure: EventPhaseValue<3>, transfer: EventPhaseValue<4>, arrival: EventPhaseValue<5>, eviction: EventPhaseValue<6>, eligibility: EventPhaseValue<7>, timeout: EventPhaseValue<8>};
  Status: {ok: StatusValue<0>, invalidTime: StatusValue<1>, limit: StatusValue<2>, outOfMemory: StatusValue<3>, notPending: StatusValue<4>};
  ChangeType: {schedule: ChangeTypeValue<0>, cancel: ChangeTypeValue<1>, reschedule: ChangeTypeValue<2>};
  StopReason: {empty: StopReasonValue<-1>, until: StopReasonValue<-2>, maxEvents: StopReasonValue<-3>, stopped: StopReasonValue<-4>, outOfMemory: StopReasonValue<-5>, observed: StopReasonValue<-6>, handled: StopReasonValue<-7>, refilled: StopReasonValue<-8>};
  Kernel: {
    new(_0: number, _1: number, _2: number): Kernel;
  };
  WakeLabel: {timeout: WakeLabelValue<0>, until: WakeLabelValue<1>, resume: WakeLabelValue<2>, interrupt: WakeLabelValue<3>, error: WakeLabelValue<4>};
  HostActionKind: {idle: HostActionKindValue<0>, resume: HostActionKindValue<1>, interrupt: HostActionKindValue<2>, fail: HostActionKindValue<3>, stalled: HostActionKindValue<4>, testItem: HostActionKindValue<5>, offerSignal: HostActionKindValue<6>, evicted: HostActionKindValue<7>, released: HostActionKindValue<8>, itemDiscarded: HostActionKindValue<9>};
  Verdict: {rejected: VerdictValue<0>, accepted: VerdictValue<1>, error: VerdictValue<2>};
  WaitError: {invalidTime: WaitErrorValue<1>, durationTooSmall: WaitErrorValue<2>, timeoutTooSmall: WaitErrorValue<3>, selfJoin: WaitErrorValue<4>, eventLimit: WaitErrorValue<5>, recordLimit: WaitErrorValue<6>, outOfMemory: WaitErrorValue<7>};
  Queue: {
    new(): Queue;
  };
  DistributionKind: {constant: DistributionKindValue<0>, uniform: DistributionKindValue<1>, int: DistributionKindValue<2>, exponential: DistributionKindValue<3>, normal: DistributionKindValue<4>, truncatedNormal: DistributionKindValue<5>, lognormal: DistributionKindValue<6>, triangular: DistributionKindValue<7>, gamma: DistributionKindValue<8>, weibull: DistributionKindValue<9>, pareto: DistributionKindValue<10>, poisson: DistributionKindValue<11>, bernoulli: DistributionKindValue<12>, empirical: DistributionKindValue<13>};
  ScheduleError: {none: ScheduleErrorValue<0>, invalidRepeat: ScheduleErrorValue<1>, empty: ScheduleErrorValue<2>, tooManySteps: ScheduleErrorValue<3>, invalidTime: ScheduleErrorValue<4>, timeOutsideCycle: ScheduleErrorValue<5>, invalidValue: ScheduleErrorValue<6>};
  hasRandomStreams(_0: Kernel): boolean;
  addNetwork(_0: Kernel, _1: ArrayLike<number>, _2: boolean): number;
  addDemandQueue(_0: Kernel, _1: ArrayLike<number>, _2: boolean): number;
  addTally(_0: Kernel): number;
  observeNetwork(_0: Kernel, _1: number): ArrayLike<number>;
  readNetworkReport(_0: Kernel, _1: number, _2: ArrayLike<number>, _3: boolean): [numbers: Float64Array, ...sketches: [valueIndex: number, sketch: Uint8Array][]];
  listReportKeys(_0: Kernel, _1: number): [namesAsJson: string, depthsKindsAndNumbers: Float64Array];
  takeNetworkError(_0: Kernel, _1: number): [code: string, message: (string | number)[] | undefined] | undefined;
  takeVisits(_0: Kernel, _1: number, _2: boolean): ArrayLike<number>;
  diagnoseProcesses(_0: Kernel): ProcessDiagnostics;
  waitHistogram(_0: Kernel, _1: number, _2: number): { from: number; to: number; count: number }[];
  getTallyHistogram(_0: Kernel, _1: number, _2: number): { from: number; to: number; count: number }[];
  encodeTallySketch(_0: Kernel, _1: number): Uint8Array | undefined;
  encodeWaitSketch(_0: Kernel, _1: number, _2: boolean): Uint8Array | undefined;
  sendCustomer(_0: Kernel, _1: number, _2: number, _3: number, _4: ArrayLike<number>): number;
  addStore(_0: Kernel, _1: number, _2: boolean): number;
  addContainer(_0: Kernel, _1: number, _2: number): number;
  resourceStats(_0: Kernel, _1: number): ResourceStats;
  validateSchedule(_0: ArrayLike<number>, _1: boolean, _2: number, _3: boolean): number;
  addResource(_0: Kernel, _1: number, _2: boolean, _3: ArrayLike<number>, _4: number, _5: ArrayLike<number>): number;
  addArrivalSchedule(_0: Kernel, _1: ArrayLike<number>, _2: number, _3: number): number;
  waitSummary(_0: Kernel, _1: number): Summary;
  renegedWaitSummary(_0: Kernel, _1: number): Summary;
  getTallySummary(_0: Kernel, _1: number): Summary;
  getStoreSummary(_0: Kernel, _1: number): LevelSummary;
  getContainerSummary(_0: Kernel, _1: number): LevelSummary;
  getLevelSummary(_0: Kernel, _1: number): LevelSummary;
  getTallyQuantile(_0: Kernel, _1: number, _2: number): number;
  addLevel(_0: Kernel, _1: number): number;
  addNetworkText(_0: Kernel, _1: number, _2: EmbindString): void;
  findParameterError(_0: number, _1: number, _2: number, _3: number): ParameterError;
  addStream(_0: Kernel, _1: EmbindString): number;
}

export type MainModule = WasmModule & typeof RuntimeExports & EmbindModule;
export default function MainModuleFactory (options?: unknown): MainModule;
