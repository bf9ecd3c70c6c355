#include "tickless/detail/parallel.hpp"

#include <algorithm>
#include <atomic>
#include <exception>
#include <mutex>
#include <thread>
#include <vector>

namespace tickless::detail {

void run_on_threads(std::size_t job_count, unsigned thread_count, const std::function<void()>& run_jobs) {
  const std::size_t requested_count = thread_count > 0 ? thread_count : std::thread::hardware_concurrency();
  const std::size_t total_count = std::min(requested_count, job_count);
  std::vector<std::thread> threads;
  threads.reserve(total_count);
  try {
    while (threads.size() + 1 < total_count) threads.emplace_back(run_jobs);
  } catch (const std::exception&) {  // NOLINT(bugprone-empty-catch): fewer threads produce the same result
  }
  run_jobs();
  for (std::thread& thread : threads) thread.join();
}

void run_in_parallel(std::size_t job_count, unsigned thread_count, const std::function<void(std::size_t)>& run_job) {
  std::atomic<std::size_t> next_index = 0;
  std::mutex error_mutex;
  std::exception_ptr error;
  std::size_t error_index = job_count;
  run_on_threads(job_count, thread_count, [&] {
    for (std::size_t index = next_index++; index < job_count; index = next_index++) {
      try {
        run_job(index);
      } catch (...) {
        next_index = job_count;
        const std::lock_guard lock(error_mutex);
        if (index < error_index) error = std::current_exception();
        error_index = std::min(error_index, index);
      }
    }
  });
  if (error) std::rethrow_exception(error);
}

}  // namespace tickless::detail
