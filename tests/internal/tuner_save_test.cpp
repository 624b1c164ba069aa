// Where measured rows land in a file that a user has edited.
#include "support/process.h"
#include "tuning_rows.h"

extern "C" {
#include "tuning/tuner/save.h"
}

namespace strake_test {
namespace {

std::string saved_into(const std::string &old_rows, const std::string &new_rows) {
  const TemporaryFolder folder;
  const std::string file = folder.path() + "/tuning";
  write_file(file, "format 1\n" + old_rows);
  ParsedRows parsed = parse_rows("format 1\n" + new_rows);
  require(parsed.status);
  const strake_row_list list = {parsed.rows.data(), parsed.rows.size()};
  require(strake_save_rows(file.c_str(), &list));
  return read_file(file);
}

std::string sources_in_order(const std::string &text) {
  std::string order;
  for (const strake_row &row : parse_rows(text).rows) order += row.measured_on;
  return order;
}

TEST(TunerSave, AGeneralRowStaysBehindARowForOneType) {
  const std::string text = saved_into(
      "cpu fill * * on=a\ncpu scan 8 * on=b\ncpu scan 4 * type=f32 on=c\ncpu scan * * on=d",
      "cpu scan 1-4 * on=X\ncpu scan 5-8 * on=Y\ncpu fill 4 * on=Z");
  EXPECT_EQ(sources_in_order(text), "ZaYcXd");
}

TEST(TunerSave, NewRowsThatOverlapKeepTheirOrder) {
  const std::string text =
      saved_into("sm_90 fill 50-200 * on=a", "sm_90 fill 4 * on=X\nsm_90 fill 3-96 * on=Y");
  EXPECT_EQ(sources_in_order(text), "XYa");
}

TEST(TunerSave, AReplacedRowLeavesItsComment) {
  const std::string text =
      saved_into("cpu fill 1 4KiB # see \"note 12\"\ncpu fill 1 8KiB on=\"node #2\" # mine",
                 "cpu fill * * on=X");
  EXPECT_EQ(sources_in_order(text), "X");
  EXPECT_EQ(lines_with(text, "#"), (std::vector<std::string>{"# see \"note 12\"", "# mine"}));
}

TEST(TunerSave, KeepsARowOfAnUnknownAlgorithm) {
  const std::string text =
      saved_into("cpu juggle * * balls=3 # new\ncpu fill * * on=a", "cpu fill * * on=X");
  EXPECT_EQ(sources_in_order(text), "X");
  EXPECT_EQ(lines_with(text, "juggle"), std::vector<std::string>{"cpu juggle * * balls=3 # new"});
}

TEST(TunerSave, ReplacesAMarkedRowOnlyIfItCanReadIt) {
  const std::string text = saved_into(
      "#+ cpu fill * * balls=3\n #+ cpu fill 4 * on=a # mine\n#+ cpu fill 8 * on=b\n#+ cpu scan * "
      "* on=c",
      "cpu fill * * on=X");
  EXPECT_EQ(sources_in_order(text), "Xc");
  EXPECT_EQ(lines_with(text, "#"), (std::vector<std::string>{"#+ cpu fill * * balls=3", "# mine",
                                                             "#+ cpu scan * * on=c"}));
}

}  // namespace
}  // namespace strake_test
