// The workloads of workloads/events.js in the C++ API.
#include <tickless/tickless.hpp>

#include "features.hpp"

namespace bench {
namespace {

void noop() {}

struct HoldWorkload : Model {
  explicit HoldWorkload(const Job& job) : Model(job) {
    for (std::size_t i = 0; i < size; ++i) handle_event();
  }
  void handle_event() {
    sim.schedule(delay(), [this] { handle_event(); });
  }
};

/// Schedules a member function with data and a priority.
struct MemberFunctionWorkload : Model {
  explicit MemberFunctionWorkload(const Job& job) : Model(job) {
    for (std::size_t i = 0; i < size; ++i) handle_event(i);
  }
  void handle_event(std::size_t data) {
    sim.schedule(delay(), &MemberFunctionWorkload::handle_event, this, data + 1,
                 tickless::Priority{static_cast<int>(data & 3)});
  }
  double run(std::size_t count) { return sim.run({.max_events = count}).now; }
};

struct SelfSchedulingEvent : tickless::Event {
  SelfSchedulingEvent(Model& owner, double time) : Event(time), model(owner) {}
  void execute() override { model.sim.schedule(std::make_unique<SelfSchedulingEvent>(model, time() + model.delay())); }
  Model& model;
};

struct EventObjectWorkload : Model {
  explicit EventObjectWorkload(const Job& job) : Model(job) {
    for (std::size_t i = 0; i < size; ++i) SelfSchedulingEvent(*this, 0).execute();
  }
  double run(std::size_t count) { return sim.run({.max_events = count}).now; }
};

struct EventManagerWorkload : Model {
  explicit EventManagerWorkload(const Job& job) : Model(job) {
    for (std::size_t i = 0; i < size; ++i) manager.add(std::make_unique<SelfSchedulingEvent>(*this, delay()));
  }
  double run(std::size_t count) {
    double now = 0;
    for (std::size_t i = 0; i < count; ++i) {
      now = manager.pop()->time();
      manager.add(std::make_unique<SelfSchedulingEvent>(*this, now + delay()));
    }
    return now;
  }
  tickless::EventManager manager;
};

struct StepWorkload : HoldWorkload {
  using HoldWorkload::HoldWorkload;
  double run(std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) sim.step();
    return sim.now();
  }
};

struct PeriodicWorkload : Model {
  explicit PeriodicWorkload(const Job& job) : Model(job) {
    for (std::size_t i = 0; i < size; ++i) {
      const double period = 1 + delay();
      rate += 1 / period;
      sim.every(period, [this] { ++tick_count; });
    }
  }
  double run(std::size_t count) {
    const double now = sim.run({.max_events = count}).now;
    return now * rate / tick_count;
  }
  double rate = 0;
  double tick_count = 0;
};

struct FilledQueueWorkload : Model {
  explicit FilledQueueWorkload(const Job& job) : Model(job), ids(size) {
    for (tickless::EventId& event_id : ids) event_id = sim.schedule(delay(), noop);
  }
  std::vector<tickless::EventId> ids;
};

Workload make_listing_workload(double depth) {
  return make_repeated_workload<HoldWorkload>([depth](HoldWorkload& model, std::size_t) {
    model.sim.step();
    return model.sim.pending(static_cast<std::size_t>(depth * static_cast<double>(model.size)), 50).size() == 50;
  });
}

}  // namespace

Workloads make_event_workloads() {
  return {
      {"events/options", workload<MemberFunctionWorkload>},
      {"events/closures", workload<EventObjectWorkload>},
      {"events/eventQueue", workload<EventManagerWorkload>},
      {"events/step", workload<StepWorkload>},
      {"events/every", workload<PeriodicWorkload>},
      {"events/pending-near", make_listing_workload(0)},
      {"events/pending-deep", make_listing_workload(0.9)},
      {"events/cancel", make_repeated_workload<FilledQueueWorkload>([](FilledQueueWorkload& model, std::size_t i) {
         tickless::EventId& event_id = model.ids[i % model.size];
         const bool is_cancelled = model.sim.cancel(event_id);
         event_id = model.sim.schedule(model.delay(), noop);
         return is_cancelled;
       })},
      {"events/reschedule", make_repeated_workload<FilledQueueWorkload>([](FilledQueueWorkload& model, std::size_t i) {
         return model.sim.reschedule(model.ids[i % model.size], {.delay = model.delay()});
       })},
      {"events/peek", make_repeated_workload<HoldWorkload>([](HoldWorkload& model, std::size_t) {
         const double time = model.sim.peek()->time;
         return model.sim.step() && model.sim.now() == time;
       })},
      {"events/create", make_repeated_workload<Model>([](Model& model, std::size_t) {
         tickless::Simulation sim;
         for (std::size_t i = 0; i < model.size; ++i) sim.schedule(model.delay(), noop);
         return sim.run().events == model.size;
       })},
  };
}

}  // namespace bench
