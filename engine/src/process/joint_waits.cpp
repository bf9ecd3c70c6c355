// The waits for joint resources: `acquire` nodes whose children are their claims.
#include "tickless/process/wait_machine.hpp"

namespace tickless::core {

// Must precede the submission of the request, which may start the claims' records.
[[gnu::noinline]] void WaitMachine::prepare_claims(WaitId wait_id) {
  for (WaitId claim_id = get_wait(wait_id).first_child; claim_id != kInvalidIndex;
       claim_id = get_wait(claim_id).next_sibling) {
    ResourceRequest& claim = resources.get_request_pool()[get_wait(claim_id).record];
    claim.owner = claim_id;
    claim.has_started = false;
  }
}

[[gnu::noinline]] void WaitMachine::grant_claims(WaitId wait_id) {
  for (WaitId claim_id = get_wait(wait_id).first_child; claim_id != kInvalidIndex;
       claim_id = get_wait(claim_id).next_sibling) {
    if (resources.get_request(get_wait(claim_id).record).has_started) grant_allocation(claim_id);
  }
  JointAllocator(resources, scheduler).release_units(get_wait(wait_id).record);
}

// Releases the units of each claim of `wait_id` whose request has started, but whose grant has not been processed.
[[gnu::noinline]] void WaitMachine::withdraw_claims(WaitId wait_id) {
  for (WaitId claim_id = get_wait(wait_id).first_child; claim_id != kInvalidIndex;
       claim_id = get_wait(claim_id).next_sibling) {
    const WaitNode& claim = get_wait(claim_id);
    if (resources.get_request(claim.record).has_started) withdraw_request(claim.process, claim.record);
  }
}

// The check_leaf() of an `acquire` on any joint resource. It reserves units by lowering the limits of their resources.
[[gnu::noinline]] WaitMachine::Progress WaitMachine::check_joint_request(WaitId wait_id) {
  const WaitNode& wait_node = get_wait(wait_id);
  const Index alternative_index =
      JointAllocator(resources, scheduler)
          .find_immediate_alternative(
              wait_node.target, {.priority = static_cast<double>(wait_node.priority), .amount = wait_node.amount});
  if (alternative_index == kInvalidIndex) return Progress::no;
  const auto reserve_units = [&](ResourceId resource_id, double amount) {
    reserve(resources.get_limit(resource_id), resources[resource_id].limit - amount);
  };
  reserve_units(wait_node.target, wait_node.amount);
  const JointTables& tables = resources.get_joint_tables();
  const DemandAlternative& alternative = tables.alternatives[alternative_index];
  for (Index index = alternative.first_entry; index < alternative.end_entry; ++index) {
    reserve_units(tables.nodes[index].resource, tables.nodes[index].acquired_amount);
  }
  return Progress::yes;
}

}  // namespace tickless::core
