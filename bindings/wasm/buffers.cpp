// The creation, state and statistics of stores and containers. kInvalidIndex is -1 in JavaScript.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include "statistics.hpp"
#include "tickless/kernel/kernel.hpp"

namespace tickless::wasm {

using core::Index;
using core::Kernel;

extern "C" {

EMSCRIPTEN_KEEPALIVE Index get_first_item(Kernel* kernel, Index id) {
  return kernel->buffers.stores[id].get_items().front();
}

EMSCRIPTEN_KEEPALIVE Index get_next_item(Kernel* kernel, Index entry_index) {
  return kernel->buffers.entries[entry_index].next;
}

EMSCRIPTEN_KEEPALIVE double get_store_size(Kernel* kernel, Index id) {
  return kernel->buffers.stores[id].get_level().value();
}

EMSCRIPTEN_KEEPALIVE Index count_store_waiters(Kernel* kernel, Index id, bool is_put) {
  const core::Store& store = kernel->buffers.stores[id];
  return is_put ? store.get_pending_puts().size() : store.count_waiting_gets();
}

EMSCRIPTEN_KEEPALIVE bool is_valid_transfer_amount(Kernel* kernel, Index id, double amount) {
  return kernel->buffers.containers[id].is_valid_amount(amount);
}

EMSCRIPTEN_KEEPALIVE double get_container_level(Kernel* kernel, Index id) {
  return kernel->buffers.containers[id].get_level().value();
}

EMSCRIPTEN_KEEPALIVE Index count_container_waiters(Kernel* kernel, Index id, bool is_put) {
  const core::Container& container = kernel->buffers.containers[id];
  return (is_put ? container.get_pending_puts() : container.get_pending_gets()).size();
}
}

namespace {

// Returns the new buffer's index, or a negated Status.
template <class Buffer>
std::int32_t append_buffer(std::vector<Buffer>& buffers, const Buffer& buffer) {
  const core::Status status = core::check_can_append(buffers);
  if (status != core::Status::ok) return -static_cast<std::int32_t>(status);
  buffers.push_back(buffer);
  return static_cast<std::int32_t>(buffers.size() - 1);
}

std::int32_t add_store(Kernel& kernel, double capacity, bool has_stateful_filters) {
  core::Store store(capacity, kernel.scheduler.now());
  store.retest_budget.has_stateful_filters = has_stateful_filters;
  return append_buffer(kernel.buffers.stores, store);
}

std::int32_t add_container(Kernel& kernel, double capacity, double level) {
  return append_buffer(kernel.buffers.containers, {capacity, level, kernel.scheduler.now()});
}

core::LevelSummary get_store_summary(Kernel& kernel, Index id) {
  return kernel.buffers.stores[id].get_level().compute_summary(kernel.scheduler.now());
}

core::LevelSummary get_container_summary(Kernel& kernel, Index id) {
  return kernel.buffers.containers[id].get_level().compute_summary(kernel.scheduler.now());
}

}  // namespace

EMSCRIPTEN_BINDINGS(buffers) {
  emscripten::function("addStore", &add_store);
  emscripten::function("addContainer", &add_container);
  emscripten::function("getStoreSummary", &get_store_summary);
  emscripten::function("getContainerSummary", &get_container_summary);
}

}  // namespace tickless::wasm
