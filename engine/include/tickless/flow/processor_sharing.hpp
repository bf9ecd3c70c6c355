#pragma once

#include <algorithm>
#include <cstdint>

#include "tickless/containers/assert.hpp"
#include "tickless/flow/customer.hpp"

namespace tickless::core {

/// Processor sharing: all jobs progress at the same rate, each on at most one server. They form a heap by the virtual
/// time at which they complete, so every change is O(log jobs). A job's request is in no WaitQueue, and stores the
/// job's position in WaitQueueNode::left.
class ProcessorSharingQueue {
 public:
  using RequestPool = ObjectPool<ResourceRequest>;

  /// Advances the virtual time to `now`. Call it before any other method at that time.
  void advance(double now) {
    if (!jobs_.empty()) virtual_time_ += (now - update_time_) * get_busy_server_count() / get_job_count();
    update_time_ = now;
  }

  void set_server_count(double server_count) { server_count_ = server_count; }

  void add_job(RequestPool& requests, RequestId request_id, double service_time) {
    if (jobs_.empty()) virtual_time_ = 0;
    jobs_.push_back({virtual_time_ + service_time, next_sequence_number_++, request_id});
    move_up(requests, jobs_.size() - 1, jobs_.back());
  }

  /// Returns the request of the job that would complete first.
  [[nodiscard]] RequestId get_first_request() const { return jobs_[0].request; }

  /// Removes any job, and leaves the progress of the others unchanged.
  void remove_job(RequestPool& requests, RequestId request_id) {
    Index position = requests[request_id].left;
    TICKLESS_ASSERT(jobs_[position].request == request_id);
    const Job last_job = jobs_.back();
    jobs_.pop_back();
    if (position == jobs_.size()) return;
    // The gap moves down to a leaf, from which the last job moves up.
    for (Index child = 2 * position + 1; child < jobs_.size(); position = child, child = 2 * child + 1) {
      if (child + 1 < jobs_.size() && jobs_[child + 1].precedes(jobs_[child])) ++child;
      store_job(requests, position, jobs_[child]);
    }
    move_up(requests, position, last_job);
  }

  /// Removes the first job as completed, and returns its customer. The virtual time becomes its completion time, which
  /// corrects rounding errors.
  CustomerId complete_first_job(RequestPool& requests) {
    const RequestId request_id = get_first_request();
    virtual_time_ = jobs_[0].completion_time;
    remove_job(requests, request_id);
    return requests[request_id].owner;
  }

  /// Returns the time until the first job completes, or infinity if there is no job or no server.
  [[nodiscard]] double get_time_to_completion() const {
    if (jobs_.empty()) return kUnlimited;
    const double remaining_work = jobs_[0].completion_time - virtual_time_;
    // A job that ends together with its shift is complete, although the shift event runs first.
    if (remaining_work <= 0) return 0;
    return server_count_ > 0 ? remaining_work * get_job_count() / get_busy_server_count() : kUnlimited;
  }

  /// Returns whether add_job() may be called without exhausting the memory.
  [[nodiscard]] bool can_add_job() const { return check_can_append(jobs_, kInvalidIndex) == Status::ok; }

 private:
  friend struct SnapshotAccess;

  struct Job {
    double completion_time;
    std::uint64_t sequence_number;
    RequestId request;

    [[nodiscard]] bool precedes(const Job& other) const {
      return completion_time != other.completion_time ? completion_time < other.completion_time
                                                      : sequence_number < other.sequence_number;
    }
  };

  void store_job(RequestPool& requests, Index position, const Job& job) {
    jobs_[position] = job;
    requests[job.request].left = position;
  }

  void move_up(RequestPool& requests, Index position, Job job) {
    for (; position > 0 && job.precedes(jobs_[(position - 1) / 2]); position = (position - 1) / 2) {
      store_job(requests, position, jobs_[(position - 1) / 2]);
    }
    store_job(requests, position, job);
  }

  [[nodiscard]] double get_job_count() const { return static_cast<double>(jobs_.size()); }
  [[nodiscard]] double get_busy_server_count() const { return std::min(server_count_, get_job_count()); }

  TrivialVector<Job> jobs_;
  double server_count_ = 0;
  double virtual_time_ = 0;
  double update_time_ = 0;
  std::uint64_t next_sequence_number_ = 0;
};

}  // namespace tickless::core
