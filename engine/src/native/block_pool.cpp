#include "tickless/detail/block_pool.hpp"

#include <array>
#include <cstdint>
#include <new>
#include <utility>

#if __has_include(<sanitizer/asan_interface.h>)
#include <sanitizer/asan_interface.h>
#else
#define ASAN_POISON_MEMORY_REGION(address, size) static_cast<void>(0)
#define ASAN_UNPOISON_MEMORY_REGION(address, size) static_cast<void>(0)
#endif

namespace tickless::detail {
namespace {

constexpr std::size_t kBlockGranularity = 16;
constexpr std::size_t kSizeClassCount = 512;

struct FreeBlock {
  FreeBlock* next;
};

// Trivially destructible, so that an object with static storage can still free its blocks after the thread's exit.
struct BlockCache {
  enum class State : std::uint8_t { uninitialized, open, closed };

  std::array<FreeBlock*, kSizeClassCount> free_lists{};
  State state = State::uninitialized;
};

constinit thread_local BlockCache block_cache;

struct BlockCacheFinalizer {
  ~BlockCacheFinalizer() {
    release_cached_blocks();
    block_cache.state = BlockCache::State::closed;
  }
};

[[gnu::noinline]] bool try_open_block_cache() {
  if (block_cache.state == BlockCache::State::closed) return false;
  thread_local const BlockCacheFinalizer finalizer;
  block_cache.state = BlockCache::State::open;
  return true;
}

std::size_t get_size_class(std::size_t size) { return (size + kBlockGranularity - 1) / kBlockGranularity; }

}  // namespace

void* allocate_block(std::size_t size) {
  const std::size_t size_class = get_size_class(size);
  if (size_class >= kSizeClassCount || block_cache.free_lists[size_class] == nullptr) [[unlikely]] {
    return ::operator new(size_class * kBlockGranularity);
  }
  FreeBlock*& free_list_head = block_cache.free_lists[size_class];
  ASAN_UNPOISON_MEMORY_REGION(free_list_head, size);
  return std::exchange(free_list_head, free_list_head->next);
}

void free_block(void* block, std::size_t size) noexcept {
  const std::size_t size_class = get_size_class(size);
  if (size_class >= kSizeClassCount || (block_cache.state != BlockCache::State::open && !try_open_block_cache())) {
    return ::operator delete(block);
  }
  FreeBlock*& free_list_head = block_cache.free_lists[size_class];
  free_list_head = ::new (block) FreeBlock{free_list_head};
  // The link remains readable, so that LeakSanitizer can follow it.
  ASAN_POISON_MEMORY_REGION(free_list_head + 1, size - sizeof(FreeBlock));
}

void release_cached_blocks() noexcept {
  for (FreeBlock*& free_list_head : block_cache.free_lists) {
    while (free_list_head != nullptr) ::operator delete(std::exchange(free_list_head, free_list_head->next));
  }
}

}  // namespace tickless::detail
