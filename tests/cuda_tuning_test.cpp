// A user's tuning rows change a kernel's shape, and never its result.
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

// Tiles of 512 bytes, which reach the upper levels of totals with little data. The second row
// serves the GPUs that the first is not for.
constexpr const char *kSmallestTile =
    "sm_90   scan * * warps=1 thread_bytes=16 load=bulk prefetch=4KiB\n"
    "default scan * * warps=1 thread_bytes=16 prefetch=4KiB\n";

class CudaTuning : public PolicyTest {
 protected:
  static OwnedPolicy open_with(const std::string &rows) {
    const TemporaryFolder folder;
    const std::string file = folder.path() + "/tuning";
    write_file(file, "format 1\n" + rows);
    return open_policy(GetParam() + (GetParam() == "cuda" ? ":" : ",") + "tuning=" + file);
  }
};
RUN_ON(CudaTuning, specs_of("cuda"));

TEST_P(CudaTuning, TheSmallestScanTileOnFourLevels) {
  const OwnedPolicy tuned = open_with(kSmallestTile);
  EXPECT_TRUE(scans({tuned.get()}, sum(STRAKE_F32), kExclusiveWithInitAndTotal,
                    {{127}, {128}, {128 * kKiB}, {4 * kMiB}, {5 * kMiB + 1, 1, 2}}));
}

TEST_P(CudaTuning, TheWidestAndTheDeepestScanTile) {
  for (const char *row :
       {"default scan * * warps=32 thread_bytes=32", "default scan * * warps=2 thread_bytes=512"}) {
    const OwnedPolicy tuned = open_with(row);
    for (const Operator &op : {sum(STRAKE_F32), scramble(12)})
      EXPECT_TRUE(scans({tuned.get()}, op, kInclusive, {{1}, {1027}, {300001, 1, 2}})) << row;
  }
}

TEST_P(CudaTuning, TheSmallestAndTheLargestBlocks) {
  const Items in = random_bits(STRAKE_U16, 300001, 1);
  for (const char *shape : {"threads=32 thread_bytes=16", "threads=1024 thread_bytes=256"}) {
    std::string rows;
    for (const char *call : {"fill * * use=kernel ", "fill_rows * * use=kernel ", "transform * * "})
      rows += std::string("default ") + call + shape + "\n";
    const OwnedPolicy tuned = open_with(rows);
    EXPECT_TRUE(fills({tuned.get()},
                      {{pattern(12), 1, {100001}, {}}, {pattern(4), 0, {10001, 12}, {64, 4}}}))
        << shape;
    EXPECT_TRUE(
        transforms({tuned.get()}, nullptr, nullptr, {in}, {convert(in, STRAKE_F32)}, {1, 2}))
        << shape;
  }
}

class SanitizeTuning : public CudaTuning {};
RUN_ON(SanitizeTuning, specs_of("cuda"));

TEST_P(SanitizeTuning, MoreThan1024TilesWithPrefetch) {
  const OwnedPolicy tuned = open_with(kSmallestTile);
  EXPECT_TRUE(scans({tuned.get(), 0}, sum(STRAKE_F32), kInclusive, {{1057 * 128 + 1, 1, 0}}));
}

}  // namespace
}  // namespace strake_test
