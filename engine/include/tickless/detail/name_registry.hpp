#pragma once

#include <functional>
#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>

#include "tickless/error.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::detail {

/// The names of a kernel's streams, tallies, levels or resources. Their handles share its ownership.
struct NameTable {
  core::Kernel* kernel = nullptr;  ///< Null once the named objects are destroyed.
  std::map<std::string, core::Index, std::less<>> indices;
  std::map<core::Index, std::string_view> names;  ///< The inverse of `indices`, so it is in order of creation.

  [[nodiscard]] bool contains(std::string_view name) const { return indices.contains(name); }
  /// Adds the unused `name`. O(log n).
  void add(std::string_view name, core::Index index) {
    names.emplace(index, indices.emplace(name, index).first->first);
  }
  /// Adds the name of a store or a container. The default is `kind` and its number, which also follows a used `name`.
  void add_buffer(std::string_view name, const char* kind, core::Index index) {
    const std::string number = std::to_string(index + 1);
    std::string unique_name = name.empty() ? kind + (' ' + number) : std::string(name);
    while (contains(unique_name)) unique_name += " (" + number + ')';
    add(unique_name, index);
  }
};

/// Owns a NameTable for a simulation, and invalidates its handles on clear() and on destruction.
class NameRegistry {
 public:
  explicit NameRegistry(core::Kernel& kernel) : kernel_(kernel) {}
  NameRegistry(const NameRegistry&) = delete;
  NameRegistry& operator=(const NameRegistry&) = delete;
  ~NameRegistry() { clear(); }

  /// Returns the table, which is created on first use.
  const std::shared_ptr<NameTable>& get_table() const {
    if (!table_) table_ = std::make_shared<NameTable>(NameTable{&kernel_, {}, {}});
    return table_;
  }

  void clear() {
    if (table_) table_->kernel = nullptr;
    table_.reset();
  }

 private:
  core::Kernel& kernel_;
  mutable std::shared_ptr<NameTable> table_;
};

/// Refers to a stream, a tally or a level. Unlike a std::weak_ptr, the handle requires no atomic operation for each
/// use.
class RegistryHandle {
 public:
  RegistryHandle(std::shared_ptr<const NameTable> table, core::Index index) : table_(std::move(table)), index_(index) {}

  /// Throws Error if the object has been destroyed.
  [[nodiscard]] core::Kernel& get_kernel() const {
    if (!table_ || table_->kernel == nullptr) [[unlikely]] {
      throw_stale_object_error();
    }
    return *table_->kernel;
  }
  [[nodiscard]] double now() const { return get_kernel().scheduler.now(); }
  [[nodiscard]] core::Index index() const { return index_; }

 private:
  std::shared_ptr<const NameTable> table_;
  core::Index index_;
};

}  // namespace tickless::detail
