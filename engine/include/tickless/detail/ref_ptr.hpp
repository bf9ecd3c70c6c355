#pragma once

#include <concepts>
#include <cstddef>
#include <new>
#include <utility>

#include "tickless/detail/block_pool.hpp"

namespace tickless::detail {

/// The base class of the objects that a RefPtr owns. The count is not atomic, because one thread at a time uses a
/// simulation and its handles.
class RefCounted : public PoolAllocated {
 public:
  using PoolAllocated::operator new;
  using PoolAllocated::operator delete;
  static void* operator new(std::size_t size, std::align_val_t alignment) { return ::operator new(size, alignment); }
  static void operator delete(void* block, std::align_val_t alignment) noexcept { ::operator delete(block, alignment); }

  RefCounted() = default;
  RefCounted(const RefCounted&) = delete;
  RefCounted& operator=(const RefCounted&) = delete;
  virtual ~RefCounted() = default;

  void add_reference() noexcept { ++reference_count_; }
  void remove_reference() noexcept {
    if (--reference_count_ == 0) destroy();
  }

 private:
  // Out of line, because inlining it causes false use-after-free warnings in GCC 12.
  [[gnu::noinline]] void destroy() noexcept { delete this; }

  std::size_t reference_count_ = 0;
};

/// An intrusive shared pointer to a subclass of RefCounted.
template <class T>
class RefPtr {
 public:
  RefPtr() = default;
  explicit RefPtr(T* object) noexcept : object_(object) {
    if (object_ != nullptr) object_->add_reference();
  }
  RefPtr(const RefPtr& other) noexcept : RefPtr(other.object_) {}
  RefPtr(RefPtr&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  template <std::derived_from<T> Derived>
  // NOLINTNEXTLINE(google-explicit-constructor): an upcast is implicit, as it is for a raw pointer.
  RefPtr(RefPtr<Derived>&& other) noexcept : object_(std::exchange(other.object_, nullptr)) {}
  RefPtr& operator=(RefPtr other) noexcept {
    std::swap(object_, other.object_);
    return *this;
  }
  ~RefPtr() {
    if (object_ != nullptr) object_->remove_reference();
  }

  explicit operator bool() const noexcept { return object_ != nullptr; }
  [[nodiscard]] T* get() const noexcept { return object_; }
  T* operator->() const noexcept { return object_; }
  T& operator*() const noexcept { return *object_; }

 private:
  template <class Other>
  friend class RefPtr;

  T* object_ = nullptr;
};

template <class T, class... Args>
RefPtr<T> make_ref(Args&&... args) {
  return RefPtr<T>(new T(std::forward<Args>(args)...));
}

/// A reference-counted value.
template <class T>
struct Box final : RefCounted {
  template <class... Args>
  explicit Box(Args&&... args) : value(std::forward<Args>(args)...) {}

  T value;
};

/// A Box whose value type is erased.
using AnyBox = RefPtr<RefCounted>;

}  // namespace tickless::detail
