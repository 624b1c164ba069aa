// Scans and reductions by offsets in tiles so small that a short array takes the paths of a long
// one: the search ahead, tiles crowded with empty segments, and three levels of tile totals.
#include "support/process.h"
#include "support/segment_checks.h"

namespace strake_test {
namespace {

class SmallTiles : public PolicyTest {
 protected:
  OwnedPolicy with(const std::string &settings) const {
    const std::string file = folder_.path() + "/entries";
    write_file(file, "format 1\ndefault scan_segments * * " + settings +
                         "\n#+ default reduce_segments * * " + settings + "\n");
    return open_policy("cuda:tuning=" + file);
  }

 private:
  const TemporaryFolder folder_;
};
RUN_ON(SmallTiles, specs_of("cuda"));

std::vector<SegmentedCase> hard_cases() {
  const Bounds tiny = random_bounds(20001, 3);
  return {{by_offsets(joined({empty_segments(3000),
                              tiny,
                              {0, 900001},
                              empty_segments(30000),
                              random_bounds(799999, 20000),
                              tiny,
                              empty_segments(5)}))},
          {by_offsets(even_bounds(1 << 21, 256), STRAKE_I64, 2), Totals::kBackwardsInMemory},
          {by_offsets(joined({random_bounds(1800000, 20000), empty_segments(200)}), STRAKE_U32)},
          {by_offsets(random_bounds(255, 40), STRAKE_U8)},
          {by_offsets(random_bounds(65535, 30000), STRAKE_U16)}};
}

TEST_P(SmallTiles, Reductions) {
  EXPECT_TRUE(reduces({with("warps=1 thread_bytes=16").get()}, sum(STRAKE_F32), {}, hard_cases()));
  EXPECT_TRUE(reduces({with("warps=2 thread_bytes=64 window=2").get()}, scramble(12), {false, true},
                      hard_cases()));
}

TEST_P(SmallTiles, Scans) {
  const OwnedPolicy tuned = with("warps=2 thread_bytes=16 window=1");
  EXPECT_TRUE(scans_segments({tuned.get()}, sum(STRAKE_F32), {false, false, true}, hard_cases()));
  EXPECT_TRUE(
      scans_segments({tuned.get()}, scramble(16), kExclusiveWithInitAndTotal, hard_cases()));
}

}  // namespace
}  // namespace strake_test
