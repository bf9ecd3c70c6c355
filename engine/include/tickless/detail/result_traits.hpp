#pragma once

// Traits that look inside a process's result: through optionals, tuples, variants and ranges.

#include <concepts>
#include <optional>
#include <ranges>
#include <tuple>
#include <type_traits>
#include <utility>
#include <variant>

#include "tickless/allocation.hpp"
#include "tickless/combinators.hpp"

namespace tickless::detail {

/// A range that owns elements of another type. A std::filesystem::path, for example, is a range of paths.
template <class T>
concept OwningRange =
    std::ranges::forward_range<const T> && !std::ranges::view<T> && !std::same_as<std::ranges::range_value_t<T>, T>;

/// std::is_copy_constructible, except that it is false for a container of move-only elements.
template <class T>
inline constexpr bool kIsCopyable = std::is_copy_constructible_v<T>;
template <OwningRange T>
inline constexpr bool kIsCopyable<T> = std::is_copy_constructible_v<T> && kIsCopyable<std::ranges::range_value_t<T>>;
template <class T>
inline constexpr bool kIsCopyable<std::optional<T>> = kIsCopyable<T>;
template <class First, class Second>
inline constexpr bool kIsCopyable<std::pair<First, Second>> = kIsCopyable<First> && kIsCopyable<Second>;
template <class... Ts>
inline constexpr bool kIsCopyable<std::tuple<Ts...>> = (kIsCopyable<Ts> && ...);
template <class... Ts>
inline constexpr bool kIsCopyable<std::variant<Ts...>> = (kIsCopyable<Ts> && ...);

template <class T, template <class...> class Template>
inline constexpr bool kIsSpecialization = false;
template <class... Ts, template <class...> class Template>
inline constexpr bool kIsSpecialization<Template<Ts...>, Template> = true;

/// Calls `visitor` with each Allocation in `value`.
template <class T, class Visitor>
void for_each_allocation(const T& value, const Visitor& visitor) {
  [[maybe_unused]] const auto visit_elements = [&](const auto&... elements) {
    (for_each_allocation(elements, visitor), ...);
  };
  if constexpr (kIsCopyable<T>) {
    return;
  } else if constexpr (std::is_same_v<T, Allocation>) {
    visitor(value);
  } else if constexpr (OwningRange<T>) {
    for (const auto& element : value) visit_elements(element);
  } else if constexpr (kIsSpecialization<T, std::optional>) {
    if (value) visit_elements(*value);
  } else if constexpr (kIsSpecialization<T, std::tuple> || kIsSpecialization<T, std::pair>) {
    std::apply(visit_elements, value);
  } else if constexpr (kIsSpecialization<T, std::variant>) {
    std::visit(visit_elements, value);
  } else if constexpr (kIsSpecialization<T, RaceResult>) {
    visit_elements(value.value);
  }
}

}  // namespace tickless::detail
