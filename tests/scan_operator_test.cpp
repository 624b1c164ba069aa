// Every built-in type and operator, and user structs.
#include <cstring>

#include "support/checks.h"

namespace strake_test {
namespace {

// Spells out the order of combination, on items that are strings.
void bracket(const void *earlier, const void *later, void *result) {
  const std::string text = std::string("(") + static_cast<const char *>(earlier) +
                           static_cast<const char *>(later) + ")";
  std::memcpy(result, text.c_str(), text.size() + 1);
}

TEST(PrefixOracle, FoldsBalancedBlocksFromTheLeft) {
  const char letters[7][32] = {"a", "b", "c", "d", "e", "f", "g"};
  const char init[32] = "I";
  const Items items(define_type("text", 32, 1), 7, letters);
  const auto prefix = [&](size_t i, const void *start) {
    return std::string(reinterpret_cast<const char *>(prefixes(items, bracket, start).at(i)));
  };
  EXPECT_EQ(prefix(1, nullptr), "a");
  EXPECT_EQ(prefix(7, nullptr), "((((ab)(cd))(ef))g)");
  EXPECT_EQ(prefix(0, init), "I");
  EXPECT_EQ(prefix(6, init), "((I((ab)(cd)))(ef))");
}

class ScanOperator : public PolicyTest {
 protected:
  // An exclusive scan with a total shows the identity and every prefix, with one kernel.
  void expect_every_operator(strake_type type) const {
    const bool storage = type == STRAKE_F16 || type == STRAKE_BF16;
    const ScanForm form{true, false, true, type, storage ? type : 0};
    std::vector<std::string> names = {"+", "*", "min", "max"};
    if (is_integer(type)) names.insert(names.end(), {"&", "|", "^"});
    for (const std::string &name : names)
      EXPECT_TRUE(scans(target(), builtin(storage ? strake_type{STRAKE_F32} : type, name), form,
                        {{0}, {1}, {1000}, {140001}}));
  }

  AssertionResult gives(const char *op, const Items &input, const Items &expected) const {
    const Buffer in = upload(input);
    const Buffer out = output(expected.type(), expected.count());
    strake_scan_args args = scan_args(input.count(), {in.view()}, out.view());
    args.op = op;
    const AssertionResult ran = succeeds(run(args));
    return ran ? out.holds(expected) : ran;
  }

  void expect_scans_struct(size_t size) const {
    const size_t many = 33 * (64 * kKiB / size) + 1;
    EXPECT_TRUE(scans(target(), scramble(size), kExclusiveWithInitAndTotal,
                      {{0}, {1}, {2}, {31}, {33}, {257, 1, 3}, {1024}, {many, 3, 0, true}}));
  }
};
RUN_ON(ScanOperator, all_specs());

TEST_P(ScanOperator, I8) { expect_every_operator(STRAKE_I8); }
TEST_P(ScanOperator, I16) { expect_every_operator(STRAKE_I16); }
TEST_P(ScanOperator, I32) { expect_every_operator(STRAKE_I32); }
TEST_P(ScanOperator, I64) { expect_every_operator(STRAKE_I64); }
TEST_P(ScanOperator, U8) { expect_every_operator(STRAKE_U8); }
TEST_P(ScanOperator, U16) { expect_every_operator(STRAKE_U16); }
TEST_P(ScanOperator, U32) { expect_every_operator(STRAKE_U32); }
TEST_P(ScanOperator, U64) { expect_every_operator(STRAKE_U64); }
TEST_P(ScanOperator, F32) { expect_every_operator(STRAKE_F32); }
TEST_P(ScanOperator, F64) { expect_every_operator(STRAKE_F64); }
TEST_P(ScanOperator, F16) { expect_every_operator(STRAKE_F16); }
TEST_P(ScanOperator, BF16) { expect_every_operator(STRAKE_BF16); }

TEST_P(ScanOperator, MinAndMaxPropagateNanAndOrderZeros) {
  for (const strake_type type : {STRAKE_F32, STRAKE_F64}) {
    for (const char *op : {"min", "max"}) {
      EXPECT_TRUE(gives(op, numbers(type, {1, kNan, 2}), numbers(type, {1, kNan, kNan})));
      EXPECT_TRUE(gives(op, numbers(type, {kNan, 1, 2}), numbers(type, {kNan, kNan, kNan})));
      Items input = builtin(type, op).make_input(type, 100000, 1);
      input.set(54321, kNan);
      EXPECT_TRUE(gives(op, input, inclusive_scan(builtin(type, op), input)));
    }
    EXPECT_TRUE(gives("min", numbers(type, {0.0, -0.0, 0.0}), numbers(type, {0.0, -0.0, -0.0})));
    EXPECT_TRUE(gives("max", numbers(type, {-0.0, 0.0, -0.0}), numbers(type, {-0.0, 0.0, 0.0})));
  }
}

// Adding the identity, +0.0, anywhere would turn a sum of negative zeros positive.
TEST_P(ScanOperator, TheIdentityIsNeverCombined) {
  constexpr size_t kCount = 70001;
  Items zeros = tabulate(STRAKE_F32, kCount, [](size_t) { return -0.0; });
  EXPECT_TRUE(gives("+", zeros, zeros));

  const Buffer data = upload(zeros);
  strake_scan_args args = scan_args(kCount, {data.view()}, data.view());
  args.exclusive = true;
  ASSERT_TRUE(succeeds(run(args)));
  zeros.set(0, 0.0);
  EXPECT_TRUE(data.holds(zeros));
}

TEST_P(ScanOperator, SumsKeepSubnormalsAndInfinities) {
  EXPECT_TRUE(gives(nullptr, numbers(STRAKE_F32, {0x1p-149, 0x1p-149, kInfinity, 1, -kInfinity}),
                    numbers(STRAKE_F32, {0x1p-149, 0x1p-148, kInfinity, kInfinity, kNan})));
}

TEST_P(ScanOperator, HalfOutputsAccumulateInFloat) {
  EXPECT_TRUE(gives("+", numbers(STRAKE_F16, {2048, 1, 1, 0}),
                    numbers(STRAKE_F16, {2048, 2048, 2050, 2050})));
}

TEST_P(ScanOperator, TheEarlierOperandComesFirst) {
  const Operator op = affine_u32();
  const Buffer data = upload(numbers(STRAKE_U32, {2, 1, 3, 5, 4, 7}));
  const strake_view pairs = strake_array(op.type, data.data());
  ASSERT_TRUE(succeeds(run(scan_args(op, 3, pairs, pairs))));
  EXPECT_TRUE(data.holds(numbers(STRAKE_U32, {2, 1, 6, 8, 24, 39})));
}

TEST_P(ScanOperator, FloatPairsAreNotFused) {
  EXPECT_TRUE(scans(target(), affine_f32(), kInclusive, {{1000}, {300001}}));
}

TEST_P(ScanOperator, StructsOfOneToFourReals) {
  for (const Operator &op : blends())
    EXPECT_TRUE(scans(target(), op, kInclusive, {{64}, {4099, 1, 1}, {70001, 0, 0, true}}))
        << op.source;
}

TEST_P(ScanOperator, StructOf3Bytes) { expect_scans_struct(3); }
TEST_P(ScanOperator, StructOf12Bytes) { expect_scans_struct(12); }
TEST_P(ScanOperator, StructOf16Bytes) { expect_scans_struct(16); }
TEST_P(ScanOperator, StructOf24Bytes) { expect_scans_struct(24); }
TEST_P(ScanOperator, StructOf32Bytes) { expect_scans_struct(32); }
TEST_P(ScanOperator, StructOf64Bytes) { expect_scans_struct(64); }
TEST_P(ScanOperator, StructOf96Bytes) { expect_scans_struct(96); }
TEST_P(ScanOperator, StructOf100Bytes) { expect_scans_struct(100); }
TEST_P(ScanOperator, StructOf128Bytes) { expect_scans_struct(128); }
TEST_P(ScanOperator, StructOf255Bytes) { expect_scans_struct(255); }
TEST_P(ScanOperator, StructOf256Bytes) { expect_scans_struct(256); }
TEST_P(ScanOperator, StructOf512Bytes) { expect_scans_struct(512); }

// On the host, such an operator has loops of its own.
TEST_P(ScanOperator, OfNestedLoops) {
  Operator op = scramble(64);
  op.name = "nested";
  op.source += R"(
      blob nested(blob a, blob b) {
        for (int i = 0; i < COUNT; i += 4)
          for (int j = i; j < i + 4; j++) a.w[j] = a.w[j] * 3u + b.w[COUNT - 1 - j] * 5u;
        return a;
      })";
  for (const ScanForm form : {kInclusive, kExclusiveWithInitAndTotal})
    EXPECT_TRUE(scans(target(), op, form, {{33}, {257, 1, 3}, {9001}, {9001, 3, 0, true}}));
}

// NVRTC 12.1 to 13.0 would give two of these values one place on the stack, and so spoil each
// tile's last prefix.
TEST_P(ScanOperator, TheLargestStructsInclusively) {
  for (const size_t size : {500, 512})
    EXPECT_TRUE(scans(target(), scramble(size), kInclusive, {{129}, {4500, 1, 3}}));
}

}  // namespace
}  // namespace strake_test
