#pragma once

/// Checks a precondition or an invariant in builds that define TICKLESS_ASSERTIONS: the tests and the fuzzers.
/// In other builds `condition` is not evaluated. Never use it for input that a user can supply.
#ifdef TICKLESS_ASSERTIONS
#define TICKLESS_ASSERT(condition) \
  ((condition) ? static_cast<void>(0) : ::tickless::core::abort_on_assertion(#condition, __FILE__, __LINE__))
#else
#define TICKLESS_ASSERT(condition) static_cast<void>(sizeof(!(condition)))
#endif

namespace tickless::core {

/// Prints `condition` and its location to standard error, and aborts.
[[noreturn]] void abort_on_assertion(const char* condition, const char* file, int line);

}  // namespace tickless::core
