#include "tickless/arrivals.hpp"

#include <cmath>
#include <string>

#include "tickless/simulation.hpp"

namespace tickless {

/// Only the handler of the pending or running arrival owns it.
struct detail::ArrivalState {
  RefPtr<ProcessRuntime> runtime;
  core::Index schedule_index;
  core::Index stream_index;
  std::function<void()> handler;
  EventId event_id{};
};

namespace {

// The next arrival is already pending when the handler runs, so that it can cancel the arrivals, or throw.
void schedule_next_arrival(const std::shared_ptr<detail::ArrivalState>& state) {
  core::Kernel& kernel = state->runtime->get_kernel();
  const double now = kernel.scheduler.now();
  const double time = kernel.arrival_schedules[state->schedule_index].draw_time(
      kernel.streams[state->stream_index].get_generator(), now);
  if (std::isnan(time))
    throw Error(Error::Code::invalid_argument, "rate must be low enough for the clock to advance", now);
  if (time == kUnlimited) return;
  state->event_id = state->runtime->sim().schedule_at(time, [state] {
    schedule_next_arrival(state);
    state->handler();
  });
}

}  // namespace

void Arrivals::cancel() const {
  const std::shared_ptr<detail::ArrivalState> state = state_.lock();
  if (state && !state->runtime->is_stale()) state->runtime->sim().cancel(state->event_id);
}

Arrivals Simulation::schedule_arrivals(const ArrivalOptions& options, std::function<void()> handler) {
  get_runtime().check_modifiable();
  if (!handler) throw_null_handler_error();
  const NumberOrSchedule& rate = options.rate;
  const ScheduleSpec rates = rate.is_schedule ? rate.schedule : ScheduleSpec{{{0, rate.constant}}};
  const auto repeat = rates.repeat == 0 ? std::nullopt : std::optional(rates.repeat);
  if (core::validate_schedule(rates.steps, repeat, core::ScheduleValueKind::rate).error != core::ScheduleError::none ||
      rates.steps[0].time != 0) {
    throw Error(Error::Code::invalid_argument,
                "rate must be finite and 0 or more; a schedule's times must increase from 0, and be below its repeat",
                now());
  }
  if (const core::Status status = core::check_can_append(kernel_.arrival_schedules); status != core::Status::ok) {
    detail::throw_capacity_error(status, {core::kMaxObjectCount, "calls of schedule_arrivals"}, now());
  }
  const auto index = static_cast<core::Index>(kernel_.arrival_schedules.size());
  const std::string name = options.name.empty() ? "arrivals " + std::to_string(index + 1) : std::string(options.name);
  const auto state = std::make_shared<detail::ArrivalState>(
      detail::ArrivalState{runtime_, index, random("sources." + name).get_index(), std::move(handler)});
  kernel_.arrival_schedules.emplace_back(rates, rate.is_schedule ? 0 : now(), now());
  schedule_next_arrival(state);
  return Arrivals(state);
}

}  // namespace tickless
