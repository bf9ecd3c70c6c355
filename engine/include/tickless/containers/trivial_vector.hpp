#pragma once

#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <type_traits>
#include <utility>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/memory.hpp"

namespace tickless::core {

/// A vector of trivially copyable elements for hot paths: push_back is always inlined, growth never is, and new
/// elements are uninitialised.
template <class T>
class TrivialVector {
 public:
  TrivialVector() = default;
  TrivialVector(const TrivialVector& other) {
    resize(other.size_);
    std::copy(other.begin(), other.end(), data_);
  }
  TrivialVector(TrivialVector&& other) noexcept { swap(other); }
  TrivialVector& operator=(TrivialVector other) noexcept {
    swap(other);
    return *this;
  }
  ~TrivialVector() { std::free(static_cast<void*>(data_)); }

  [[nodiscard]] std::uint32_t size() const { return size_; }
  [[nodiscard]] std::uint32_t capacity() const { return capacity_; }
  [[nodiscard]] bool empty() const { return size_ == 0; }

  T& operator[](std::uint32_t index) {
    TICKLESS_ASSERT(index < size_);
    return data_[index];
  }
  const T& operator[](std::uint32_t index) const {
    TICKLESS_ASSERT(index < size_);
    return data_[index];
  }
  [[nodiscard]] T* data() { return data_; }
  [[nodiscard]] const T* data() const { return data_; }
  [[nodiscard]] T* begin() { return data_; }
  [[nodiscard]] const T* begin() const { return data_; }
  [[nodiscard]] T* end() { return data_ + size_; }
  [[nodiscard]] const T* end() const { return data_ + size_; }
  [[nodiscard]] T& back() { return data_[size_ - 1]; }
  [[nodiscard]] const T& back() const { return data_[size_ - 1]; }

  [[gnu::always_inline]] void push_back(T value) {
    if (size_ == capacity_) [[unlikely]] {
      reserve(std::max<std::uint32_t>(4, 2 * capacity_));
    }
    data_[size_++] = value;
  }
  void pop_back() {
    TICKLESS_ASSERT(!empty());
    --size_;
  }
  void clear() { size_ = 0; }

  void resize(std::uint32_t size) {
    if (size > capacity_) reserve(size);
    size_ = size;
  }

  [[gnu::noinline]] void reserve(std::uint32_t capacity) {
    static_assert(std::is_trivially_copyable_v<T>);
    if (capacity <= capacity_) return;
    data_ = static_cast<T*>(reallocate(static_cast<void*>(data_), sizeof(T) * capacity));
    capacity_ = capacity;
  }

  void swap(TrivialVector& other) noexcept {
    std::swap(data_, other.data_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 private:
  T* data_ = nullptr;
  std::uint32_t size_ = 0;
  std::uint32_t capacity_ = 0;
};

}  // namespace tickless::core
