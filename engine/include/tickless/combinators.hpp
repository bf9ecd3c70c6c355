#pragma once

// The awaitables of Simulation::race and Simulation::all.

#include <cstddef>
#include <tuple>
#include <utility>
#include <variant>
#include <vector>

#include "tickless/detail/awaitable.hpp"

namespace tickless {

/// The result of a race of a vector of waits.
template <class T>
struct RaceResult {
  std::size_t index;  ///< The winner's index in the vector.
  T value;
};

namespace detail {

/// A race or an all, whose `Children` are a std::tuple or a std::vector of awaitables.
template <core::WaitKind kKind, class Children>
class Combinator {
 public:
  explicit Combinator(Children children) : children_(std::move(children)) {}

  void add_node(ProcessRuntime& runtime, core::WaitPosition wait_position) {
    if (runtime.is_stale()) throw_stale_object_error();
    id_ = runtime.get_index(runtime.get_machine().add_combinator(wait_position, kKind));
    wait_position.parent = id_;
    if constexpr (requires { children_.begin(); }) {
      for (auto& child : children_) child.add_node(runtime, wait_position);
    } else {
      std::apply([&](auto&... children) { (children.add_node(runtime, wait_position), ...); }, children_);
    }
  }

 protected:
  [[nodiscard]] std::size_t get_winner_index(ProcessRuntime& runtime) const {
    return runtime.get_machine().get_wait(id_).result;
  }

  Children children_;

 private:
  core::WaitId id_ = core::kInvalidIndex;
};

}  // namespace detail

/// Its result is a std::variant whose index() is the winner's. A void result becomes std::monostate.
template <detail::Awaitable... Waits>
class [[nodiscard("a wait has no effect without co_await")]] RaceWait
    : public detail::Combinator<core::WaitKind::race, std::tuple<Waits...>> {
 public:
  using Result = std::variant<detail::NonVoid<typename Waits::Result>...>;
  using RaceWait::Combinator::Combinator;

  template <std::size_t kIndex = 0>
  Result take_result(detail::ProcessRuntime& runtime) {
    if constexpr (kIndex + 1 < sizeof...(Waits)) {
      if (this->get_winner_index(runtime) != kIndex) return take_result<kIndex + 1>(runtime);
    }
    return Result(std::in_place_index<kIndex>,
                  detail::take_non_void_result(std::get<kIndex>(this->children_), runtime));
  }
};

/// Its result is a std::tuple of the results. A void result becomes std::monostate.
template <detail::Awaitable... Waits>
class [[nodiscard("a wait has no effect without co_await")]] AllWait
    : public detail::Combinator<core::WaitKind::all, std::tuple<Waits...>> {
 public:
  using Result = std::tuple<detail::NonVoid<typename Waits::Result>...>;
  using AllWait::Combinator::Combinator;

  Result take_result(detail::ProcessRuntime& runtime) {
    return std::apply([&](Waits&... children) { return Result{detail::take_non_void_result(children, runtime)...}; },
                      this->children_);
  }
};

/// A race of a number of waits that is known only at run time.
template <detail::Awaitable W>
class [[nodiscard("a wait has no effect without co_await")]] VectorRaceWait
    : public detail::Combinator<core::WaitKind::race, std::vector<W>> {
 public:
  using Result = RaceResult<detail::NonVoid<typename W::Result>>;
  using VectorRaceWait::Combinator::Combinator;

  void add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) {
    if (this->children_.empty()) throw Error(Error::Code::invalid_argument, "race: waits must not be empty");
    VectorRaceWait::Combinator::add_node(runtime, wait_position);
  }

  Result take_result(detail::ProcessRuntime& runtime) {
    const std::size_t index = this->get_winner_index(runtime);
    return {index, detail::take_non_void_result(this->children_[index], runtime)};
  }
};

/// An all of a number of waits that is known only at run time. Its result is a std::vector of the results.
template <detail::Awaitable W>
class [[nodiscard("a wait has no effect without co_await")]] VectorAllWait
    : public detail::Combinator<core::WaitKind::all, std::vector<W>> {
 public:
  using Result = std::vector<detail::NonVoid<typename W::Result>>;
  using VectorAllWait::Combinator::Combinator;

  Result take_result(detail::ProcessRuntime& runtime) {
    Result results;
    results.reserve(this->children_.size());
    for (W& child : this->children_) results.push_back(detail::take_non_void_result(child, runtime));
    return results;
  }
};

}  // namespace tickless
