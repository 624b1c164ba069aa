// The thread pool's promises to a task.
#include <gtest/gtest.h>

#include <atomic>
#include <csignal>
#include <functional>
#include <vector>

#include "cpu_workers.h"

extern "C" {
#include "backend/cpu/threads/pool.h"
}

namespace strake_test {
namespace {

using Task = std::function<void(size_t member)>;

void run(size_t threads, Task task) {
  strake_cpu_pool_run(
      threads, [](void *context, size_t member) { (*static_cast<Task *>(context))(member); },
      &task);
}

// Keeps the task open until every member has joined it.
bool run_with_all(size_t threads, const Task &task) {
  std::atomic<size_t> joined = 0;
  bool all_joined = false;
  run(threads, [&](size_t member) {
    joined++;
    task(member);
    if (member == 0) all_joined = eventually([&] { return joined == threads; });
  });
  return all_joined;
}

bool all_asleep() { return worker_states().find_first_not_of('S') == std::string::npos; }

// Past 32 workers, two share a bit of the mask that wakes them.
TEST(CpuPool, EachMemberRunsOnceAlsoWhenTheWorkersWereAsleep) {
  for (const size_t threads : {1, 2, 40, 3, 34, 40}) {
    ASSERT_TRUE(eventually(all_asleep));
    std::vector<int> runs(threads);
    ASSERT_TRUE(run_with_all(threads, [&](size_t member) { runs.at(member)++; }));
    EXPECT_EQ(runs, std::vector<int>(threads, 1));
  }
}

TEST(CpuPool, OnlyMemberZeroIsTheCaller) {
  const std::thread::id caller = std::this_thread::get_id();
  EXPECT_TRUE(run_with_all(
      3, [&](size_t member) { EXPECT_EQ(std::this_thread::get_id() == caller, member == 0); }));
}

TEST(CpuPool, TheCallerWaitsForAMemberThatIsSlow) {
  bool has_finished = false;
  ASSERT_TRUE(run_with_all(2, [&](size_t member) {
    if (member == 0) return;
    std::this_thread::sleep_for(std::chrono::milliseconds(20));
    has_finished = true;
  }));
  EXPECT_TRUE(has_finished);
}

TEST(CpuPool, WorkersBlockSignalsButNotFaults) {
  EXPECT_TRUE(run_with_all(2, [](size_t member) {
    sigset_t blocked;
    pthread_sigmask(SIG_BLOCK, nullptr, &blocked);
    EXPECT_EQ(sigismember(&blocked, SIGTERM), member != 0);
    EXPECT_EQ(sigismember(&blocked, SIGSEGV), 0);
  }));
}

// There are more of them than the board has postings, and none returns until all have started.
TEST(CpuPool, NoCallerWaitsForAnother) {
  constexpr size_t callers = 20;
  std::atomic<size_t> started = 0;
  std::vector<std::thread> threads(callers);
  for (std::thread &thread : threads) {
    thread = std::thread(run, 4, [&](size_t member) {
      if (member == 0) started++;
      EXPECT_TRUE(eventually([&] { return started == callers; }));
    });
  }
  for (std::thread &thread : threads) thread.join();
}

TEST(CpuPool, RacingCallersEachGetAllTheirWorkDoneOnce) {
  const auto call_often = [](size_t threads) {
    for (int call = 0; call < 2000; call++) {
      std::vector<int> done(200);
      std::atomic<size_t> tickets = 0;
      run(threads, [&](size_t member) {
        EXPECT_LT(member, threads);
        for (size_t i = tickets++; i < done.size(); i = tickets++) done[i]++;
      });
      ASSERT_EQ(done, std::vector<int>(done.size(), 1));
    }
  };
  std::thread callers[] = {std::thread(call_often, 2), std::thread(call_often, 3),
                           std::thread(call_often, 6)};
  for (std::thread &caller : callers) caller.join();
}

}  // namespace
}  // namespace strake_test
