// Runs every row of every shipped GPU table that this GPU is able to.
#include <set>

#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"
#include "support/sort_checks.h"
#include "tuning_rows.h"

extern "C" {
#include "embedded.h"
#include "tuning/algorithms.h"
}

namespace strake_test {
namespace {

// Rows that differ only in their target or size range give the same kernels, so one stands for all.
std::vector<std::string> distinct_rows() {
  std::vector<std::string> texts;
  std::set<std::string> seen;
  for (const char *const *table = strake_table_files; *table; table += 2) {
    for (strake_row row : parse_rows(table[1]).rows) {
      if (row.target == STRAKE_TARGET_CPU) continue;
      row.size = {0, UINT64_MAX};
      // No reduce_by_key in every_call() has wider items.
      if (row.algorithm == STRAKE_REDUCE_BY_KEY && row.item.least > 8) row.item.least = 8;
      row.measured_on[0] = '\0';
      const std::string text = row_text(row);
      if (seen.insert(text.substr(text.find(' '))).second) texts.push_back(text);
    }
  }
  return texts;
}

Operator operator_for(strake_range item) {
  const auto fits = [&](size_t size) { return item.least <= size && size <= item.most; };
  if (fits(8)) return affine_u32();
  if (fits(4)) return sum(STRAKE_F32);
  if (fits(2)) return sum(STRAKE_U16);
  if (fits(1)) return sum(STRAKE_U8);
  for (const size_t size : {3, 12, 16, 24, 32, 64, 100})
    if (fits(size)) return scramble(size);
  throw std::out_of_range("no operator has an item in that range");
}

// Other tests hold seq to an oracle, so here a row only has to agree with it.
AssertionResult agrees_with_seq(Target target, const strake_row &row, size_t row_length) {
  const Operator op = row.algorithm == STRAKE_COPY_IF && row.item.least <= 8
                          ? sum(row.item.least > 4 ? STRAKE_U64 : STRAKE_U32)
                          : operator_for(row.item);
  const size_t n = (size_t{3} << 20) / strake_type_size(op.type) + 1;
  const Items input = op.make_input(op.type, n, 1);
  const Items keys = tabulate(STRAKE_U32, n, [](size_t i) { return i * i >> 28; });
  const auto run = [&](strake_policy *policy, strake_view in, strake_view key_view,
                       strake_view out) {
    if (row.algorithm == STRAKE_COPY_IF) {
      const std::string source = op.source + "bool keep(" +
                                 (op.source.empty() ? "uint64_t" : strake_type_name(op.type)) +
                                 " x, uint32_t key) { return key % 3; }";
      strake_copy_if_args args{};
      args.n = n;
      args.source = source.c_str();
      args.when = "keep";
      args.in[0] = in;
      args.in[1] = key_view;
      args.out[0] = out;
      return require(strake_copy_if(policy, &args));
    }
    strake_scan_args args = scan_args(op, n, in, out);
    args.accumulator = op.type;
    if (row.algorithm == STRAKE_REDUCE || row.algorithm == STRAKE_REDUCE_SEGMENTS)
      std::swap(args.out, args.total);
    if (row.algorithm == STRAKE_REDUCE_SEGMENTS) args.offsets = key_view, args.segments = n - 1;
    if (row.algorithm == STRAKE_SCAN_SEGMENTS) args.keys = key_view;
    if (row.algorithm == STRAKE_SCAN_ROWS) args.row_length = row_length;
    require(strake_scan(policy, &args));
  };
  Items expected = poison(op.type, n);
  run(open_policy("seq").get(), strake_array(op.type, input.at(0)),
      strake_array(STRAKE_U32, keys.at(0)), strake_array(op.type, expected.at(0)));
  const Buffer in(target, input), key_buffer(target, keys), out(target, poison(op.type, n));
  run(target.policy, in.view(), key_buffer.view(), out.view());
  return out.holds(expected);
}

AssertionResult runs_its_calls(Target target, const strake_row &row, size_t item = 4) {
  constexpr size_t kCount = 750001;
  const std::string algorithm = strake_algorithms[row.algorithm].name;
  CallData data(target.policy, kCount);
  size_t ran = 0;
  for (const Call &call : every_call()) {
    if (call.algorithm != algorithm || row.item.least > item || row.item.most < item) continue;
    data.reset(0);
    require(call.run(target.policy, data));
    if (AssertionResult result = same(data.outputs(), expected_outputs(call, kCount, 0)); !result)
      return result << " in " << call.name;
    ran++;
  }
  return AssertionResult(ran > 0) << "nothing in every_call() takes this row";
}

AssertionResult counts_bytes(Target target) {
  constexpr size_t kCount = (size_t{3} << 20) + 1, kBins = 256;
  const Items bytes = random_bits(STRAKE_U8, kCount, 1);
  std::vector<uint32_t> counts(kBins);
  for (size_t i = 0; i < kCount; i++) counts[*static_cast<const uint8_t *>(bytes.at(i))]++;
  const Buffer in(target, bytes), out(target, poison(STRAKE_U32, kBins));
  strake_histogram_args args{};
  args.n = kCount;
  args.bins = kBins;
  args.in[0] = in.view();
  args.high = kBins;
  args.out = out.view();
  require(strake_histogram(target.policy, &args));
  return out.holds(Items(STRAKE_U32, kBins, counts.data()));
}

strake_type unsigned_type(size_t size) {
  return size == 1 ? STRAKE_U8 : size == 2 ? STRAKE_U16 : size <= 4 ? STRAKE_U32 : STRAKE_U64;
}

size_t item_of(const strake_row &row) {
  return std::clamp<size_t>(4, row.item.least, row.item.most);
}

// The items of every_call() have 4 bytes, so an algorithm with rows for other sizes needs a case.
AssertionResult runs(Target target, const strake_row &row) {
  const size_t item = item_of(row);
  switch (row.algorithm) {
    case STRAKE_FILL:
      return fills(target, {{pattern(item), 0, {100001}, {}}, {pattern(item), 1, {33}, {}}});
    case STRAKE_FILL_ROWS:
      return fills(target, {{pattern(item), 0, {1001, 12}, {int64_t(16 * item), int64_t(item)}}});
    case STRAKE_TRANSFORM: {
      const Items items = random_bits(unsigned_type(item), 100001, 1);
      return transforms(target, nullptr, nullptr, {items}, {items}, {1, 0});
    }
    case STRAKE_SCAN: {
      const Operator op = operator_for(row.item);
      return scans(target, op, kInclusive,
                   {{1}, {1000, 1, 0}, {(size_t{8} << 20) / strake_type_size(op.type) + 1}});
    }
    case STRAKE_SCAN_ROWS: {
      const AssertionResult short_rows = agrees_with_seq(target, row, 100);
      return short_rows ? agrees_with_seq(target, row, 50000) : short_rows;
    }
    case STRAKE_SCAN_SEGMENTS:
    case STRAKE_REDUCE:
    case STRAKE_REDUCE_SEGMENTS:
    case STRAKE_COPY_IF: return agrees_with_seq(target, row, 0);
    case STRAKE_REDUCE_BY_KEY: return runs_its_calls(target, row, item > 4 ? 8 : 4);
    case STRAKE_HISTOGRAM: return item == 1 ? counts_bytes(target) : runs_its_calls(target, row);
    case STRAKE_SORT:
      return sorts(target, random_bits(unsigned_type(item), 300001, 1), {item > 8 ? 4U : 0U});
    case STRAKE_SORT_SEGMENTS: {
      SortForm form = {item > 8 ? 8U : 0U};
      form.offsets = offsets_of({5, 200000, 0, 3000, 100, 30000});
      return sorts(target, random_bits(unsigned_type(item), form.offsets.back(), 1), form);
    }
    default: return runs_its_calls(target, row);
  }
}

// Needs no GPU, so that CI finds a new row that has no case.
TEST(RowsForOtherItemSizes, EachHasACase) {
  const OwnedPolicy seq = open_policy("seq");
  std::set<std::pair<int, size_t>> seen;
  for (const std::string &text : distinct_rows()) {
    const strake_row row = parse_rows("format 1\n" + text).rows.at(0);
    const size_t item = item_of(row);
    if (item == 4 || !seen.emplace(row.algorithm, item).second) continue;
    EXPECT_TRUE(runs({seq.get()}, row)) << text;
  }
  EXPECT_FALSE(seen.empty());
}

// The parts let shards share the work.
constexpr size_t kParts = 8;

class EveryRow : public PolicyTest {
 protected:
  static void run_part(size_t part) {
    const TemporaryFolder folder;
    const std::string file = folder.path() + "/row";
    const std::vector<std::string> texts = distinct_rows();
    size_t ran = 0;
    for (size_t i = part; i < texts.size(); i += kParts) {
      write_file(file, "format 1\n" + texts[i]);
      const strake_row row = parse_rows(read_file(file)).rows.at(0);
      const uint32_t sm = row.target == STRAKE_TARGET_ANY_GPU ? 75 : row.target;
      strake_policy *opened = nullptr;
      const strake_status status = strake_policy_open(
          ("cuda:sm=" + std::to_string(sm) + ",tuning=" + file).c_str(), &opened);
      const OwnedPolicy owned(opened);
      if (status == STRAKE_ERROR_UNSUPPORTED) continue;  // for a newer SM
      ASSERT_TRUE(succeeds(status));
      EXPECT_TRUE(runs({opened}, row)) << texts[i];
      ran++;
    }
    EXPECT_GT(ran, 0U);
  }
};
RUN_ON(EveryRow, specs_of("cuda"));

TEST_P(EveryRow, Part0) { run_part(0); }
TEST_P(EveryRow, Part1) { run_part(1); }
TEST_P(EveryRow, Part2) { run_part(2); }
TEST_P(EveryRow, Part3) { run_part(3); }
TEST_P(EveryRow, Part4) { run_part(4); }
TEST_P(EveryRow, Part5) { run_part(5); }
TEST_P(EveryRow, Part6) { run_part(6); }
TEST_P(EveryRow, Part7) { run_part(7); }

}  // namespace
}  // namespace strake_test
