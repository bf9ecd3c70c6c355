#include "tickless/joint_request.hpp"

#include <algorithm>
#include <utility>

namespace tickless {
namespace {

// Equal demands share a queue.
core::ResourceId get_demand_queue(detail::ProcessRuntime& runtime, std::vector<core::DemandEntry> entries,
                                  bool is_any) {
  if (!is_any) std::ranges::sort(entries, {}, &core::DemandEntry::resource);
  std::vector<double> signature{is_any ? 1.0 : 0.0};
  for (const core::DemandEntry& entry : entries) {
    signature.insert(signature.end(), {static_cast<double>(entry.resource), entry.acquired_amount});
  }
  if (const auto match = runtime.demand_queues.find(signature); match != runtime.demand_queues.end()) {
    return match->second;
  }
  core::Kernel& kernel = runtime.get_kernel();
  if (const core::Status status = kernel.resources.check_can_add_resource(); status != core::Status::ok) {
    detail::throw_capacity_error(status, {core::kMaxObjectCount, "resources and distinct joint requests"},
                                 runtime.now());
  }
  return runtime.demand_queues[std::move(signature)] =
             core::JointAllocator(kernel.resources, kernel.scheduler)
                 .add_demand_queue(entries, is_any, core::ResourceOwnerKind::host);
}

}  // namespace

ResourceAmount::ResourceAmount(const Resource& resource, std::uint32_t amount)
    : runtime_(resource.runtime_), entry_{resource.id_, 0, static_cast<double>(amount)} {
  if (!resource.get_resource().is_valid_amount(amount)) {
    detail::throw_invalid_argument("amount must be from 1 to the resource's greatest capacity", amount, resource.now());
  }
}

std::vector<core::DemandEntry> ResourceAmount::to_entries(const detail::ProcessRuntime& runtime,
                                                          std::span<const ResourceAmount> items) {
  if (items.size() > core::Demand::kMaxEntryCount) {
    detail::throw_invalid_argument("resources must have at most 1,024 items", static_cast<double>(items.size()),
                                   runtime.now());
  }
  std::vector<core::DemandEntry> entries;
  for (const ResourceAmount& item : items) {
    if (item.runtime_->is_stale()) detail::throw_stale_object_error();
    if (item.runtime_.get() != &runtime ||
        std::ranges::find(entries, item.entry_.resource, &core::DemandEntry::resource) != entries.end()) {
      throw Error(Error::Code::invalid_argument,
                  "resources[" + std::to_string(entries.size()) + "] must be a distinct resource of this simulation",
                  runtime.now());
    }
    entries.push_back(item.entry_);
  }
  return entries;
}

detail::JointRequestWait::JointRequestWait(ProcessRuntime& runtime, std::span<const ResourceAmount> items,
                                           const JointRequestOptions& options, bool is_any) {
  runtime.check_in_process();
  if (items.empty()) throw_invalid_argument("resources must have at least 1 item", 0, runtime.now());
  if (!(options.patience >= 0)) throw_invalid_argument("patience must be 0 or more", options.patience, runtime.now());
  const std::vector<core::DemandEntry> entries = ResourceAmount::to_entries(runtime, items);
  const RefPtr<ProcessRuntime> creator(&runtime);
  request_ = {creator,
              get_demand_queue(runtime, entries, is_any),
              core::kUntimed,
              {.priority = options.priority, .patience = options.patience}};
  for (const core::DemandEntry& entry : entries) {
    claims_.emplace_back(creator, entry.resource, core::kUntimed,
                         RequestOptions{.amount = static_cast<std::uint32_t>(entry.acquired_amount)});
  }
}

void detail::JointRequestWait::add_node(ProcessRuntime& runtime, core::WaitPosition wait_position) {
  request_.add_node(runtime, wait_position);
  for (AcquireWait& claim : claims_) claim.add_node(runtime, {wait_position.process, request_.id()});
}

AcquireAllWait::Result AcquireAllWait::take_result(detail::ProcessRuntime& runtime) const {
  Result allocations;
  if (!request_.is_served(runtime)) return allocations;
  for (const AcquireWait& claim : claims_) allocations.push_back(claim.take_result(runtime));
  return allocations;
}

AcquireAnyWait::Result AcquireAnyWait::take_result(detail::ProcessRuntime& runtime) const {
  for (std::size_t index = 0; index < claims_.size(); ++index) {
    if (claims_[index].is_served(runtime)) return {index, claims_[index].take_result(runtime)};
  }
  return {claims_.size(), {}};
}

}  // namespace tickless
