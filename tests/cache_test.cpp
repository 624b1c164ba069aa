// The disk cache and STRAKE_LOG, seen from outside a process.
#include <filesystem>

#include <sys/stat.h>

#include <deque>

#include "support/fixture.h"
#include "support/process.h"

namespace strake_test {
namespace {

size_t compiles(const std::string &log) { return lines_with(log, "strake: compile ").size(); }

class Cache : public PolicyTest {
 protected:
  const std::string &folder() const { return folder_.path(); }

  Environment logging() const { return {"STRAKE_LOG=1", "STRAKE_CACHE_DIR=" + folder()}; }

  // Returns the log of a child that has checked its own results.
  std::string play(const char *scenario, const Environment &changes = {},
                   const std::string &spec = GetParam()) const {
    Environment environment = logging();
    environment.insert(environment.end(), changes.begin(), changes.end());
    const ChildResult child = run_child({scenario, spec}, environment);
    EXPECT_TRUE(child.succeeded) << child.err;
    EXPECT_EQ(child.out, "");
    return child.err;
  }

  void expect_replaces_damaged_entries(void (*damage)(std::string &contents)) const {
    const size_t cold = compiles(play("scan"));
    ASSERT_GT(cold, 0U);
    for (const std::string &entry : files_under(folder())) {
      std::string contents = read_file(entry);
      damage(contents);
      write_file(entry, contents);
    }
    EXPECT_EQ(compiles(play("scan")), cold);
    EXPECT_EQ(compiles(play("scan")), 0U);
  }

 private:
  TemporaryFolder folder_;
};
RUN_ON(Cache, built_in_specs());

TEST_P(Cache, NeitherANewValueNorANewProcessCompiles) {
  const std::string first = play("scan");
  EXPECT_GT(compiles(first), 0U);
  EXPECT_EQ(compiles(first.substr(first.find("new values"))), 0U) << first;
  EXPECT_EQ(files_under(folder()).size(), compiles(first));
  EXPECT_EQ(compiles(play("scan")), 0U);
}

TEST_P(Cache, AChangedSourceMisses) {
  const size_t cold = compiles(play("scan"));
  EXPECT_EQ(compiles(play("other-scan")), cold);
}

TEST_P(Cache, EightProcessesOnAnEmptyOneCompileEachKernelOnce) {
  std::deque<Child> children;
  for (int i = 0; i < 8; i++)
    children.emplace_back(std::vector<std::string>{"scan", GetParam()}, logging());
  size_t total = 0;
  for (Child &child : children) {
    const ChildResult result = child.wait();
    EXPECT_TRUE(result.succeeded) << result.err;
    total += compiles(result.err);
  }
  EXPECT_GT(total, 0U);
  EXPECT_EQ(total, files_under(folder()).size());
  EXPECT_EQ(compiles(play("scan")), 0U);
}

TEST_P(Cache, AHitDoesNotWriteToIt) {
  play("scan");
  std::vector<std::string> paths = files_under(folder());
  paths.push_back(folder());
  const auto hour_ago = std::filesystem::file_time_type::clock::now() - std::chrono::hours(1);
  for (const std::string &path : paths) std::filesystem::last_write_time(path, hour_ago);
  play("scan");
  for (const std::string &path : paths)
    EXPECT_TRUE(std::filesystem::last_write_time(path) <= hour_ago) << path;
}

TEST_P(Cache, IsFilledFromAThreadWithASmallStack) { EXPECT_GT(compiles(play("small-stack")), 0U); }

TEST_P(Cache, TheMainThreadMayHaveASmallStack) { play("small-main"); }

TEST_P(Cache, ATruncatedEntryIsReplaced) {
  expect_replaces_damaged_entries([](std::string &entry) { entry.resize(entry.size() / 2); });
}

TEST_P(Cache, AnEntryWithAFlippedByteIsReplaced) {
  expect_replaces_damaged_entries([](std::string &entry) { entry[entry.size() * 3 / 4] ^= 1; });
}

TEST_P(Cache, AnUnwritableFolderIsNotFatal) {
  // Permissions do not stop root, but a file in the folder's place does.
  write_file(folder() + "/file", "");
  EXPECT_GT(compiles(play("scan", {"STRAKE_CACHE_DIR=" + folder() + "/file/cache"})), 0U);
  ASSERT_EQ(mkdir((folder() + "/read-only").c_str(), 0500), 0);
  EXPECT_GT(compiles(play("scan", {"STRAKE_CACHE_DIR=" + folder() + "/read-only"})), 0U);
}

TEST_P(Cache, HavingNoHomeIsNotFatal) {
  EXPECT_GT(compiles(play("scan", {"STRAKE_CACHE_DIR", "XDG_CACHE_HOME", "HOME"})), 0U);
}

class CacheOnHost : public Cache {};
RUN_ON(CacheOnHost, host_specs());

TEST_P(CacheOnHost, TheFolderComesFromTheFirstVariableThatIsSet) {
  Environment environment = {"HOME=" + folder() + "/home", "XDG_CACHE_HOME=" + folder() + "/xdg",
                             "STRAKE_CACHE_DIR=" + folder() + "/a b/own"};
  size_t entries = 0;
  for (const char *expected : {"/a b/own", "/xdg/strake", "/home/.cache/strake"}) {
    play("scan", environment);
    const size_t added = files_under(folder() + expected).size();
    EXPECT_GT(added, 0U) << expected;
    entries += added;
    EXPECT_EQ(files_under(folder()).size(), entries) << expected;
    environment.emplace_back(environment.size() == 3 ? "STRAKE_CACHE_DIR" : "XDG_CACHE_HOME");
  }
}

TEST_P(CacheOnHost, PathsNeverReachAShell) {
  const TemporaryFolder parent;
  const std::string odd = parent.path() + "/a b;'\"$(exit 1)`false`&*";
  std::filesystem::create_directory(odd);
  write_file(odd + "/cc", "#!/bin/sh\nexec cc \"$@\"\n");
  std::filesystem::permissions(odd + "/cc", std::filesystem::perms::owner_all);
  const ChildResult child = run_child(
      {"scan", GetParam()},
      {"STRAKE_CC=" + odd + "/cc", "TMPDIR=" + odd, "STRAKE_CACHE_DIR=" + odd + "/cache"});
  EXPECT_TRUE(child.succeeded) << child.err;
  EXPECT_FALSE(files_under(odd + "/cache").empty());
}

TEST_P(CacheOnHost, AnotherCompilerMissesAndBothAreKept) {
  const std::string wrapper = folder() + "/wrapped cc";
  write_file(wrapper, "#!/bin/sh\nexec cc \"$@\"\n");
  ASSERT_EQ(chmod(wrapper.c_str(), 0700), 0);
  EXPECT_GT(compiles(play("scan")), 0U);
  EXPECT_GT(compiles(play("scan", {"STRAKE_CC=" + wrapper})), 0U);
  EXPECT_EQ(compiles(play("scan")), 0U);
  EXPECT_EQ(compiles(play("scan", {"STRAKE_CC=" + wrapper})), 0U);
}

TEST_P(CacheOnHost, WithNoCompilerOnlyNewSourceIsUnavailable) {
  const Environment no_compiler = {"STRAKE_CC=" + folder() + "/absent",
                                   "STRAKE_CACHE_DIR=" + folder()};
  const ChildResult cold = run_child({"scan", GetParam()}, no_compiler);
  EXPECT_EQ(cold.err.rfind("STRAKE_ERROR_UNAVAILABLE", 0), 0U) << cold.err;
  EXPECT_NE(cold.err.find("install"), std::string::npos) << cold.err;
  EXPECT_EQ(compiles(play("built-in", no_compiler)), 0U);
  EXPECT_GT(compiles(play("scan")), 0U);
  EXPECT_EQ(compiles(play("scan", no_compiler)), 0U);
}

class CacheOnGpu : public Cache {};
RUN_ON(CacheOnGpu, specs_of("cuda"));

TEST_P(CacheOnGpu, AnotherSmMisses) {
  EXPECT_GT(compiles(play("scan", {}, "cuda:sm=75")), 0U);
  EXPECT_GT(compiles(play("scan", {}, "cuda:sm=80")), 0U);
}

TEST_P(CacheOnGpu, AnotherTuningRowMisses) {
  const std::string file = folder() + "/tuning";
  for (const char *row : {"default scan * * warps=2", "default scan * * warps=4"}) {
    write_file(file, std::string("format 1\n") + row);
    const std::string log = play("scan", {"STRAKE_TUNING=" + file}, "cuda");
    EXPECT_GT(compiles(log), 0U) << row;
    EXPECT_NE(log.find("row=" + file + ":2"), std::string::npos) << log;
  }
}

class Log : public Cache {};
RUN_ON(Log, built_in_specs());

TEST_P(Log, ReportsCompilesAndTheRowAndRouteOfEachGpuCall) {
  const std::string log = play("each");
  for (const std::string &line : lines_with(log, ""))
    EXPECT_EQ(line.rfind("strake: ", 0), 0U) << line;
  // On the host, built-in operators need no compiler.
  EXPECT_GE(compiles(log), on_gpu() ? 2U : 1U) << log;
  if (!on_gpu()) return;
  const std::vector<std::string> calls = lines_with(log, "route=");
  EXPECT_EQ(calls.size(), 3U) << log;
  for (const std::string &call : calls) EXPECT_NE(call.find("row="), std::string::npos) << call;
}

TEST_P(Log, NothingIsPrintedUnasked) { EXPECT_EQ(play("each", {"STRAKE_LOG"}), ""); }

}  // namespace
}  // namespace strake_test
