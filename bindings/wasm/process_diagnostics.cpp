// Descriptions of processes: the labels of their events, and the deadlock and overload analysis.
#include <emscripten/bind.h>
#include <emscripten/emscripten.h>

#include "marshalling.hpp"
#include "tickless/kernel/kernel.hpp"
#include "tickless/process/diagnostics.hpp"

namespace tickless::wasm {

using core::HostActionKind;
using core::Index;
using core::Kernel;
using core::ProcessId;
using core::WaitMachine;

namespace {

// What a wake event does, for its label.
enum class WakeLabel : std::uint8_t { timeout, until, resume, interrupt, error };

struct DiagnosticsValue {
  bool is_out_of_memory = false;
  std::uint32_t deadlocked_process_count = 0;
  NumberArray deadlocked_resources{emscripten::val::undefined()};
  NumberArray overloaded_resources{emscripten::val::undefined()};
};

DiagnosticsValue diagnose_processes(Kernel& kernel) {
  const auto result = core::diagnose_processes(kernel.processes, kernel.resources, kernel.scheduler);
  return {result.status != core::Status::ok, result.deadlocked_process_count, copy_to_js(result.deadlocked_resources),
          copy_to_js(result.overloaded_resources)};
}

}  // namespace

extern "C" {

/// Returns whether diagnoseProcesses would report a diagnostic. It creates no JavaScript object.
EMSCRIPTEN_KEEPALIVE bool has_process_diagnostics(Kernel* kernel) {
  const auto result = core::diagnose_processes(kernel->processes, kernel->resources, kernel->scheduler);
  return result.status != core::Status::ok || result.deadlocked_process_count > 0 ||
         !result.overloaded_resources.empty();
}

/// Returns the process of a process event. Writes its WakeLabel, or the resource of a request's timer, to the first
/// result field.
EMSCRIPTEN_KEEPALIVE ProcessId describe_process_event(Kernel* kernel, core::EventKind kind, Index target_index) {
  const core::ProcessState& state = kernel->processes;
  if (kind == core::EventKind::work_completed || kind == core::EventKind::timeout) {
    const core::ResourceRequest& request = kernel->resources.get_request(target_index);
    result_buffer[0] = request.resource;
    return state.get_request_process(request.owner);
  }
  const core::WakeReason reason = WaitMachine::get_wake_reason(target_index);
  Index subject_index = WaitMachine::get_wake_subject(target_index);
  WakeLabel label = WakeLabel::resume;
  if (reason == core::WakeReason::timer_node) {
    label = state.waits[subject_index].result == 1 ? WakeLabel::timeout : WakeLabel::until;
    subject_index = state.waits[subject_index].process;
  } else if (reason == core::WakeReason::sleep) {
    label = state.processes[subject_index].is_sleep_relative ? WakeLabel::timeout : WakeLabel::until;
  } else if (reason == core::WakeReason::error) {
    label = state.processes[subject_index].outcome == HostActionKind::fail ? WakeLabel::error : WakeLabel::interrupt;
  }
  result_buffer[0] = static_cast<double>(label);
  return subject_index;
}
}

EMSCRIPTEN_BINDINGS(process_diagnostics) {
  emscripten::enum_<WakeLabel>("WakeLabel")
      .value("timeout", WakeLabel::timeout)
      .value("until", WakeLabel::until)
      .value("resume", WakeLabel::resume)
      .value("interrupt", WakeLabel::interrupt)
      .value("error", WakeLabel::error);
  emscripten::value_object<DiagnosticsValue>("ProcessDiagnostics")
      .field("isOutOfMemory", &DiagnosticsValue::is_out_of_memory)
      .field("deadlockedProcessCount", &DiagnosticsValue::deadlocked_process_count)
      .field("deadlockedResources", &DiagnosticsValue::deadlocked_resources)
      .field("overloadedResources", &DiagnosticsValue::overloaded_resources);
  emscripten::function("diagnoseProcesses", &diagnose_processes);
}

}  // namespace tickless::wasm
