#include <tickless/tickless.hpp>

#include "workloads.hpp"

namespace {

class Engine {
 public:
  using Delay = double;
  using Id = tickless::EventId;

  static Delay delay(double value) { return value; }

  template <auto Method, class Object>
  Id schedule(Delay delay, Object* object) {
    return sim_.schedule(delay, [object] { (object->*Method)(); });
  }

  void cancel(Id event) { sim_.cancel(event); }
  void run() { sim_.run(); }
  void stop() { sim_.stop(); }
  [[nodiscard]] double now() const { return sim_.now(); }

 private:
  tickless::Simulation sim_;
};

}  // namespace

int main(int argc, char** argv) {
  return bench::run_benchmark({argv, argv + argc}, bench::make_queue_workloads<Engine>());
}
