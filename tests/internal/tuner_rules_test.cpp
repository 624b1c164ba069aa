// Which candidates the tuner tries, when one wins, and how a wrong one is caught.
#include "tuning_rows.h"

extern "C" {
#include "tuning/tuner/check.h"
#include "tuning/tuner/space.h"
}

namespace strake_test {
namespace {

strake_row row(const std::string &text) { return parse_rows("format 1\n" + text).rows.at(0); }

TEST(TunerRules, AKernelMustBeatAMemsetByFivePercentAndHalfAMicrosecond) {
  const strake_row memset = row("sm_90 fill 4 * use=memset");
  const strake_row kernel = row("sm_90 fill 4 * use=kernel");
  const struct {
    double kernel_us, memset_us;
    bool kernel_wins;
  } cases[] = {
      {2.6, 3, false}, {2.4, 3, true}, {96, 100, false}, {94, 100, true}, {101, 100, false}};
  for (const auto &[kernel_us, memset_us, kernel_wins] : cases) {
    EXPECT_EQ(strake_beats(&strake_gpu_space, &kernel, kernel_us * 1e-6, &memset, memset_us * 1e-6),
              kernel_wins);
    EXPECT_NE(strake_beats(&strake_gpu_space, &memset, memset_us * 1e-6, &kernel, kernel_us * 1e-6),
              kernel_wins);
  }
}

TEST(TunerRules, ANearTieKeepsTheRowInForce) {
  const strake_row holder = row("cpu scan * * tile=32KiB");
  const strake_row challenger = row("cpu scan * * tile=64KiB");
  EXPECT_FALSE(strake_beats(&strake_cpu_space, &challenger, 0.999, &holder, 1));
  EXPECT_TRUE(strake_beats(&strake_cpu_space, &challenger, 0.9, &holder, 1));
}

TEST(TunerRules, EveryCandidateIsARowThatLoads) {
  for (const std::string target : {"cpu", "sm_75", "sm_86", "sm_90", "sm_120"}) {
    for (const strake_algorithm algorithm : every_algorithm()) {
      const strake_sweep *sweep = strake_sweep_of(algorithm, row(target + " fill * *").target);
      if (!sweep->grid) continue;
      for (const char *ranges : {" 4 *", " 4 0-1MiB", " 1 *"}) {
        const strake_row best = row(target + " " + strake_algorithms[algorithm].name + ranges);
        size_t proposed = 0;
        for (unsigned step = 0; step < STRAKE_SEARCH_STEPS; step++) {
          const auto candidates = std::make_unique<strake_candidates>();
          sweep->propose(&best, step, candidates.get());
          proposed += candidates->count;
          for (size_t i = 0; i < candidates->count; i++)
            EXPECT_EQ(row_text(row(row_text(candidates->rows[i]))), row_text(candidates->rows[i]));
        }
        EXPECT_GT(proposed, 5U) << row_text(best);
      }
    }
  }
}

class TunerCheck : public PolicyTest {};
RUN_ON(TunerCheck, built_in_specs());

TEST_P(TunerCheck, OneWrongByteRejectsACandidate) {
  strake_arrays arrays;
  require(strake_arrays_open(policy(), 1 << 20, nullptr, 0, &arrays));
  strake_workload workload{};
  workload.algorithm = STRAKE_SCAN;
  workload.item = 4;
  workload.size = arrays.bytes;
  require(strake_workload_complete(arrays.bytes, &workload));
  strake_reference reference{&workload, &arrays, !on_gpu(), {}};
  ASSERT_TRUE(succeeds(strake_reference_make(policy(), &reference)));
  bool matches = false;
  EXPECT_TRUE(succeeds(strake_reference_check(policy(), &reference, &matches)));
  EXPECT_TRUE(matches);

  const uint8_t negative = 0x80;
  require(strake_copy(policy(), arrays.expected + arrays.bytes - 1, &negative, 1));
  EXPECT_TRUE(succeeds(strake_reference_check(policy(), &reference, &matches)));
  EXPECT_FALSE(matches);
  strake_arrays_close(policy(), &arrays);
}

}  // namespace
}  // namespace strake_test
