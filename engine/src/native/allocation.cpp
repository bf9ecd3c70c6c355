#include "tickless/allocation.hpp"

#include "tickless/process.hpp"

namespace tickless {

void Claim::release() const {
  if (!held()) return;
  detail::ProcessRuntime& runtime = *runtime_;
  runtime.check_modifiable();
  runtime.invalidate_allocation(id_);
  runtime.get_machine().release_allocation(id_);
  runtime.commit();
}

void Allocation::release_on_destruction() noexcept {
  detail::ProcessRuntime& runtime = *claim_.runtime_;
  if (!runtime.is_in_predicate()) return release();
  runtime.defer_destruction(detail::make_ref<detail::Box<Allocation>>(std::move(*this)));
}

void Allocation::hand_to(const ProcessHandle& process) {
  const detail::CoroutineProcess& owner_process = process.get_process();
  if (!held()) return;
  detail::ProcessRuntime& runtime = *claim_.runtime_;
  runtime.check_modifiable();
  if (&owner_process.get_runtime() != &runtime || owner_process.is_done()) {
    throw Error(Error::Code::invalid_argument, "hand_to requires an unfinished process of the same simulation",
                runtime.now());
  }
  runtime.get_machine().transfer_allocation(claim_.id_, owner_process.id);
}

void Allocation::mark_returned(const detail::Waiter& process) const {
  if (!held()) return;
  detail::ProcessRuntime& runtime = *claim_.runtime_;
  if (runtime.find_waiter(runtime.get_machine().get_wait(claim_.id_).process) == &process) {
    runtime.get_machine().mark_returned(claim_.id_);
  }
}

// Makes the running process the owner of an allocation that was returned while no process waited for it.
void Allocation::adopt_if_unowned(const detail::ProcessRuntime& runtime) const {
  if (claim_.runtime_.get() != &runtime || !held()) return;
  if (runtime.get_machine().get_wait(claim_.id_).process != core::kInvalidIndex) return;
  runtime.get_machine().transfer_allocation(claim_.id_, runtime.running_process->id);
}

}  // namespace tickless
