// What a backend is handed for segments, reduce, copy_if and sort.
#include <strake/backend.h>

#include "support/segment_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

// A policy that notes each slot as it is called, and fails the one that it is told to.
struct Spy {
  strake_policy base;
  strake_backend backend;
  std::string calls;
  std::string failing;
  strake_scan_job scan;
  strake_segmented_job segmented;
  strake_copy_if_job copy_if;
  strake_sort_job sort;
  size_t bytes;
  uint64_t temporary[8];
};

Spy &spy_of(strake_policy *policy) { return *reinterpret_cast<Spy *>(policy); }

strake_status note(strake_policy *policy, const std::string &slot) {
  spy_of(policy).calls += slot + " ";
  if (slot != spy_of(policy).failing) return STRAKE_OK;
  return strake_fail(STRAKE_ERROR_DEVICE, "%s failed", slot.c_str());
}

strake_backend spying_backend() {
  strake_backend backend{};
  backend.size = sizeof backend;
  backend.name = "spy";
  backend.sync = [](strake_policy *policy) { return note(policy, "sync"); };
  backend.alloc = [](strake_policy *policy, size_t bytes, void **memory) {
    spy_of(policy).bytes = bytes;
    *memory = spy_of(policy).temporary;
    return note(policy, "alloc");
  };
  backend.free = [](strake_policy *policy, void *) { return note(policy, "free"); };
  backend.copy = [](strake_policy *policy, void *, const void *, size_t) {
    return note(policy, "copy");
  };
  backend.scan = [](strake_policy *policy, const strake_scan_job *job) {
    spy_of(policy).scan = *job;
    return note(policy, "scan");
  };
  backend.segmented_scan = [](strake_policy *policy, const strake_segmented_job *job) {
    spy_of(policy).segmented = *job;
    return note(policy, "segmented_scan");
  };
  backend.copy_if = [](strake_policy *policy, const strake_copy_if_job *job) {
    spy_of(policy).copy_if = *job;
    return note(policy, "copy_if");
  };
  backend.sort = [](strake_policy *policy, const strake_sort_job *job) {
    spy_of(policy).sort = *job;
    return note(policy, "sort");
  };
  return backend;
}

class Jobs : public ::testing::Test {
 protected:
  Jobs() {
    spy.backend = spying_backend();
    spy.base.backend = &spy.backend;
  }

  strake_view ints(size_t first) { return strake_array(STRAKE_I32, memory_ + first); }
  strake_status run(const strake_scan_args &args) { return strake_scan(&spy.base, &args); }
  strake_status run(const strake_reduce_args &args) { return strake_reduce(&spy.base, &args); }
  strake_status run(const strake_copy_if_args &args) { return strake_copy_if(&spy.base, &args); }
  strake_status run(const strake_sort_args &args) { return strake_sort(&spy.base, &args); }

  strake_scan_args rows_to_host(size_t n) {
    strake_scan_args args = scan_args(n, {ints(0)}, ints(100));
    args.row_length = 4;
    args.total = strake_result(STRAKE_I32, memory_ + 200);
    return args;
  }
  strake_copy_if_args copy_if(size_t n) {
    return copy_if_args(n, "bool odd(int x) { return x % 2; }", "odd", {ints(0)}, {ints(100)});
  }
  strake_sort_args sort(size_t n) { return sort_args(n, ints(0)); }

  Spy spy{};

 private:
  int32_t memory_[300] = {};
};

TEST_F(Jobs, AMissingSlotIsUnsupported) {
  spy.backend.size = offsetof(strake_backend, segmented_scan);
  EXPECT_TRUE(unsupported(run(rows_to_host(10)), "segmented_scan"));
  EXPECT_TRUE(unsupported(run(reduce_args(rows_to_host(10))), "segmented_scan"));
  EXPECT_TRUE(unsupported(run(copy_if(10)), "copy_if"));
  EXPECT_TRUE(unsupported(run(sort(10)), "sort"));
  spy.backend = spying_backend();
  spy.backend.free = nullptr;
  EXPECT_TRUE(unsupported(run(rows_to_host(10)), "free"));
  spy.backend.copy = nullptr;
  EXPECT_TRUE(unsupported(run(rows_to_host(10)), "copy"));
  EXPECT_EQ(spy.calls, "");
  spy.backend = spying_backend();
  spy.backend.alloc = nullptr;
  EXPECT_TRUE(unsupported(run(rows_to_host(10)), "alloc"));
  EXPECT_EQ(spy.calls, "sync ");
}

TEST_F(Jobs, EmptyWorkIsNotHandedOver) {
  strake_scan_args offsets = scan_args(0, {ints(0)}, ints(100));
  offsets.offsets = ints(200);
  offsets.segments = 3;
  EXPECT_TRUE(succeeds(run(offsets)));
  EXPECT_TRUE(succeeds(run(rows_to_host(0))));
  EXPECT_TRUE(succeeds(run(copy_if(0))));
  EXPECT_TRUE(succeeds(run(sort(0))));
  EXPECT_EQ(spy.calls, "");
}

TEST_F(Jobs, HostTotalsPassThroughATemporary) {
  require(run(rows_to_host(10)));
  EXPECT_EQ(spy.calls, "sync alloc segmented_scan copy free ");
  EXPECT_EQ(spy.bytes, 12U);
  EXPECT_EQ(spy.segmented.segments, 3U);
  EXPECT_EQ(spy.segmented.scan.total.kind, STRAKE_VIEW_ARRAY);
  EXPECT_EQ(spy.segmented.scan.total.data, spy.temporary);
}

TEST_F(Jobs, AFailureStopsTheCallAndFreesTheTemporary) {
  for (const auto &[slot, calls] : {std::pair{"sync", "sync "},
                                    {"alloc", "sync alloc "},
                                    {"segmented_scan", "sync alloc segmented_scan free "},
                                    {"copy", "sync alloc segmented_scan copy free "},
                                    {"free", "sync alloc segmented_scan copy free "}}) {
    spy.calls = "";
    spy.failing = slot;
    EXPECT_TRUE(fails(run(rows_to_host(10)), STRAKE_ERROR_DEVICE, slot));
    EXPECT_EQ(spy.calls, calls);
  }
}

TEST_F(Jobs, SegmentsAreNormalised) {
  require(run(rows_to_host(3)));
  EXPECT_EQ(spy.segmented.row_length, 3U);
  EXPECT_EQ(spy.segmented.segments, 1U);

  strake_scan_args args = scan_args(10, {ints(0)}, ints(100));
  args.keys = strake_strided(define_type("cell", 8, 4), ints(200).data, 8);
  require(run(args));
  EXPECT_EQ(spy.segmented.keys.kind, STRAKE_VIEW_ARRAY);
  EXPECT_EQ(spy.segmented.segments, 0U);
  EXPECT_EQ(spy.segmented.scan.source, nullptr);
}

TEST_F(Jobs, AReductionIsInclusiveUnlessItIsEmpty) {
  strake_scan_args args = scan_args(10, {ints(0)}, {});
  args.total = ints(100);
  args.accumulator = STRAKE_I64;
  args.exclusive = true;
  require(run(args));
  EXPECT_FALSE(spy.scan.exclusive);
  args.n = 0;
  require(run(reduce_args(args)));
  EXPECT_TRUE(spy.scan.exclusive);
  EXPECT_EQ(spy.calls, "scan scan ");
}

TEST_F(Jobs, ACapacityIsAtMostN) {
  strake_copy_if_args args = copy_if(10);
  for (const auto &[given, seen] : {std::pair<size_t, size_t>{0, 10}, {3, 3}, {11, 10}}) {
    args.capacity = given;
    require(run(args));
    EXPECT_EQ(spy.copy_if.capacity, seen);
  }
}

TEST_F(Jobs, ASortInPlaceNamesEachArrayTwice) {
  strake_sort_args args = sort(10);
  require(run(args));
  EXPECT_EQ(spy.sort.sorted_keys, args.keys.data);
  EXPECT_EQ(spy.sort.value_size, 0U);
  args.values = strake_array(blob_type(12), ints(100).data);
  require(run(args));
  EXPECT_EQ(spy.sort.sorted_values, args.values.data);
  EXPECT_EQ(spy.sort.value_size, 12U);
  EXPECT_EQ(spy.sort.value_align, 4U);
}

}  // namespace
}  // namespace strake_test
