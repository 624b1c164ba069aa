// What /proc shows of the cpu backend's workers.
#ifndef STRAKE_TESTS_CPU_WORKERS_H
#define STRAKE_TESTS_CPU_WORKERS_H

#include <chrono>
#include <filesystem>
#include <fstream>
#include <string>
#include <thread>

namespace strake_test {

// A letter for each worker: R if it is running, S if it is asleep.
inline std::string worker_states() {
  const std::string name = "(strake) ";
  std::string states;
  for (const auto &task : std::filesystem::directory_iterator("/proc/self/task")) {
    std::string line;
    std::getline(std::ifstream(task.path() / "stat"), line);
    const size_t at = line.find(name);
    if (at != std::string::npos) states += line.at(at + name.size());
  }
  return states;
}

// The deadline only keeps a failure from hanging.
template <typename Condition>
bool eventually(Condition holds) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
  while (!holds()) {
    if (std::chrono::steady_clock::now() > deadline) return false;
    std::this_thread::sleep_for(std::chrono::microseconds(200));
  }
  return true;
}

}  // namespace strake_test

#endif
