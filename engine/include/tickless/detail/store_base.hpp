#pragma once

#include <cstddef>
#include <functional>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickless/options.hpp"
#include "tickless/statistics/time_weighted_statistic.hpp"
#include "tickless/wait.hpp"

namespace tickless {
namespace detail {

class PutAwaitable {
 public:
  using Result = void;

  PutAwaitable() = default;
  PutAwaitable(const RefPtr<ProcessRuntime>& creator_runtime, core::Index store_index, AnyBox item, double key_hash,
               Priority priority)
      : creator_(creator_runtime),
        item_(std::move(item)),
        key_hash_(key_hash),
        store_(store_index),
        priority_(priority) {}
  PutAwaitable(PutAwaitable&&) noexcept = default;
  PutAwaitable& operator=(PutAwaitable&&) noexcept = default;

  void add_node(ProcessRuntime& runtime, core::WaitPosition wait_position);
  void take_result(ProcessRuntime& /*runtime*/) const {}

 private:
  RefPtr<ProcessRuntime> creator_;
  AnyBox item_;
  double key_hash_ = core::kNoKey;
  core::Index store_ = core::kInvalidIndex;
  Priority priority_;
};

}  // namespace detail

/// The awaitable of Store::put. If it is withdrawn, its item is destroyed.
using PutWait = detail::AwaitableOrWait<detail::PutAwaitable>;

namespace detail {

/// A PutWait for which `co_await` fails to compile, because the compiler could destroy the argument `Item` twice.
template <class Item>
struct [[nodiscard("pass a callback or nullptr")]] UnawaitablePutWait : PutWait {
  explicit UnawaitablePutWait(PutWait wait) : PutWait(std::move(wait)) {}
  // NOLINTNEXTLINE(bugprone-derived-method-shadowing-base-method): awaitables are dispatched statically.
  void add_node(ProcessRuntime& /*runtime*/, core::WaitPosition /*position*/) { check_co_await_argument<Item>(); }
};

template <class Item>
using CheckedPutWait = std::conditional_t<kIsSafeCoAwaitArgument<Item>, PutWait, UnawaitablePutWait<Item>>;

/// The filter type of a get that has no filter.
struct NoFilter {};

/// The part of a GetWait that does not depend on the item type.
class GetWaitBase {
 public:
  GetWaitBase(const RefPtr<ProcessRuntime>& creator_runtime, core::Index store_index, double key_hash)
      : creator_(creator_runtime), key_hash_(key_hash), store_(store_index) {}

  /// Runs the get, which was added at an empty position, without waiting. Returns whether it took an item.
  bool try_get(ProcessRuntime& runtime);

 protected:
  void add_get_node(ProcessRuntime& runtime, core::WaitPosition wait_position, bool has_filter) {
    runtime.check_creator(creator_.get());
    id_ = runtime.get_index(runtime.get_machine().add_get(wait_position, store_, has_filter, key_hash_));
  }
  /// The box remains with the wait, so that the moved-from item's destructor runs after every result has been read.
  RefCounted& take_item(ProcessRuntime& runtime) {
    item_ = std::move(runtime.get_item(runtime.get_machine().get_wait(id_).result));
    return *item_;
  }

  RefPtr<ProcessRuntime> creator_;
  AnyBox item_;
  double key_hash_;
  core::Index store_;
  core::WaitId id_ = core::kInvalidIndex;
};

/// The part of a Store that does not depend on the item type.
class StoreBase : protected ObjectHandle {
 public:
  [[nodiscard]] double capacity() const { return get_store().capacity(); }
  /// Returns the number of items.
  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(get_store().get_level().value()); }
  [[nodiscard]] std::size_t waiting_to_put() const { return get_store().get_pending_puts().size(); }
  [[nodiscard]] std::size_t waiting_to_get() const { return get_store().count_waiting_gets(); }
  /// Returns the time-weighted statistics of size().
  [[nodiscard]] core::LevelSummary stats() const { return get_store().get_level().compute_summary(now()); }

 protected:
  StoreBase(Simulation& sim, double capacity, bool has_stateful_filters, std::string_view name);

  [[nodiscard]] const core::Store& get_store() const { return get_kernel().buffers.stores[id_]; }
  /// Adds `item` unless the store is full, and returns whether it did. `item` may be null if the store is full.
  bool try_put_box(AnyBox item, double key_hash, Priority priority) const;
  PutWait create_put_wait(AnyBox item, double key_hash, Priority priority) const {
    if (!runtime_->is_in_process()) return PutWait(start_put(std::move(item), key_hash, nullptr, priority));
    return {runtime_, id_, std::move(item), key_hash, priority};
  }
  Wait start_put(AnyBox item, double key_hash, std::function<void()>&& on_complete, Priority priority) const;
  [[nodiscard]] std::vector<const RefCounted*> list_boxes() const;
};

}  // namespace detail
}  // namespace tickless
