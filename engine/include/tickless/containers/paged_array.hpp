#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <utility>

#include "tickless/containers/memory.hpp"
#include "tickless/containers/trivial_vector.hpp"

namespace tickless::core {

/// A growable array of trivially copyable elements, stored in pages. A doubling vector would leave gaps as large as
/// itself in Wasm memory, which never shrinks. Only the first page starts small and is reallocated.
template <class T, std::uint32_t PageSize>
class PagedArray {
 public:
  static constexpr std::uint32_t kPageSize = PageSize;

  PagedArray() = default;
  PagedArray(const PagedArray& other) : PagedArray() {
    for (const T* page : other.pages_) {
      const std::uint32_t element_count = std::min(other.size_, kPageSize);
      grow(element_count);
      std::copy_n(page, element_count, pages_.back());
    }
  }
  PagedArray(PagedArray&& other) noexcept : pages_(std::move(other.pages_)), size_(std::exchange(other.size_, 0)) {}
  PagedArray& operator=(PagedArray other) noexcept {
    pages_.swap(other.pages_);
    std::swap(size_, other.size_);
    return *this;
  }
  ~PagedArray() {
    for (T* page : pages_) std::free(page);
  }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  T& operator[](std::uint32_t index) { return pages_[index / kPageSize][index % kPageSize]; }
  const T& operator[](std::uint32_t index) const { return pages_[index / kPageSize][index % kPageSize]; }

  /// Appends uninitialised elements. The size doubles from `initial_size` (a power of two) up to kPageSize, and
  /// then increases by one page for each call.
  void grow(std::uint32_t initial_size) {
    const std::uint32_t index = size_ / kPageSize;
    if (index == pages_.size()) pages_.push_back(nullptr);
    const std::uint32_t element_count = size_ == 0 ? initial_size : std::min(2 * size_, kPageSize);
    // Pages are aligned, because an element that spanned two cache lines would cost two misses.
    T* const page = static_cast<T*>(allocate_cache_aligned(sizeof(T) * element_count));
    std::copy_n(pages_[index], size_ % kPageSize, page);
    std::free(std::exchange(pages_[index], page));
    size_ = index * kPageSize + element_count;
  }

 private:
  TrivialVector<T*> pages_;
  std::uint32_t size_ = 0;
};

}  // namespace tickless::core
