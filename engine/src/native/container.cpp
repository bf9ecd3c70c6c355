#include "tickless/container.hpp"

#include <cmath>

namespace tickless {

Container::Container(Simulation& sim, const ContainerOptions& options) : ObjectHandle(sim) {
  const auto [capacity, level, name] = options;
  if (!(capacity > 0)) detail::throw_invalid_argument("capacity must be greater than 0", capacity, now());
  if (!(level >= 0 && level <= capacity) || std::isinf(level)) {
    detail::throw_invalid_argument("level must be finite, and from 0 to the capacity", level, now());
  }
  auto& containers = get_kernel().buffers.containers;
  if (const core::Status status = core::check_can_append(containers); status != core::Status::ok) {
    detail::throw_capacity_error(status, {core::kMaxObjectCount, "containers"}, now());
  }
  id_ = static_cast<core::Index>(containers.size());
  containers.emplace_back(capacity, level, now());
  runtime_->container_names.add_buffer(name, "container", id_);
}

TransferWait Container::create_wait(double level_change, Priority priority) const {
  if (!runtime_->is_in_process()) return TransferWait(start_transfer(level_change, nullptr, priority));
  return {runtime_, id_, level_change, priority};
}

}  // namespace tickless
