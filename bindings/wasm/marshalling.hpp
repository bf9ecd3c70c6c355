#pragma once

#include <emscripten/val.h>

#include <array>
#include <cstdint>
#include <vector>

#include "tickless/event/scheduler.hpp"

// Conversions between the engine's values and JavaScript numbers.
namespace tickless::wasm {

/// Converts `number` to an id. Returns zero, which matches no event, if it is not a valid id.
inline core::EventId to_id(double number) {
  if (!(number > 0 && number < 0x1p53)) return 0;
  const auto id = static_cast<std::int64_t>(number);
  return static_cast<double>(id) == number ? static_cast<core::EventId>(id) : 0;
}

/// Converts a non-negative integer to a count. Infinity becomes the maximum count.
inline std::uint64_t to_count(double number) { return number < 0x1p63 ? static_cast<std::uint64_t>(number) : ~0ULL; }

/// Ids and counts are below 2^53. The conversion is signed, because only that is a single instruction.
inline double to_number(std::uint64_t value) { return static_cast<double>(static_cast<std::int64_t>(value)); }

/// Returns the id of a new event, or its negated status.
inline double to_number(core::ScheduleResult event) {
  return event.status == core::Status::ok ? to_number(event.id) : -static_cast<double>(event.status);
}

template <class Object>
std::uintptr_t get_address(Object& object) {
  return reinterpret_cast<std::uintptr_t>(&object);
}

/// An array or a typed array as an argument, and a typed array as a result.
EMSCRIPTEN_DECLARE_VAL_TYPE(NumberArray);

template <class Number>
std::vector<Number> copy_from_js(const NumberArray& numbers) {
  return emscripten::convertJSArrayToNumberVector<Number>(numbers);
}

template <class List>
NumberArray copy_to_js(const List& list) {
  return emscripten::val(emscripten::typed_memory_view(list.size(), list.data())).template call<NumberArray>("slice");
}

/// The most recently written event, which bindings/ts/core/wasm-instance.ts reads directly from memory.
inline constinit std::array<double, 6> result_buffer{};

inline void write_result(const core::EventRecord& event) {
  result_buffer = {to_number(event.id),
                   event.time,
                   static_cast<double>(event.priority),
                   static_cast<double>(event.tag.get_phase()),
                   static_cast<double>(event.tag.get_kind()),
                   static_cast<double>(event.tag.get_target())};
}

}  // namespace tickless::wasm
