// The workloads of workloads/processes.js in the C++ API, with callbacks unless they are named after coroutines.
#include <tickless/tickless.hpp>

#include "features.hpp"

namespace bench {
namespace {

/// `size` clients that wait in a loop. The result is the number of completions per client and time unit.
struct LoopWorkload : Model {
  using Model::Model;

  double run(std::size_t count) {
    const double start_time = sim.now();
    remaining_count = count;
    return static_cast<double>(count) / static_cast<double>(size) / (sim.run().now - start_time);
  }

  void count_completion() {
    if (--remaining_count == 0) sim.stop();
  }

  /// Calls `action` at a rate of `size` calls per time unit.
  template <class Action>
  void schedule_producer(Action action) {
    sim.schedule(delay() / static_cast<double>(size), [this, action] {
      action();
      schedule_producer(action);
    });
  }

  std::size_t remaining_count = 0;
};

enum class RequestKind : std::uint8_t { use, acquire, priority, timeout, preemption };

template <RequestKind kKind>
struct UseWorkload : LoopWorkload {
  explicit UseWorkload(const Job& job) : LoopWorkload(job) {
    for (std::size_t i = 0; i < size; ++i) submit_request();
  }

  void handle_completion(bool is_served) {
    if (is_served) count_completion();
    submit_request();
  }

  void submit_request() {
    const auto on_completion = [this](bool is_served) { handle_completion(is_served); };
    if (kKind == RequestKind::acquire) {
      servers.acquire([this](std::optional<tickless::Claim> claim) {
        sim.schedule(delay(), [this, claim]() mutable {
          claim->release();
          handle_completion(true);
        });
      });
    } else if (kKind == RequestKind::use) {
      servers.use(delay(), on_completion);
    } else if (kKind == RequestKind::timeout) {
      servers.use(delay(), on_completion, {.patience = delay()});
    } else {
      servers.use(delay(), on_completion, {.priority = static_cast<int>(100 * delay())});
    }
  }

  tickless::Resource servers{
      sim, {.capacity = static_cast<double>(size) / 2, .preemptive = kKind == RequestKind::preemption}};
};

struct ReadWorkload : LoopWorkload {
  explicit ReadWorkload(const Job& job) : LoopWorkload(job) {
    schedule_producer([this] { store.put(1, nullptr); });
    for (std::size_t i = 0; i < size; ++i) submit_request();
  }
  void submit_request() {
    store.get([this](int) {
      count_completion();
      submit_request();
    });
  }
  tickless::Store<int> store{sim};
};

struct TransferWorkload : LoopWorkload {
  explicit TransferWorkload(const Job& job) : LoopWorkload(job) {
    schedule_producer([this] { container.put(0.1, nullptr); });
    for (std::size_t i = 0; i < size; ++i) submit_request();
  }
  void submit_request() {
    container.get(0.1, [this] {
      count_completion();
      submit_request();
    });
  }
  tickless::Container container{sim};
};

/// M/M/1 at a load of 0.9. The result is the mean time in the system.
Run create_callback_mm1(const Job& /*job*/) {
  return [](std::size_t count) {
    tickless::Simulation sim({.seed = 1});
    const tickless::Resource server(sim, {.capacity = 1});
    tickless::Random interarrivals = sim.random("gaps");
    tickless::Random services = sim.random("services");
    double total_time = 0;
    std::size_t remaining_count = count;
    const std::function<void()> arrive = [&] {
      server.use(services.exponential(1),
                 [&, arrival_time = sim.now()](bool) { total_time += sim.now() - arrival_time; });
      if (--remaining_count > 0) sim.schedule(interarrivals.exponential(1 / 0.9), std::cref(arrive));
    };
    arrive();
    sim.run();
    return total_time / static_cast<double>(count);
  };
}

tickless::Task<> visit_server(tickless::Simulation& sim, const tickless::Resource& server, double service_time,
                              double& total_time) {
  const double arrival_time = sim.now();
  co_await server.use(service_time);
  total_time += sim.now() - arrival_time;
}

/// The model of create_callback_mm1(), with one coroutine for each customer.
Run create_coroutine_mm1(const Job& /*job*/) {
  return [](std::size_t count) {
    tickless::Simulation sim({.seed = 1});
    const tickless::Resource server(sim, {.capacity = 1});
    tickless::Random interarrivals = sim.random("gaps");
    tickless::Random services = sim.random("services");
    double total_time = 0;
    sim.process([&]() -> tickless::Task<> {
      for (std::size_t index = 0; index < count; ++index) {
        sim.process(visit_server(sim, server, services.exponential(1), total_time));
        co_await sim.timeout(interarrivals.exponential(1 / 0.9));
      }
    });
    sim.run();
    return total_time / static_cast<double>(count);
  };
}

}  // namespace

Workloads make_wait_workloads() {
  return {
      {"waits/use", workload<UseWorkload<RequestKind::use>>},
      {"waits/acquire", workload<UseWorkload<RequestKind::acquire>>},
      {"waits/priority", workload<UseWorkload<RequestKind::priority>>},
      {"waits/patience", workload<UseWorkload<RequestKind::timeout>>},
      {"waits/preemption", workload<UseWorkload<RequestKind::preemption>>},
      {"waits/store", workload<ReadWorkload>},
      {"waits/container", workload<TransferWorkload>},
      {"mm1/processes", create_callback_mm1},
      {"mm1/coroutines", create_coroutine_mm1},
  };
}

}  // namespace bench
