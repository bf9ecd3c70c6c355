#include <itpp/base/random.h>
#include <itpp/protocol/events.h>

#include <cstddef>
#include <deque>

#include "workloads.hpp"

namespace {

using itpp::Event_Queue;

struct Engine {
  using Delay = double;
  using Id = itpp::Base_Event*;

  static Delay delay(double value) { return value; }

  template <auto Method, class Object>
  static Id schedule(Delay delay, Object* object) {
    // The queue deletes the event after dispatching it.
    Id event = new itpp::Event<Object>(object, Method, delay);
    Event_Queue::add(event);
    return event;
  }

  static void cancel(Id event) { event->cancel(); }
  static void run() { Event_Queue::start(); }
  static void stop() { Event_Queue::stop(); }
  static double now() { return Event_Queue::now(); }
};

/// M/M/1 at a load of 0.9, on IT++'s events and generator. It computes only the mean time in the system.
class SingleServerWorkload {
 public:
  explicit SingleServerWorkload(const bench::Job& /*job*/) {
    Engine::schedule<&SingleServerWorkload::handle_arrival>(interarrival_sampler_(), this);
  }

  double run(std::size_t count) {
    remaining_count_ = count;
    total_time_ = 0;
    Engine::run();
    return total_time_ / static_cast<double>(count);
  }

 private:
  void handle_arrival() {
    arrival_times_.push_back(Engine::now());
    if (arrival_times_.size() == 1) {
      Engine::schedule<&SingleServerWorkload::handle_departure>(service_sampler_(), this);
    }
    Engine::schedule<&SingleServerWorkload::handle_arrival>(interarrival_sampler_(), this);
  }

  void handle_departure() {
    total_time_ += Engine::now() - arrival_times_.front();
    arrival_times_.pop_front();
    if (!arrival_times_.empty()) {
      Engine::schedule<&SingleServerWorkload::handle_departure>(service_sampler_(), this);
    }
    if (--remaining_count_ == 0) {
      Engine::stop();
    }
  }

  itpp::Exponential_RNG interarrival_sampler_{0.9};
  itpp::Exponential_RNG service_sampler_{1.0};
  std::deque<double> arrival_times_;
  std::size_t remaining_count_ = 0;
  double total_time_ = 0;
};

}  // namespace

int main(int argc, char** argv) {
  auto workloads = bench::make_queue_workloads<Engine>();
  workloads.emplace("mm1", bench::workload<SingleServerWorkload>);
  return bench::run_benchmark({argv, argv + argc}, workloads);
}
