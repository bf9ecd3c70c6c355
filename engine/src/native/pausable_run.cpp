#include <cmath>
#include <utility>

#include "tickless/detail/message_format.hpp"
#include "tickless/detail/network_output.hpp"
#include "tickless/pausable_run.hpp"
#include "tickless/snapshot/snapshot_format.hpp"

namespace tickless {
namespace {

void throw_snapshot_error(const core::SnapshotError& error) {
  using enum core::SnapshotError::Code;
  if (!error.has_failed()) return;
  if (error.code == invalid_snapshot) throw Error(Error::Code::invalid_snapshot, error.message);
  throw Error(error.code == limit_exceeded ? Error::Code::limit_exceeded : Error::Code::invalid_argument,
              error.message);
}

void throw_run_error(const core::NetworkError& error, double now) {
  if (error.code != core::NetworkErrorCode::none) throw detail::create_network_error(error, now);
}

std::unique_ptr<core::ResumableRun> take_run(core::RunResult result) {
  throw_snapshot_error(result.error);
  return std::move(result.run);
}

core::SnapshotSections open_valid_snapshot(std::span<const std::uint8_t> snapshot) {
  core::SnapshotSections sections = core::open_snapshot(snapshot);
  throw_snapshot_error(sections.error);
  return sections;
}

}  // namespace

PausableRun::PausableRun(const CompiledNetwork& network, const PausableRunOptions& options) {
  const double warmup = options.warmup.value_or(network.model()->warmup);
  if (!std::isfinite(warmup) || warmup < 0)
    detail::throw_invalid_argument("warmup must be a finite time, 0 or more", warmup, {});
  run_ = std::make_unique<core::ResumableRun>(
      network.model(), core::RunSettings{options.seed, options.replication, options.replication, warmup});
  throw_run_error(run_->error(), 0);
}

PausableRun::PausableRun(const CompiledNetwork& network, std::span<const std::uint8_t> snapshot)
    : run_(take_run(core::restore_snapshot(network.model(), open_valid_snapshot(snapshot).state))) {}

PausableRun::PausableRun(std::unique_ptr<core::ResumableRun> run) : run_(std::move(run)) {}
PausableRun::PausableRun(PausableRun&& other) noexcept = default;
PausableRun& PausableRun::operator=(PausableRun&& other) noexcept = default;
PausableRun::~PausableRun() = default;

double PausableRun::now() const { return run_->get_kernel().scheduler.now(); }

SimulationReport::Reason PausableRun::run_until(std::optional<double> until) {
  const core::CompiledNetwork& model = *run_->get_model();
  if (!until) until = model.until;
  if (until && !(std::isfinite(*until) && *until >= now()))
    detail::throw_invalid_argument("until must be a finite time, and not in the past", *until, now());
  if (!until && !model.endless_cause.empty())
    throw Error(Error::Code::endless_model, detail::format_message(model.endless_cause));
  throw_run_error(run_->set_end_time(until.value_or(kUnlimited)), now());
  core::NetworkRunStatus status = core::NetworkRunStatus::progress;
  while (status == core::NetworkRunStatus::progress) status = run_->advance();
  throw_run_error(run_->error(), now());
  return reason_.emplace(detail::get_stop_reason(status));
}

SimulationReport PausableRun::get_report() {
  using Reason = SimulationReport::Reason;
  const core::Scheduler& scheduler = run_->get_kernel().scheduler;
  NetworkReport report = detail::create_network_report(run_->get_kernel(), 0, run_->settings.warmup);
  const Reason reason = reason_.value_or(report.deadlock.empty() ? Reason::until : Reason::deadlock);
  return {std::move(report), reason, now(), scheduler.get_event_count(), scheduler.get_fingerprint()};
}

PausableRun PausableRun::fork(const ForkOptions& options) const {
  throw_run_error(run_->error(), now());
  return PausableRun(take_run(core::fork_run(
      *run_, {options.replication, options.network ? options.network->model() : nullptr, options.reset_stats})));
}

std::vector<std::uint8_t> PausableRun::save_snapshot(std::string_view model_json) const {
  throw_run_error(run_->error(), now());
  const std::vector<std::uint8_t> model_bytes(model_json.begin(), model_json.end());
  const core::SnapshotBytes snapshot = core::save_snapshot(*run_, model_bytes);
  throw_snapshot_error(snapshot.error);
  return {snapshot.bytes.begin(), snapshot.bytes.end()};
}

std::string read_snapshot_model(std::span<const std::uint8_t> snapshot) {
  const std::span<const std::uint8_t> model_json = open_valid_snapshot(snapshot).model_json;
  return {model_json.begin(), model_json.end()};
}

}  // namespace tickless
