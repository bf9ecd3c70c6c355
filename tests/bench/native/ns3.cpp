#include <ns3/nstime.h>
#include <ns3/object-factory.h>
#include <ns3/simulator.h>

#include "workloads.hpp"

namespace {

using ns3::Simulator;

struct Engine {
  using Delay = ns3::Time;
  using Id = ns3::EventId;

  Engine() {
    // The fastest of its five schedulers on these workloads.
    Simulator::SetScheduler(ns3::ObjectFactory("ns3::PriorityQueueScheduler"));
    // Until its first run, ns-3 registers every Time in a set, which would make the setup take seconds.
    Simulator::Run();
  }

  static Delay delay(double value) { return ns3::Seconds(value); }

  template <auto Method, class Object>
  static Id schedule(const Delay& delay, Object* object) {
    return Simulator::Schedule(delay, Method, object);
  }

  static void cancel(const Id& event) { Simulator::Cancel(event); }
  static void run() { Simulator::Run(); }
  static void stop() { Simulator::Stop(); }
  static double now() { return Simulator::Now().GetSeconds(); }
};

}  // namespace

int main(int argc, char** argv) {
  return bench::run_benchmark({argv, argv + argc}, bench::make_queue_workloads<Engine>());
}
