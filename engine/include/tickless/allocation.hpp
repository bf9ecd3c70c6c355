#pragma once

#include <cstdint>
#include <utility>

#include "tickless/detail/process_runtime.hpp"

namespace tickless {

class ProcessHandle;

/// Units of a resource that a callback acquired. They are held until release() or an eviction: copies refer to the same
/// units, and destroying a Claim releases nothing.
class Claim {
 public:
  Claim() = default;
  Claim(detail::ProcessRuntime& runtime, core::WaitId wait_id, std::uint64_t serial_number)
      : runtime_(&runtime), serial_(serial_number), id_(wait_id) {}

  /// Returns false after a release, an eviction or a reset.
  [[nodiscard]] bool held() const {
    return runtime_ && !runtime_->is_stale() && runtime_->get_slot(id_).allocation_serial == serial_;
  }
  /// Releases the units, if they are held.
  void release() const;

 private:
  friend class Allocation;

  detail::RefPtr<detail::ProcessRuntime> runtime_;
  std::uint64_t serial_ = 0;
  core::WaitId id_ = core::kInvalidIndex;
};

/// Units of a resource that a process acquired. The destructor releases them.
///
/// An eviction throws a Preemption in the owner: the acquiring process, the process to which it returned the
/// allocation, or the argument of hand_to(). An allocation that outlives its owner remains held, with no owner.
class [[nodiscard("the units are released when the Allocation is destroyed")]] Allocation {
 public:
  Allocation() = default;
  Allocation(Claim claim, double since) : claim_(std::move(claim)), grant_time_(since) {}
  Allocation(Allocation&&) noexcept = default;
  Allocation& operator=(Allocation other) noexcept {
    std::swap(claim_, other.claim_);
    std::swap(grant_time_, other.grant_time_);
    return *this;
  }
  ~Allocation() {
    if (held()) release_on_destruction();
  }

  /// Returns false if the request reneged, or the object is default-constructed or moved from.
  explicit operator bool() const { return static_cast<bool>(claim_.runtime_); }
  /// Returns whether the units were granted, and have not been released or evicted.
  [[nodiscard]] bool held() const { return claim_.held(); }
  /// Returns the time at which the units were granted.
  [[nodiscard]] double since() const { return grant_time_; }

  /// Releases the units now, if they are held.
  void release() { claim_.release(); }
  /// Makes `process` the owner, if the units are held. Throws Error if `process` has finished or belongs to another
  /// simulation.
  void hand_to(const ProcessHandle& process);

 private:
  template <class T>
  friend class Process;

  void release_on_destruction() noexcept;
  void mark_returned(const detail::Waiter& process) const;
  void adopt_if_unowned(const detail::ProcessRuntime& runtime) const;

  Claim claim_;
  double grant_time_ = 0;
};

}  // namespace tickless
