#include <cmath>

#include "tickless/detail/store_base.hpp"

namespace tickless {

void detail::PutAwaitable::add_node(detail::ProcessRuntime& runtime, core::WaitPosition wait_position) {
  runtime.check_creator(creator_.get());
  const core::WaitId wait_id =
      runtime.get_index(runtime.get_machine().add_put(wait_position, store_, priority_.value, key_hash_));
  runtime.get_item(runtime.get_machine().get_wait(wait_id).record) = std::move(item_);
}

namespace detail {

bool GetWaitBase::try_get(ProcessRuntime& runtime) {
  runtime.get_slot(id_).error = nullptr;
  runtime.drain_actions(runtime.get_machine().try_get(id_));
  if (const std::exception_ptr error = std::exchange(runtime.get_slot(id_).error, nullptr)) {
    std::rethrow_exception(error);
  }
  return runtime.get_machine().get_wait(id_).result != core::kInvalidIndex;
}

StoreBase::StoreBase(Simulation& sim, double capacity, bool has_stateful_filters, std::string_view name)
    : ObjectHandle(sim) {
  if (!(capacity >= 1) || capacity != std::trunc(capacity)) {
    throw_invalid_argument("capacity must be an integer, 1 or more", capacity, now());
  }
  auto& stores = get_kernel().buffers.stores;
  if (const core::Status status = core::check_can_append(stores); status != core::Status::ok) {
    throw_capacity_error(status, {core::kMaxObjectCount, "stores"}, now());
  }
  id_ = static_cast<core::Index>(stores.size());
  stores.emplace_back(capacity, now()).retest_budget.has_stateful_filters = has_stateful_filters;
  runtime_->store_names.add_buffer(name, "store", id_);
}

bool StoreBase::try_put_box(AnyBox item, double key_hash, Priority priority) const {
  ProcessRuntime& runtime = *runtime_;
  runtime.check_modifiable();
  const core::Index entry_index = runtime.get_index(runtime.get_machine().try_put(id_, priority.value, key_hash));
  if (entry_index != core::kInvalidIndex) runtime.get_item(entry_index) = std::move(item);
  runtime.commit();
  return entry_index != core::kInvalidIndex;
}

Wait StoreBase::start_put(AnyBox item, double key_hash, std::function<void()>&& on_complete, Priority priority) const {
  if (on_complete || !get_store().can_put()) {
    return start_callback(*runtime_, PutAwaitable(runtime_, id_, std::move(item), key_hash, priority),
                          std::move(on_complete));
  }
  try_put_box(std::move(item), key_hash, priority);
  return {};
}

std::vector<const RefCounted*> StoreBase::list_boxes() const {
  const core::StoreEntries& store_entries = get_kernel().buffers.entries;
  std::vector<const RefCounted*> boxes;
  for (core::Index entry_index = get_store().get_items().front(); entry_index != core::kInvalidIndex;
       entry_index = store_entries[entry_index].next) {
    boxes.push_back(runtime_->get_item(entry_index).get());
  }
  return boxes;
}

}  // namespace detail
}  // namespace tickless
