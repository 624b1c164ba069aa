// What must hold for every entry in the table of algorithms.
#include "tuning_rows.h"

namespace strake_test {
namespace {

TEST(TuningAlgorithms, EachHasANameOfItsOwnThatMessagesList) {
  for (const strake_algorithm_entry &entry : strake_algorithms)
    ASSERT_NE(entry.name, nullptr) << "no entry for " << &entry - strake_algorithms;
  std::string names;
  for (const strake_algorithm algorithm : every_algorithm()) {
    const char *name = strake_algorithms[algorithm].name;
    strake_algorithm found = STRAKE_ALGORITHM_COUNT;
    EXPECT_TRUE(strake_algorithm_named(name, &found));
    EXPECT_EQ(found, algorithm) << name;
    names += (names.empty() ? "" : ", ") + std::string(name);
  }
  char list[STRAKE_NAME_LIST_SIZE];
  EXPECT_EQ(strake_algorithm_list(list), names);
}

TEST(TuningAlgorithms, ALenderSharesASchemaAndNeverBorrowsBack) {
  for (const strake_algorithm algorithm : every_algorithm()) {
    const strake_algorithm_entry &entry = strake_algorithms[algorithm];
    strake_algorithm lender;
    EXPECT_EQ(strake_algorithm_lender(algorithm, STRAKE_TARGET_CPU, &lender) ||
                  strake_algorithm_lender(algorithm, STRAKE_TARGET_ANY_GPU, &lender),
              entry.lender != nullptr)
        << entry.name;
    size_t loans = 0;
    for (const strake_algorithm_entry *next = entry.lender; next; next = next->lender)
      ASSERT_LT(++loans, size_t{STRAKE_ALGORITHM_COUNT}) << entry.name;
  }
}

}  // namespace
}  // namespace strake_test
