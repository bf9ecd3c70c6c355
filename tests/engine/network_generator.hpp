#pragma once

#include <optional>
#include <random>
#include <string>
#include <utility>

#include "tickless/network.hpp"

namespace tickless {

/// Returns a small, valid network that mixes every queueing feature. Its times are integers, so most events are
/// simultaneous.
inline NetworkSpec generate_network(unsigned seed) {
  std::mt19937 engine(seed);
  const auto draw_integer = [&](int min, int max) { return min + static_cast<int>(engine() % (max - min + 1)); };
  const auto draw_number = [&](int min, int max) { return static_cast<double>(draw_integer(min, max)); };
  const auto is_one_in = [&](int count) { return draw_integer(1, count) == 1; };
  const int station_count = draw_integer(1, 4);
  const auto draw_name = [&] { return std::to_string(draw_integer(1, station_count)); };
  const auto draw_route = [&]() -> RouteSpec {
    if (is_one_in(4)) return is_one_in(3) ? "exit" : draw_name();
    if (is_one_in(3)) return Probabilities{{draw_name(), 0.5}, {"exit", 0.5}};
    if (is_one_in(2)) return RoundRobin{draw_name(), "exit"};
    return ShortestQueue{draw_name(), draw_name()};
  };

  NetworkSpec spec;
  for (int number = 1; number <= station_count; ++number) {
    StationSpec& station = spec.stations.emplace_back();
    station.name = std::to_string(number);
    station.service = Empirical{{draw_number(0, 2), draw_number(1, 5)}};
    station.servers = draw_number(1, 3);
    station.to = draw_route();
    if (is_one_in(2)) {
      station.servers =
          ScheduleSpec{{{0, draw_number(0, 3)}, {draw_number(1, 6), draw_number(0, 3)}}, 9 * draw_number(0, 1)};
    }
    if (is_one_in(4)) continue;
    if (is_one_in(2)) station.queue_capacity = draw_integer(0, 2);
    if (is_one_in(2)) station.when_full = WhenFull::block;
    station.discipline = static_cast<QueueDiscipline>(draw_integer(0, 3));
    if (station.discipline == QueueDiscipline::sharing) continue;
    station.preemptive = is_one_in(2);
    if (is_one_in(3)) station.patience = UniformInt{0, 9};
  }
  for (int number = draw_integer(1, 3); number > 0; --number) {
    spec.sources.push_back({.name = std::to_string(number),
                            .interarrival = UniformInt{0, 6},
                            .batch = draw_integer(1, 2),
                            .limit = 30,
                            .priority = draw_integer(0, 1),
                            .to = draw_route()});
  }
  return spec;
}

/// Returns a small flow model over the resources "a" and "b". Routes lead only to later stations, and its times are
/// integers. check_model() rejects a few seeds, whose features conflict.
inline NetworkSpec generate_flow_network(unsigned seed) {
  constexpr int kStationCount = 4;
  std::mt19937 engine(seed);
  const auto draw_integer = [&](int min, int max) { return min + static_cast<int>(engine() % (max - min + 1)); };
  const auto draw_number = [&](int min, int max) { return static_cast<double>(draw_integer(min, max)); };
  const auto is_one_in = [&](int count) { return draw_integer(1, count) == 1; };
  const auto draw_amounts = [&] { return Amounts{{is_one_in(2) ? "a" : "b", draw_number(1, 2)}}; };
  const auto draw_failures = [&](Amounts crew) -> std::optional<FailureSpec> {
    if (!is_one_in(3)) return std::nullopt;
    return FailureSpec{UniformInt{1, 20}, UniformInt{0, 3}, static_cast<UptimeClock>(draw_integer(0, 1)),
                       std::move(crew)};
  };
  const auto draw_later_name = [&](int number) {
    return number == kStationCount ? "exit" : std::to_string(draw_integer(number + 1, kStationCount));
  };

  NetworkSpec spec{.variables = {{"open", 1}}, .time_target = 9, .report = {.interval = 80, .group_by = "kind"}};
  spec.resources.push_back({"a", draw_number(2, 4), is_one_in(2), draw_failures({{"b", 1}})});
  spec.resources.push_back({"b", ScheduleSpec{{{0, 3}, {7, draw_number(0, 3)}}, 11}, is_one_in(2), draw_failures({})});
  spec.sources.push_back({.name = "door",
                          .interarrival = UniformInt{0, 5},
                          .limit = 40,
                          .attributes = {{"kind", UniformInt{0, 2}}},
                          .priority = "kind",
                          .to = "1"});
  if (is_one_in(3)) spec.sources.push_back({.name = "stock", .saturated = true, .limit = 15, .to = "2"});
  bool has_acquired_units = false;
  for (int number = 1; number <= kStationCount; ++number) {
    StationSpec& station = spec.stations.emplace_back();
    station.name = std::to_string(number);
    station.service = "int(0, 2) + kind";
    station.servers = draw_number(1, 3);
    station.preemptive = is_one_in(3);
    station.wait_target = 2;
    station.failures = draw_failures(is_one_in(2) ? draw_amounts() : Amounts());
    if (is_one_in(2)) station.resources = draw_amounts();
    if (has_acquired_units && is_one_in(2)) station.release = {"a"};
    if (is_one_in(4)) station.acquire = {{"a", 1}};
    has_acquired_units |= !station.acquire.empty();
    if (station.resources.empty() && is_one_in(2)) {
      station.alternatives = {
          {.resources = {{"a", 1}}},
          {.resources = {{"b", 1}}, .service = 2, .priority = "kind / 2", .min_wait = draw_number(0, 2)}};
    }
    if (is_one_in(4)) station.batch_service = BatchServiceSpec{draw_integer(1, 2), 3, draw_number(0, 4)};
    if (is_one_in(4)) station.setup = SetupSpec{"kind", UniformInt{0, 2}};
    if (is_one_in(5)) station.wait_until = "open || kind == 1";
    if (is_one_in(3)) station.assign = {{"open", "bernoulli(0.8)"}, {"kind", "(kind + 1) % 3"}};
    if (is_one_in(3)) station.queue_capacity = draw_integer(1, 3);
    if (is_one_in(2)) station.when_full = WhenFull::block;
    if (is_one_in(5)) station.balk = "queueLength('1') > 1";
    if (is_one_in(3)) station.patience = UniformInt{0, 9};
    if (is_one_in(3)) station.timeout = UniformInt{1, 9};
    if (is_one_in(3)) station.on_reject = draw_later_name(number);
    if (is_one_in(3)) station.on_renege = draw_later_name(number);
    station.to = If{"available('a') > kind", draw_later_name(number), draw_later_name(number)};
  }
  if (is_one_in(3)) spec.stations[0].to = Fork{{"2", "3"}, "4", draw_integer(1, 2)};
  return spec;
}

}  // namespace tickless
