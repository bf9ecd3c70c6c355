#pragma once

#include <string>

#include "tickless/model/compiled_network.hpp"

namespace tickless::core {

/// Compares the model of a run with the model that replaces it at a fork. Both must outlive this object.
class ModelComparison {
 public:
  ModelComparison(const CompiledNetwork& old_model, const CompiledNetwork& new_model)
      : old_model_(old_model), new_model_(new_model) {}

  /// Returns the first part of the structure that differs, such as "stations.doctor.discipline", or an empty string.
  /// The other methods require equal structures.
  [[nodiscard]] std::string find_structural_change() const;

  [[nodiscard]] bool has_new_capacity(Index pool_index) const;
  [[nodiscard]] bool has_new_arrival_process(Index source_index) const;
  [[nodiscard]] bool has_new_service(Index station_index) const;
  [[nodiscard]] bool has_new_repair_crew(Index pool_index) const;
  /// Returns whether the conditions under which a customer joins a station, or starts there, differ.
  [[nodiscard]] bool has_new_admission_rules(Index station_index) const;

 private:
  [[nodiscard]] std::string find_pool_change(Index pool_index) const;
  [[nodiscard]] bool is_same_value(Index old_index, Index new_index) const;
  [[nodiscard]] bool is_same_expression(Index old_position, Index new_position) const;

  const CompiledNetwork& old_model_;
  const CompiledNetwork& new_model_;
};

}  // namespace tickless::core
