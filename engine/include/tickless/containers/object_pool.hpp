#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include "tickless/containers/assert.hpp"
#include "tickless/containers/memory.hpp"
#include "tickless/containers/status.hpp"
#include "tickless/containers/trivial_vector.hpp"

namespace tickless::core {

/// The index of a record in its ObjectPool.
using Index = std::uint32_t;
inline constexpr Index kInvalidIndex = ~Index{0};

/// The maximum number of resources in a simulation, and likewise of stores and of containers.
inline constexpr Index kMaxObjectCount = 100'000;

/// Returns whether one element can be appended to `list` without exceeding `max_count` or the available memory.
template <class List>
[[nodiscard]] Status check_can_append(const List& list, Index max_count = kMaxObjectCount) {
  if (list.size() >= max_count) return Status::limit;
  const std::size_t doubled_byte_count = 2 * sizeof(*list.data()) * list.size();
  return list.size() < list.capacity() || can_allocate_with_reserve(doubled_byte_count) ? Status::ok
                                                                                        : Status::out_of_memory;
}

/// Records with stable indices, which are reused after free(). The `next` member of a free record links the free list.
/// ensure_capacity() may move all records, so store indices instead of references.
template <class Record>
class ObjectPool {
 public:
  /// The maximum number of allocated records.
  static constexpr Index kMaxRecordCount = Index{1} << 23U;

  [[nodiscard]] bool has_free() const { return free_list_head_ != kInvalidIndex; }
  [[nodiscard]] Index capacity() const { return records_.size(); }

  /// Makes a free record available to allocate(), or returns the reason why it cannot.
  [[nodiscard]] Status ensure_capacity() {
    if (free_list_head_ != kInvalidIndex) [[likely]] {
      return Status::ok;
    }
    return grow();
  }

  /// Returns the index of a free record, whose fields are not reset. Call ensure_capacity() first.
  Index allocate() {
    TICKLESS_ASSERT(has_free());
    const Index id = free_list_head_;
    free_list_head_ = records_[id].next;
    return id;
  }

  void free(Index id) {
    records_[id].next = free_list_head_;
    free_list_head_ = id;
  }

  /// Returns the indices of the allocated records, in ascending order. O(n).
  [[nodiscard]] TrivialVector<Index> list_allocated() const {
    TrivialVector<Index> ids;
    for (Index id = 0; id < records_.size(); ++id) ids.push_back(id);
    for (Index id = free_list_head_; id != kInvalidIndex; id = records_[id].next) ids[id] = kInvalidIndex;
    ids.resize(static_cast<Index>(std::remove(ids.begin(), ids.end(), kInvalidIndex) - ids.begin()));
    return ids;
  }

  /// Releases the memory if no record is allocated. O(n).
  void trim() {
    Index free_count = 0;
    for (Index id = free_list_head_; id != kInvalidIndex; id = records_[id].next) ++free_count;
    if (free_count == records_.size()) *this = {};
  }

  Record& operator[](Index id) { return records_[id]; }
  const Record& operator[](Index id) const { return records_[id]; }

 private:
  [[gnu::noinline]] Status grow() {
    const Status status = check_can_append(records_, kMaxRecordCount);
    if (status != Status::ok) return status;
    records_.push_back(Record{});
    free(records_.size() - 1);
    return Status::ok;
  }

  TrivialVector<Record> records_;
  Index free_list_head_ = kInvalidIndex;
};

}  // namespace tickless::core
