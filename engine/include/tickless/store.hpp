#pragma once

#include <concepts>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "tickless/detail/handler.hpp"
#include "tickless/detail/store_base.hpp"

namespace tickless {

template <class T, class Key = std::int64_t>
struct StoreOptions {
  double capacity = std::numeric_limits<double>::infinity();  ///< The maximum number of items.
  /// Returns an item's key, for get_by_key(). The key must not change while the item is in the store.
  std::function<Key(const T&)> key{};
  /// Retests every waiting filter against every item at each put and get, regardless of their number.
  bool stateful_filters = false;
  std::string_view name{};  ///< Its key in Simulation::report. The default is "store 1", and so on.
};

/// The awaitable of Store::get, Store::get_if and Store::get_by_key.
template <class T, class Filter = detail::NoFilter>
class [[nodiscard("a wait has no effect without co_await")]] GetWait : public detail::GetWaitBase {
 public:
  using Result = T;

  GetWait(const detail::RefPtr<detail::ProcessRuntime>& creator_runtime, core::Index store_index, Filter filter = {},
          double key_hash = core::kNoKey)
      : GetWaitBase(creator_runtime, store_index, key_hash), filter_(std::move(filter)) {}

  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) {
    if constexpr (std::is_same_v<Filter, detail::NoFilter>) {
      add_get_node(runtime, wait_position, false);
    } else {
      add_get_node(runtime, wait_position, !detail::is_null(filter_));
      detail::WaitSlot& slot = runtime.get_slot(id_);
      slot.context = this;
      slot.predicate = [](void* self, const void* box) -> bool {
        const auto& item = static_cast<const detail::Box<T>&>(*static_cast<const detail::RefCounted*>(box)).value;
        return std::invoke(static_cast<GetWait*>(self)->filter_, item);
      };
    }
  }

  T take_result(detail::ProcessRuntime& runtime) {
    return std::move(static_cast<detail::Box<T>&>(take_item(runtime)).value);
  }

 private:
  Filter filter_;
};

/// Items, ordered by priority and then by insertion. Copies refer to the same store.
///
/// A callback runs in an event, never inside the call that causes it. An invalid argument, or use after the simulation
/// is reset, throws Error. A call is O(1), or O(log n) with keys or many priorities, plus one call of a filter for each
/// item or waiting get that it skips. A filter may read the simulation; a call that modifies the simulation throws
/// Error.
template <class T, class Key = std::int64_t>
class Store : public detail::StoreBase {
 public:
  using Filter = std::function<bool(const T&)>;

  explicit Store(Simulation& sim, double capacity = std::numeric_limits<double>::infinity())
      : StoreBase(sim, capacity, false, {}) {}
  Store(Simulation& sim, StoreOptions<T, Key> options)
      : StoreBase(sim, options.capacity, options.stateful_filters, options.name) {
    if (options.key) get_key_ = std::make_shared<KeyFunction>(std::move(options.key));
  }

  /// Waits until the store is not full, and adds `item`. Outside a process, it is equivalent to the form with a null
  /// callback.
  template <std::convertible_to<T> Item = T>
  detail::CheckedPutWait<Item> put(Item&& item, Priority priority = {}) const {
    auto box = detail::make_ref<detail::Box<T>>(std::forward<Item>(item));
    const double key_hash = hash_item(box->value);
    return detail::CheckedPutWait<Item>(create_put_wait(std::move(box), key_hash, priority));
  }
  /// Waits for the first item, and removes it.
  GetWait<T> get() const {
    runtime_->check_in_process();
    return {runtime_, id_};
  }
  /// Waits for the first item that `filter` accepts, and removes it. Later gets may be served while no item matches.
  template <std::predicate<const T&> F>
  GetWait<T, std::decay_t<F>> get_if(F&& filter) const {
    detail::check_co_await_argument<F>();
    runtime_->check_in_process();
    return {runtime_, id_, std::forward<F>(filter)};
  }
  /// Waits for the first item with `key`, and removes it, in O(log n). The store requires the option `key`.
  auto get_by_key(Key key) const {
    runtime_->check_in_process();
    return create_keyed_wait(std::move(key));
  }

  /// Adds `item` once the store is not full, and then calls `on_complete`, which may be null.
  Wait put(T item, std::function<void()> on_complete, Priority priority = {}) const {
    const double key_hash = hash_item(item);
    return start_put(detail::make_ref<detail::Box<T>>(std::move(item)), key_hash, std::move(on_complete), priority);
  }
  /// Removes the first item that `filter`, if any, accepts, once there is one. Then calls `on_item` with the item.
  Wait get(std::function<void(T)> on_item, Filter filter = {}) const {
    if (!filter) return detail::start_callback(*runtime_, GetWait<T>(runtime_, id_), std::move(on_item));
    return detail::start_callback(*runtime_, GetWait<T, Filter>(runtime_, id_, std::move(filter)), std::move(on_item));
  }

  /// Adds `item` unless the store is full, and returns whether it did. A rejected `item` is not moved from.
  template <class Item = T>
  [[nodiscard]] bool try_put(Item&& item, Priority priority = {}) const {
    runtime_->check_modifiable();
    if (!get_store().can_put()) return try_put_box({}, core::kNoKey, priority);
    auto box = detail::make_ref<detail::Box<T>>(std::forward<Item>(item));
    const double key_hash = hash_item(box->value);
    return try_put_box(std::move(box), key_hash, priority);
  }
  /// Removes and returns the first item that `filter`, if any, accepts.
  [[nodiscard]] std::optional<T> try_get(Filter filter = {}) const {
    return try_take(GetWait<T, Filter>(runtime_, id_, std::move(filter)));
  }
  /// Removes and returns the first item with `key`, if there is one. The store requires the option `key`.
  [[nodiscard]] std::optional<T> try_get_by_key(Key key) const { return try_take(create_keyed_wait(std::move(key))); }

  /// Returns a copy of the items, in the order in which gets would take them.
  [[nodiscard]] std::vector<T> items() const {
    std::vector<T> item_copies;
    for (const detail::RefCounted* box : list_boxes())
      item_copies.push_back(static_cast<const detail::Box<T>*>(box)->value);
    return item_copies;
  }

 private:
  using KeyFunction = const std::function<Key(const T&)>;

  /// Resolves hash collisions.
  struct KeyFilter {
    std::shared_ptr<KeyFunction> get_key;
    Key key;
    bool operator()(const T& item) const { return (*get_key)(item) == key; }
  };

  static double hash_key(const Key& key) {
    constexpr std::uint64_t kExactIntegerMask = (std::uint64_t{1} << std::numeric_limits<double>::digits) - 1;
    return static_cast<double>(std::hash<Key>()(key) & kExactIntegerMask);
  }
  [[nodiscard]] double hash_item(const T& item) const { return get_key_ ? hash_key((*get_key_)(item)) : core::kNoKey; }

  GetWait<T, KeyFilter> create_keyed_wait(Key key) const {
    if (!get_key_) throw Error(Error::Code::invalid_argument, "a lookup by key requires the store option key", now());
    const double key_hash = hash_key(key);
    return {runtime_, id_, KeyFilter{get_key_, std::move(key)}, key_hash};
  }

  template <class W>
  [[nodiscard]] std::optional<T> try_take(W wait) const {
    detail::ProcessRuntime& runtime = *runtime_;
    runtime.check_modifiable();
    wait.add_node(runtime, {});
    std::optional<T> item;
    if (wait.try_get(runtime)) item.emplace(wait.take_result(runtime));
    runtime.commit({});
    return item;
  }

  std::shared_ptr<KeyFunction> get_key_;
};

}  // namespace tickless
