// What unique, partition and copy_if by flags have in common.
#include "support/checks.h"
#include "support/select_checks.h"

namespace strake_test {
namespace {

constexpr size_t kCount = 70001;
constexpr Select kCalls[] = {Select::kUnique, Select::kFlagged, Select::kPartition,
                             Select::kPartitionIntoOne};

class Selection : public PolicyTest {};
RUN_ON(Selection, all_specs());

TEST_P(Selection, EdgeSizes) {
  std::vector<SelectCase> cases;
  for (const size_t n : edge_sizes(4))
    if (n < kCount) cases.push_back({n, cases.size() % 5 == 4 ? Keep::kAll : Keep::kHalf});
  for (const Select call : kCalls) EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, cases));
}

TEST_P(Selection, IndependentOffsets) {
  std::vector<SelectCase> cases;
  for (size_t offsets = 0; offsets < 16; offsets++)
    cases.push_back({offsets % 3 ? size_t{20001} : 3, Keep::kHalf, offsets % 4, offsets / 4});
  for (const Select call : kCalls) {
    EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, cases));
    EXPECT_TRUE(selects(target(), call, {STRAKE_U8}, cases));
  }
}

TEST_P(Selection, ItemsOfEverySizeNeedNoSource) {
  for (const strake_type type : {strake_type{STRAKE_I16}, strake_type{STRAKE_U64}, blob_type(3),
                                 blob_type(12), blob_type(STRAKE_MAX_KEPT_BYTES)}) {
    const size_t n = 300 * kKiB / strake_type_size(type) + 1;
    for (const Select call : {Select::kUnique, Select::kPartitionIntoOne})
      EXPECT_TRUE(selects(target(), call, {type},
                          {{n}, {n, Keep::kFew, 1, 2}, {n, Keep::kHalf, 3, 0, true}}));
  }
}

TEST_P(Selection, SeveralColumnsAdjacentAndStrided) {
  const std::vector<SelectCase> cases = {{kCount, Keep::kHalf, 1, 2},
                                         {kCount, Keep::kHalf, 0, 0, true}};
  for (const Select call : kCalls) {
    EXPECT_TRUE(selects(target(), call, {STRAKE_U16, STRAKE_U32}, cases));
    EXPECT_TRUE(
        selects(target(), call, {STRAKE_U32, STRAKE_U8, blob_type(16), STRAKE_I64}, cases, 2));
  }
}

TEST_P(Selection, StoresUpToCapacityAndCountsTheRest) {
  std::vector<SelectCase> cases;
  for (const size_t capacity : {size_t{1}, size_t{100}, size_t{20001}, kCount + 1})
    for (const Keep keep : {Keep::kAll, Keep::kHalf})
      for (const bool in_place : {false, true})
        cases.push_back({kCount, keep, 0, 1, in_place, capacity});
  for (const Select call : {Select::kUnique, Select::kFlagged})
    EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, cases));
}

TEST_P(Selection, TheLimitMayBeTheCount) {
  std::vector<SelectCase> cases;
  for (const size_t limit : {size_t{0}, size_t{1}, size_t{4096}, size_t{30001}, kCount + 1})
    cases.push_back({kCount, Keep::kHalf, 1, 0, limit % 2 == 1, 0, limit});
  for (const Select call : kCalls) EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, cases));
}

// Large calls have the longest tiles, in which a lane's marks take several words.
TEST_P(Selection, MillionsOfItems) {
  for (const Select call : {Select::kUnique, Select::kPartition})
    EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, {{2200001, Keep::kHalf, 1, 0, true}}));
}

class SelectionPaths : public PolicyTest {};
RUN_ON(SelectionPaths, transform_path_specs());

// In place, a tile stores over items that an earlier one may not have read yet.
TEST_P(SelectionPaths, EveryShareKeptInPlaceAndNot) {
  std::vector<SelectCase> cases;
  for (const Keep keep :
       {Keep::kNone, Keep::kAll, Keep::kHalf, Keep::kFew, Keep::kLongRuns, Keep::kOnlyTheLast})
    for (const bool in_place : {false, true}) cases.push_back({100001, keep, 0, 0, in_place});
  for (const Select call : {Select::kUnique, Select::kPartitionIntoOne})
    EXPECT_TRUE(selects(target(), call, {STRAKE_U32}, cases));
}

}  // namespace
}  // namespace strake_test
