// Several host threads on one policy, and more workers than cores.
#include <atomic>
#include <thread>

#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

class Threads : public PolicyTest {};
RUN_ON(Threads, all_specs());

TEST_P(Threads, EightShareOnePolicyAndOneNewKernel) {
  Operator op = sum(STRAKE_F64);
  op.source = "double raced_for(double a, double b) { return a + b; }";
  op.name = "raced_for";
  const auto work = [&](uint64_t seed) {
    for (size_t round = 1; round <= 5; round++) {
      // Each has a total of its own to wait for, and each round needs more scratch.
      EXPECT_TRUE(scans(target(), op, kExclusiveWithInitAndTotal, {{round * 20011}}, seed));
      EXPECT_TRUE(fills(target(), {{pattern(5000 + seed), seed, {20 * round}, {}}}));
    }
  };
  std::thread threads[8];
  for (uint64_t i = 0; i < 8; i++) threads[i] = std::thread(work, i);
  for (std::thread &thread : threads) thread.join();
}

TEST_P(Threads, AFloatSumHasTheSameBitsBesideOtherWork) {
  const Operator op = sum(STRAKE_F32);
  const Items input = op.make_input(op.type, kMiB, 1);
  const Items expected = inclusive_scan(op, input);
  const Buffer in = upload(input);
  const Buffer out = output(op.type, kMiB);
  const Buffer other_out = output(op.type, kMiB);
  const OwnedPolicy other = open_policy(GetParam());

  std::atomic<bool> done = false;
  std::thread competitor([&] {
    const strake_scan_args args = scan_args(kMiB, {in.view()}, other_out.view());
    while (!done) {
      ASSERT_TRUE(succeeds(strake_scan(other.get(), &args)));
      ASSERT_TRUE(succeeds(strake_sync(other.get())));
    }
  });
  for (int round = 0; round < 100 && !HasFailure(); round++) {
    EXPECT_TRUE(succeeds(strake_fill_n(policy(), out.data(), 4 * kMiB, &kPoisonByte, 1)));
    EXPECT_TRUE(succeeds(run(scan_args(kMiB, {in.view()}, out.view()))));
    EXPECT_TRUE(out.holds(expected)) << "round " << round;
  }
  done = true;
  competitor.join();
}

class ThreadPool : public PolicyTest {};
RUN_ON(ThreadPool, specs_of("cpu"));

TEST_P(ThreadPool, EightWorkersFinishOnOneCore) {
  const ChildResult child = run_child({"one-core", "cpu:threads=8"}, {});
  EXPECT_TRUE(child.succeeded) << child.err;
}

}  // namespace
}  // namespace strake_test
