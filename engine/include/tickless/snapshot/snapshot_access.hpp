#pragma once

#include <algorithm>
#include <tuple>
#include <vector>

#include "tickless/flow/network_executor.hpp"

namespace tickless::core {

/// Every private member of the lower layers that a snapshot reads or writes.
struct SnapshotAccess {
  static auto get_counters(auto& scheduler) {
    return std::tie(scheduler.event_count_, scheduler.hash_, scheduler.queue_.sequence_);
  }
  static const SlotTable& get_slots(const Scheduler& scheduler) { return scheduler.queue_.slots_; }

  static const std::array<std::uint64_t, 4>& get_state(const Generator& generator) { return generator.state_; }
  static auto get_router_state(auto& router) { return std::tie(router.generator_, router.next_branch_); }
  static auto get_cursor(auto& schedule) {
    return std::tie(schedule.cycle_, schedule.next_index_, std::as_const(schedule.row_count_));
  }

  static auto get_fields(Moments& moments) {
    return std::tie(moments.count_, moments.min_, moments.max_, moments.unit_, moments.origin_, moments.offset_sum_,
                    moments.square_sum_);
  }
  static auto get_fields(TimeWeightedStatistic& statistic) {
    return std::tie(statistic.value_, statistic.start_time_, statistic.change_time_, statistic.area_, statistic.min_,
                    statistic.max_);
  }
  static std::span<const double> get_buffered_values(const Tally& tally) { return tally.get_buffered_values(); }
  static std::size_t estimate_byte_count(const Tally& tally) {
    std::size_t byte_count = sizeof(tally) + sizeof(double) * tally.buffer_.size();
    tally.sketch_.visit_pages([&](int /*page_index*/, const SketchPage& page) {
      byte_count += sizeof(page) + 2 * sizeof(SketchPage::Entry) * page.get_entry_count();
    });
    return byte_count;
  }
  static auto get_flushed_values(Tally& tally) { return std::tie(tally.moments_, tally.sketch_); }

  static auto get_sharing_clock(auto& queue) {
    return std::tie(queue.server_count_, queue.virtual_time_, queue.update_time_);
  }
  /// Returns the requests of the jobs, in the order of their arrival.
  static std::vector<RequestId> list_jobs(const ProcessorSharingQueue& queue) {
    auto jobs = queue.jobs_;
    std::ranges::sort(jobs, {}, &ProcessorSharingQueue::Job::sequence_number);
    std::vector<RequestId> request_ids;
    for (const auto& job : jobs) request_ids.push_back(job.request);
    return request_ids;
  }
  static double get_completion_time(const ProcessorSharingQueue& queue, const ResourceRequest& request) {
    return queue.jobs_[request.left].completion_time;
  }

  static Resource& get_resource(Resources& resources, ResourceId id) { return resources.resources_[id]; }
  static JointTables& get_joint_tables(Resources& resources) { return resources.joint_tables_; }
  static void enqueue_request(JointAllocator allocator, RequestId id) { allocator.enqueue_request(id); }

  static bool grow_capacity(NetworkExecutor executor) { return executor.grow_capacity(0); }
  static void block_customer(NetworkExecutor executor, CustomerId id, Index downstream_index) {
    executor.block_customer(id, downstream_index);
  }
  static Index find_saturated_position(NetworkExecutor executor, const StationState& station) {
    return executor.find_saturated_position(station);
  }
  static void update_observation(NetworkExecutor executor, const StationState& station) {
    executor.update_observation(station);
  }
};

}  // namespace tickless::core
