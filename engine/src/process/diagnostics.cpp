#include "tickless/process/diagnostics.hpp"

#include <algorithm>
#include <vector>

namespace tickless::core {
namespace {

// Finds the processes that can continue, as a least fixed point, and then the cycles among the others. The vertices of
// the wait-for graph are the resources, followed by the processes.
class DeadlockAnalysis {
 public:
  DeadlockAnalysis(const ProcessState& state, const Resources& resources, bool has_pending_events)
      : state_(state),
        resources_(resources),
        has_pending_events_(has_pending_events),
        vertices_(resources.size() + state.processes.capacity()),
        required_counts_(state.waits.capacity()) {}

  void run(ProcessDiagnostics& diagnostics) {
    initialize();
    while (!worklist_.empty()) {
      const Index vertex = pop_vertex();
      vertex < resources_.size() ? advance_queue(vertex) : propagate_liveness(vertex - resources_.size());
    }
    for (Vertex& vertex : vertices_) {
      vertex.first_edge = kInvalidIndex;
      vertex.in_degree = 0;
    }
    build_graph();
    remove_acyclic_vertices();
    for (Index vertex = 0; vertex < vertices_.size(); ++vertex) {
      if (vertices_[vertex].in_degree == 0) continue;
      if (vertex < resources_.size()) {
        diagnostics.deadlocked_resources.push_back(vertex);
      } else {
        ++diagnostics.deadlocked_process_count;
      }
    }
  }

 private:
  struct Vertex {
    double blocked_units = 0;              // Resource: the units held by processes that are not known to be live.
    RequestId queue_head = kInvalidIndex;  // Resource: the first request that is not known to leave the queue.
    bool is_live = false;                  // Process: it can continue.
    Index first_edge = kInvalidIndex;
    std::uint32_t in_degree = 0;
  };
  struct Edge {
    Index target;
    Index next;
  };

  static bool is_request(const WaitNode& wait_node) {
    return wait_node.kind == WaitKind::use || wait_node.kind == WaitKind::acquire;
  }
  bool is_live(ProcessId process_id) const {
    return process_id == kInvalidIndex || vertices_[resources_.size() + process_id].is_live;
  }

  Index pop_vertex() {
    const Index vertex = worklist_.back();
    worklist_.pop_back();
    return vertex;
  }

  void initialize() {
    for (ResourceId resource_id = 0; resource_id < resources_.size(); ++resource_id) {
      if (resources_[resource_id].owner_kind != ResourceOwnerKind::host) continue;
      vertices_[resource_id].queue_head = resources_[resource_id].queue.front();
      worklist_.push_back(resource_id);
    }
    // Until build_graph(), the edges lead from each resource to the demand queues in which processes wait for it.
    for (const DemandNode& node : resources_.get_joint_tables().nodes) {
      if (vertices_[node.queue].queue_head != kInvalidIndex) add_edge(node.resource, node.queue);
    }
    for (WaitId wait_id = 0; wait_id < required_counts_.size(); ++wait_id) {
      const WaitNode& wait_node = state_.waits[wait_id];
      if (wait_node.state == WaitState::waiting)
        required_counts_[wait_id] = wait_node.kind == WaitKind::all ? wait_node.result : 1;
      if (wait_node.is_held && wait_node.process != kInvalidIndex)
        vertices_[wait_node.target].blocked_units += wait_node.amount;
    }
    for (ProcessId process_id = 0; process_id < state_.processes.capacity(); ++process_id) {
      const ProcessRecord& process_record = state_.processes[process_id];
      if (process_record.status == ProcessStatus::free) continue;
      const bool is_blocked = process_record.request != kInvalidIndex ? !is_request_active(process_record.request)
                                                                      : process_record.root != kInvalidIndex;
      if (process_record.status != ProcessStatus::waiting || !is_blocked) mark_live(process_id);
    }
    for (WaitId wait_id = 0; wait_id < required_counts_.size(); ++wait_id) {
      const WaitNode& wait_node = state_.waits[wait_id];
      if (wait_node.state == WaitState::waiting && can_complete_independently(wait_node)) mark_completable(wait_id);
    }
  }

  bool can_complete_independently(const WaitNode& wait_node) const {
    // A lone infinite timer waits for an interrupt, but one in a race is only an absent timeout.
    if (wait_node.kind == WaitKind::timer) return wait_node.time != kUnlimited || !wait_node.is_in_race;
    if (!is_request(wait_node)) return wait_node.kind != WaitKind::join && wait_node.first_child == kInvalidIndex;
    return is_request_active(wait_node.record);
  }

  bool is_request_active(RequestId request_id) const {
    const ResourceRequest& request = resources_.get_request(request_id);
    return request.has_timer || request.state != ResourceRequest::State::waiting;
  }

  void mark_completable(WaitId wait_id) {
    while (required_counts_[wait_id] > 0) {
      --required_counts_[wait_id];
      if (required_counts_[wait_id] > 0) return;
      const WaitNode& wait_node = state_.waits[wait_id];
      if (wait_node.parent == kInvalidIndex) return mark_live(wait_node.process);
      wait_id = wait_node.parent;
    }
  }

  void mark_live(ProcessId process_id) {
    if (is_live(process_id)) return;
    vertices_[resources_.size() + process_id].is_live = true;
    worklist_.push_back(resources_.size() + process_id);
  }

  void propagate_liveness(ProcessId process_id) {
    const ProcessRecord& process_record = state_.processes[process_id];
    for (WaitId join_id = process_record.joiners.first; join_id != kInvalidIndex;
         join_id = state_.waits[join_id].next) {
      mark_completable(join_id);
    }
    for (WaitId allocation_id = process_record.allocations.first; allocation_id != kInvalidIndex;
         allocation_id = state_.waits[allocation_id].next) {
      vertices_[state_.waits[allocation_id].target].blocked_units -= state_.waits[allocation_id].amount;
      worklist_.push_back(state_.waits[allocation_id].target);
    }
    if (process_record.root != kInvalidIndex) revisit_requested_resources(process_record.root);
  }

  // The requests of a live process may be withdrawn, which unblocks the requests behind them.
  void revisit_requested_resources(WaitId wait_id) {
    const WaitNode& wait_node = state_.waits[wait_id];
    if (is_request(wait_node)) worklist_.push_back(wait_node.target);
    for (WaitId child_id = wait_node.first_child; child_id != kInvalidIndex;
         child_id = state_.waits[child_id].next_sibling) {
      revisit_requested_resources(child_id);
    }
  }

  void advance_queue(ResourceId resource_id) {
    Vertex& vertex = vertices_[resource_id];
    for (Index edge = vertex.first_edge; edge != kInvalidIndex; edge = edges_[edge].next) {
      worklist_.push_back(edges_[edge].target);
    }
    for (; vertex.queue_head != kInvalidIndex; vertex.queue_head = resources_.get_request(vertex.queue_head).next) {
      const ResourceRequest& request = resources_.get_request(vertex.queue_head);
      if (can_start_eventually(request)) {
        const bool has_node = (request.owner & kProcessOwnerFlag) == 0;
        has_node ? mark_completable(request.owner) : mark_live(state_.get_request_process(request.owner));
      } else if (!request.has_timer && !is_live(state_.get_request_process(request.owner))) {
        return;
      }
    }
  }

  bool can_start_eventually(const ResourceRequest& request) const {
    const Resource& queue = resources_[request.resource];
    if (!queue.has_demand()) return can_be_granted(request.resource, request.amount, request.priority);
    if (has_pending_events_ && queue.has_intervention) return true;
    const bool is_any = queue.joint.end_alternative - queue.joint.first_alternative > 1;
    for (WaitId claim_id = state_.waits[request.owner].first_child; claim_id != kInvalidIndex;
         claim_id = state_.waits[claim_id].next_sibling) {
      const WaitNode& claim = state_.waits[claim_id];
      if (can_be_granted(claim.target, claim.amount, request.priority) == is_any) return is_any;
    }
    return !is_any;
  }

  // The units that customers and repairs hold, and the failed ones, are assumed to return.
  bool can_be_granted(ResourceId resource_id, double amount, double priority) const {
    const Resource& resource = resources_[resource_id];
    const double blocked_units = vertices_[resource_id].blocked_units;
    if (has_pending_events_ && resource.has_intervention) return true;
    const bool has_shifts = resource.schedule.get_next_time() != kUnlimited;
    const double max_capacity =
        has_pending_events_ && !resource.has_schedule
            ? resource.max_capacity
            : std::max(resource.capacity, has_shifts ? resource.schedule.get_max_future_value() : 0);
    // A request above the capacity waits for set_capacity(), and not for a holder.
    if (blocked_units + amount <= max_capacity || amount > max_capacity) return true;
    if (resource.holders.empty()) return false;
    const double min_capacity =
        std::min(resource.capacity, has_shifts ? resource.schedule.get_min_future_value() : kUnlimited);
    const bool can_evict_holder = resources_.get_request(resource.holders.back()).priority > priority &&
                                  (resource.in_use > blocked_units || max_capacity > resource.capacity);
    return can_evict_holder || min_capacity < resource.in_use;
  }

  void build_graph() {
    for (ProcessId process_id = 0; process_id < state_.processes.capacity(); ++process_id) {
      const RequestId request_id = state_.processes[process_id].request;
      if (request_id != kInvalidIndex && !is_live(process_id))
        add_edge(resources_.size() + process_id, resources_.get_request(request_id).resource);
    }
    for (WaitId wait_id = 0; wait_id < required_counts_.size(); ++wait_id) {
      const WaitNode& wait_node = state_.waits[wait_id];
      if ((!wait_node.is_held && required_counts_[wait_id] == 0) || is_live(wait_node.process)) continue;
      const Index process_vertex = resources_.size() + wait_node.process;
      if (wait_node.is_held) {
        add_edge(wait_node.target, process_vertex);
      } else if (is_request(wait_node)) {
        if (wait_node.first_child == kInvalidIndex) add_edge(process_vertex, wait_node.target);
        for (WaitId claim_id = wait_node.first_child; claim_id != kInvalidIndex;
             claim_id = state_.waits[claim_id].next_sibling) {
          const WaitNode& claim = state_.waits[claim_id];
          if (!can_be_granted(claim.target, claim.amount, wait_node.priority)) add_edge(process_vertex, claim.target);
        }
      } else if (wait_node.kind == WaitKind::join) {
        add_edge(process_vertex, resources_.size() + wait_node.target);
      }
    }
  }

  void add_edge(Index source_index, Index target_index) {
    edges_.push_back({target_index, vertices_[source_index].first_edge});
    vertices_[source_index].first_edge = edges_.size() - 1;
    ++vertices_[target_index].in_degree;
  }

  // Kahn's algorithm: afterwards only the vertices that a cycle reaches have a positive in-degree.
  void remove_acyclic_vertices() {
    for (Index vertex = 0; vertex < vertices_.size(); ++vertex) {
      if (vertices_[vertex].in_degree == 0) worklist_.push_back(vertex);
    }
    while (!worklist_.empty()) {
      for (Index edge = vertices_[pop_vertex()].first_edge; edge != kInvalidIndex; edge = edges_[edge].next) {
        if (--vertices_[edges_[edge].target].in_degree == 0) worklist_.push_back(edges_[edge].target);
      }
    }
  }

  const ProcessState& state_;
  const Resources& resources_;
  bool has_pending_events_;
  std::vector<Vertex> vertices_;
  // For each wait, how many more of its children must be completable. It is 1 for a leaf, and 0 once completable.
  std::vector<std::uint32_t> required_counts_;
  TrivialVector<Index> worklist_;
  TrivialVector<Edge> edges_;
};

}  // namespace

[[gnu::noinline]] ProcessDiagnostics diagnose_processes(const ProcessState& state, const Resources& resources,
                                                        const Scheduler& scheduler) {
  constexpr std::size_t kBytesPerRecord = 48;
  ProcessDiagnostics diagnostics;
  if (state.process_count == 0) return diagnostics;
  if (!can_allocate(kBytesPerRecord * (resources.size() + state.processes.capacity() + state.waits.capacity()))) {
    diagnostics.status = Status::out_of_memory;
    return diagnostics;
  }
  DeadlockAnalysis(state, resources, scheduler.size() > 0).run(diagnostics);
  for (ResourceId resource_id = 0; resource_id < resources.size(); ++resource_id) {
    if (resources[resource_id].owner_kind == ResourceOwnerKind::host && !resources[resource_id].has_demand() &&
        is_overloaded(resource_id, resources, scheduler.now()) &&
        !std::ranges::binary_search(diagnostics.deadlocked_resources, resource_id)) {
      diagnostics.overloaded_resources.push_back(resource_id);
    }
  }
  return diagnostics;
}

}  // namespace tickless::core
