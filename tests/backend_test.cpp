// A backend plugged in from outside sees only checked, normalised jobs.
#include <strake/backend.h>

#include <cstring>

#include "support/checks.h"

namespace strake_test {
namespace {

// A job's host pointers end with the call, so what they point to is copied.
struct Recorder {
  strake_policy base;
  std::string options;
  int calls;
  strake_fill_job fill;
  Bytes pattern;
  strake_transform_job transform;
  strake_scan_job scan;
  double value;
};

Recorder &recorder_of(strake_policy *policy) { return *reinterpret_cast<Recorder *>(policy); }

template <const strake_backend *Backend>
strake_status open_recorder(const strake_option *options, size_t count, strake_policy **policy) {
  auto *recorder = new Recorder{};
  recorder->base.backend = Backend;
  for (size_t i = 0; i < count; i++)
    recorder->options += std::string("[") + options[i].key + "|" + options[i].value + "]";
  *policy = &recorder->base;
  return STRAKE_OK;
}

void close_recorder(strake_policy *policy) { delete &recorder_of(policy); }

strake_status record_fill(strake_policy *policy, const strake_fill_job *job) {
  Recorder &recorder = recorder_of(policy);
  recorder.calls++;
  recorder.fill = *job;
  recorder.pattern = Items(STRAKE_U8, job->pattern_size, job->pattern).bytes();
  return STRAKE_OK;
}

strake_status record_transform(strake_policy *policy, const strake_transform_job *job) {
  Recorder &recorder = recorder_of(policy);
  recorder.calls++;
  recorder.transform = *job;
  if (job->in[0].kind == STRAKE_VIEW_VALUE)
    std::memcpy(&recorder.value, job->in[0].data, sizeof recorder.value);
  return STRAKE_OK;
}

strake_status record_scan(strake_policy *policy, const strake_scan_job *job) {
  recorder_of(policy).calls++;
  recorder_of(policy).scan = *job;
  return job->n == 13 ? strake_fail(STRAKE_ERROR_DEVICE, "unlucky %zu", job->n) : STRAKE_OK;
}

constexpr strake_backend vtable(const char *name, size_t size,
                                decltype(strake_backend::open) open) {
  strake_backend backend{};
  backend.size = size;
  backend.name = name;
  backend.open = open;
  backend.close = close_recorder;
  backend.fill = record_fill;
  backend.transform = record_transform;
  backend.scan = record_scan;
  return backend;
}

const strake_backend kRecorder = vtable("recorder", sizeof kRecorder, open_recorder<&kRecorder>);
// As if compiled before the vtable had its last two slots.
const strake_backend kOlder =
    vtable("older", offsetof(strake_backend, transform), open_recorder<&kOlder>);

class Backend : public ::testing::Test {
 protected:
  static void SetUpTestSuite() {
    require(strake_backend_register(&kRecorder));
    require(strake_backend_register(&kOlder));
  }

  strake_policy *policy() const { return policy_.get(); }
  const Recorder &seen() const { return recorder_of(policy()); }
  uint8_t *at(size_t byte) { return memory_ + byte; }
  strake_view array(strake_type type, size_t byte) { return strake_array(type, at(byte)); }

 private:
  OwnedPolicy policy_ = open_policy("recorder");
  alignas(16) uint8_t memory_[4096] = {};
};

TEST_F(Backend, IsOpenedByNameWithItsOptions) {
  const OwnedPolicy opened = open_policy("recorder:1,word=8");
  EXPECT_STREQ(strake_policy_backend(opened.get()), "recorder");
  EXPECT_EQ(recorder_of(opened.get()).options, "[|1][word|8]");
  strake_policy *none = nullptr;
  EXPECT_TRUE(fails(strake_policy_open("abacus", &none), STRAKE_ERROR_UNAVAILABLE, "recorder"));
}

TEST_F(Backend, NeedsItsRequiredSlotsAndAFreeName) {
  static const strake_backend taken = vtable("seq", sizeof taken, kRecorder.open);
  static const strake_backend nameless = vtable(nullptr, sizeof nameless, kRecorder.open);
  static const strake_backend closed = vtable("closed", sizeof closed, nullptr);
  static const strake_backend tiny = vtable("tiny", sizeof(size_t), kRecorder.open);
  EXPECT_TRUE(invalid(strake_backend_register(nullptr), "backend"));
  EXPECT_TRUE(invalid(strake_backend_register(&taken), "seq"));
  EXPECT_TRUE(invalid(strake_backend_register(&nameless), "name"));
  EXPECT_TRUE(invalid(strake_backend_register(&closed), "open"));
  EXPECT_TRUE(invalid(strake_backend_register(&tiny), "size"));
}

TEST_F(Backend, ASlotThatIsNullOrPastTheSizeIsUnsupported) {
  const OwnedPolicy older = open_policy("older");
  const strake_view data = array(STRAKE_I32, 0);
  const strake_transform_args transform = transform_args(4, nullptr, nullptr, {data}, {data});
  const strake_scan_args scan = scan_args(4, {data}, data);
  void *memory = nullptr;
  EXPECT_TRUE(unsupported(strake_transform(older.get(), &transform), "transform"));
  EXPECT_TRUE(unsupported(strake_scan(older.get(), &scan), "scan"));
  EXPECT_TRUE(unsupported(strake_alloc(older.get(), 1, &memory), "alloc"));
  EXPECT_TRUE(succeeds(strake_sync(older.get())));
  EXPECT_TRUE(succeeds(strake_fill_n(older.get(), at(0), 1, "x", 1)));
  EXPECT_EQ(recorder_of(older.get()).calls, 1);
}

TEST_F(Backend, SeesNoEmptyOrRefusedWork) {
  const strake_view data = array(STRAKE_I32, 0);
  const strake_transform_args empty_transform = transform_args(0, nullptr, nullptr, {data}, {data});
  const strake_scan_args empty_scan = scan_args(0, {data}, data);
  const strake_scan_args overlapping = scan_args(4, {data}, array(STRAKE_I32, 4));
  EXPECT_TRUE(succeeds(strake_fill_n(policy(), at(0), 0, "x", 1)));
  EXPECT_TRUE(succeeds(strake_transform(policy(), &empty_transform)));
  EXPECT_TRUE(succeeds(strake_scan(policy(), &empty_scan)));
  EXPECT_TRUE(invalid(strake_scan(policy(), &overlapping), "out"));
  EXPECT_EQ(seen().calls, 0);
}

TEST_F(Backend, ItsFailureReachesTheCaller) {
  const strake_scan_args args = scan_args(13, {strake_index()}, array(STRAKE_I32, 0));
  EXPECT_TRUE(fails(strake_scan(policy(), &args), STRAKE_ERROR_DEVICE, "unlucky 13"));
}

TEST_F(Backend, AFillHasTheShortestPattern) {
  for (const size_t period : {1, 2, 3, 4, 12, 24}) {
    require(strake_fill(policy(), at(1), at(1 + 240), pattern(24, period).data(), 24));
    EXPECT_EQ(seen().pattern, pattern(period));
    EXPECT_EQ(seen().fill.rank, 0U);
    EXPECT_EQ(seen().fill.run_bytes, 240U);
  }
}

TEST_F(Backend, AFillsDimensionsAreMergedSortedAndPositive) {
  const size_t extents[] = {3, 1, 5, 9, 2};
  const int64_t strides[] = {-1000, 77, 4, 0, 100};
  require(strake_fill_nd(policy(), at(2000), 5, extents, strides, pattern(4).data(), 4));
  const strake_fill_job &job = seen().fill;
  EXPECT_EQ(job.first, at(0));
  EXPECT_EQ(job.span_bytes, 2120U);
  EXPECT_EQ(job.run_bytes, 20U);
  ASSERT_EQ(job.rank, 2U);
  EXPECT_EQ(std::vector<size_t>({job.extents[0], job.strides[0], job.extents[1], job.strides[1]}),
            std::vector<size_t>({2, 100, 3, 1000}));
}

TEST_F(Backend, AFillsPatternLiesOutsideItsSpan) {
  std::memcpy(at(6), "abcd", 4);
  require(strake_fill_n(policy(), at(0), 10, at(6), 4));
  const auto address = reinterpret_cast<uintptr_t>(seen().fill.pattern);
  EXPECT_GE(address - reinterpret_cast<uintptr_t>(at(0)), 40U);
  EXPECT_EQ(seen().pattern, Bytes({'a', 'b', 'c', 'd'}));
}

TEST_F(Backend, APlainTransformHasNoSegmentOrPositionView) {
  strake_transform_args args =
      transform_args(10, "int f(int s, int j) { return j; }", "f",
                     {strake_segment(), strake_position()}, {array(STRAKE_I32, 0)});
  require(strake_transform(policy(), &args));
  EXPECT_EQ(seen().transform.in[0].kind, STRAKE_VIEW_VALUE);
  EXPECT_EQ(seen().transform.in[1].kind, STRAKE_VIEW_INDEX);
  args.row_length = 3;
  EXPECT_TRUE(unsupported(strake_transform(policy(), &args), "segmented_transform"));
  EXPECT_EQ(seen().calls, 1);
}

TEST_F(Backend, ATransformsViewsAreNormalised) {
  const double value = 2.5;
  std::memcpy(at(3001), &value, sizeof value);
  const strake_transform_args args =
      transform_args(10, "int f(double a, int b) { return b; }", "f",
                     {strake_value(STRAKE_F64, at(3001)), strake_strided(STRAKE_I32, at(0), 4)},
                     {strake_strided(STRAKE_I32, at(1000), -8)});
  require(strake_transform(policy(), &args));
  const strake_transform_job &job = seen().transform;
  EXPECT_EQ(job.inputs, 2U);
  EXPECT_EQ(job.outputs, 1U);
  EXPECT_EQ(seen().value, value);
  EXPECT_EQ(reinterpret_cast<uintptr_t>(job.in[0].data) % alignof(double), 0U);
  EXPECT_EQ(job.in[1].kind, STRAKE_VIEW_ARRAY);
  EXPECT_EQ(job.in[1].stride, 4);
  EXPECT_EQ(job.out[0].kind, STRAKE_VIEW_STRIDED);
  EXPECT_EQ(job.out[0].stride, -8);
}

TEST_F(Backend, AScansDefaultsAreFilledIn) {
  strake_scan_args args = scan_args(10, {array(STRAKE_I8, 0)}, array(STRAKE_F16, 100));
  args.source = "int add(int a, int b) { return a + b; }";
  const strake_scan_job &job = seen().scan;
  require(strake_scan(policy(), &args));
  EXPECT_EQ(job.source, nullptr);
  EXPECT_EQ(job.op, STRAKE_OP_ADD);
  EXPECT_EQ(job.accumulator, STRAKE_F32);
  EXPECT_EQ(job.map_inputs, 1U);
  EXPECT_EQ(job.out.stride, 2);

  args.op = args.map = "add";
  args.in[1] = strake_index();
  require(strake_scan(policy(), &args));
  EXPECT_NE(job.source, nullptr);
  EXPECT_EQ(job.op, STRAKE_OP_USER);
  EXPECT_EQ(job.map_inputs, 2U);
}

TEST_F(Backend, AnEmptyScanWithATotalIsExclusive) {
  strake_scan_args args = scan_args(0, {array(STRAKE_I32, 0)}, array(STRAKE_I32, 0));
  args.op = "max";
  args.total = strake_strided(STRAKE_I32, at(100), 0);
  require(strake_scan(policy(), &args));
  EXPECT_TRUE(seen().scan.exclusive);
  EXPECT_EQ(seen().scan.op, STRAKE_OP_MAX);
  EXPECT_EQ(seen().scan.total.kind, STRAKE_VIEW_ARRAY);
}

}  // namespace
}  // namespace strake_test
