// What must hold for every entry in the tuner's table of workloads.
#include "support/process.h"
#include "tuning_rows.h"

extern "C" {
#include "tuning/tuner/arrays.h"
#include "tuning/tuner/workloads.h"
}

namespace strake_test {
namespace {

constexpr size_t kArrayBytes = 64 << 10;

strake_workload completed(strake_algorithm algorithm, size_t item, size_t size) {
  strake_workload workload{};
  workload.algorithm = algorithm;
  workload.item = item;
  workload.size = size;
  require(strake_workload_complete(kArrayBytes, &workload));
  return workload;
}

TEST(TunerWorkloads, EveryAlgorithmWithSettingsHasOne) {
  for (const strake_algorithm algorithm : every_algorithm()) {
    SCOPED_TRACE(strake_algorithms[algorithm].name);
    for (const uint32_t target : {STRAKE_TARGET_CPU, STRAKE_TARGET_ANY_GPU}) {
      const bool has_settings = strake_algorithm_on(algorithm, target)->schema != nullptr;
      const bool is_left_untuned = algorithm == STRAKE_FILL_ROWS && target == STRAKE_TARGET_CPU;
      const strake_sweep *sweep = strake_sweep_of(algorithm, target);
      EXPECT_EQ(sweep->grid != nullptr, has_settings && !is_left_untuned);
      EXPECT_EQ(sweep->propose != nullptr, sweep->grid != nullptr);
      EXPECT_TRUE(!has_settings || strake_workloads[algorithm].run);
    }
  }
}

TEST(TunerWorkloads, EveryItemBandGetsATypeOfItsSize) {
  for (const strake_algorithm algorithm : every_algorithm()) {
    const strake_algorithm_entry &entry = strake_algorithms[algorithm];
    for (const uint32_t target : {STRAKE_TARGET_CPU, STRAKE_TARGET_ANY_GPU}) {
      const strake_grid *grid = strake_sweep_of(algorithm, target)->grid;
      if (!grid) continue;
      for (const strake_band *item = grid->items; item->measured; item++)
        EXPECT_EQ(strake_type_size(completed(algorithm, item->measured, 4096).type),
                  entry.is_untyped ? 0 : item->measured)
            << entry.name;
    }
  }
}

std::string log_of(const strake_workload &workload, const strake_arrays &arrays) {
  std::string lines;
  {
    const ScopedEnvironment logging({"STRAKE_LOG=1"});
    const OwnedPolicy policy = open_policy("cpu:tuning=none");
    ::testing::internal::CaptureStderr();
    EXPECT_TRUE(succeeds(strake_workload_run(policy.get(), &workload, arrays.in, arrays.out)));
    lines = ::testing::internal::GetCapturedStderr();
  }
  open_policy("seq");  // turns the log off again
  return lines;
}

// A call that went by another algorithm's rows would time every candidate alike.
TEST(TunerWorkloads, EachGoesByItsOwnAlgorithmsRows) {
  const OwnedPolicy policy = open_policy("cpu:tuning=none");
  strake_arrays arrays;
  require(strake_arrays_open(policy.get(), kArrayBytes, nullptr, 0, &arrays));
  for (const strake_algorithm algorithm : every_algorithm()) {
    const strake_grid *grid = strake_sweep_of(algorithm, STRAKE_TARGET_CPU)->grid;
    if (!grid) continue;
    const std::string lines = log_of(completed(algorithm, 4, grid->sizes[0].measured), arrays);
    const std::string key = "cpu " + std::string(strake_algorithms[algorithm].name) + " item=4 ";
    EXPECT_NE(lines.find(key), std::string::npos) << lines << "lacks " << key;
  }
  strake_arrays_close(policy.get(), &arrays);
}

}  // namespace
}  // namespace strake_test
