#pragma once

#include <cstddef>

// Recycles coroutine frames, processes and store items through thread-local free lists, one for each size class. Any
// thread may free a block.
namespace tickless::detail {

/// Returns a block with the default alignment of operator new. O(1). Throws std::bad_alloc.
[[nodiscard]] void* allocate_block(std::size_t size);
/// Caches `block`, which allocate_block() returned for the same `size`. O(1).
void free_block(void* block, std::size_t size) noexcept;
/// Returns the calling thread's cached blocks to the heap, as the thread's exit does.
void release_cached_blocks() noexcept;

/// The base class of the types whose instances are allocated by allocate_block().
struct PoolAllocated {
  static void* operator new(std::size_t size) { return allocate_block(size); }
  static void operator delete(void* block, std::size_t size) noexcept { free_block(block, size); }
};

}  // namespace tickless::detail
