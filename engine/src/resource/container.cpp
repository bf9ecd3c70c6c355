#include "tickless/resource/container.hpp"

#include <cmath>
#include <initializer_list>
#include <limits>

namespace tickless::core {

namespace {

// Returns a bound on the difference between `amount` and the decimal value that it represents. Integers are exact.
double compute_error_bound(double amount) {
  constexpr double kRelativeError = 4 * std::numeric_limits<double>::epsilon();
  return amount == std::trunc(amount) ? 0 : kRelativeError * std::fabs(amount);
}

}  // namespace

Container::Container(double capacity, double level, double now)
    : capacity_(capacity), level_(now, level), error_bound_(compute_error_bound(level)) {}

bool Container::is_valid_amount(double amount) const {
  return amount >= 0 && std::isfinite(amount) && amount - capacity_ <= compute_error_bound(amount);
}

bool Container::can_change(const Transfers& transfers, double level_change, std::int32_t priority) const {
  const auto& queue = level_change > 0 ? pending_puts_ : pending_gets_;
  return level_change == 0 ||
         (is_within_bounds(level_change) && (queue.empty() || priority < transfers[queue.front()].priority));
}

bool Container::try_change(const Transfers& transfers, double level_change, std::int32_t priority, double now) {
  if (!can_change(transfers, level_change, priority)) return false;
  if (level_change != 0) apply_change(level_change, now);
  return true;
}

void Container::enqueue(Transfers& transfers, Index id) {
  transfers[id].sequence_number = next_sequence_number_++;
  get_queue(transfers[id].change).insert(transfers, id);
}

Index Container::complete_next_transfer(Transfers& transfers, double now) {
  for (const Index id : {pending_gets_.front(), pending_puts_.front()}) {
    if (id == kInvalidIndex || !is_within_bounds(transfers[id].change)) continue;
    apply_change(transfers[id].change, now);
    remove(transfers, id);
    return id;
  }
  return kInvalidIndex;
}

double Container::get_tolerance(double level_change) const {
  return error_bound_ + compute_error_bound(level_change) + (level_change > 0 ? compute_error_bound(capacity_) : 0);
}

bool Container::is_within_bounds(double level_change) const {
  const double level = level_.value() + level_change;
  return level_change > 0 ? std::isfinite(level) && level - capacity_ <= get_tolerance(level_change)
                          : -level <= get_tolerance(level_change);
}

void Container::apply_change(double level_change, double now) {
  // A compensated sum (Knuth's two-sum), so that the rounding error does not grow with the number of changes.
  const double previous_level = level_.value();
  const double sum = previous_level + level_change;
  const double applied_change = sum - previous_level;
  compensation_ += (previous_level - (sum - applied_change)) + (level_change - applied_change);
  double level = sum + compensation_;
  compensation_ -= level - sum;

  const double bound = level_change > 0 ? capacity_ : 0;
  if (level < 0 || std::fabs(level - bound) <= get_tolerance(level_change)) {
    level = bound;
    compensation_ = 0;
    error_bound_ = compute_error_bound(bound);
  } else {
    error_bound_ += compute_error_bound(level_change);
  }
  level_.set(now, level);
}

}  // namespace tickless::core
