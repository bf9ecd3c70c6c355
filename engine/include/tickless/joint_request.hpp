#pragma once

#include <cstdint>
#include <span>
#include <vector>

#include "tickless/combinators.hpp"
#include "tickless/resource.hpp"

namespace tickless {

struct JointRequestOptions {
  std::int32_t priority = 0;     ///< Lower numbers are served first.
  double patience = kUnlimited;  ///< The timeout of the wait.
};

namespace detail {

/// The common part of AcquireAllWait and AcquireAnyWait.
class JointRequestWait {
 public:
  JointRequestWait(ProcessRuntime& runtime, std::span<const ResourceAmount> items, const JointRequestOptions& options,
                   bool is_any);

  void add_node(ProcessRuntime& runtime, core::WaitPosition wait_position);

 protected:
  RequestWait request_;
  std::vector<AcquireWait> claims_;
};

}  // namespace detail

/// The awaitable of Simulation::acquire_all.
class [[nodiscard("a wait has no effect without co_await")]] AcquireAllWait : public detail::JointRequestWait {
 public:
  using Result = std::vector<Allocation>;
  using JointRequestWait::JointRequestWait;

  Result take_result(detail::ProcessRuntime& runtime) const;
};

/// The awaitable of Simulation::acquire_any.
class [[nodiscard("a wait has no effect without co_await")]] AcquireAnyWait : public detail::JointRequestWait {
 public:
  using Result = RaceResult<Allocation>;
  using JointRequestWait::JointRequestWait;

  Result take_result(detail::ProcessRuntime& runtime) const;
};

}  // namespace tickless
