#include "cpu/timing.h"

#include <chrono>
#include <filesystem>
#include <fstream>
#include <thread>

namespace bench::cpu {
namespace {

using namespace std::chrono_literals;
using Clock = std::chrono::steady_clock;

int running_threads() {
  int running = 0;
  std::error_code no_procfs;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task", no_procfs)) {
    std::string status;
    std::getline(std::ifstream(task.path() / "stat"), status);
    running += status.find(") R ") != std::string::npos;
  }
  return running;
}

// A pool spins for milliseconds after a call, on the cores that the next contender needs.
void wait_for_idle_pools() {
  const auto deadline = Clock::now() + 200ms;  // a pool can be told to spin for ever
  while (running_threads() > 1 && Clock::now() < deadline) std::this_thread::sleep_for(500us);
}

double median_over(Clock::duration span, const std::function<void()> &call) {
  std::vector<double> samples;
  for (const auto end = Clock::now() + span; samples.size() < 3 || Clock::now() < end;)
    samples.push_back(wall_seconds(call));
  return median(samples);
}

double time_long_call(const std::function<void()> &call) {
  wait_for_idle_pools();
  return wall_seconds(call);
}

double time_short_calls(const std::function<void()> &call) {
  wait_for_idle_pools();
  median_over(1ms, call);  // wakes this contender's own pool and warms its caches
  return median_over(2ms, call);
}

}  // namespace

Timing timing_for(size_t n) {
  if (n < 10'000'000) return {7, time_short_calls};
  return {n > 10'000'000 ? 5 : 7, time_long_call};
}

Timing timing_of_at_most(size_t calls) {
  const auto time_calls = [=](const std::function<void()> &call) {
    wait_for_idle_pools();
    const auto end = Clock::now() + 12ms;
    std::vector<double> samples;
    do {
      samples.push_back(wall_seconds(call));
    } while (samples.size() < calls && Clock::now() < end);
    // The first wakes this contender's own pool.
    return median({samples.begin() + (samples.size() > 1), samples.end()});
  };
  return {3, time_calls};
}

}  // namespace bench::cpu
