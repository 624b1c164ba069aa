// Tuning files are edited by hand: any fair spelling is read, and a mistake is pointed out.
#include <set>
#include <sstream>
#include <tuple>

#include "tuning_rows.h"

extern "C" {
#include "tuning/gpu_settings.h"
}

namespace strake_test {
namespace {

constexpr const char *kFormat1 =
#include "format_1.inc"
    ;

// Every field that the text decides, without going through the writer.
std::string meaning(const strake_row &row) {
  std::string text = std::string(row.type) + "|" + row.op + "|" + row.measured_on;
  for (const uint64_t number : {uint64_t{row.target}, static_cast<uint64_t>(row.algorithm),
                                row.item.least, row.item.most, row.size.least, row.size.most})
    text += " " + std::to_string(number);
  for (const uint64_t setting : row.settings) text += " " + std::to_string(setting);
  return text;
}

strake_row only_row(const std::string &text) {
  const ParsedRows parsed = parse_rows(text);
  require(parsed.status);
  EXPECT_EQ(parsed.rows.size(), 1U);
  return parsed.rows.at(0);
}

void expect_refused(const std::string &text, unsigned line, const std::string &cause) {
  EXPECT_EQ(parse_rows(text).status, STRAKE_ERROR_INVALID) << text;
  const std::string message = strake_last_error();
  EXPECT_EQ(message.rfind("my.tuning, line " + std::to_string(line) + ": ", 0), 0U) << message;
  EXPECT_NE(message.find(cause), std::string::npos) << message << "\nlacks: " << cause;
}

void expect_row_refused(const std::string &row, const std::string &cause) {
  expect_refused("format 1\n# a comment\ndefault scan * *\n" + row + "\n", 4, cause);
}

TEST(TuningFormat, ReadsEachField) {
  const strake_row row = only_row(
      "format 1\n\nsm_90 scan 4-8 2KiB-3GiB type=f32 op=max warps=8 thread_bytes=64 blocks=5 "
      "load=async word=16 prefetch=1MiB on=\"H100 # = PCIe\"\n");
  EXPECT_EQ(row.target, 90U);
  EXPECT_EQ(row.algorithm, STRAKE_SCAN);
  EXPECT_EQ(std::tuple(row.item.least, row.item.most), std::tuple(4, 8));
  EXPECT_EQ(std::tuple(row.size.least, row.size.most), std::tuple(2048, 3221225472));
  EXPECT_STREQ(row.type, "f32");
  EXPECT_STREQ(row.op, "max");
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_WARPS], 8U);
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_THREAD_BYTES], 64U);
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_BLOCKS], 5U);
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_LOAD], STRAKE_LOAD_ASYNC);
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_WORD], 16U);
  EXPECT_EQ(row.settings[STRAKE_GPU_SCAN_PREFETCH], kMiB);
  EXPECT_STREQ(row.measured_on, "H100 # = PCIe");
  EXPECT_STREQ(row.file, "my.tuning");
  EXPECT_EQ(row.line, 3U);
}

TEST(TuningFormat, AcceptsOtherSpellings) {
  const std::string row = "sm_90 scan 4-8 1MiB- warps=8 load=bulk";
  const std::string expected = meaning(only_row("format 1\n" + row + "\n"));
  for (const std::string &text : std::vector<std::string>{
           "format 1\n" + row,
           "format 1\r\n" + row + "\r\n",
           "format 1\r" + row + "\r",
           "\xEF\xBB\xBF" + ("format 1\n" + row),
           "\n \t\nformat 1\n\n\n" + row + "\n\n ",
           "# caf\xC3\xA9\nformat 1 # why\n#sm_90 fill * *\n" + row + "# word=16\n",
           "format 1\n" + row + " #" + std::string(5000, '-'),
           "format 1\n\xEF\xBB\xBF" + ("format 1\n" + row),
           "FORMAT 1\nSM_90 Scan 4-8 1mib- WARPS=8 Load=BULK UNMEASURED",
           "  format\t1 \n\tsm_90\t\tscan   4 - 8   1 MiB -   warps = 8\tload =bulk  ",
           "format 1\nsm_90 scan 4B-8B 1048576- load=\"bulk\" warps=08",
       })
    EXPECT_EQ(meaning(only_row(text)), expected) << text;
}

TEST(TuningFormat, AnOpenRangeLeavesTheNextColumnAlone) {
  const strake_row row = only_row("format 1\nsm_90 scan 17- 4096");
  EXPECT_EQ(std::tuple(row.item.least, row.item.most), std::tuple(17, UINT64_MAX));
  EXPECT_EQ(std::tuple(row.size.least, row.size.most), std::tuple(4096, 4096));
}

TEST(TuningFormat, AFileNeedsNoRows) {
  for (const char *text : {"", "\n", "# nothing yet", "format 1"}) {
    const ParsedRows parsed = parse_rows(text);
    EXPECT_TRUE(succeeds(parsed.status));
    EXPECT_EQ(parsed.rows.size(), 0U);
  }
}

TEST(TuningFormat, RefusesAMissingOrUnknownFormat) {
  expect_refused("\ndefault scan * *", 2, "\"format 1\" must come before any row");
  expect_refused("format 2\n", 1, "format 2 is unknown");
  expect_refused("format 1\r\n\r\nformat 2\r\n", 3, "format 2 is unknown");
  expect_refused("format", 1, "the format is missing");
  expect_refused("format 1 default scan * *", 1, "text follows");
}

TEST(TuningFormat, RefusesWhatIsNotText) {
  expect_refused(std::string("\xFF\xFE#\0\n\0", 6), 1, "UTF-8");
  expect_row_refused("default scan * *" + std::string(5000, ' ') + "warps=8", "longer than");
}

TEST(TuningFormat, RefusesWrongColumns) {
  for (const char *target : {"gpu", "sm90", "sm_", "sm_70", "sm_90a", "sm_4294967386"})
    expect_row_refused(target + std::string(" scan * *"), '"' + std::string(target) + '"');
  expect_row_refused("sm_90", "the algorithm is missing");
  expect_row_refused("sm_90 scna", "\"scna\" is not one of fill, fill_rows, transform, scan");
  expect_row_refused("sm_90 scan", "the item size is missing");
  expect_row_refused("sm_90 scan *", "the problem size is missing");
  expect_row_refused("sm_90 scan * warps=4", "the problem size: \"warps=4\" is not a whole number");
  expect_row_refused("sm_90 scan 0 *", "the item size is 0");
  expect_row_refused("sm_90 scan 8-4 *", "the item size ends before it starts");
  for (const char *size : {"-4", "1.5MiB", "1,024", "4MB", "0x10", "MiB"})
    expect_row_refused(std::string("sm_90 scan * ") + size, '"' + std::string(size) + '"');
  for (const char *size : {"18446744073709551616", "16777216TiB"})
    expect_row_refused(std::string("sm_90 scan * ") + size, size + std::string(" is too large"));
}

TEST(TuningFormat, SkipsARowOfAnUnknownAlgorithmAndSaysWhere) {
  strake_set_error(STRAKE_ERROR_INVALID, "an earlier error");
  const ParsedRows parsed = parse_rows("format 1\nsm_90 juggle 4 1MiB- balls=3\ncpu scan * *");
  ASSERT_TRUE(succeeds(parsed.status));
  ASSERT_EQ(parsed.rows.size(), 1U);
  EXPECT_EQ(parsed.rows[0].line, 3U);
  EXPECT_EQ(parsed.skipped.rfind("my.tuning, line 2: the algorithm: \"juggle\" is not one of", 0),
            0U)
      << parsed.skipped;
  EXPECT_STREQ(strake_last_error(), "an earlier error");
}

TEST(TuningFormat, SkipsARowOnlyWhereItsTargetHasNoSuchRows) {
  for (const strake_algorithm algorithm : every_algorithm()) {
    const std::string name = strake_algorithms[algorithm].name;
    const ParsedRows parsed = parse_rows("format 1\nsm_90 " + name + " * *");
    EXPECT_TRUE(succeeds(parsed.status));
    EXPECT_EQ(parsed.skipped, strake_algorithms[algorithm].gpu.schema
                                  ? ""
                                  : "my.tuning, line 2: this target has no " + name + " rows\n");
  }
}

TEST(TuningFormat, ReadsAMarkedRowAsARow) {
  const std::string row = "sm_90 scan 4 * warps=8";
  for (const std::string &line :
       {"#+ " + row, " \t#+\t" + row + " # why\r\n", "\xEF\xBB\xBF#+ " + row,
        "#+ " + row + " #" + std::string(5000, '-')})
    EXPECT_EQ(meaning(only_row("format 1\n" + line)), meaning(only_row("format 1\n" + row)))
        << line;
}

TEST(TuningFormat, SkipsAMarkedLineThatItCannotReadAndSaysWhy) {
  const std::pair<std::string, const char *> cases[] = {
      {"format 1\n#+ sm_90 scan * * balls=3", "\"balls\" is not one of"},
      {"format 1\n#+ sm_90 scan * * load=magic", "\"magic\" is not one of"},
      {"format 1\n#+ sm_90 juggle * *", "\"juggle\" is not one of"},
      {"format 1\n#+ a note", "the target: \"a\""},
      {"format 1\n#+ format 2", "the target: \"format\""},
      {"format 1\n#+ sm_90 scan * *" + std::string(5000, ' ') + "warps=8", "longer than"},
      {"\n#+ sm_90 scan * *\nformat 1", "must come before any row"}};
  for (const auto &[text, cause] : cases) {
    const ParsedRows parsed = parse_rows(text + "\ncpu fill * *");
    ASSERT_TRUE(succeeds(parsed.status)) << text;
    EXPECT_EQ(parsed.rows.size(), 1U) << text;
    EXPECT_EQ(parsed.skipped.rfind("my.tuning, line 2: ", 0), 0U) << parsed.skipped;
    EXPECT_NE(parsed.skipped.find(cause), std::string::npos) << parsed.skipped;
  }
}

TEST(TuningFormat, OtherCommentsWithAPlusStayComments) {
  const ParsedRows parsed =
      parse_rows("format 1\n#+\n#+ \n#+---+\n# + cpu fill * *\n##+ cpu fill * *\n#+ # a note");
  EXPECT_TRUE(succeeds(parsed.status));
  EXPECT_EQ(parsed.rows.size(), 0U);
  EXPECT_EQ(parsed.skipped, "");
}

// format_1.tuning names every algorithm that the first release knows on each kind of target.
TEST(TuningFormat, MarksJustTheAlgorithmsThatTheFirstReleaseLacks) {
  std::set<std::pair<strake_algorithm, bool>> released;
  for (const strake_row &row : parse_rows(kFormat1).rows) {
    released.insert({row.algorithm, row.target == STRAKE_TARGET_CPU});
    const std::string text = row_text(row, strake_row_write_portable);
    EXPECT_NE(text[0], '#') << text;
    EXPECT_EQ(meaning(only_row("format 1\n" + text)), meaning(row));
  }
  for (const strake_algorithm algorithm : every_algorithm())
    for (const std::string target : {"cpu", "sm_90"}) {
      const std::string line = target + " " + strake_algorithms[algorithm].name + " * *";
      for (const strake_row &row : parse_rows("format 1\n" + line).rows) {
        const std::string text = row_text(row, strake_row_write_portable);
        EXPECT_EQ(text.rfind("#+ ", 0) == 0, !released.count({algorithm, target == "cpu"})) << text;
        EXPECT_EQ(meaning(only_row("format 1\n" + text)), meaning(row));
      }
    }
}

TEST(TuningFormat, RefusesWrongSettings) {
  expect_row_refused("sm_90 scan * * wraps=4", "\"wraps\" is not one of");
  expect_row_refused("sm_90 fill * * warps=4", "\"warps\" is not one of");
  expect_row_refused("sm_90 scan * * warps=4 WARPS=4", "warps is set twice");
  expect_row_refused("sm_90 scan * * warps 4", "warps needs =");
  expect_row_refused("sm_90 scan * * warps=", "warps is missing");
  expect_row_refused("sm_90 scan * * warps=four", "warps: \"four\" is not a whole number");
  expect_row_refused("sm_90 scan * * warps=3", "warps: 3 is not a power of two from 1 to 32");
  expect_row_refused("sm_90 scan * * warps=64", "warps: 64 is not a power of two from 1 to 32");
  expect_row_refused("sm_90 scan * * blocks=0", "blocks: 0 is not a number from 1 to 32");
  expect_row_refused("sm_90 fill * * use=brush", "\"brush\" is not one of memset, kernel");
  expect_row_refused("sm_90 scan * * on=\"H100", "on has no closing quote");
  expect_row_refused("sm_90 scan * * type=" + std::string(128, 't'), "type is longer than 127");
}

TEST(TuningFormat, RefusesRowsThatTheTargetCannotRun) {
  expect_row_refused("sm_75 scan * * load=async", "async needs sm_80");
  expect_row_refused("default scan * * load=async", "async needs sm_80");
  expect_row_refused("sm_89 scan * * load=bulk", "bulk needs sm_90");
  expect_row_refused("sm_89 scan * * word=16", "16 needs sm_90");
  expect_row_refused("sm_90 scan * * warps=32 thread_bytes=256", "shared memory");
  expect_row_refused("sm_75 scan * * warps=8 thread_bytes=256", "shared memory");
  expect_row_refused("sm_90 scan * * warps=32 thread_bytes=16 blocks=3", "that many blocks");
  expect_row_refused("sm_75 scan * * warps=1 blocks=17", "that many blocks");
}

TEST(TuningFormat, RefusesRowsThatCouldNeverApply) {
  expect_row_refused("sm_90 scan * * warps=8 thread_bytes=512 blocks=8", "shared memory");
  expect_row_refused("cpu fill * * type=f32", "no type");
  expect_row_refused("sm_90 scan 600 *", "512");
}

TEST(TuningFormat, WhatIsWrittenReadsBackTheSame) {
  std::vector<strake_row> rows = parse_rows(kFormat1).rows;
  ASSERT_FALSE(rows.empty());
  const uint64_t ends[] = {0,         1,    1023,        1024,        1025,        2048,
                           kMiB - 1,  kMiB, 1024 * kMiB, kMiB * kMiB, kMiB + 1024, UINT64_MAX - 1,
                           UINT64_MAX};
  for (const uint64_t least : ends)
    for (const uint64_t most : ends)
      if (least <= most && most > 0) {
        strake_row row = rows[0];
        row.item = row.size = {least, most};
        rows.push_back(row);
      }
  for (const strake_row &row : rows)
    EXPECT_EQ(meaning(only_row("format 1\n" + row_text(row))), meaning(row)) << row_text(row);
}

// Later settings may be added to a row, but these keep their meaning.
TEST(TuningFormat, AFormat1FileOpensWhole) {
  const std::vector<std::string> expected = {
      "sm_90 fill 1-4 0-64KiB use=kernel threads=128 thread_bytes=16 on=\"NVIDIA H100 80GB HBM3\"",
      "sm_90 fill * * use=memset threads=1024 thread_bytes=256 unmeasured",
      "sm_80 fill_rows * 1024- use=memset threads=32 thread_bytes=64 on=\"A100\"",
      "sm_86 transform 8 1MiB-2GiB type=f64 op=saxpy threads=512 thread_bytes=128 unmeasured",
      ("sm_90 scan 8 1024GiB- type=affine op=compose warps=8 thread_bytes=512 blocks=1 load=bulk "
       "word=16 prefetch=4MiB on=\"H200 #2\""),
      "sm_89 scan 17- * op=+ warps=32 thread_bytes=16 blocks=1 load=async word=8 unmeasured",
      "sm_120 scan 4 4KiB warps=1 thread_bytes=128 blocks=24 load=plain word=8 prefetch=0",
      "default fill * * use=memset threads=256 thread_bytes=32 unmeasured",
      "default transform * * threads=256 thread_bytes=32 unmeasured",
      "default scan * * warps=4 thread_bytes=128 blocks=1 load=plain word=8 prefetch=0 unmeasured",
      "sm_90 scan_rows 4 * warps=8 window=16 prefetch=1",
      "sm_90 scan_segments 4 * warps=2 window=1",
      "sm_90 reduce 4 * thread_bytes=64 window=0",
      "sm_90 copy_if 4 * blocks=2 load=async",
      "cpu fill * * thread_bytes=1 tile=16MiB stream_from=0",
      "cpu fill_rows * * thread_bytes=8KiB tile=1 stream_from=250",
      "cpu transform * * thread_bytes=2MiB tile=4KiB stream_from=1 prefetch_from=0",
      "cpu scan * * thread_bytes=64KiB tile=1MiB stream_from=7 prefetch_from=2MiB tickets_from=0",
      "cpu scan_rows * * tile=2KiB prefetch_from=3 tickets_from=5",
      "cpu scan_segments * * tile=8KiB stream_from=9 tickets_from=5",
      "cpu reduce * * thread_bytes=9 tile=8KiB tickets_from=5",
      "cpu copy_if * * thread_bytes=9 tile=8KiB tickets_from=5",
      "cpu sort * * thread_bytes=9 tile=8KiB"};
  const ParsedRows parsed = parse_rows(kFormat1);
  ASSERT_TRUE(succeeds(parsed.status));
  EXPECT_EQ(parsed.skipped, "");
  ASSERT_EQ(parsed.rows.size(), expected.size());
  for (size_t i = 0; i < expected.size(); i++) {
    const std::string written = " " + row_text(parsed.rows[i]) + " ";
    std::istringstream words(expected[i]);
    size_t at = 0;
    for (std::string word; words >> word; at += word.size()) {
      at = written.find(" " + word + " ", at);
      ASSERT_NE(at, std::string::npos) << written << "lacks " << word;
    }
  }
}

}  // namespace
}  // namespace strake_test
