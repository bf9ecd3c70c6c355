#include "tickless/containers/memory.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

namespace tickless::core {
namespace {

// Returns the address at which a block of `byte_count` bytes would be allocated, or zero.
std::uintptr_t probe_address(std::size_t byte_count) {
  // Volatile, because the compiler would otherwise eliminate the allocation and assume that it succeeds.
  void* volatile block = std::malloc(byte_count);
  const auto address = reinterpret_cast<std::uintptr_t>(block);
  std::free(block);
  return address;
}

void* check_allocation(void* block) {
  if (block != nullptr) return block;
#ifdef __cpp_exceptions
  throw std::bad_alloc();
#else
  std::abort();
#endif
}

}  // namespace

bool can_allocate(std::size_t byte_count) { return probe_address(byte_count) != 0; }

bool can_allocate_with_reserve(std::size_t byte_count) {
  constexpr std::size_t kReserveByteCount = std::size_t{3} << 20;
  const std::uintptr_t address = probe_address(byte_count + kReserveByteCount);
#ifdef __wasm32__
  // The remainder of the 2 GB is reserved for a full queue's stale entries and overflow heap. Small requests have a
  // higher ceiling, so that small simulations continue after a large one has failed.
  const std::uintptr_t max_address = std::uintptr_t{byte_count < 32'768 ? 1764U : 1700U} << 20;
  if (address + byte_count > max_address) return false;
#endif
  return address != 0;
}

void* reallocate(void* block, std::size_t byte_count) { return check_allocation(std::realloc(block, byte_count)); }

void* allocate_cache_aligned(std::size_t byte_count) { return check_allocation(std::aligned_alloc(64, byte_count)); }

}  // namespace tickless::core
