// A stale or damaged entry is a miss. A stand-in compiler counts the misses.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cstring>

#include "kernel_image.h"
#include "support/fixture.h"
#include "support/process.h"

extern "C" {
#include "backend/jit/jit.h"
}

namespace strake_test {
namespace {

struct StandInCompiler {
  std::string version = "1.0";  // empty: not installed
  std::string options = "-O2";
  int compiles = 0;
};
StandInCompiler compiler;

void describe(const strake_kernel_key *key, FILE *description) {
  std::fprintf(description, "%s sm_%u", compiler.options.c_str(), key->target);
}

strake_status identify(char stamp[STRAKE_STAMP_SIZE]) {
  std::snprintf(stamp, STRAKE_STAMP_SIZE, "%s", compiler.version.c_str());
  return compiler.version.empty() ? STRAKE_ERROR_UNAVAILABLE : STRAKE_OK;
}

strake_status compile(const strake_kernel_key *, strake_blob, strake_blob *image, strake_blob *) {
  const std::string code = "image " + std::to_string(++compiler.compiles);
  *image = {strdup(code.c_str()), code.size()};
  return STRAKE_OK;
}

class DiskCache : public ::testing::Test {
 protected:
  DiskCache() {
    compiler = {};
    request.key = {&toolchain, &text, 90, 0, 0, {4}};
  }

  // "image N" from the Nth compile, or the name of the status.
  std::string image() const {
    strake_blob blob{};
    const strake_status status = build_image(&request, &blob);
    if (status != STRAKE_OK) return strake_status_name(status);
    std::string contents(blob.data, blob.size);
    std::free(blob.data);
    return contents;
  }

  void expect_one_miss(const std::string &reason) const {
    const std::string next = "image " + std::to_string(compiler.compiles + 1);
    EXPECT_EQ(image(), next) << "a hit despite " << reason;
    EXPECT_EQ(image(), next) << "nothing was stored after " << reason;
  }

  std::string folder() const { return folder_.path() + "/cache"; }
  std::string only_entry() const { return files_under(folder()).at(0); }

  const char *prelude[2] = {"prelude\n", nullptr};
  const char *files[2] = {"kernel\n", nullptr};
  strake_toolchain toolchain = {prelude, "",      false,   describe, identify,
                                compile, nullptr, nullptr, nullptr,  false};
  strake_kernel_text text = {"stand-in", files, {"WARPS"}};
  strake_kernel_request request{};

 private:
  TemporaryFolder folder_;
  ScopedEnvironment environment_{{"STRAKE_CACHE_DIR=" + folder()}};
};

TEST_F(DiskCache, AnythingThatDecidesTheImageMakesItStale) {
  expect_one_miss("an empty cache");
  files[0] = "kernel 2\n";
  expect_one_miss("new kernel text");
  prelude[0] = "prelude 2\n";
  expect_one_miss("a new prelude");
  request.key.constants[0] = 8;
  expect_one_miss("a new constant");
  request.key.target = 80;
  expect_one_miss("a new target");
  request.binding.strings[STRAKE_ROLE_SOURCE] = "int f(int x) { return x; }";
  expect_one_miss("new source");
  compiler.options = "-O3";
  expect_one_miss("new options");
  compiler.version = "1.1";
  expect_one_miss("a new compiler");
}

TEST_F(DiskCache, DevicesShareAnEntry) {
  EXPECT_EQ(image(), "image 1");
  request.key.device = 1;
  EXPECT_EQ(image(), "image 1");
}

TEST_F(DiskCache, AnEntryOutlivesItsCompiler) {
  EXPECT_EQ(image(), "image 1");
  compiler.version = "";
  EXPECT_EQ(image(), "image 1");
  request.key.target = 80;
  EXPECT_EQ(image(), "STRAKE_ERROR_UNAVAILABLE");
}

TEST_F(DiskCache, DamageToAnyByteIsAMiss) {
  expect_one_miss("an empty cache");
  const std::string sound = read_file(only_entry());
  for (size_t at = 0; at < sound.size(); at++) {
    std::string flipped = sound;
    flipped[at] ^= 0x10;
    write_file(only_entry(), flipped);
    expect_one_miss("a flip in byte " + std::to_string(at));
    write_file(only_entry(), sound.substr(0, at));
    expect_one_miss("a cut at byte " + std::to_string(at));
  }
  write_file(only_entry(), sound + '\0');
  expect_one_miss("an added byte");
  EXPECT_EQ(files_under(folder()).size(), 1U);
}

TEST_F(DiskCache, AnotherKernelsEntryIsAMiss) {
  expect_one_miss("an empty cache");
  const std::string other = read_file(only_entry());
  ASSERT_EQ(std::remove(only_entry().c_str()), 0);
  request.key.target = 80;
  expect_one_miss("an emptied cache");
  write_file(only_entry(), other);
  expect_one_miss("another key in the entry");
}

TEST_F(DiskCache, AFifoInAnEntrysPlaceIsAMiss) {
  expect_one_miss("an empty cache");
  const std::string entry = only_entry();
  ASSERT_EQ(std::remove(entry.c_str()), 0);
  ASSERT_EQ(mkfifo(entry.c_str(), 0600), 0);
  expect_one_miss("a FIFO");
}

TEST_F(DiskCache, IsPrivateAndUnusedWhereOthersCanWrite) {
  EXPECT_EQ(image(), "image 1");
  for (const std::string &path : {folder(), only_entry()}) {
    struct stat facts {};
    ASSERT_EQ(stat(path.c_str(), &facts), 0);
    EXPECT_EQ(facts.st_mode & 077, 0U) << path;
  }
  ASSERT_EQ(chmod(folder().c_str(), 0770), 0);
  EXPECT_EQ(image(), "image 2");
  ASSERT_EQ(chmod(folder().c_str(), 0700), 0);
  EXPECT_EQ(image(), "image 1");
}

TEST_F(DiskCache, AnEntryThatOthersCouldHaveWrittenIsAMiss) {
  expect_one_miss("an empty cache");
  ASSERT_EQ(chmod(only_entry().c_str(), 0602), 0);
  expect_one_miss("an entry that anyone may write");
  if (chown(only_entry().c_str(), geteuid() + 1, getegid()) == 0)
    expect_one_miss("another user's entry");
}

TEST_F(DiskCache, PastItsSizeItDropsTheLeastRecentlyUsedEntriesAndNothingElse) {
  EXPECT_EQ(image(), "image 1");
  const auto add_sparse = [&](const std::string &name, time_t last_use) {
    std::string path = folder() + "/" + name;
    write_file(path, "");
    const timespec times[] = {{last_use, 0}, {last_use, 0}};
    EXPECT_EQ(truncate(path.c_str(), 100 * kMiB), 0);
    EXPECT_EQ(utimensat(AT_FDCWD, path.c_str(), times, 0), 0);
    return path;
  };
  const timespec long_ago[] = {{1, 0}, {1, 0}};
  ASSERT_EQ(utimensat(AT_FDCWD, only_entry().c_str(), long_ago, 0), 0);
  const std::string dropped[] = {add_sparse("000000000000000a.kernel", 10),
                                 add_sparse("000000000000000b.kernel.draft0", 20)};
  const std::string kept[] = {add_sparse("000000000000000c.kernel", 30),
                              add_sparse("000000000000000d.kernel", 40), add_sparse("notes", 2)};
  EXPECT_EQ(image(), "image 1");

  request.key.target = 80;
  EXPECT_EQ(image(), "image 2");
  for (const std::string &path : dropped) EXPECT_NE(access(path.c_str(), F_OK), 0) << path;
  for (const std::string &path : kept) EXPECT_EQ(access(path.c_str(), F_OK), 0) << path;
  request.key.target = 90;
  EXPECT_EQ(image(), "image 1");
}

}  // namespace
}  // namespace strake_test
