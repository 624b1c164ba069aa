// The row, route and launch that each call gets. None of this needs a GPU.
#include "cuda_plans.h"

namespace strake_test {
namespace {

constexpr size_t kGiB = size_t{1} << 30;

class Routing : public ::testing::TestWithParam<uint32_t> {
 protected:
  Planner planner{GetParam()};

  template <class T>
  std::string fill(T value, size_t bytes = 4096, size_t offset = 0) {
    require(strake_fill_n(planner.policy, Planner::address(0, offset), bytes / sizeof value, &value,
                          sizeof value));
    return planner.route;
  }

  template <class T>
  std::string fill_rows(T value, size_t row_bytes, int64_t pitch) {
    const size_t extents[] = {1000, row_bytes / sizeof value};
    const int64_t strides[] = {pitch, sizeof value};
    require(strake_fill_nd(planner.policy, Planner::address(0), 2, extents, strides, &value,
                           sizeof value));
    return planner.route;
  }

  void prefer(uint32_t use) {
    planner.gpu.overrides_fill = true;
    planner.gpu.fill_use = use;
  }

  void plan_copy(strake_view in, strake_view out) {
    strake_transform_args args{};
    args.n = 100000;
    args.in[0] = in;
    args.out[0] = out;
    require(strake_transform(planner.policy, &args));
  }

  void plan_scan(const strake_scan_args &args) { require(strake_scan(planner.policy, &args)); }
};
INSTANTIATE_TEST_SUITE_P(, Routing, ::testing::ValuesIn(kSms), ::testing::PrintToStringParamName());

TEST_P(Routing, TheShippedTableReachesEachMemset) {
  EXPECT_EQ(fill(uint8_t{7}, kGiB), "memsetD8");
  EXPECT_EQ(fill(uint16_t{0x0102}, kGiB), "memsetD16");
  EXPECT_EQ(fill(-2.5F, kGiB), "memsetD32");
}

TEST_P(Routing, TheValuesBitsDecideAndNotItsSize) {
  prefer(STRAKE_USE_MEMSET);
  struct Zeroed {
    int32_t fields[25];
  };
  EXPECT_EQ(fill(0.0), "memsetD8");
  EXPECT_EQ(fill(Zeroed{}), "memsetD8");
  EXPECT_EQ(fill(uint64_t{0x0102010201020102}), "memsetD16");
  EXPECT_EQ(fill(uint64_t{0x0000000100000001}), "memsetD32");
  EXPECT_EQ(fill(uint64_t{1}), "kernel");
  EXPECT_EQ(fill(1.0), "kernel");
}

TEST_P(Routing, AMemsetNeedsAnAlignedAddressAndPitch) {
  prefer(STRAKE_USE_MEMSET);
  EXPECT_EQ(fill(uint32_t{0}, 4096, 1), "memsetD8");
  EXPECT_EQ(fill(uint16_t{1}, 4096, 1), "kernel");
  EXPECT_EQ(fill(uint32_t{1}, 4096, 2), "kernel");
  EXPECT_EQ(fill_rows(uint8_t{1}, 4000, 4097), "memsetD2D8");
  EXPECT_EQ(fill_rows(uint16_t{1}, 4000, 4098), "memsetD2D16");
  EXPECT_EQ(fill_rows(uint32_t{1}, 4000, 4096), "memsetD2D32");
  EXPECT_EQ(fill_rows(uint32_t{1}, 4000, 4098), "kernel");
  EXPECT_EQ(fill_rows(uint32_t{1}, 4000, int64_t{1} << 31), "kernel");
}

TEST_P(Routing, NarrowRowsAndAKernelPreferenceTakeTheKernel) {
  EXPECT_EQ(fill_rows(uint32_t{1}, 48, 64), "kernel");
  EXPECT_EQ(planner.constant("GRAIN"), 16U);
  prefer(STRAKE_USE_KERNEL);
  EXPECT_EQ(fill(uint32_t{1}), "kernel");
}

TEST_P(Routing, ATransformStaysVectorisedWhenItsArraysAreMisaligned) {
  for (const size_t out_offset : {0, 4, 12}) {
    for (const size_t in_offset : {0, 4, 8}) {
      plan_copy(strake_array(STRAKE_F32, Planner::address(0, in_offset)),
                strake_array(STRAKE_F32, Planner::address(1, out_offset)));
      EXPECT_EQ(planner.constant("PACK_ITEMS"), 4U);
      EXPECT_EQ(planner.constant("SHIFTED_INPUTS"), in_offset != out_offset);
      EXPECT_EQ(planner.constant("SHIFTED_OUTPUTS"), 0U);
    }
  }
}

TEST_P(Routing, AScanUsesOnlyWhatTheSmAndTheCompilerHave) {
  planner.gpu.word = 16;
  plan_scan(planned_scan(STRAKE_F64, kGiB));
  EXPECT_EQ(planner.constant("WORD"), GetParam() >= 90 ? 16U : 8U);
  EXPECT_LE(planner.constant("LOAD"), strake_sm_best_load(GetParam()));

  planner.gpu.compiler = 1202;
  planner.gpu.target = 75;
  plan_scan(planned_scan(STRAKE_F64, kGiB));
  EXPECT_EQ(planner.constant("WORD"), 8U);
  EXPECT_EQ(planner.constant("LOAD"), uint32_t{STRAKE_LOAD_PLAIN});
}

TEST_P(Routing, AHistogramsCountersFitInSharedMemoryAndNeverOverflow) {
  for (const size_t n : {size_t{1}, size_t{100003}, kGiB, 1024 * kGiB}) {
    for (size_t bins = 1; bins < 8 * kGiB; bins += bins / 8 + 1) {
      strake_histogram_args args{};
      args.n = n;
      args.bins = bins;
      args.in[0] = strake_array(STRAKE_I32, Planner::address(0));
      args.edges = strake_array(STRAKE_I32, Planner::address(2));
      if (bins % 2) args.weights = args.in[0];
      args.out = strake_array(STRAKE_I64, Planner::address(3));
      require(strake_histogram(planner.policy, &args));
      ASSERT_LT(planner.launch.shared_bytes, planner.gpu.shared_bytes) << n << " in " << bins;
      ASSERT_LE(n / planner.launch.blocks, 2 * kGiB) << n << " in " << bins;
    }
  }
}

TEST_P(Routing, AScanOfOneTileNeedsNoScratch) {
  plan_scan(planned_scan(STRAKE_F32, 32));
  EXPECT_EQ(planner.launch.blocks, 1U);
  EXPECT_EQ(planner.tile_state_bytes, 0U);
}

TEST_P(Routing, EveryAccumulatorFitsAndSmallOnesNeedLittleScratch) {
  for (size_t size = 1; size <= STRAKE_MAX_ACCUMULATOR_SIZE; size += size < 64 ? 1 : 32) {
    for (size_t bytes = 1024; bytes <= 64 * kGiB; bytes *= 2) {
      strake_scan_args args = planned_scan(define_type("blob", size, 1), bytes / size);
      args.source = "blob op(blob a, blob b) { return b; }";
      args.op = "op";
      plan_scan(args);
      EXPECT_LT(planner.launch.shared_bytes, planner.gpu.shared_bytes) << size;
      // The allocation is an eighth larger, to leave room to grow.
      if (size <= 16) {
        ASSERT_LT(planner.tile_state_bytes * 9 / 8, (768 << 10) + bytes / 100)
            << size << " " << bytes;
      }
    }
  }
}

}  // namespace
}  // namespace strake_test
