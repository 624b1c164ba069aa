// The host's compiler, on a machine or in a process that is awkward for it.
#include <sys/stat.h>

#include <filesystem>

#include "support/fixture.h"
#include "support/process.h"

namespace strake_test {
namespace {

class HostCompiler : public ::testing::Test {
 protected:
  ChildResult play(const char *scenario, Environment environment) const {
    environment.push_back("STRAKE_CACHE_DIR=" + cache());
    return run_child({scenario, "seq"}, environment);
  }

  // A compiler that is a script, whose $3 is the output's path.
  std::string script(const std::string &lines) const {
    const std::string path = folder_.path() + "/cc";
    write_file(path, "#!/bin/sh\n" + lines + "\n");
    chmod(path.c_str(), 0700);
    return "STRAKE_CC=" + path;
  }

  void expect_unavailable(const char *scenario, const std::string &lines, const char *cause) const {
    const ChildResult child = play(scenario, {script(lines)});
    EXPECT_EQ(child.err.rfind("STRAKE_ERROR_UNAVAILABLE", 0), 0U) << child.err;
    EXPECT_NE(child.err.find(cause), std::string::npos) << child.err;
    EXPECT_TRUE(files_under(cache()).empty());
  }

  std::string cache() const { return folder_.path() + "/cache"; }

 private:
  TemporaryFolder folder_;
};

TEST_F(HostCompiler, WorksWithNoPathOrNoTemporaryFolder) {
  for (const char *change : {"PATH", "PATH=", "TMPDIR=/dev/null/none"}) {
    std::filesystem::remove_all(cache());
    const ChildResult child = play("header", {change, "STRAKE_CC"});
    EXPECT_EQ(child.out, "-5\n") << change << ": " << child.err;
  }
}

TEST_F(HostCompiler, DoesNotInheritAnIgnoredSigchld) {
  // Clang's driver fails if it does.
  for (const char *compiler : {"cc", "clang"}) {
    const ChildResult child = play("no-sigchld", {std::string("STRAKE_CC=") + compiler});
    if (child.err.find("was not found") != std::string::npos) GTEST_SKIP() << child.err;
    EXPECT_TRUE(child.succeeded) << child.err;
  }
}

TEST_F(HostCompiler, ThatFailsByItselfIsNotTheSourcesFault) {
  expect_unavailable("scan", "kill -9 $$", "signal 9");
  expect_unavailable("scan", "echo 'as: Fatal error: No space left on device'; exit 1", "No space");
  expect_unavailable("scan", "echo 'cc1: error: bad value for -march'; exit 1", "STRAKE_CC");
}

TEST_F(HostCompiler, ThatLeavesPartOfItsOutputHasNoneCached) {
  for (const char *scenario : {"scan", "no-sigchld"})
    expect_unavailable(scenario, "cc \"$@\" && truncate --size=5000 \"$3\"", "unfinished");
  expect_unavailable("scan", "cc \"$@\" -Dstrake_kernel=other", "cannot load");
}

TEST_F(HostCompiler, ThatKillsItsProcessBlocksNobody) {
  const std::string compiler =
      script("[ -z \"$DIE\" ] || { kill -9 $PPID; exit 1; }\nexec cc \"$@\"");
  const TemporaryFolder litter;
  EXPECT_FALSE(play("scan", {compiler, "DIE=1", "TMPDIR=" + litter.path()}).succeeded);
  ASSERT_EQ(files_under(cache()).size(), 1U);  // its lock
  EXPECT_TRUE(play("scan", {compiler}).succeeded);
}

TEST_F(HostCompiler, TakesItsTargetFromTheEnvironment) {
  const ChildResult wrong = play("scan", {"STRAKE_HOST_TARGET=z80"});
  EXPECT_NE(wrong.err.find("STRAKE_HOST_TARGET"), std::string::npos) << wrong.err;
#if defined(__x86_64__)
  const ChildResult child =
      play("scan", {"STRAKE_HOST_TARGET=X86-64",
                    script("case \"$*\" in *'-march=x86-64 '*) exec cc \"$@\";; esac; exit 1")});
  EXPECT_TRUE(child.succeeded) << child.err;
#endif
}

}  // namespace
}  // namespace strake_test
