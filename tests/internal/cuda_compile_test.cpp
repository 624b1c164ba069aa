// Every kernel becomes machine code for one SM of each family, or with STRAKE_TEST_ALL_SMS=1 for
// every SM. NVRTC needs no GPU for that.
#include <cstdlib>
#include <utility>

#include "cuda_plans.h"
#include "kernel_image.h"
#include "support/calls.h"
#include "support/large_structs.h"
#include "support/sort_checks.h"
#include "support/specs.h"

extern "C" {
#include "backend/cuda/nvrtc.h"
#include "tuning/algorithms.h"
}

namespace strake_test {
namespace {

std::vector<uint32_t> sms_to_compile() {
  const char *setting = std::getenv("STRAKE_TEST_ALL_SMS");
  if (setting && std::string(setting) == "1") return {std::begin(kSms), std::end(kSms)};
  return {75, 80, 90, 120};
}

class Compiling : public ::testing::TestWithParam<uint32_t> {
 protected:
  Planner planner{GetParam()};
  size_t image_bytes = 0;  // of the last kernel

  void SetUp() override {
    const bool has_nvrtc = strake_nvrtc_load() == STRAKE_OK;
    ASSERT_TRUE(has_nvrtc || !gpu_required()) << strake_last_error();
    if (!has_nvrtc) GTEST_SKIP() << strake_last_error();
    planner.gpu.compiler = strake_nvrtc_version();
    require(strake_nvrtc_target(GetParam(), &planner.gpu.target));
    planner.on_plan = [this](const strake_cuda_plan &plan) { return compile(plan); };
  }

  // `status` is that of a call on the planner.
  AssertionResult compiles(strake_status status) {
    if (status != STRAKE_OK) return succeeds(status);
    return AssertionResult(std::exchange(images_, 0) > 0) << "the call planned no kernel";
  }

 private:
  strake_status compile(const strake_cuda_plan &plan) {
    for (size_t i = 0; i < plan.count; i++) {
      if (!plan.launches[i].request.key.text) continue;
      strake_blob image{};
      if (const strake_status status = build_image(&plan.launches[i].request, &image))
        return status;
      EXPECT_TRUE(std::string(image.data + 1, 3) == "ELF" ||
                  planner.gpu.target & STRAKE_TARGET_PTX);
      // Such an import is an instruction that the driver emulates.
      EXPECT_EQ(std::string(image.data, image.size).find("__cuda_syscall"), std::string::npos)
          << plan.launches[i].request.key.text->name;
      image_bytes = image.size;
      std::free(image.data);
      images_++;
    }
    return STRAKE_OK;
  }

  size_t images_ = 0;
};
INSTANTIATE_TEST_SUITE_P(, Compiling, ::testing::ValuesIn(sms_to_compile()),
                         ::testing::PrintToStringParamName());

TEST_P(Compiling, EveryCall) {
  const OwnedPolicy seq = open_policy("seq");
  CallData data(seq.get(), 100003);
  planner.gpu.overrides_fill = true;
  planner.gpu.fill_use = STRAKE_USE_KERNEL;
  for (const Call &call : every_call()) {
    strake_algorithm algorithm;
    ASSERT_TRUE(strake_algorithm_named(call.algorithm, &algorithm)) << call.name;
    if (!strake_algorithms[algorithm].gpu.schema) continue;  // it has no plan
    EXPECT_TRUE(compiles(call.run(planner.policy, data))) << call.name;
    EXPECT_STREQ(strake_algorithms[planner.key.algorithm].name, call.algorithm) << call.name;
  }
}

TEST_P(Compiling, MergesAndSearchesThatCutTheirTilesAhead) {
  strake_merge_args merge{};
  merge.a_n = merge.b_n = 1 << 26;
  merge.a_keys = merge.b_keys = strake_array(STRAKE_I16, Planner::address(0));
  merge.keys = strake_array(STRAKE_I16, Planner::address(1));
  EXPECT_TRUE(compiles(strake_merge(planner.policy, &merge)));
  strake_search_args search{};
  search.n = search.sorted_n = 1 << 26;
  search.needles = search.sorted = strake_array(STRAKE_F64, Planner::address(0));
  search.lower = strake_array(STRAKE_U32, Planner::address(1));
  search.source = "bool less(double a, double b, const double *c) { return a * *c < b * *c; }";
  search.less = "less";
  search.context[0] = strake_pointer(STRAKE_F64, Planner::address(2));
  EXPECT_TRUE(compiles(strake_search(planner.policy, &search)));
}

TEST_P(Compiling, HistogramsOfManyBins) {
  strake_histogram_args args{};
  args.n = 1000;
  args.in[0] = strake_array(STRAKE_F16, Planner::address(0));
  args.weights = strake_array(STRAKE_I16, Planner::address(1));
  args.out = strake_array(STRAKE_I64, Planner::address(2));
  args.bins = size_t{1} << 32;
  args.high = 1;
  EXPECT_TRUE(compiles(strake_histogram(planner.policy, &args)));
  args.bins = 1000000;
  args.high = 0;
  args.edges = strake_array(STRAKE_F16, Planner::address(3));
  EXPECT_TRUE(compiles(strake_histogram(planner.policy, &args)));
}

TEST_P(Compiling, APlanWithTheWrongParametersFails) {
  uint64_t extra = 0;
  planner.on_plan = [&](const strake_cuda_plan &plan) {
    strake_launch launch = plan.launches[0];
    strake_launch_pass(&launch, &extra, sizeof extra);
    strake_blob image{};
    EXPECT_TRUE(fails(build_image(&launch.request, &image), STRAKE_ERROR_COMPILE,
                      "parameters are not the kernel's"));
    // The right number of parameters, of which the last is too long.
    launch = plan.launches[0];
    launch.request.key.signature += 4;
    return build_image(&launch.request, &image);
  };
  const strake_transform_args args =
      transform_args(100, nullptr, nullptr, {strake_array(STRAKE_U8, Planner::address(0))},
                     {strake_array(STRAKE_U8, Planner::address(1))});
  EXPECT_TRUE(fails(strake_transform(planner.policy, &args), STRAKE_ERROR_COMPILE,
                    "parameters are not the kernel's"));
}

TEST_P(Compiling, Fills) {
  Bytes value(5000);
  value[0] = 1;
  for (const size_t size : {8, 12, 1000, 5000})
    EXPECT_TRUE(
        compiles(strake_fill_n(planner.policy, Planner::address(0), 100, value.data(), size)));
  const size_t extents[] = {10, 10, 5};
  const int64_t strides[] = {4096, 100, 12};
  EXPECT_TRUE(compiles(
      strake_fill_nd(planner.policy, Planner::address(0), 3, extents, strides, value.data(), 12)));
}

TEST_P(Compiling, Transforms) {
  const float value = 2;
  strake_transform_args args{};
  args.n = 100000;
  args.source = R"(
      void f(float a, float x, uint8_t y, uint64_t i, float *table, float *p, double *q) {
        *p = a * x + y;
        *q = sqrt(table[i]);
      }
      bool w(float a, float x, uint8_t y, uint64_t i, float *table) { return x > a; })";
  args.fn = "f";
  args.in[0] = strake_value(STRAKE_F32, &value);
  args.in[1] = strake_array(STRAKE_F16, Planner::address(0));
  args.in[2] = strake_array(STRAKE_U8, Planner::address(1));
  args.in[3] = strake_index();
  args.in[4] = strake_pointer(STRAKE_F32, Planner::address(2));
  args.out[0] = strake_array(STRAKE_BF16, Planner::address(3));
  args.out[1] = strake_array(STRAKE_F64, Planner::address(4));
  EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
  args.in[1].data = Planner::address(0, 2);
  args.out[1].data = Planner::address(4, 8);
  args.when = "w";
  EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
  args.in[2] = strake_strided(STRAKE_U8, Planner::address(1), 3);
  EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
}

TEST_P(Compiling, ACopyOfTheLargestStructGoesByItsBytes) {
  const strake_type type = blob_type(STRAKE_MAX_TYPE_SIZE);
  const strake_transform_args args =
      transform_args(1000, nullptr, nullptr, {strake_array(type, Planner::address(0))},
                     {strake_array(type, Planner::address(1))});
  EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
  EXPECT_FALSE(planner.launch.request.binding.shape.is_bound);
}

// Copied field by field, it would take over 100 KiB of code, and a minute to compile.
TEST_P(Compiling, TheLargestStructByValueIsCopiedByALoop) {
  const strake_type type = define_type("page", STRAKE_MAX_TYPE_SIZE, 1);
  for (const std::string declaration :
       {"typedef struct { char bytes[4096]; } page;\n#define PAGE page\n",
        "typedef struct page { char bytes[4096]; } page;\n#define PAGE struct page\n",
        "typedef struct tag page; struct tag { char bytes[4096]; };\n#define PAGE struct tag\n",
        "typedef union page { char bytes[4096], first; } page;\n#define PAGE union page\n",
        "typedef struct __attribute__((packed)) { char bytes[4092]; int n; } page;\n#define PAGE "
        "page\n",
        "struct tag { char bytes[4096]; }; typedef struct { struct tag all; } outer;\n#define PAGE "
        "struct tag\ntypedef PAGE page;"}) {
    const std::string source = declaration + R"(
        static const PAGE table[2] = {{{1}}, {{2}}};
        page f(PAGE x) { if (x.bytes[2]) return table[x.bytes[3]];
          PAGE y = {0}, z = {0}; y.bytes[x.bytes[0]] = 1; return x.bytes[1] ? z : y; })";
    const strake_transform_args args =
        transform_args(1000, source.c_str(), "f", {strake_array(type, Planner::address(0))},
                       {strake_array(type, Planner::address(1))});
    EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
    EXPECT_LT(image_bytes, 64 * kKiB) << declaration;
  }
}

TEST_P(Compiling, ALargeStructIsLoopedBesideTablesPackingAndUnions) {
  const strake_type type = define_type("page", STRAKE_MAX_TYPE_SIZE, 1);
  for (const char *source : {
           R"(typedef struct { char bytes[4096]; } page;
              static const page table[2] = {{{1}}, {{2}}};
              page f(page x) { const page *p = &table[x.bytes[0] & 1]; return x.bytes[5] ? *p : x; })",
           R"(typedef struct { char bytes[4088]; } body;
              typedef struct __attribute__((packed)) { body b; long n; } page;
              static void mark(body *b) { b->bytes[0]++; }
              page f(page x) { mark(&x.b); x.n++; return x; })",
           R"(typedef union { int i; float real; } word;
              typedef struct { char bytes[4096]; } page;
              static const word words[] = {{.i = 1}, {.real = 2}};
              page f(page x) { x.bytes[1] = words[x.bytes[0] & 1].i; return x; })"}) {
    const strake_transform_args args =
        transform_args(1000, source, "f", {strake_array(type, Planner::address(0))},
                       {strake_array(type, Planner::address(1))});
    EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
    EXPECT_LT(image_bytes, 64 * kKiB) << source;
  }
}

TEST_P(Compiling, EveryUseOfALargeStructIsLooped) {
  for (const LargeStructCase &each : kLargeStructCases) {
    const std::string source = each.source();
    const strake_transform_args args =
        transform_args(1000, source.c_str(), "f", {strake_array(STRAKE_I32, Planner::address(0))},
                       {strake_array(STRAKE_I32, Planner::address(1))});
    EXPECT_TRUE(compiles(strake_transform(planner.policy, &args))) << each.name;
    EXPECT_LT(image_bytes, 128 * kKiB) << each.name;
  }
}

// Copied in line, it would take over 200 KiB of code, and seconds to compile.
TEST_P(Compiling, TheLargestAccumulatorIsCopiedByACall) {
  strake_scan_args args = planned_scan(define_type("wide", 512, 4), 1000);
  args.source =
      "typedef struct { float v[128]; } wide; wide op(wide a, wide b) { b.v[0] += a.v[1]; return "
      "b; }";
  args.op = "op";
  EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
  EXPECT_LT(image_bytes, 128 * kKiB);
}

TEST_P(Compiling, ALargeTransformByOffsets) {
  strake_transform_args args =
      transform_args(size_t{1} << 33, nullptr, nullptr, {strake_position()},
                     {strake_array(STRAKE_U8, Planner::address(0, 1))});
  args.offsets = strake_strided(STRAKE_I64, Planner::address(1), 24);
  args.segments = 1000;
  EXPECT_TRUE(compiles(strake_transform(planner.policy, &args)));
  EXPECT_TRUE(planner.constant("SEARCHED_AHEAD"));
  EXPECT_LT(planner.workspace_bytes, args.n / 100);
}

TEST_P(Compiling, SumsWithEveryWidthOfWord) {
  for (uint32_t word = 8; word <= strake_widest_word(strake_nvrtc_version(), GetParam());
       word *= 2) {
    planner.gpu.word = word;
    for (const strake_type type : {STRAKE_F64, STRAKE_I64}) {
      const strake_scan_args args = planned_scan(type, size_t{1} << (type == STRAKE_F64 ? 27 : 10));
      EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
      EXPECT_EQ(planner.constant("WORD"), word);
    }
  }
}

TEST_P(Compiling, ASumOfBytes) {
  strake_scan_args args = planned_scan(STRAKE_U8, 100003);
  args.accumulator = STRAKE_U8;
  std::swap(args.out, args.total);
  EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
}

TEST_P(Compiling, AScanWithEveryOption) {
  double total = 0;
  strake_scan_args args = planned_scan(STRAKE_F16, 1000);
  args.source = R"(
      double m(float x, int y, int z) { return x * y + z; }
      double op(double a, double b) { return a + b; }
      float f(double prefix, float x, int y, int z) { return prefix / x; })";
  args.map = "m";
  args.op = "op";
  args.finish = "f";
  args.in[1] = strake_array(STRAKE_I32, Planner::address(2));
  args.in[2] = strake_strided(STRAKE_I16, Planner::address(3), -6);
  args.init = strake_array(STRAKE_I8, Planner::address(4));
  args.total = strake_result(STRAKE_F64, &total);
  args.accumulator = STRAKE_F64;
  args.exclusive = true;
  EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
}

TEST_P(Compiling, ShortRows) {
  strake_scan_args args = planned_scan(STRAKE_F32, 1000000);
  args.row_length = 7;
  EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
}

TEST_P(Compiling, TopKOfShortRowsOfWideKeys) {
  strake_top_k_args args{};
  args.n = 1000000;
  args.k = 4;
  args.row_length = 50;
  args.keys = strake_array(STRAKE_F64, Planner::address(0));
  args.top_keys = strake_array(STRAKE_F64, Planner::address(1));
  EXPECT_TRUE(compiles(strake_top_k(planner.policy, &args)));
  EXPECT_EQ(planner.constant("THREADS"), 32U);
}

TEST_P(Compiling, ScansOfStructs) {
  for (const size_t size : {12, 256}) {
    const std::string source = "typedef struct { float v[" + std::to_string(size / 4) +
                               "]; } wide; wide op(wide a, wide b) { b.v[0] += a.v[1]; return b; }";
    // One goes by its layout, and the other by its name.
    const strake_type type = size == 12 ? STRAKE_TYPE(float[3]) : define_type("wide", size, 4);
    strake_scan_args args = planned_scan(type, 1000);
    args.source = source.c_str();
    args.op = "op";
    EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
    args.init = strake_array(type, Planner::address(2));
    args.offsets = strake_array(STRAKE_U32, Planner::address(3));
    args.segments = 10;
    args.accumulator = type;
    std::swap(args.out, args.total);
    EXPECT_TRUE(compiles(strake_scan(planner.policy, &args)));
  }
}

// The kernels assert that their shared memory is within what the plan gave them.
TEST_P(Compiling, SortsOfTheWidestAndTheNarrowestItems) {
  const strake_view doubles = strake_array(STRAKE_F64, Planner::address(0));
  const strake_view bytes = strake_array(STRAKE_U8, Planner::address(0));
  const strake_view longs = strake_array(STRAKE_U64, Planner::address(1));
  planner.on_plan = [compile = planner.on_plan, this](const strake_cuda_plan &plan) {
    for (size_t i = 0; i < plan.count; i++)
      if (plan.launches[i].request.key.text) {
        EXPECT_LE(plan.launches[i].shared_bytes, planner.gpu.shared_bytes);
      }
    return compile(plan);
  };
  for (const strake_sort_args &args :
       {sort_args(size_t{1} << 28, doubles, longs), sort_args(1000, doubles, longs),
        sort_args(size_t{1} << 33, bytes, strake_array(blob_type(12), longs.data))})
    EXPECT_TRUE(compiles(strake_sort(planner.policy, &args)));
}

}  // namespace
}  // namespace strake_test
