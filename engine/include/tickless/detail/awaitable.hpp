#pragma once

#include <concepts>
#include <type_traits>
#include <variant>

#include "tickless/detail/compiler_workarounds.hpp"
#include "tickless/detail/process_runtime.hpp"

namespace tickless::detail {

/// The description of one node of a wait tree, which has no effect until it is awaited.
///
/// add_node() adds it to the machine. The object then remains at its address until the process resumes, and
/// take_result() is called if the node was fulfilled.
template <class W>
concept Awaitable = requires(W wait, ProcessRuntime& runtime, core::WaitPosition wait_position) {
  wait.add_node(runtime, wait_position);
  { wait.take_result(runtime) } -> std::same_as<typename W::Result>;
};

/// Suspends `process_id` through the awaitable's optional fast path, which requires no node and no submit_wait().
/// Returns false, with no effect, if add_node() is required.
template <Awaitable W>
[[gnu::always_inline]] inline bool try_suspend_without_node(W& wait, ProcessRuntime& runtime,
                                                            core::ProcessId process_id) {
  if constexpr (requires { &W::try_suspend; }) return wait.try_suspend(runtime, process_id);
  return false;
}

/// T, or std::monostate in place of void.
template <class T>
using NonVoid = std::conditional_t<std::is_void_v<T>, std::monostate, T>;

template <Awaitable W>
NonVoid<typename W::Result> take_non_void_result(W& wait, ProcessRuntime& runtime) {
  if constexpr (std::is_void_v<typename W::Result>) {
    wait.take_result(runtime);
    return {};
  } else {
    return wait.take_result(runtime);
  }
}

}  // namespace tickless::detail
