// A refused call gives a status, names the argument at fault, and writes nothing.
#include "support/segment_checks.h"
#include "support/sort_checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 100;
constexpr strake_type kUnknownType = 0x7654321;
constexpr const char *kSource = R"(
    // Not defined here: missing
    int twice(int x) { return 2 * x; }
    int add(int a, int b) { return a + b; }
    void both(int x, int *a, int *b) { *a = *b = x; })";

// Each test spoils one argument of a valid call. All of them work in one poisoned buffer.
class BadInput : public PolicyTest {
 protected:
  void SetUp() override {
    PolicyTest::SetUp();
    if (policy()) memory_ = std::make_unique<Buffer>(target(), poison(STRAKE_U8, 64 * kKiB));
  }

  void TearDown() override {
    if (memory_) {
      EXPECT_TRUE(memory_->is_poison());
    }
  }

  uint8_t *at(size_t byte) const { return memory_->at(byte); }
  strake_view ints(size_t byte) const { return strake_array(STRAKE_I32, at(byte)); }
  strake_view in() const { return ints(0); }
  strake_view out() const { return ints(32 * kKiB); }

  strake_status transform(std::initializer_list<strake_view> in,
                          std::initializer_list<strake_view> out, const char *fn = "twice",
                          size_t n = kCount) const {
    return run(transform_args(n, kSource, fn, in, out));
  }

  strake_scan_args valid_scan() const {
    strake_scan_args args = scan_args(kCount, {in()}, out());
    args.source = kSource;
    return args;
  }

  template <typename Field, typename Value>
  strake_status scan_with(Field strake_scan_args::*field, Value value) const {
    strake_scan_args args = valid_scan();
    args.*field = value;
    return run(args);
  }

  // Runs `args` with one field changed.
  template <typename Args, typename Field, typename Value>
  strake_status run_with(Args args, Field Args::*field, Value value) const {
    args.*field = value;
    return run(args);
  }

  strake_scan_args valid_offsets() const {
    strake_scan_args args = valid_scan();
    args.offsets = ints(kKiB);
    args.segments = 10;
    args.total = ints(2 * kKiB);
    return args;
  }

 private:
  std::unique_ptr<Buffer> memory_;
};
RUN_ON(BadInput, all_specs());

TEST_P(BadInput, NullPolicyOrArgs) {
  const int value = 1;
  const strake_transform_args transform = transform_args(kCount, kSource, "twice", {in()}, {out()});
  const strake_scan_args scan = valid_scan();
  EXPECT_TRUE(invalid(strake_fill_n(nullptr, at(0), 1, &value, 4), "policy"));
  EXPECT_TRUE(invalid(strake_fill(nullptr, at(0), at(4), &value, 4), "policy"));
  EXPECT_TRUE(invalid(strake_fill_nd(nullptr, at(0), 0, nullptr, nullptr, &value, 4), "policy"));
  EXPECT_TRUE(invalid(strake_transform(nullptr, &transform), "policy"));
  EXPECT_TRUE(invalid(strake_scan(nullptr, &scan), "policy"));
  EXPECT_TRUE(invalid(strake_transform(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(strake_scan(policy(), nullptr), "args"));
}

TEST_P(BadInput, Fill) {
  const Bytes huge(STRAKE_MAX_FILL_SIZE + 1, 1);
  const void *value = huge.data();
  EXPECT_TRUE(invalid(strake_fill_n(policy(), nullptr, 1, value, 4), "first"));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), at(0), 1, nullptr, 4), "value"));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), at(0), 1, value, 0), "size"));
  EXPECT_TRUE(unsupported(strake_fill_n(policy(), at(0), 1, value, huge.size()), "size"));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), at(0), SIZE_MAX / 4 + 2, value, 4), "n"));
  EXPECT_TRUE(invalid(strake_fill_n(policy(), at(0), SIZE_MAX, value, 1), "n"));
  EXPECT_TRUE(invalid(strake_fill(policy(), nullptr, at(8), value, 4), "first"));
  EXPECT_TRUE(invalid(strake_fill(policy(), at(0), nullptr, value, 4), "last"));
  EXPECT_TRUE(invalid(strake_fill(policy(), at(8), at(0), value, 4), "last"));
  EXPECT_TRUE(invalid(strake_fill(policy(), at(0), at(7), value, 4), "last"));
  EXPECT_TRUE(invalid(strake_fill(policy(), at(0), at(8), value, 0), "size"));
}

TEST_P(BadInput, FillNd) {
  const uint32_t value = 0x04030201;
  const auto fill = [&](const std::vector<size_t> &extents, const std::vector<int64_t> &strides) {
    return strake_fill_nd(policy(), at(kKiB), std::max(extents.size(), strides.size()),
                          extents.empty() ? nullptr : extents.data(),
                          strides.empty() ? nullptr : strides.data(), &value, sizeof value);
  };
  EXPECT_TRUE(invalid(fill({}, {4}), "extents"));
  EXPECT_TRUE(invalid(fill({4}, {}), "strides"));
  EXPECT_TRUE(unsupported(fill(std::vector<size_t>(33, 1), std::vector<int64_t>(33, 4)), "rank"));
  EXPECT_TRUE(invalid(fill({SIZE_MAX / 2, 8}, {32, 4}), "extents"));
  EXPECT_TRUE(invalid(fill({3}, {INT64_MAX}), "strides"));
  EXPECT_TRUE(invalid(fill({2}, {INT64_MIN}), "strides"));
  // Items that partly overlap each other.
  EXPECT_TRUE(invalid(fill({5}, {3}), "strides"));
  EXPECT_TRUE(invalid(fill({5}, {-1}), "strides"));
  EXPECT_TRUE(invalid(fill({4, 2}, {8, 18}), "strides"));
}

TEST_P(BadInput, TransformViews) {
  int result = 0;
  strake_view unknown_kind = in();
  unknown_kind.kind = 99;
  EXPECT_TRUE(invalid(transform({strake_array(STRAKE_I32, nullptr)}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({strake_value(STRAKE_I32, nullptr)}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({strake_array(0, at(0))}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({in(), strake_array(kUnknownType, at(0))}, {out()}), "in[1]"));
  EXPECT_TRUE(invalid(transform({unknown_kind}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({strake_result(STRAKE_I32, &result)}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({in(), {}, in()}, {out()}, "add"), "in[2]"));
  EXPECT_TRUE(invalid(transform({in()}, {{}, out()}), "out[1]"));
  EXPECT_TRUE(
      invalid(transform({in()}, {out(), strake_array(STRAKE_I32, nullptr)}, "both"), "out[1]"));
  for (const strake_view view :
       {strake_index(), strake_value(STRAKE_I32, &result), strake_pointer(STRAKE_I32, at(kKiB)),
        strake_array(kUnknownType, at(kKiB))})
    EXPECT_TRUE(invalid(transform({in()}, {view}), "out[0]"));
}

TEST_P(BadInput, MisalignedArrays) {
  EXPECT_TRUE(invalid(transform({ints(1)}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({strake_strided(STRAKE_I32, at(0), 6)}, {out()}), "in[0]"));
  EXPECT_TRUE(invalid(transform({in()}, {ints(kKiB + 2)}), "out[0]"));
  EXPECT_TRUE(invalid(run(scan_args(kCount, {ints(2)}, out())), "in[0]"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::out, ints(kKiB + 1)), "out"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::init, ints(kKiB + 1)), "init"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::total, ints(kKiB + 1)), "total"));
}

TEST_P(BadInput, SizeOverflow) {
  for (const size_t n : {SIZE_MAX, SIZE_MAX / 4 + 2}) {
    EXPECT_TRUE(invalid(transform({in()}, {in()}, "twice", n), "n"));
    EXPECT_TRUE(invalid(run(scan_args(n, {in()}, in())), "n"));
  }
  for (const int64_t stride : {INT64_MAX - 3, INT64_MIN})
    EXPECT_TRUE(invalid(transform({strake_strided(STRAKE_I32, at(0), stride)}, {out()}), "in[0]"));
}

TEST_P(BadInput, TransformOverlap) {
  EXPECT_TRUE(invalid(transform({in()}, {ints(4)}), "out[0]"));
  EXPECT_TRUE(invalid(transform({in(), ints(kKiB + 4)}, {ints(kKiB)}, "add"), "in[1]"));
  EXPECT_TRUE(invalid(transform({in()}, {ints(4 * (kCount - 1))}), "out[0]"));
  EXPECT_TRUE(invalid(
      transform({strake_array(STRAKE_U8, at(0))}, {strake_array(STRAKE_U64, at(0))}), "out[0]"));
  EXPECT_TRUE(invalid(transform({strake_strided(STRAKE_I32, at(396), -4)}, {in()}), "out[0]"));
  EXPECT_TRUE(invalid(transform({strake_strided(STRAKE_I32, at(8), 0)}, {in()}), "out[0]"));
  EXPECT_TRUE(invalid(transform({in()}, {strake_strided(STRAKE_I32, at(kKiB), 0)}), "out[0]"));
  EXPECT_TRUE(invalid(transform({in()}, {out(), out()}, "both"), "out[1]"));
}

TEST_P(BadInput, ScanOverlap) {
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::out, ints(4)), "out"));
  EXPECT_TRUE(invalid(
      run(scan_args(kCount, {strake_array(STRAKE_U8, at(0))}, strake_array(STRAKE_U64, at(0)))),
      "out"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::init, ints(32 * kKiB + 8)), "init"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::total, ints(32 * kKiB + 8)), "total"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::total, ints(8)), "total"));
}

TEST_P(BadInput, FunctionNames) {
  for (const char *name : {"", "twice(1)+twice", "2x", "absent", "missing", "twi", "sqrt"}) {
    SCOPED_TRACE(name);
    strake_transform_args guarded = transform_args(kCount, kSource, "twice", {in()}, {out()});
    guarded.when = name;
    strake_scan_args finished = valid_scan();
    finished.finish = name;
    finished.accumulator = STRAKE_I32;
    EXPECT_TRUE(invalid(transform({in()}, {out()}, name), "fn"));
    EXPECT_TRUE(invalid(run(guarded), "when"));
    EXPECT_TRUE(invalid(scan_with(&strake_scan_args::map, name), "map"));
    EXPECT_TRUE(invalid(scan_with(&strake_scan_args::op, name), "op"));
    EXPECT_TRUE(invalid(run(finished), "finish"));
  }
  EXPECT_TRUE(invalid(run(transform_args(kCount, nullptr, "twice", {in()}, {out()})), "source"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::op, "-"), "op"));
}

TEST_P(BadInput, ATransformWithoutAFunctionNeedsOneInputAndOneOutput) {
  EXPECT_TRUE(invalid(transform({in()}, {}, nullptr), "fn"));
  EXPECT_TRUE(invalid(transform({in()}, {out(), ints(kKiB)}, nullptr), "fn"));
  EXPECT_TRUE(invalid(transform({}, {out()}, nullptr), "in[0]"));
  EXPECT_TRUE(invalid(transform({strake_pointer(STRAKE_I32, at(0))}, {out()}, nullptr), "in[0]"));
}

TEST_P(BadInput, ScanViews) {
  int host = 0;
  const strake_view null = strake_array(STRAKE_I32, nullptr);
  const strake_view unknown = strake_array(kUnknownType, at(kKiB));
  for (const strake_view view : {null, unknown, strake_view{}})
    EXPECT_TRUE(invalid(run(scan_args(kCount, {view}, out())), "in[0]"));
  for (const strake_view view : {null, unknown, strake_view{}, strake_index()})
    EXPECT_TRUE(invalid(scan_with(&strake_scan_args::out, view), "out"));
  for (const strake_view view : {null, unknown, strake_index(), strake_value(STRAKE_I32, nullptr),
                                 strake_result(STRAKE_I32, &host)})
    EXPECT_TRUE(invalid(scan_with(&strake_scan_args::init, view), "init"));
  for (const strake_view view : {null, unknown, strake_index(), strake_result(STRAKE_I32, nullptr),
                                 strake_value(STRAKE_I32, &host)})
    EXPECT_TRUE(invalid(scan_with(&strake_scan_args::total, view), "total"));
}

TEST_P(BadInput, ScanAccumulatorsAndOperators) {
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::accumulator, kUnknownType), "accumulator"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::finish, "add"), "accumulator"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::map_inputs, size_t{2}), "map_inputs"));
  EXPECT_TRUE(invalid(scan_with(&strake_scan_args::accumulator, affine_u32().type), "op"));

  strake_scan_args args = valid_scan();
  args.op = "^";
  args.accumulator = STRAKE_F32;
  EXPECT_TRUE(invalid(run(args), "op"));

  args = scan_args(kCount, {in()}, {});
  args.total = out();
  EXPECT_TRUE(invalid(run(args), "accumulator"));
}

TEST_P(BadInput, AUserOperatorHasNoIdentityForAnEmptyPrefix) {
  strake_scan_args args = valid_scan();
  args.op = "add";
  args.exclusive = true;
  EXPECT_TRUE(invalid(run(args), "init"));

  int total = 77;
  args.n = 0;
  args.exclusive = false;
  args.total = strake_result(STRAKE_I32, &total);
  EXPECT_TRUE(invalid(run(args), "init"));
  EXPECT_EQ(total, 77);
}

TEST_P(BadInput, PastTheLimits) {
  const strake_type kilobyte = define_type("kilobyte", 1024, 4);
  const Bytes value(1024);
  const strake_view big = strake_value(kilobyte, value.data());
  EXPECT_TRUE(unsupported(transform({big, big, big}, {out()}), "in[2]"));

  strake_scan_args args =
      scan_args(2, {strake_array(kilobyte, at(0))}, strake_array(kilobyte, at(0)));
  args.source =
      "typedef struct { int w[256]; } kilobyte; kilobyte first(kilobyte a, kilobyte b) { return a; "
      "}";
  args.op = "first";
  EXPECT_TRUE(unsupported(run(args), "out"));
  args.accumulator = kilobyte;
  EXPECT_TRUE(unsupported(run(args), "accumulator"));

  const std::string source = kSource + std::string(STRAKE_MAX_SOURCE_LENGTH, ' ');
  EXPECT_TRUE(
      unsupported(run(transform_args(kCount, source.c_str(), "twice", {in()}, {out()})), "source"));
}

TEST_P(BadInput, OneWayToRestartAScan) {
  using Args = strake_scan_args;
  Args keyed = valid_scan();
  keyed.keys = ints(3 * kKiB);
  EXPECT_TRUE(invalid(run_with(keyed, &Args::row_length, 10), "row_length and keys"));
  EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::row_length, 10), "row_length and offsets"));
  EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::keys, keyed.keys), "keys and offsets"));
  EXPECT_TRUE(invalid(run_with(keyed, &Args::total, ints(kKiB)), "total"));
  EXPECT_TRUE(invalid(run_with(keyed, &Args::segments, 10), "segments"));
  EXPECT_TRUE(invalid(scan_with(&Args::segments, 10), "segments"));
  EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::segments, SIZE_MAX), "segments"));
  EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::segments, SIZE_MAX / 4), "offsets"));
}

TEST_P(BadInput, KeysAndOffsets) {
  using Args = strake_scan_args;
  int host = 0;
  for (const strake_view view :
       {strake_array(STRAKE_I32, nullptr), strake_array(kUnknownType, at(kKiB)), ints(kKiB + 1),
        strake_index(), strake_value(STRAKE_I32, &host), strake_pointer(STRAKE_I32, at(kKiB)),
        out(), ints(32 * kKiB - 40)}) {
    EXPECT_TRUE(invalid(scan_with(&Args::keys, view), "keys"));
    EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::offsets, view), "offsets"));
  }
  Args args = valid_offsets();
  EXPECT_TRUE(
      invalid(run_with(args, &Args::offsets, strake_array(STRAKE_F32, at(kKiB))), "offsets"));
  args.n = 128;
  EXPECT_TRUE(
      invalid(run_with(args, &Args::offsets, strake_array(STRAKE_I8, at(kKiB))), "offsets"));
}

TEST_P(BadInput, TotalsOfSegments) {
  using Args = strake_scan_args;
  // The last three reach an array only with their tenth item.
  for (const strake_view view :
       {strake_strided(STRAKE_I32, at(2 * kKiB), 0), strake_result(STRAKE_I32, nullptr),
        strake_strided(STRAKE_I32, at(396 + 36), -4), ints(kKiB - 36), ints(32 * kKiB - 36)})
    EXPECT_TRUE(invalid(run_with(valid_offsets(), &Args::total, view), "total"));
  Args args = valid_offsets();
  EXPECT_TRUE(invalid(run_with(args, &Args::init, args.total), "init"));
  EXPECT_TRUE(invalid(run_with(args, &Args::op, "add"), "init"));

  Items host = poison(STRAKE_I32, 10);
  args.total = strake_result(STRAKE_I32, host.at(0));
  args.source = "int broken(int x) { return x +; }";
  EXPECT_TRUE(fails(run_with(args, &Args::map, "broken"), STRAKE_ERROR_COMPILE, "error"));
  EXPECT_TRUE(same(host, poison(STRAKE_I32, 10)));
}

TEST_P(BadInput, Reduce) {
  using Args = strake_reduce_args;
  Args args = reduce_args(valid_offsets());
  EXPECT_TRUE(invalid(strake_reduce(nullptr, &args), "policy"));
  EXPECT_TRUE(invalid(strake_reduce(policy(), nullptr), "args"));
  for (const strake_view view : {strake_view{}, strake_array(STRAKE_I32, nullptr), strake_index(),
                                 strake_array(kUnknownType, at(4 * kKiB)), in(), ints(kKiB)})
    EXPECT_TRUE(invalid(run_with(args, &Args::out, view), "out"));
  EXPECT_TRUE(
      unsupported(run_with(args, &Args::out, strake_array(blob_type(513), at(4 * kKiB))), "out"));
  EXPECT_TRUE(invalid(run_with(args, &Args::op, "add"), "init"));
  EXPECT_TRUE(invalid(run_with(args, &Args::row_length, 10), "row_length"));
  args.in[1] = in();
  EXPECT_TRUE(invalid(run(args), "in[1]"));
}

TEST_P(BadInput, CopyIf) {
  using Args = strake_copy_if_args;
  const auto copy = [&](std::initializer_list<strake_view> outputs) {
    return copy_if_args(200, kSource, "twice", {in()}, outputs);
  };
  const Args args = copy({out()});
  int host = 0;
  EXPECT_TRUE(invalid(strake_copy_if(nullptr, &args), "policy"));
  EXPECT_TRUE(invalid(strake_copy_if(policy(), nullptr), "args"));
  for (const char *name : {"2x", "missing"})
    EXPECT_TRUE(invalid(run_with(args, &Args::when, name), "when"));
  EXPECT_TRUE(invalid(run_with(args, &Args::fn, "missing"), "fn"));
  EXPECT_TRUE(invalid(run(copy({out(), ints(kKiB)})), "fn"));
  EXPECT_TRUE(invalid(run(copy({})), "count"));
  EXPECT_TRUE(invalid(run(copy({{}, out()})), "out[1]"));
  for (const strake_view view : {ints(4), ints(kKiB + 1), strake_array(STRAKE_I32, nullptr),
                                 strake_array(STRAKE_I64, at(0))})
    EXPECT_TRUE(invalid(run(copy({view})), "out[0]"));
  EXPECT_TRUE(invalid(run_with(copy({ints(796)}), &Args::capacity, 1), "out[0]"));
  for (const strake_view view :
       {strake_array(STRAKE_F32, at(kKiB)), strake_array(STRAKE_I8, at(kKiB)), ints(kKiB + 1),
        strake_result(STRAKE_I32, nullptr), strake_value(STRAKE_I32, &host), ints(796),
        ints(32 * kKiB + 796)})
    EXPECT_TRUE(invalid(run_with(args, &Args::count, view), "count"));

  Args wide = copy({out(), strake_array(blob_type(STRAKE_MAX_KEPT_BYTES - 3), at(kKiB))});
  wide.capacity = 2;
  EXPECT_TRUE(unsupported(run_with(wide, &Args::fn, "both"), "out[1]"));
}

TEST_P(BadInput, Sort) {
  using Args = strake_sort_args;
  const Args args = sort_args(kCount, in(), ints(kKiB), ints(2 * kKiB), ints(3 * kKiB));
  EXPECT_TRUE(invalid(strake_sort(nullptr, &args), "policy"));
  EXPECT_TRUE(invalid(strake_sort(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(run_with(args, &Args::n, SIZE_MAX / 4 + 2), "n"));
  for (const auto &[field, name] : {std::pair{&Args::keys, "keys"},
                                    {&Args::values, "values"},
                                    {&Args::sorted_keys, "sorted_keys"},
                                    {&Args::sorted_values, "sorted_values"}}) {
    for (const strake_view view :
         {strake_array(STRAKE_I32, nullptr), strake_array(kUnknownType, at(4 * kKiB)),
          strake_array(STRAKE_U32, at(4 * kKiB)), ints(4 * kKiB + 1),
          strake_pointer(STRAKE_I32, at(4 * kKiB))})
      EXPECT_TRUE(invalid(run_with(args, field, view), name));
    for (const auto other :
         {&Args::keys, &Args::values, &Args::sorted_keys, &Args::sorted_values}) {
      if (other == field) continue;
      const strake_view last =
          strake_array(STRAKE_I32, static_cast<int32_t *>((args.*other).data) + kCount - 1);
      EXPECT_TRUE(invalid(run_with(args, field, last), name));
    }
  }
  EXPECT_TRUE(invalid(run_with(args, &Args::keys, strake_view{}), "keys"));
  EXPECT_TRUE(invalid(run_with(args, &Args::values, strake_view{}), "sorted_values"));
  EXPECT_TRUE(invalid(run(sort_args(kCount, strake_array(blob_type(4), at(0)))), "keys"));
}

}  // namespace
}  // namespace strake_test
