#pragma once

#include <cstddef>
#include <cstdint>

// An allocation failure during an event cannot be rolled back. So every call that accepts new work checks
// can_allocate_with_reserve() before it grows a container, and the work then allocates from that reserve.
namespace tickless::core {

/// Returns whether `byte_count` bytes can be allocated while leaving the reserve free. Costs one allocation.
[[nodiscard]] bool can_allocate_with_reserve(std::size_t byte_count);

/// Returns whether `byte_count` bytes can be allocated, using the reserve if necessary.
[[nodiscard]] bool can_allocate(std::size_t byte_count);

/// Calls std::realloc, but fails as `new` does instead of returning null.
[[nodiscard]] void* reallocate(void* block, std::size_t byte_count);

/// Allocates `byte_count` bytes, a multiple of 64, aligned to a cache line. Fails as `new` does. Release it with
/// std::free.
[[nodiscard]] void* allocate_cache_aligned(std::size_t byte_count);

/// Starts loading the cache line that contains `word`.
[[gnu::always_inline]] inline void prefetch_word(const std::uint32_t& word) {
#ifdef __wasm__
  // Wasm has no prefetch instruction, but loads whose results are unused overlap in the same way.
  static_cast<void>(*static_cast<const volatile std::uint32_t*>(&word));
#else
  __builtin_prefetch(&word);
#endif
}

}  // namespace tickless::core
