#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickless/optimization/search_context.hpp"

namespace tickless::core::optimization {

/// A linear approximation of the cost and of each constraint around one plan, the center.
///
/// A service level saturates at 0 and 1 and a wait grows exponentially, so each slack is approximated after a link
/// function: logit, logarithm or identity. The slopes come from finite differences on common random numbers. The value
/// at the center is a Kalman estimate, which keeps the replications of earlier centers as far as the moves since then
/// have left the constraint unchanged.
class LinearModel {
 public:
  /// The limits of one move of the center.
  struct MoveOptions {
    /// The maximum change of each variable, as a fraction of its range.
    double radius = 1;
    /// The cost of changing a variable, relative to its slope, which prevents moves that gain little.
    double move_penalty = 0;
    /// The number of standard errors of its estimate that each slack must have in addition to the required slack.
    double error_multiple = 0;
    /// The further relative cost of a change, at the full radius. It grows linearly, and so spreads a move.
    double curvature = 0;
  };

  /// `samples` determine the link functions.
  LinearModel(SearchContext& context, Plan center, std::span<const Candidate> samples);

  [[nodiscard]] const Plan& get_center() const { return center_; }

  /// Estimates the slopes from `probes`, each of which differs from `center` in one variable. A slope is set to 0 if it
  /// is below `sparsity_threshold` times the largest response of its constraint. A constraint that responds to no probe
  /// keeps its slopes.
  void update_slopes(const Candidate& center, std::span<const Candidate> probes, double sparsity_threshold);

  /// Combines the replications of `center`, which no earlier call has seen, with the current estimates.
  void update_estimates(const Candidate& center);

  /// Moves the center to the cheapest admissible plan that the model predicts to be feasible, or else to the least
  /// infeasible one.
  void move_center(const MoveOptions& options);

  /// Returns whether the last observation violated a constraint by so much that slopes there would be misleading.
  [[nodiscard]] bool is_far_infeasible() const;

  /// Moves the variables that would repair those constraints toward `plan`, by `fraction` of the distance.
  void retreat_center(const Plan& plan, double fraction);

  /// Sets the center to `plan`, and discards the estimates at the previous center.
  void reset_center(Plan plan);

 private:
  enum class Link : std::uint8_t { identity, logit, logarithm };

  struct Row {
    Link link = Link::identity;
    std::vector<double> slopes;
    std::vector<double> dominant_slopes;  // The last slope of each variable that was among the largest.
    double value = 0;                     // The linked slack at the center.
    double variance = 0;
    bool has_value = false;
    double deviation = 0;  // Of the slack in one replication.
    double gain = 1;       // Damps the correction of a constraint that the moves have overshot.
    double last_observation = 0;
    bool is_far_violated = false;
  };

  [[nodiscard]] double apply_link(Index constraint_index, double slack) const;
  [[nodiscard]] bool is_saturated(Index constraint_index, double slack) const;
  [[nodiscard]] Plan add_offsets(std::vector<int> offsets) const;
  void shift_center(const std::vector<int>& offsets);
  void correct_slopes(Row& row, double error) const;

  SearchContext& context_;
  Plan center_;
  Plan measured_center_;  // The center at the last call of update_estimates().
  std::vector<double> cost_slopes_;
  std::vector<Row> rows_;
};

}  // namespace tickless::core::optimization
