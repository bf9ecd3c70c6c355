#pragma once

// Works around two defects in the coroutines of GCC 12.

#include <coroutine>
#include <cstddef>
#include <type_traits>

namespace tickless::detail {

#if defined(__GNUC__) && !defined(__clang__) && __GNUC__ < 13
inline constexpr bool kHasGcc12CoroutineDefects = true;
#else
inline constexpr bool kHasGcc12CoroutineDefects = false;
#endif

/// False for an `Argument`, as a forwarding reference deduces it, that could be a temporary aggregate or closure with a
/// destructor. GCC 12 destroys one twice if it is created inside the operand of `co_await`.
template <class Argument>
inline constexpr bool kIsSafeCoAwaitArgument =
    !kHasGcc12CoroutineDefects || std::is_trivially_destructible_v<Argument> ||
    (!std::is_aggregate_v<Argument> && std::is_move_assignable_v<Argument>);

template <class Argument>
constexpr void check_co_await_argument() {
  static_assert(kIsSafeCoAwaitArgument<Argument>,
                "GCC 12 destroys a temporary struct or lambda in co_await twice: pass a named variable without "
                "std::move, or add a constructor to the struct");
}

/// A std::coroutine_handle that tolerates a displaced frame header.
///
/// If a coroutine has `co_await` in a condition and declares no variable, GCC 12 places the condition's value before
/// the frame's resume and destroy function pointers, where std::coroutine_handle expects them at offset 0.
struct FrameHandle {
  void resume() const { kHasGcc12CoroutineDefects ? call_header_function(0) : header.resume(); }
  void destroy() const { kHasGcc12CoroutineDefects ? call_header_function(1) : header.destroy(); }
  [[nodiscard]] bool is_done() const { return header.done(); }

  std::coroutine_handle<> header;  ///< From from_promise(), which always finds the function pointers.
  void* address = nullptr;         ///< The address of the frame, from await_suspend().

 private:
  void call_header_function(std::size_t index) const {
    using FrameFunction = void (*)(void*);
    static_cast<const FrameFunction*>(header.address())[index](address);
  }
};

}  // namespace tickless::detail
