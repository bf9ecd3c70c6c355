#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <new>
#include <type_traits>
#include <utility>

#include "tickless/containers/assert.hpp"

namespace tickless::detail {

/// Holds a callable, which may be move-only, that is called at most once. A callable of up to 40 bytes (a member
/// function, its object and two words of data) is stored inline.
///
/// consume() and clear() first move the callable to the stack, so it and its destructor may reuse this Callback, or
/// move or destroy the table that contains it.
class Callback {
  static constexpr std::size_t kInlineSize = 40;

 public:
  template <class F>
  static constexpr bool kIsInline =
      sizeof(F) <= kInlineSize && alignof(F) <= alignof(void*) && std::is_nothrow_move_constructible_v<F>;

  /// Returns a copy of `callable` that emplace() accepts, on the heap if necessary. Only this step can throw.
  template <class F>
  static auto make_storable(F&& callable) {
    using Callable = std::decay_t<F>;
    if constexpr (kIsInline<Callable>) {
      return Callable(std::forward<F>(callable));
    } else {
      return [boxed_callable = std::make_unique<Callable>(std::forward<F>(callable))] { (*boxed_callable)(); };
    }
  }

  // NOLINTNEXTLINE(modernize-use-equals-default): `= default` would make std::vector zero the storage.
  Callback() noexcept {}
  Callback(Callback&& other) noexcept {
    if (other) other.operations_->move(other, *this);
  }
  Callback& operator=(Callback&& other) noexcept {
    clear();
    if (other) other.operations_->move(other, *this);
    return *this;
  }
  ~Callback() { clear(); }

  explicit operator bool() const noexcept { return operations_ != nullptr; }

  template <class F>
    requires kIsInline<F>
  void emplace(F callable) noexcept {
    TICKLESS_ASSERT(operations_ == nullptr);
    ::new (storage_.data()) F(std::move(callable));
    operations_ = &kOperations<F>;
  }

  /// Calls the callable and then destroys it, even if it throws.
  void consume() {
    TICKLESS_ASSERT(operations_ != nullptr);
    operations_->consume(*this);
  }

  void clear() noexcept {
    if (*this) operations_->destroy(*this);
  }

  /// Returns the callable if its type is F, or else null.
  template <class F>
  [[nodiscard]] F* get_if() noexcept {
    return operations_ == &kOperations<F> ? &get_stored<F>() : nullptr;
  }

 private:
  struct Operations {
    void (*consume)(Callback&);
    void (*destroy)(Callback&) noexcept;
    void (*move)(Callback& source_callback, Callback& destination) noexcept;
  };

  template <class F>
  F& get_stored() noexcept {
    return *std::launder(reinterpret_cast<F*>(storage_.data()));
  }

  template <class F>
  F extract() noexcept {
    operations_ = nullptr;
    F callable(std::move(get_stored<F>()));
    std::destroy_at(&get_stored<F>());
    return callable;
  }

  template <class F>
  static void consume_callable(Callback& self) {
    F callable = self.extract<F>();
    static_cast<void>(callable());
  }

  template <class F>
  static void destroy_callable(Callback& self) noexcept {
    self.extract<F>();
  }

  template <class F>
  static void move_callable(Callback& source_callback, Callback& destination) noexcept {
    destination.emplace(source_callback.extract<F>());
  }

  template <class F>
  static constexpr Operations kOperations{consume_callable<F>, destroy_callable<F>, move_callable<F>};

  const Operations* operations_ = nullptr;
  alignas(void*) std::array<std::byte, kInlineSize> storage_;
};

}  // namespace tickless::detail
