// The enums of the event queue. The build generates their TypeScript constants from these bindings.
#include <emscripten/bind.h>

#include "tickless/event/scheduler.hpp"

namespace tickless::wasm {

EMSCRIPTEN_BINDINGS(event_enums) {
  using core::EventKind;
  emscripten::enum_<EventKind>("EventKind")
      .value("user", EventKind::user)
      .value("detailed", EventKind::detailed)
      .value("series", EventKind::series)
      .value("wake", EventKind::wake)
      .value("lateWake", EventKind::late_wake)
      .value("workCompleted", EventKind::work_completed)
      .value("timeout", EventKind::timeout)
      .value("shift", EventKind::shift)
      .value("eviction", EventKind::eviction)
      .value("arrival", EventKind::arrival)
      .value("sharingCompleted", EventKind::sharing_completed)
      .value("serviceCompleted", EventKind::service_completed)
      .value("renege", EventKind::renege)
      .value("transfer", EventKind::transfer)
      .value("setupCompleted", EventKind::setup_completed)
      .value("visitTimeout", EventKind::visit_timeout)
      .value("saturatedArrival", EventKind::saturated_arrival)
      .value("failure", EventKind::failure)
      .value("repairCompleted", EventKind::repair_completed)
      .value("eligibility", EventKind::eligibility)
      .value("notification", EventKind::notification);

  using core::EventPhase;
  emscripten::enum_<EventPhase>("EventPhase")
      .value("shift", EventPhase::shift)
      .value("ordinary", EventPhase::ordinary)
      .value("repair", EventPhase::repair)
      .value("failure", EventPhase::failure)
      .value("transfer", EventPhase::transfer)
      .value("arrival", EventPhase::arrival)
      .value("eviction", EventPhase::eviction)
      .value("eligibility", EventPhase::eligibility)
      .value("timeout", EventPhase::timeout);

  using core::Status;
  emscripten::enum_<Status>("Status")
      .value("ok", Status::ok)
      .value("invalidTime", Status::invalid_time)
      .value("limit", Status::limit)
      .value("outOfMemory", Status::out_of_memory)
      .value("notPending", Status::not_pending);

  using ChangeType = core::JournalEntry::Type;
  emscripten::enum_<ChangeType>("ChangeType")
      .value("schedule", ChangeType::schedule)
      .value("cancel", ChangeType::cancel)
      .value("reschedule", ChangeType::reschedule);
}

}  // namespace tickless::wasm
