#pragma once

#include <cstddef>
#include <functional>

// In both functions, `thread_count` includes the calling thread, and 0 means one thread for each core.
namespace tickless::detail {

/// Calls `run_jobs`, which must not throw, on up to `job_count` threads, and returns when every call has returned.
void run_on_threads(std::size_t job_count, unsigned thread_count, const std::function<void()>& run_jobs);

/// Calls `run_job` with each index below `job_count`. If calls throw, it starts no further job, and rethrows the
/// exception of the lowest index, which does not depend on the number of threads.
void run_in_parallel(std::size_t job_count, unsigned thread_count, const std::function<void(std::size_t)>& run_job);

}  // namespace tickless::detail
