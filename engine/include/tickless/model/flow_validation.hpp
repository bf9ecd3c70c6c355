#pragma once

#include <span>
#include <vector>

#include "tickless/model/name_index.hpp"
#include "tickless/model/value_validation.hpp"

namespace tickless::core {

/// Validates the keys of a spec that refer to resources or add to the report, apart from their values.
class FlowValidator {
 public:
  FlowValidator(const NetworkSpec& spec, ValueValidator& values, ProblemReporter& reporter);

  /// Checks the capacity of a pool whose `key`, "failures" or "setup", requires a record for each unit.
  void check_units(const ModelPath& path, const NumberOrSchedule& capacity, const char* key);
  void check_crew(const ModelPath& path, const Amounts& amounts);
  /// Checks `resources`, `acquire`, `alternatives` and `batchService`. `path` is the station's.
  void check_demand(const ModelPath& path, const StationSpec& station);
  void check_release(const ModelPath& path, const StationSpec& station);
  void check_saturated_source(const ModelPath& path, const SourceSpec& source, const NameIndex& station_names);
  void check_report();

  [[nodiscard]] const NameIndex& get_resource_names() const { return resource_names_; }

 private:
  static constexpr double kMaxTotalUnitCount = 1'000'000;

  struct Request {
    ModelPath path;
    const Amounts* amounts;
    double multiplier = 1;
  };

  const ResourceSpec* find_resource(const ModelPath& path, const std::string& name);
  bool check_amounts(const ModelPath& path, const Amounts& amounts);
  bool check_feasibility(std::span<const Request> requests, bool is_optional);
  [[nodiscard]] bool can_schedules_coincide(std::span<const Request> requests, const StationSpec& station) const;
  void check_batch(const ModelPath& path, const StationSpec& station, const BatchServiceSpec& batch);

  const NetworkSpec& spec_;
  ValueValidator& values_;
  ProblemReporter& reporter_;
  NameIndex resource_names_;
  std::vector<bool> is_acquired_;  // By resource.
  double total_unit_count_ = 0;
};

}  // namespace tickless::core
