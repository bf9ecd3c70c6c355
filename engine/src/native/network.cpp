// Compilation and simulate(). attached_network.cpp has attach().
#include "tickless/network.hpp"

#include <cmath>
#include <utility>

#include "tickless/detail/message_format.hpp"
#include "tickless/detail/network_output.hpp"
#include "tickless/kernel/model_check.hpp"
#include "tickless/kernel/network_run.hpp"
#include "tickless/model/offered_load.hpp"

namespace tickless {
namespace {

class ProblemCollector final : public core::ProblemReporter {
 public:
  std::vector<ModelProblem> problems;

 private:
  void on_problem(const core::ModelPath& path, const core::Message& cause, std::uint32_t /*column*/) override {
    const std::string path_text = detail::format_path(path);
    problems.push_back({path_text, path_text + ' ' + detail::format_message(cause)});
  }
};

std::string join_problem_messages(const std::vector<ModelProblem>& problems) {
  std::string text;
  for (const ModelProblem& problem : problems) text += (text.empty() ? "" : "\n") + problem.message;
  return text;
}

[[noreturn]] void throw_invalid_time_error(const char* format, std::initializer_list<core::MessageArgument> arguments) {
  throw Error(Error::Code::invalid_argument, detail::format_message(core::Message(format, arguments)));
}

core::NetworkRunOptions resolve_run_options(const core::CompiledNetwork& model, const SimulateOptions& options) {
  const std::optional<double> until = options.until ? options.until : model.until;
  const double warmup = options.warmup.value_or(model.warmup);
  const auto is_time = [](double time) { return std::isfinite(time) && time >= 0; };
  if (until && !is_time(*until)) throw_invalid_time_error("until must be a finite time, 0 or more; got {}", {*until});
  if (!is_time(warmup)) throw_invalid_time_error("warmup must be a finite time, 0 or more; got {}", {warmup});
  if (until && warmup > 0 && warmup >= *until) {
    throw_invalid_time_error("until includes the warm-up, so it must be above {}; got {}", {warmup, *until});
  }
  if (!until && !model.endless_cause.empty()) {
    throw Error(Error::Code::endless_model, detail::format_message(model.endless_cause));
  }
  return {options.seed, options.replication, until.value_or(kUnlimited), warmup, static_cast<bool>(options.visit_log)};
}

}  // namespace

void detail::deliver_visits(const core::CompiledNetwork& model, const std::vector<std::string>& extra_texts,
                            std::span<const double> rows, const VisitCallback& callback) {
  using Column = core::VisitColumn;
  for (; !rows.empty(); rows = rows.subspan(Column::first_attribute + model.attributes.size())) {
    const auto get_index = [&](std::size_t column) { return static_cast<std::size_t>(rows[column]); };
    const std::size_t source_index = get_index(Column::source);
    Visit visit{get_index(Column::customer),
                (source_index < model.sources.size() ? model.sources[source_index] : model.injection_source).name,
                model.stations[get_index(Column::station)].name,
                rows[Column::arrival_time],
                rows[Column::start_time],
                rows[Column::end_time],
                static_cast<VisitOutcome>(get_index(Column::outcome)),
                {}};
    std::size_t column = Column::first_attribute;
    for (const auto& [name, type] : model.attributes) {
      AttributeValue& value = visit.attributes[name] = rows[column];
      if (type == core::ValueType::text) {
        const std::size_t index = get_index(column);
        value = index < model.texts.size() ? model.texts[index] : extra_texts[index - model.texts.size()];
      }
      ++column;
    }
    callback(visit);
  }
}

Error detail::create_network_error(const core::NetworkError& error, std::optional<double> now) {
  using enum core::NetworkErrorCode;
  if (error.code == out_of_memory) return {Error::Code::out_of_memory, "out of memory", now};
  Error::Code code = Error::Code::invalid_argument;
  if (error.code == limit_exceeded) code = Error::Code::limit_exceeded;
  if (error.code == sequence_exhausted) code = Error::Code::sequence_exhausted;
  if (error.code == endless_model) code = Error::Code::endless_model;
  return {code, format_message(error.message), now};
}

SimulationReport::Reason detail::get_stop_reason(core::NetworkRunStatus status) {
  using Reason = SimulationReport::Reason;
  if (status == core::NetworkRunStatus::deadlock) return Reason::deadlock;
  return status == core::NetworkRunStatus::until ? Reason::until : Reason::empty;
}

ModelError::ModelError(std::vector<ModelProblem> problems)
    : Error(Code::invalid_model, join_problem_messages(problems)), problems_(std::move(problems)) {}

std::vector<ModelProblem> check_model(NetworkSpec spec) {
  ProblemCollector collector;
  static_cast<void>(core::compile_and_check_network(std::move(spec), core::UnreadLists::reject, collector));
  return std::move(collector.problems);
}

CompiledNetwork::CompiledNetwork(NetworkSpec spec) {
  ProblemCollector collector;
  model_ = core::compile_and_check_network(std::move(spec), core::UnreadLists::reject, collector);
  if (!model_) throw ModelError(std::move(collector.problems));
}

std::map<std::string, double> CompiledNetwork::compute_offered_loads(double start_time, double end_time) const {
  if (!(start_time >= 0 && start_time < end_time)) {
    throw_invalid_time_error("start_time must be 0 or more, and below end_time ({}); got {}", {end_time, start_time});
  }
  const core::TrivialVector<double> loads = core::compute_offered_loads(*model_, {start_time, end_time});
  std::map<std::string, double> loads_by_name;
  for (core::Index index = 0; index < model_->get_pool_count(); ++index) {
    loads_by_name[model_->get_pool(index).name] = loads[index] == core::kUnknownLoad ? std::nan("") : loads[index];
  }
  return loads_by_name;
}

SimulationReport simulate(const CompiledNetwork& network, const SimulateOptions& options) {
  using enum core::NetworkRunStatus;
  const core::NetworkRunOptions run_options = resolve_run_options(*network.model(), options);
  core::NetworkRun run(network.model(), run_options);
  core::Kernel& kernel = run.get_kernel();
  const core::Scheduler& scheduler = kernel.scheduler;
  core::NetworkRunStatus status = progress;
  while (status == progress || status == visit_log_full) {
    status = run.advance();
    for (core::NetworkInstance& instance : kernel.networks.instances) {
      detail::deliver_visits(*instance.model, {}, instance.visits, options.visit_log);
      instance.visits.clear();
    }
    if (status == failed) throw detail::create_network_error(run.error(), scheduler.now());
    if (status != visit_log_full && options.on_progress) options.on_progress(scheduler.now());
  }
  return {detail::create_network_report(kernel, 0, run_options.warmup), detail::get_stop_reason(status),
          scheduler.now(), scheduler.get_event_count(), scheduler.get_fingerprint()};
}

SimulationReport simulate(NetworkSpec spec, const SimulateOptions& options) {
  return simulate(CompiledNetwork(std::move(spec)), options);
}

}  // namespace tickless
