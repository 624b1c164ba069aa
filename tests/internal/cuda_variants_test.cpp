// A compiler policy's search finds the kernels of calls that are drawn with no regard to it.
#include <algorithm>
#include <cmath>
#include <cstring>

#include "cuda_plans.h"
#include "support/checks.h"
#include "support/sort_checks.h"

extern "C" {
#include "backend/compiler/variants.h"
}

namespace strake_test {
namespace {

constexpr const char *kSource = "int f(int a, int b) { return a < b; }";

struct Draw {
  Random random;
  size_t arrays = 0;

  // Even in its logarithm, and now and then a power of two.
  size_t size(double bits = 33) {
    const double exponent = (random.signed_unit() + 1) / 2 * bits;
    return static_cast<size_t>(std::exp2(random.below(4) ? exponent : std::floor(exponent)));
  }
  strake_view array(strake_type type) {
    const size_t offset = random.coin() ? 0 : random.below(600) * strake_type_align(type);
    return strake_array(type, Planner::address(1000 * ++arrays, offset));
  }
  strake_view column(strake_type type) {
    return strake_strided(
        type, array(type).data,
        static_cast<int64_t>(strake_type_size(type) + random.below(9) * strake_type_align(type)));
  }
  strake_view maybe(strake_view in) { return random.coin() ? in : array(in.type); }
};

struct Family {
  const char *name;
  strake_call_kind kind;
  void (*draw)(Draw &draw, strake_any_args &args);
};

const Family kFamilies[] = {
    {"transform", STRAKE_CALL_transform,
     [](Draw &d, strake_any_args &a) {
       const strake_view in = d.array(STRAKE_I16);
       a.transform =
           transform_args(d.size(), kSource, "f", {in, d.array(STRAKE_U8)}, {d.maybe(in)});
       a.transform.limit = d.array(STRAKE_U64);
     }},
    {"transform by offsets", STRAKE_CALL_transform,
     [](Draw &d, strake_any_args &a) {
       a.transform = transform_args(
           d.size(), kSource, "f", {d.column(STRAKE_F32), strake_segment()}, {d.array(STRAKE_F32)});
       a.transform.offsets = d.array(STRAKE_I64);
       a.transform.segments = d.size(24);
     }},
    {"scan", STRAKE_CALL_scan,
     [](Draw &d, strake_any_args &a) {
       const strake_view in = d.array(STRAKE_U8);
       a.scan = scan_args(d.size(), {in}, d.maybe(in));
     }},
    {"scan of rows", STRAKE_CALL_scan,
     [](Draw &d, strake_any_args &a) {
       a.scan = scan_args(d.size(), {d.array(STRAKE_F32)}, d.array(STRAKE_F32));
       a.scan.row_length = d.size(22);
       a.scan.exclusive = true;
       a.scan.total = d.array(STRAKE_F32);
     }},
    {"scan by key", STRAKE_CALL_scan,
     [](Draw &d, strake_any_args &a) {
       a.scan = scan_args(d.size(), {d.array(STRAKE_F64)}, d.array(STRAKE_F64));
       a.scan.keys = d.column(blob_type(12));
     }},
    {"reduce by offsets", STRAKE_CALL_reduce,
     [](Draw &d, strake_any_args &a) {
       a.reduce.n = d.size();
       a.reduce.in[0] = d.array(STRAKE_F32);
       a.reduce.out = d.array(STRAKE_F32);
       a.reduce.offsets = d.array(STRAKE_I64);
       a.reduce.segments = d.size(24);
     }},
    {"reduce of rows", STRAKE_CALL_reduce,
     [](Draw &d, strake_any_args &a) {
       a.reduce.n = d.size();
       a.reduce.row_length = d.size(28);
       a.reduce.op = "min";
       a.reduce.in[0] = d.array(STRAKE_F32);
       a.reduce.at = d.array(STRAKE_I64);
     }},
    {"reduce_by_key", STRAKE_CALL_reduce_by_key,
     [](Draw &d, strake_any_args &a) {
       a.reduce_by_key.n = d.size();
       a.reduce_by_key.capacity = d.random.coin() ? 0 : d.size();
       a.reduce_by_key.keys[0] = d.array(STRAKE_U16);
       a.reduce_by_key.out_keys[0] = d.maybe(a.reduce_by_key.keys[0]);
       a.reduce_by_key.in[0] = d.array(STRAKE_F32);
       a.reduce_by_key.out = d.maybe(a.reduce_by_key.in[0]);
     }},
    {"find", STRAKE_CALL_find,
     [](Draw &d, strake_any_args &a) {
       a.find.n = d.size();
       a.find.in[0] = d.array(STRAKE_U8);
       a.find.at = d.array(STRAKE_U64);
     }},
    {"partition", STRAKE_CALL_partition,
     [](Draw &d, strake_any_args &a) {
       a.partition.n = d.size();
       a.partition.in[0] = d.array(blob_type(12));
       a.partition.in[1] = d.array(STRAKE_U8);
       a.partition.out[0] = d.maybe(a.partition.in[0]);
     }},
    {"sort", STRAKE_CALL_sort,
     [](Draw &d, strake_any_args &a) {
       a.sort = sort_args(d.size(), d.array(STRAKE_U32), d.array(blob_type(8)));
       a.sort.sorted_values = d.maybe(a.sort.values);
       a.sort.bits = 1 + d.random.below(24);
       a.sort.low_bit = d.random.below(8);
     }},
    {"sort of rows by less", STRAKE_CALL_sort,
     [](Draw &d, strake_any_args &a) {
       a.sort = sort_args(d.size(), d.array(STRAKE_I32), strake_index());
       a.sort.sorted_values = d.array(STRAKE_I64);
       a.sort.row_length = d.size();
       a.sort.source = kSource;
       a.sort.less = "f";
     }},
    {"sort_columns", STRAKE_CALL_sort_columns,
     [](Draw &d, strake_any_args &a) {
       a.sort_columns.n = d.size();
       a.sort_columns.key_inputs = 2;
       a.sort_columns.in[0] = d.array(STRAKE_U16);
       a.sort_columns.in[1] = d.column(STRAKE_F64);
       a.sort_columns.in[2] = d.array(blob_type(32));
     }},
    {"top_k", STRAKE_CALL_top_k,
     [](Draw &d, strake_any_args &a) {
       a.top_k.n = d.size();
       a.top_k.k = d.size(17);
       a.top_k.row_length = d.size();
       a.top_k.keys = d.array(STRAKE_F32);
       a.top_k.values = strake_position();
       a.top_k.top_keys = d.array(STRAKE_F32);
       a.top_k.top_values = d.array(STRAKE_I64);
     }},
    {"merge", STRAKE_CALL_merge,
     [](Draw &d, strake_any_args &a) {
       a.merge.a_n = d.size();
       a.merge.b_n = d.size();
       a.merge.a_keys = d.array(STRAKE_U32);
       a.merge.b_keys = d.array(STRAKE_U32);
       a.merge.keys = d.array(STRAKE_U32);
       a.merge.keep = STRAKE_UNION;
     }},
    {"search", STRAKE_CALL_search,
     [](Draw &d, strake_any_args &a) {
       a.search.n = d.size();
       a.search.sorted_n = d.size();
       a.search.needles = d.array(STRAKE_F32);
       a.search.sorted = d.array(STRAKE_F32);
       a.search.lower = d.array(STRAKE_U64);
     }},
    {"histogram", STRAKE_CALL_histogram, [](Draw &d, strake_any_args &a) {
       a.histogram.n = d.size();
       a.histogram.bins = d.size();
       a.histogram.high = std::exp2(1000 * d.random.signed_unit());
       a.histogram.in[0] = d.array(STRAKE_F32);
       a.histogram.weights = d.array(STRAKE_F32);
       a.histogram.out = d.array(STRAKE_F64);
     }}};

class Variants : public ::testing::TestWithParam<uint32_t> {
 protected:
  void SetUp() override {
    const strake_status status =
        strake_target_open(("sm_" + std::to_string(GetParam())).c_str(), &target);
    if (status != STRAKE_OK) GTEST_SKIP() << strake_last_error();
    planner.on_plan = [this](const strake_cuda_plan &plan) {
      for (const strake_launch *each = plan.launches; each < plan.launches + plan.count; each++)
        if (each->request.key.text && !was_found(each->request))
          return strake_fail(STRAKE_ERROR_UNAVAILABLE, "no %s for %zu bytes",
                             each->request.key.text->name, plan.key.size);
      return STRAKE_OK;
    };
  }
  void TearDown() override { strake_target_close(&target); }

  Planner planner{GetParam()};
  strake_target target{};

 private:
  bool was_found(const strake_kernel_request &request) const {
    return std::any_of(target.requests, target.requests + target.request_count,
                       [&](const auto &each) { return strake_same_request(&each, &request); });
  }
};
INSTANTIATE_TEST_SUITE_P(, Variants, ::testing::Values(86, 90),
                         ::testing::PrintToStringParamName());

TEST_P(Variants, OfEachCall) {
  for (const Family &family : kFamilies) {
    for (uint64_t seed = 0; seed < 4000; seed++) {
      Draw draw{Random(seed + GetParam())};
      strake_call call{family.kind, strake_args_size(family.kind), {}};
      std::memset(&call.args, 0, sizeof call.args);
      family.draw(draw, call.args);
      if (seed == 0) {
        strake_target_reset(&target);
        ASSERT_TRUE(succeeds(strake_plan_variants(&target, &call)));
        RecordProperty(family.name, static_cast<int>(target.request_count));
      }
      planner.gpu.processors = 1 + draw.random.below(200);
      const AssertionResult planned =
          succeeds(strake_make_call(planner.policy, call.kind, &call.args, call.size));
      EXPECT_TRUE(planned) << family.name << ", seed " << seed;
      if (!planned) break;
    }
  }
}

TEST_P(Variants, OfFills) {
  for (const size_t size : {4, 24, 7000}) {
    strake_target_reset(&target);
    ASSERT_TRUE(succeeds(strake_plan_fills(&target, 2, size)));
    for (uint64_t seed = 0; seed < 4000; seed++) {
      Draw draw{Random(seed)};
      size_t period = 1 + draw.random.below(size);
      while (size % period) period++;
      const size_t extents[] = {draw.size(20), draw.size(8)};
      const size_t step = size + (draw.random.coin() ? 0 : draw.random.below(40));
      const int64_t strides[] = {
          static_cast<int64_t>(step),
          static_cast<int64_t>(step * extents[0] + draw.random.below(3) * draw.random.below(40))};
      ASSERT_TRUE(succeeds(strake_fill_nd(planner.policy, draw.array(STRAKE_U8).data, 2, extents,
                                          strides, pattern(size, period).data(), size)))
          << size << " bytes, seed " << seed;
    }
  }
}

}  // namespace
}  // namespace strake_test
