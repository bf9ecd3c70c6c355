#pragma once

#include <emscripten/val.h>

#include <optional>
#include <string>
#include <type_traits>
#include <vector>

#include "tickless/model/network_spec.hpp"

namespace tickless::wasm {

/// Converts JavaScript values that have passed the schema to the types of a NetworkSpec. It accounts for the memory
/// that decoding and compiling require, and leaves lists empty once that is exhausted.
class ValueDecoder {
 public:
  using val = emscripten::val;

  /// Returns whether there is memory for everything that has been decoded, and `extra_byte_count` more.
  [[nodiscard]] bool has_memory(double extra_byte_count) const;

  /// Decodes the property `key` of `object` into `result`, unless it is undefined.
  template <class Result>
  void decode_property(const val& object, const char* key, Result& result) {
    if (const val value = get_property(object, key); !value.isUndefined()) decode_value(value, result);
  }

  /// Calls `decode_item` with the name and the value of each entry of the property `key`, and a new item.
  template <class Item, class DecodeItem>
  void decode_entries(const val& object, const char* key, std::vector<Item>& items, DecodeItem decode_item) {
    if (const val value = get_property(object, key); !value.isUndefined()) decode_record(value, items, decode_item);
  }

  static val get_property(const val& object, const char* key);
  static val get_item(const val& list, std::size_t index);
  /// Returns the index of the text in the property `key` among `names`, or 0.
  static std::uint8_t find_option(const val& object, const char* key, std::initializer_list<const char*> names);
  /// Returns the length of `list`, or 0 once memory is exhausted.
  std::size_t reserve_items(const val& list, double bytes_per_item = kBytesPerEntry);

  static void decode_value(const val& value, double& number);
  static void decode_value(const val& value, std::int64_t& number);
  static void decode_value(const val& value, bool& flag);
  static void decode_value(const val& value, std::string& text);
  void decode_value(const val& list, std::vector<double>& numbers);
  void decode_value(const val& list, std::vector<std::string>& names);
  void decode_value(const val& value, ValueSpec& spec);
  void decode_value(const val& value, RouteSpec& route);
  void decode_value(const val& value, NumberOrSchedule& level);

  template <class Value>
  void decode_value(const val& value, std::optional<Value>& result) {
    if constexpr (std::is_same_v<Value, NumberOrSchedule>) {
      decode_value(value, result.emplace(0));
    } else {
      decode_value(value, result.emplace());
    }
  }

  template <class Value>
  void decode_value(const val& record, std::vector<Named<Value>>& items) {
    decode_record(record, items, [&](std::string name, const val& value, Named<Value>& item) {
      item.name = std::move(name);
      decode_value(value, item.value);
    });
  }

  template <class Value>
  void decode_value(const val& value, BySource<Value>& result) {
    const val record = get_property(value, "bySource");
    result.is_by_source = !record.isUndefined();
    if (!result.is_by_source) return decode_value(value, result.entries.emplace_back().value);
    decode_record(record, result.entries, [&](std::string name, const val& item, auto& entry) {
      entry.source = std::move(name);
      decode_value(item, entry.value);
    });
  }

 private:
  // An upper bound on the memory of a named item, in the spec and in the compiled network.
  static constexpr double kBytesPerEntry = 480;

  template <class Item, class DecodeItem>
  void decode_record(const val& record, std::vector<Item>& items, DecodeItem decode_item) {
    const val entries = get_entries(record);
    items = std::vector<Item>(reserve_items(entries));
    for (std::size_t index = 0; index < items.size(); ++index) {
      const val entry = get_item(entries, index);
      std::string name;
      decode_value(get_item(entry, 0), name);
      decode_item(std::move(name), get_item(entry, 1), items[index]);
    }
  }

  static val get_entries(const val& record);
  void decode_items(const val& list, ValueSpec& spec);
  template <class Value>
  bool decode_selection(const val& value, Selection<Value>& selection);

  double total_byte_count_ = 0;
  double checked_byte_count_ = 0;
  bool has_memory_ = true;
};

}  // namespace tickless::wasm
