#pragma once

#include <concepts>
#include <functional>
#include <type_traits>
#include <utility>

namespace tickless::detail {

template <class F>
concept Handler = std::invocable<std::decay_t<F>&>;

template <class Method, class Object, class... Data>
concept MemberHandler =
    std::is_member_function_pointer_v<Method> && std::invocable<Method, Object*, std::decay_t<Data>...>;

/// A member function bound to its object and to a copy of any data.
template <class Method, class Object, class Call>
struct MemberCall {
  Method method;
  Object* object;
  [[no_unique_address]] Call call;

  void operator()() { call(method, object); }
};

template <class Method, class Object, class... Data>
auto bind_member(Method method, Object* object, Data&&... data) {
  auto call = [... item_copies = std::forward<Data>(data)](Method member, Object* self) mutable {
    static_cast<void>((self->*member)(std::move(item_copies)...));
  };
  return MemberCall<Method, Object, decltype(call)>{method, object, std::move(call)};
}

/// Returns whether `handler` has no target.
template <class F>
bool is_null(const F& handler) {
  if constexpr (std::is_pointer_v<F>) return handler == nullptr;
  return false;
}

template <class Signature>
bool is_null(const std::function<Signature>& handler) {
  return !handler;
}

template <class Method, class Object, class Call>
bool is_null(const MemberCall<Method, Object, Call>& handler) {
  return handler.method == nullptr || handler.object == nullptr;
}

}  // namespace tickless::detail
