// Which rows a policy gets, and which of them a call takes.
#include <filesystem>
#include <set>

#include "support/process.h"
#include "tuning_rows.h"

extern "C" {
#include "embedded.h"
#include "tuning/lookup.h"
}

namespace strake_test {
namespace {

using Tuning = std::unique_ptr<strake_tuning, decltype(&strake_tuning_release)>;

constexpr strake_tuning_key kScan = {STRAKE_SCAN, 4, 4096, "f32", "+"};

Tuning load(uint32_t target, const char *file = nullptr) {
  strake_tuning *tuning = nullptr;
  require(strake_tuning_load(target, file, &tuning));
  return {tuning, strake_tuning_release};
}

std::string file_of_row(const Tuning &tuning, const strake_tuning_key &call = kScan) {
  const strake_row *row = strake_tuning_find(tuning.get(), &call);
  return row ? row->file : "no row";
}

strake_status try_load(const char *file) {
  strake_tuning *tuning = nullptr;
  const strake_status status = strake_tuning_load(90, file, &tuning);
  EXPECT_EQ(tuning != nullptr, status == STRAKE_OK);
  strake_tuning_release(tuning);
  return status;
}

class TuningLookup : public ::testing::Test {
 protected:
  std::string path(const std::string &name) const { return folder_.path() + "/" + name; }

  std::string save(const std::string &name, const std::string &rows = "default scan * *") const {
    std::filesystem::create_directories(std::filesystem::path(path(name)).parent_path());
    write_file(path(name), "format 1\n" + rows);
    return path(name);
  }

 private:
  TemporaryFolder folder_;
  ScopedEnvironment environment_{{"STRAKE_TUNING", "XDG_CONFIG_HOME", "HOME=" + folder_.path()}};
};

TEST_F(TuningLookup, EachPlaceWinsOverTheOnesBefore) {
  EXPECT_EQ(file_of_row(load(990)), "tuning/tables/default");
  EXPECT_EQ(file_of_row(load(90)), "tuning/tables/sm_90");
  const std::string in_home = save(".config/strake/tuning");
  EXPECT_EQ(file_of_row(load(90)), in_home);
  const std::string in_xdg = save("xdg/strake/tuning");
  const ScopedEnvironment xdg({"XDG_CONFIG_HOME=" + path("xdg")});
  EXPECT_EQ(file_of_row(load(90)), in_xdg);
  const ScopedEnvironment named({"STRAKE_TUNING=" + save("named")});
  EXPECT_EQ(file_of_row(load(90)), path("named"));
  EXPECT_EQ(file_of_row(load(90, save("in spec").c_str())), path("in spec"));
}

TEST_F(TuningLookup, NoneLeavesOnlyTheShippedRows) {
  save(".config/strake/tuning");
  const ScopedEnvironment named({"STRAKE_TUNING=" + save("named")});
  EXPECT_EQ(file_of_row(load(90, "none")), "tuning/tables/sm_90");
  const ScopedEnvironment none({"STRAKE_TUNING=none"});
  EXPECT_EQ(file_of_row(load(90)), "tuning/tables/sm_90");
}

TEST_F(TuningLookup, AnSmWithoutATableTakesAnOlderOneOfItsGeneration) {
  EXPECT_EQ(file_of_row(load(87)), "tuning/tables/sm_86");
  EXPECT_EQ(file_of_row(load(89)), "tuning/tables/sm_86");
  EXPECT_EQ(file_of_row(load(103)), "tuning/tables/sm_100");
  EXPECT_EQ(file_of_row(load(121)), "tuning/tables/sm_120");
  EXPECT_EQ(file_of_row(load(110)), "tuning/tables/default");
  EXPECT_EQ(file_of_row(load(75)), "tuning/tables/default");
}

TEST_F(TuningLookup, WhatATableLeavesOutComesFromTheDefault) {
  EXPECT_EQ(file_of_row(load(86), {STRAKE_FILL, 4, 4096, nullptr, nullptr}),
            "tuning/tables/default");
}

TEST_F(TuningLookup, RowsForOtherTargetsAndCallsFallThrough) {
  const std::string file = save("rows", "sm_80 scan * *\nsm_90 scan 8 *\ndefault fill * *");
  EXPECT_EQ(file_of_row(load(80, file.c_str())), file);
  EXPECT_EQ(file_of_row(load(86, file.c_str())), "tuning/tables/sm_86");
  EXPECT_EQ(file_of_row(load(90, file.c_str())), "tuning/tables/sm_90");
  EXPECT_EQ(file_of_row(load(STRAKE_TARGET_CPU, save("gpus").c_str())), "tuning/tables/cpu");
}

TEST_F(TuningLookup, ACallTakesTheFirstRowThatCoversIt) {
  const std::string file = save("rows",
                                "sm_90 scan * * type=F32 op=Max\n"
                                "sm_90 scan * * op=max\n"
                                "sm_90 scan 4-8 100-200\n"
                                "sm_90 scan * *\n"
                                "sm_90 scan 4 99\n");
  const Tuning tuning = load(90, file.c_str());
  const auto line = [&](uint64_t item, uint64_t size, const char *type, const char *op) {
    const strake_tuning_key call = {STRAKE_SCAN, item, size, type, op};
    return strake_tuning_find(tuning.get(), &call)->line;
  };
  EXPECT_EQ(line(4, 100, "f32", "max"), 2U);
  EXPECT_EQ(line(4, 100, "i32", "max"), 3U);
  EXPECT_EQ(line(4, 100, nullptr, "max"), 3U);
  EXPECT_EQ(line(4, 100, "f32", "maximum"), 4U);
  EXPECT_EQ(line(8, 200, nullptr, nullptr), 4U);
  for (const auto &[item, size] : {std::pair{3, 100}, {9, 100}, {4, 99}, {4, 201}})
    EXPECT_EQ(line(item, size, nullptr, nullptr), 5U) << item << " and " << size;
}

TEST_F(TuningLookup, OnlyAFileThatNobodyNamedMayBeMissing) {
  EXPECT_TRUE(succeeds(try_load(nullptr)));
  EXPECT_TRUE(invalid(try_load(path("absent").c_str()), path("absent")));
  const ScopedEnvironment no_home({"HOME"});
  EXPECT_TRUE(succeeds(try_load(nullptr)));
  const ScopedEnvironment named({"STRAKE_TUNING=" + path("absent")});
  EXPECT_TRUE(invalid(try_load(nullptr), path("absent")));
}

TEST_F(TuningLookup, AWrongFileIsRefusedWhateverItsTarget) {
  const std::string file = save(".config/strake/tuning", "sm_75 scan * * word=16");
  EXPECT_TRUE(invalid(try_load(nullptr), file + ", line 2"));
  EXPECT_TRUE(invalid(try_load(path(".config").c_str()), path(".config")));
  const std::string huge = save("huge", std::string(STRAKE_MAX_TUNING_BYTES, '\n'));
  EXPECT_TRUE(invalid(try_load(huge.c_str()), huge));
}

TEST_F(TuningLookup, APrependedRowComesFirstAndOutlivesTheBase) {
  const strake_row row = parse_rows("format 1\nsm_90 scan 8 *", "trial").rows.at(0);
  strake_tuning *prepended = nullptr;
  require(strake_tuning_prepend(&row, load(90, save("rows").c_str()).get(), &prepended));
  const Tuning tuning(prepended, strake_tuning_release);
  EXPECT_EQ(file_of_row(tuning, {STRAKE_SCAN, 8, 4096, nullptr, nullptr}), "trial");
  EXPECT_EQ(file_of_row(tuning), path("rows"));
}

bool covers_every_call(const strake_row &row) {
  return row.item.least <= 1 && row.item.most == UINT64_MAX && row.size.least == 0 &&
         row.size.most == UINT64_MAX && !*row.type && !*row.op;
}

bool needs_own_rows(strake_algorithm algorithm, uint32_t target) {
  strake_algorithm lender;
  return strake_algorithm_on(algorithm, target)->schema &&
         !strake_algorithm_lender(algorithm, target, &lender);
}

TEST(ShippedTables, EachIsForItsOwnTargetAndTheLastResortsCoverEveryCall) {
  std::set<std::string> targets;
  for (const char *const *table = strake_table_files; *table; table += 2) {
    SCOPED_TRACE(table[0]);
    const std::string target = std::filesystem::path(table[0]).filename();
    targets.insert(target);
    const ParsedRows parsed = parse_rows(table[1], table[0]);
    ASSERT_TRUE(succeeds(parsed.status));
    EXPECT_EQ(parsed.skipped, "");
    bool covered[STRAKE_ALGORITHM_COUNT] = {};
    for (const strake_row &row : parsed.rows) {
      EXPECT_EQ(row_text(row).rfind(target + " ", 0), 0U) << "line " << row.line;
      EXPECT_FALSE(covered[row.algorithm]) << "no call reaches line " << row.line;
      covered[row.algorithm] = covers_every_call(row);
    }
    if (target != "cpu" && target != "default") continue;
    for (const strake_algorithm algorithm : every_algorithm())
      EXPECT_EQ(covered[algorithm], needs_own_rows(algorithm, parsed.rows.at(0).target))
          << strake_algorithms[algorithm].name;
  }
  for (const char *target : {"cpu", "default", "sm_80", "sm_86", "sm_90", "sm_100", "sm_120"})
    EXPECT_EQ(targets.count(target), 1U) << target;
}

// A copy would hide a later change to the default. A measured row stands on its own evidence.
TEST(ShippedTables, NoUnmeasuredRowRepeatsTheDefault) {
  std::set<std::string> defaults;
  std::vector<strake_row> overrides;
  for (const char *const *table = strake_table_files; *table; table += 2)
    for (const strake_row &row : parse_rows(table[1], table[0]).rows) {
      if (row.target == STRAKE_TARGET_ANY_GPU) defaults.insert(row_text(row));
      if (row.target > STRAKE_TARGET_ANY_GPU && !*row.measured_on) overrides.push_back(row);
    }
  ASSERT_FALSE(overrides.empty());
  for (strake_row row : overrides) {
    row.target = STRAKE_TARGET_ANY_GPU;
    EXPECT_EQ(defaults.count(row_text(row)), 0U) << row.file << ", line " << row.line;
  }
}

}  // namespace
}  // namespace strake_test
