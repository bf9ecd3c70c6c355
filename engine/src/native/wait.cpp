#include "tickless/wait.hpp"

namespace tickless {

bool Wait::cancel() {
  detail::Waiter* waiter = runtime_ && !runtime_->is_stale() ? runtime_->find_waiter(id_) : nullptr;
  if (waiter == nullptr || waiter->serial != serial_) return false;
  detail::ProcessRuntime& runtime = *runtime_;
  runtime.check_modifiable();
  if (runtime.get_machine().get_process(id_).status != core::ProcessStatus::waiting) return false;
  runtime.defer_destruction(runtime.finish_waiter(*waiter, false));
  runtime.commit();
  return true;
}

}  // namespace tickless
