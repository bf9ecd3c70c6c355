#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "tickless/error.hpp"
#include "tickless/model/network_spec.hpp"
#include "tickless/network_report.hpp"
#include "tickless/resource.hpp"

namespace tickless {

class Simulation;
namespace detail {
class AttachedNetworks;
}

using core::kUnlimited;
using core::VisitOutcome;

struct ModelProblem {
  std::string path;     ///< Such as "stations.doctor.service.mean".
  std::string message;  ///< The path, followed by the cause.
};

/// An invalid NetworkSpec. Its code is Error::Code::invalid_model, and its message has one line for each problem.
class ModelError : public Error {
 public:
  explicit ModelError(std::vector<ModelProblem> problems);

  [[nodiscard]] const std::vector<ModelProblem>& problems() const noexcept { return problems_; }

 private:
  std::vector<ModelProblem> problems_;
};

/// Returns the first 20 problems of `spec`, or none if it is valid.
[[nodiscard]] std::vector<ModelProblem> check_model(NetworkSpec spec);

/// A validated, immutable network. Copies share its data, and any number of threads may run it concurrently.
class CompiledNetwork {
 public:
  /// Throws ModelError if `spec` is invalid. Move a spec that has long lists.
  explicit CompiledNetwork(NetworkSpec spec);

  /// Returns the offered load of each station and resource between two times, without running the network; NaN if it is
  /// undefined, or depends on the run. The default is the long run or, if every source ends, the time from the first
  /// arrival to the last. Throws Error unless `0 <= start_time < end_time`.
  [[nodiscard]] std::map<std::string, double> compute_offered_loads(double start_time = 0,
                                                                    double end_time = kUnlimited) const;

  /// Returns whether the seed can affect a run.
  [[nodiscard]] bool is_random() const { return model_->is_random; }
  [[nodiscard]] const std::shared_ptr<const core::CompiledNetwork>& model() const { return model_; }

 private:
  std::shared_ptr<const core::CompiledNetwork> model_;
};

/// A number or a text.
using AttributeValue = std::variant<double, std::string>;

/// One row of the visit log. The names remain valid while the CompiledNetwork or its run exists.
struct Visit {
  std::uint64_t customer;  ///< Numbered from 1.
  std::string_view source;
  std::string_view station;
  double arrived;
  double started;  ///< NaN if service never started.
  double left;
  VisitOutcome outcome;
  std::map<std::string_view, AttributeValue> attributes;
};

/// Receives visits in the order in which they ended, in batches during a run, and all of them before the run returns.
using VisitCallback = std::function<void(const Visit&)>;

struct SimulateOptions {
  std::uint64_t seed = 0;
  std::uint64_t replication = 0;
  /// Includes the warm-up. The default is the spec's; with neither, the run ends when no event remains.
  std::optional<double> until{};
  std::optional<double> warmup{};  ///< The default is the spec's.
  VisitCallback visit_log{};
  /// Receives the simulation time about every million events, and at the end.
  std::function<void(double now)> on_progress{};
};

/// Runs a network from start to end. Throws Error with the code `invalid_argument` for invalid options or a duration
/// too small to advance the clock, `endless_model`, `sequence_exhausted` or `limit_exceeded`.
[[nodiscard]] SimulationReport simulate(const CompiledNetwork& network, const SimulateOptions& options = {});
/// Compiles `spec` and runs it. Also throws ModelError.
[[nodiscard]] SimulationReport simulate(NetworkSpec spec, const SimulateOptions& options = {});

struct AttachOptions {
  VisitCallback visit_log{};
};

using Attributes = std::map<std::string, AttributeValue>;

struct SendOptions {
  /// The source that the customer counts in. It supplies the priority, the omitted attributes and values by source.
  std::optional<std::string_view> source{};
};

/// A network inside a Simulation. Copies refer to the same one. Every method throws Error after the simulation is reset
/// or destroyed, and for an unknown name. Finding a name is O(n).
class Network {
 public:
  /// Equivalent to attach().
  Network(Simulation& sim, const CompiledNetwork& network, AttachOptions options = {});

  /// Returns the statistics up to now, also during a run. It changes no result.
  [[nodiscard]] NetworkReport report() const;

  [[nodiscard]] double get_capacity(std::string_view station) const;
  [[nodiscard]] double count_in_service(std::string_view station) const;
  [[nodiscard]] double count_waiting(std::string_view station) const;
  /// Sets the server count until the next step of the station's schedule. Offered loads are NaN from then on.
  void set_capacity(std::string_view station, double capacity) const;

  /// Returns a shared resource, which processes can use in competition with the network's customers.
  [[nodiscard]] Resource get_resource(std::string_view name) const;
  [[nodiscard]] double get_variable(std::string_view name) const;
  /// Sets a variable to a finite value. The customers whose `wait_until` becomes true start at once.
  void set_variable(std::string_view name, double value) const;

  /// Creates a customer who arrives at `station` now, and returns its number. The spec must define each attribute.
  /// Without a source, the customer counts only in `system`, has priority 0, and an omitted attribute is 0 or empty.
  std::uint64_t send_customer(std::string_view station, const Attributes& attributes = {},
                              const SendOptions& options = {}) const;
  /// Calls `listener` for each customer who leaves `station`, with any outcome, after the event in which it left and
  /// before the clock advances. Returns a function that removes the listener.
  std::function<void()> on_departure(std::string_view station, VisitCallback listener) const;

 private:
  [[nodiscard]] core::NetworkInstance& get_instance() const;
  [[nodiscard]] core::ResourceId find_servers(std::string_view station) const;

  std::shared_ptr<detail::AttachedNetworks> networks_;
  core::Index index_;
};

/// Adds a network to `sim` until its next reset. The spec's times count from now, and its `until` and `warmup` are
/// ignored. Its stations appear in Simulation::report(), so their names must be unused.
/// Simulation::run throws the errors of simulate(), except `endless_model`, and can then be called again.
Network attach(Simulation& sim, const CompiledNetwork& network, AttachOptions options = {});
/// Compiles `spec` and attaches it. Also throws ModelError.
Network attach(Simulation& sim, NetworkSpec spec, AttachOptions options = {});

}  // namespace tickless
