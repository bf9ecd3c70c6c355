// The constructors and defaults of the spec's types.
#include "tickless/model/network_spec.hpp"

#include <algorithm>
#include <limits>

namespace tickless {

ValueSpec::ValueSpec(Sequence spec)
    : form(Form::sequence), kind(Kind::kEmpirical), values(std::move(spec.values)), rows_of(std::move(spec.rows_of)) {}

ValueSpec::ValueSpec(Choice spec)
    : form(Form::choice),
      kind(Kind::kEmpirical),
      values(std::move(spec.numbers)),
      texts(std::move(spec.texts)),
      weights(std::move(spec.weights)) {
  for (std::size_t index = 0; index < texts.size(); ++index) values.push_back(static_cast<double>(index));
}

ValueSpec::ValueSpec(const char* expression) : ValueSpec(std::string(expression)) {}

ValueSpec::ValueSpec(std::string expression) : form(Form::expression) { selection.expression = std::move(expression); }

RouteSpec::RouteSpec(Fork spec)
    : rule(RouteRule::fork),
      destinations(std::move(spec.stations)),
      join(std::move(spec.join)),
      join_count(spec.join_count) {}

RouteSpec::RouteSpec(If spec) : rule(RouteRule::condition) {
  selection.expression = std::move(spec.condition);
  selection.values.push_back(std::move(spec.then_route));
  selection.values.push_back(std::move(spec.else_route));
}

double NumberOrSchedule::get_max_value() const {
  double max_value = is_schedule ? 0 : constant;
  for (const auto& step : schedule.steps) max_value = std::max(max_value, step.value);
  return max_value;
}

bool StationSpec::is_service_optional() const {
  return !resources.empty() || !acquire.empty() || !release.empty() || !alternatives.empty() || wait_until ||
         !assign_at_start.empty() || !assign.empty();
}

double StationSpec::get_default_server_count() const {
  const bool is_limited_elsewhere =
      !service.has_value() || !resources.empty() || !acquire.empty() || !alternatives.empty();
  return is_limited_elsewhere && !setup && !failures && !batch_service ? std::numeric_limits<double>::infinity() : 1;
}

}  // namespace tickless
