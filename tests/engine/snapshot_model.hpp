#pragma once

#include "tickless/model/network_spec.hpp"

namespace tickless::snapshot_test {

/// Returns the model of tests/api/snapshot/version-1.snapshot, which uses most kinds of state.
inline NetworkSpec create_workshop_spec() {
  return {.resources = {{.name = "operator", .capacity = ScheduleSpec{{{0, 3}, {20, 1}}, 25}, .preemptive = true},
                        {.name = "pallet", .capacity = 12},
                        {.name = "crew"}},
          .variables = {{"finished", 0}},
          .sources = {{.name = "orders",
                       .rate = ScheduleSpec{{{0, 1.2}, {15, 0.5}}, 30},
                       .attributes = {{"kind", "bernoulli(0.5) ? 'red' : 'blue'"}},
                       .priority = "kind == 'red' ? 0 : 1",
                       .to = "cut"},
                      {.name = "stock", .saturated = true, .limit = 60, .to = "cut"},
                      {.name = "calls", .interarrival = "exponential(0.25)", .to = RoundRobin{"desk", "network"}}},
          .stations = {{.name = "cut",
                        .service = "gamma(2, 0.5)",
                        .servers = 2,
                        .patience = 9,
                        .resources = {{"operator", 1}},
                        .acquire = {{"pallet", 1}},
                        .setup = SetupSpec{"kind", 0.5},
                        .failures = FailureSpec{"exponential(8)", "uniform(1, 4)", UptimeClock::elapsed, {{"crew", 1}}},
                        .to = Fork{{"drill", "oven"}, "pack"}},
                       {.name = "drill",
                        .service = "exponential(1)",
                        .servers = 2,
                        .alternatives = {{.resources = {{"operator", 1}}},
                                         {.resources = {{"crew", 1}}, .priority = 3, .min_wait = 2}},
                        .to = "paint"},
                       {.name = "paint",
                        .service = "uniform(1, 2)",
                        .queue_capacity = 1,
                        .when_full = WhenFull::block,
                        .to = "pack"},
                       {.name = "oven",
                        .service = 3,
                        .timeout = 12,
                        .batch_service = BatchServiceSpec{.max_size = 3, .timeout = 4},
                        .to = "pack"},
                       {.name = "pack", .service = 0.5, .assign = {{"finished", "finished + 1"}}, .wait_target = 1},
                       {.name = "desk",
                        .service = "exponential(0.4)",
                        .discipline = QueueDiscipline::lifo,
                        .to = Probabilities{{"network", 0.25}, {"exit", 0.75}}},
                       {.name = "network", .service = "exponential(0.35)", .discipline = QueueDiscipline::sharing}},
          .time_target = 30,
          .report = {.interval = 50, .period = 100, .group_by = "kind"}};
}

}  // namespace tickless::snapshot_test
