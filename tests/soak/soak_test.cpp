// Mixed calls from 8 threads, each with a policy and on a GPU a stream of its own. Every result
// must be right, and memory must not grow. STRAKE_TEST_DRAWS sets the number of calls.
#include <malloc.h>
#include <pthread.h>
#include <unistd.h>

#include <deque>
#include <fstream>
#include <thread>

#include "support/calls.h"
#if STRAKE_HAVE_CUDA
#include "support/cudart.h"
#endif

namespace strake_test {
namespace {

constexpr size_t kThreads = 8;
constexpr size_t kBatchCalls = 4;
constexpr size_t kSettlingBatches = 250;
constexpr size_t kSizes[] = {1, 33, 700, 69997, 1024, 2049, 3001, 20011, 4096, 257, 3999, 40960};
// A block lost in each call of one kind would pass this in 100,000 calls.
constexpr int64_t kHeapAllowance = 96 * kKiB;
constexpr int64_t kResidentAllowance = 16 * kMiB;

// By size, then by call.
using Answers = std::vector<std::vector<Items>>;

Answers answers_of_seq() {
  Answers answers;
  for (const size_t n : kSizes) {
    answers.emplace_back();
    for (const Call &call : every_call()) answers.back().push_back(expected_outputs(call, n, 0));
  }
  return answers;
}

class Worker {
 public:
  Worker(strake_policy *policy, uint64_t seed) : policy_(policy), random_(seed) {
    // So that no kernel or scratch is new later.
    const OwnedPolicy warm_up = warm_up_policy(policy);
    for (const size_t n : kSizes) {
      CallData &data = data_.emplace_back(policy, n);
      for (const Call &call : every_call()) require(call.run(warm_up.get(), data));
    }
  }

  // Queues a few calls back to back, and only then checks them.
  void run_batch(const Answers &answers) {
    const size_t first = random_.below(data_.size());
    size_t drawn[kBatchCalls];
    for (size_t i = 0; i < kBatchCalls; i++) {
      drawn[i] = random_.below(every_call().size());
      ASSERT_TRUE(succeeds(every_call()[drawn[i]].run(policy_, data_[(first + i) % data_.size()])));
    }
    for (size_t i = 0; i < kBatchCalls; i++) {
      const size_t size = (first + i) % data_.size();
      ASSERT_TRUE(same(data_[size].outputs(), answers[size][drawn[i]]))
          << every_call()[drawn[i]].name << " of " << kSizes[size];
      data_[size].poison_outputs();
    }
  }

 private:
  strake_policy *policy_;
  Random random_;
  std::deque<CallData> data_;
};

struct Usage {
  int64_t heap, resident, device;
};

class Soak : public PolicyTest {
 protected:
  Soak() { pthread_barrier_init(&pause_, nullptr, kThreads + 1); }
  ~Soak() override { pthread_barrier_destroy(&pause_); }

  strake_policy *new_policy() {
#if STRAKE_HAVE_CUDA
    if (on_gpu()) return streams_.emplace_back(policy()).policy();
#endif
    return policies_.emplace_back(policy_on(policy(), nullptr)).get();
  }

  void pause_to_be_measured() {
    pthread_barrier_wait(&pause_);
    pthread_barrier_wait(&pause_);
  }

  Usage measure() {
    pthread_barrier_wait(&pause_);
    int64_t pages = 0, resident_pages = 0;
    EXPECT_TRUE(std::ifstream("/proc/self/statm") >> pages >> resident_pages);
    size_t unused = 0, total = 0;
#if STRAKE_HAVE_CUDA
    if (on_gpu()) require(cudaMemGetInfo(&unused, &total));
#endif
    const struct mallinfo2 heap = mallinfo2();
    pthread_barrier_wait(&pause_);
    return {int64_t(heap.uordblks + heap.hblkhd), resident_pages * sysconf(_SC_PAGESIZE),
            int64_t(total - unused)};
  }

 private:
  pthread_barrier_t pause_{};
  std::deque<OwnedPolicy> policies_;
#if STRAKE_HAVE_CUDA
  std::deque<Stream> streams_;
#endif
};
RUN_ON(Soak, all_specs());

TEST_P(Soak, EveryResultIsRightAndMemoryDoesNotGrow) {
  const char *setting = std::getenv("STRAKE_TEST_DRAWS");
  const size_t calls = setting ? std::stoul(setting) : on_gpu() ? 100000 : 20000;
  const Answers answers = answers_of_seq();
  std::deque<Worker> workers;
  for (size_t i = 0; i < kThreads; i++) workers.emplace_back(new_policy(), i);

  std::vector<std::thread> threads;
  for (Worker &worker : workers)
    threads.emplace_back([&] {
      for (const size_t batches : {kSettlingBatches, calls / kThreads / kBatchCalls}) {
        for (size_t i = 0; i < batches && !HasFailure(); i++) worker.run_batch(answers);
        pause_to_be_measured();
      }
    });
  const Usage before = measure(), after = measure();
  for (std::thread &thread : threads) thread.join();
  EXPECT_LE(after.heap - before.heap, kHeapAllowance);
  EXPECT_LE(after.resident - before.resident, kResidentAllowance);
  EXPECT_LE(after.device, before.device);
}

}  // namespace
}  // namespace strake_test
