// strake_tune: what it writes, what it keeps, and what it refuses. Nothing here depends on a time.
#include <algorithm>
#include <cmath>

#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

Specs tunable_specs() {
  Specs specs = specs_of("cpu");
  for (const std::string &spec : specs_of("cuda")) specs.push_back(spec);
  return specs;
}

class Tune : public PolicyTest {
 protected:
  TemporaryFolder folder;
  std::string file = folder.path() + "/new/tuning";
  std::vector<double> progress;
  std::vector<std::string> reported;
  size_t candidates = 0;
  size_t rejected = 0;

  strake_tune_args args(const char *algorithm) {
    strake_tune_args made{};
    made.budget_seconds = 3600;
    made.file = file.c_str();
    made.algorithm = algorithm;
    made.max_bytes = 128 << 10;
    made.context = this;
    made.progress = [](void *self, double done) {
      static_cast<Tune *>(self)->progress.push_back(done);
    };
    made.report = [](void *context, const strake_tuned_row *row) {
      auto *self = static_cast<Tune *>(context);
      self->reported.emplace_back(row->text);
      self->candidates += row->candidates;
      self->rejected += row->rejected;
    };
    return made;
  }

  strake_status tune(const strake_tune_args &given) const { return strake_tune(policy(), &given); }
  OwnedPolicy tuned_policy() const {
    return open_policy(backend_of(GetParam()) + ":tuning=" + file);
  }
};
RUN_ON(Tune, tunable_specs());

TEST_P(Tune, WritesRowsThatSayWhereTheyWereMeasuredAndThatLoad) {
  ASSERT_TRUE(succeeds(tune(args("fill"))));
  ASSERT_FALSE(reported.empty());
  EXPECT_EQ(lines_with(read_file(file), " on=\""), reported);
  EXPECT_GT(candidates, reported.size());
  EXPECT_EQ(rejected, 0U);
  EXPECT_TRUE(std::is_sorted(progress.begin(), progress.end()));
  EXPECT_EQ(progress.back(), 1);
  EXPECT_TRUE(
      fills({tuned_policy().get()}, {{pattern(4), 0, {5000}, {}}, {pattern(12), 1, {5000}, {}}}));
}

TEST_P(Tune, TunesAUsersPaddedStructWithoutChangingItsBits) {
  strake_tune_args given = args(nullptr);
  given.type = define_type("padded", 16, 8);
  given.source =
      "typedef struct { uint8_t count; double sum; } padded;"
      "padded add(padded a, padded b) { return (padded){(uint8_t)(a.count + b.count), a.sum + "
      "b.sum}; }";
  given.op = "add";
  ASSERT_TRUE(succeeds(tune(given)));
  ASSERT_FALSE(reported.empty());
  EXPECT_EQ(lines_with(read_file(file), "type=padded op=add"), reported);
  EXPECT_GT(candidates, 0U);
  EXPECT_EQ(rejected, 0U);
}

TEST_P(Tune, ATunedFloatSumKeepsItsBits) {
  const Operator op = sum(STRAKE_F32);
  const Items sample = op.make_input(op.type, 1000, 1);
  strake_tune_args given = args("scan");
  given.type = op.type;
  given.sample = sample.at(0);
  given.sample_count = 1000;
  ASSERT_TRUE(succeeds(tune(given)));
  EXPECT_EQ(rejected, 0U);
  EXPECT_TRUE(scans({tuned_policy().get()}, op, kInclusive, {{1000}, {4001}, {30001}}));
}

TEST_P(Tune, KeepsWhatTheFileHeldAndReplacesOnlyItsOwnRows) {
  file = folder.path() + "/tuning";
  write_file(file,
             "# my notes\r\nformat 1\r\nsm_75 scan * * warps=2 # by hand\r\ncpu fill * * "
             "tile=4KiB\r\ndefault fill * * use=kernel");
  for (int round = 0; round < 2; round++) {
    reported.clear();
    ASSERT_TRUE(succeeds(tune(args("fill"))));
  }
  const std::string text = read_file(file);
  EXPECT_EQ(lines_with(text, " on=\""), reported);
  for (const char *kept : {"# my notes", "sm_75 scan * * warps=2 # by hand",
                           "cpu fill * * tile=4KiB", "default fill * * use=kernel"})
    EXPECT_EQ(lines_with(text, kept).size(), 1U) << kept;
  EXPECT_LT(text.find(reported.back()), text.find(on_gpu() ? "default fill" : "cpu fill * *"));
  EXPECT_NO_THROW(tuned_policy());
}

TEST_P(Tune, ASpentBudgetStopsTheSearch) {
  strake_tune_args given = args(nullptr);
  given.budget_seconds = 1e-9;
  ASSERT_TRUE(succeeds(tune(given)));
  EXPECT_TRUE(reported.empty());
  EXPECT_TRUE(files_under(folder.path()).empty());
}

TEST_P(Tune, LeavesAWrongFileAloneAndSaysSoBeforeItStarts) {
  file = folder.path() + "/letter";
  write_file(file, "Dear reader\n");
  EXPECT_TRUE(invalid(tune(args("fill")), "line 1"));
  EXPECT_EQ(read_file(file), "Dear reader\n");
  file += "/tuning";
  EXPECT_TRUE(invalid(tune(args("fill")), "file"));
  EXPECT_TRUE(progress.empty());
}

TEST_P(Tune, RefusesBadArguments) {
  EXPECT_TRUE(invalid(strake_tune(policy(), nullptr), "args"));
  EXPECT_TRUE(invalid(tune(args("juggle")), "algorithm: \"juggle\" is not one of fill, fill_rows"));
  strake_tune_args given = args(nullptr);
  EXPECT_TRUE(invalid(strake_tune(nullptr, &given), "policy"));
  EXPECT_TRUE(unsupported(strake_tune(open_policy("seq").get(), &given), "seq"));
  given.budget_seconds = NAN;
  EXPECT_TRUE(invalid(tune(given), "budget_seconds"));
  given = args(nullptr);
  given.op = "add";
  EXPECT_TRUE(invalid(tune(given), "type"));
  given.type = STRAKE_I32;
  given.source = "int add(int a, int b) { return a + c; }";
  EXPECT_TRUE(fails(tune(given), STRAKE_ERROR_COMPILE, "line 1"));
  EXPECT_TRUE(files_under(folder.path()).empty());
}

}  // namespace
}  // namespace strake_test
