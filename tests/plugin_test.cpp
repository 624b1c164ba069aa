// Backends in shared objects, which plugins/tiny.c provides.
#include <dlfcn.h>
#include <sys/stat.h>

#include <filesystem>
#include <set>
#include <thread>

#include "support/calls.h"
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

namespace fs = std::filesystem;

std::string library_file() {
  Dl_info facts{};
  dladdr(reinterpret_cast<void *>(strake_policy_open), &facts);
  return facts.dli_fname;
}

std::string library_folder() { return fs::path(library_file()).parent_path(); }
std::string plugin_folder() { return library_folder() + "/test-plugins"; }
std::string plugin(const std::string &name) {
  return plugin_folder() + "/libstrake_" + name + ".so";
}

AssertionResult is_refused(const std::string &spec, const std::string &words,
                           strake_status status = STRAKE_ERROR_UNAVAILABLE) {
  strake_policy *policy = nullptr;
  const AssertionResult result = fails(strake_policy_open(spec.c_str(), &policy), status, words);
  EXPECT_EQ(policy, nullptr);
  return result;
}

TEST(Plugin, IsNamedByItsPathAndGetsTheOptions) {
  const OwnedPolicy policy = open_policy(plugin("tiny"));
  EXPECT_STREQ(strake_policy_backend(policy.get()), "tiny");
  EXPECT_TRUE(fills({policy.get()}, {{pattern(12), 1, {100}, {}}}));
  EXPECT_TRUE(is_refused(plugin("tiny") + ":purple", "purple", STRAKE_ERROR_INVALID));
}

// It would ignore the fields that it does not know, and so write wrong results.
TEST(Plugin, OfTheFirstReleaseIsNotGivenNewerWork) {
  constexpr size_t kCount = 1000;
  const std::set<std::string> known = {"fill_words",
                                       "fill_rows",
                                       "fill_long_items",
                                       "convert",
                                       "transform",
                                       "scan",
                                       "scan_to_host",
                                       "scan_rows",
                                       "scan_by_key",
                                       "scan_by_offsets",
                                       "reduce",
                                       "reduce_to_host",
                                       "reduce_segments",
                                       "reduce_segments_to_host",
                                       "copy_if",
                                       "copy_if_to_host",
                                       "sort"};
  const OwnedPolicy policy = open_policy(plugin("released"));
  CallData data(policy.get(), kCount);
  for (const Call &call : every_call()) {
    SCOPED_TRACE(call.name);
    data.poison_outputs();
    const strake_status status = call.run(policy.get(), data);
    if (known.count(call.name)) {
      EXPECT_TRUE(succeeds(status));
      EXPECT_TRUE(same(data.outputs(), expected_outputs(call, kCount, 0)));
    } else {
      EXPECT_TRUE(unsupported(status, "released"));
      EXPECT_TRUE(data.is_unwritten());
    }
  }

  data.poison_outputs();
  strake_scan_args args = scan_args(kCount, {data.in()}, data.out());
  args.offsets = data.offsets();
  args.segments = CallData::kSegments - 1;
  EXPECT_TRUE(unsupported(strake_scan(policy.get(), &args), "offsets"));
  args.segments++;
  args.offset_base = -1;
  EXPECT_TRUE(unsupported(strake_scan(policy.get(), &args), "offset_base"));
  args = scan_args(kCount, {data.in()}, data.out());
  args.keys = data.keys();
  args.source = "bool same(int a, int b) { return a / 2 == b / 2; }";
  args.equal = "same";
  EXPECT_TRUE(unsupported(strake_scan(policy.get(), &args), "equal"));
  EXPECT_TRUE(data.is_unwritten());
}

TEST(Plugin, OfTheFirstReleaseAllocatesWithoutAPoolAndTakesNoAllocator) {
  const OwnedPolicy policy = open_policy(plugin("released"));
  void *memory = nullptr;
  ASSERT_TRUE(succeeds(strake_alloc_async(policy.get(), 100, &memory)));
  EXPECT_NE(memory, nullptr);
  EXPECT_TRUE(succeeds(strake_free_async(policy.get(), memory)));
  EXPECT_TRUE(succeeds(strake_policy_trim(policy.get())));
  const strake_allocator allocator = {sizeof allocator, nullptr,
                                      [](void *context, size_t, void *) { return context; },
                                      [](void *, void *, size_t, void *) {}};
  strake_policy *child = nullptr;
  EXPECT_TRUE(
      unsupported(strake_policy_with_allocator(policy.get(), &allocator, &child), "released"));
}

TEST(Plugin, IsFoundByNameInThePluginPath) {
  const ScopedEnvironment unset({"STRAKE_PLUGIN_PATH"});
  open_policy(plugin("tiny"));
  EXPECT_TRUE(is_refused("tiny", "libstrake_tiny.so"));
  const TemporaryFolder empty;
  const ScopedEnvironment set({"STRAKE_PLUGIN_PATH=" + empty.path() + "::" + plugin_folder()});
  EXPECT_STREQ(strake_policy_backend(open_policy("tiny").get()), "tiny");
}

TEST(Plugin, IsFoundByNameOnTheLoadersPath) {
  const char *others = std::getenv("LD_LIBRARY_PATH");
  const std::string path = plugin_folder() + (others ? std::string(":") + others : "");
  EXPECT_EQ(run_child({"backend", "tiny"}, {"LD_LIBRARY_PATH=" + path}).out, "tiny\n");
}

TEST(Plugin, TheCubModuleIsFoundBesideTheLibrary) {
  if (!fs::exists(library_folder() + "/libstrake_cub.so")) GTEST_SKIP() << "it was not built";
  for (const char *option : {"colour=1", "-1", "1x"})
    EXPECT_TRUE(is_refused(std::string("cub:") + option, "device number", STRAKE_ERROR_INVALID));
  EXPECT_EQ(run_child({"backend", "cub"}, {"CUDA_VISIBLE_DEVICES=-1"}).out,
            "STRAKE_ERROR_UNAVAILABLE\n");
}

TEST(Plugin, NeverStandsInForABuiltInBackend) {
  const TemporaryFolder folder;
  fs::copy_file(plugin("tiny"), folder.path() + "/libstrake_seq.so");
  const ScopedEnvironment set({"STRAKE_PLUGIN_PATH=" + folder.path()});
  EXPECT_STREQ(strake_policy_backend(open_policy("seq").get()), "seq");
  EXPECT_TRUE(is_refused(plugin("impostor"), "built-in name cpu"));
}

// The plugin refuses a second load.
TEST(Plugin, LoadsOnceForManyThreadsWhateverItsPathHolds) {
  const TemporaryFolder folder;
  const std::string path = folder.path() + "/a b;$(c)`d`'e\"*.so";
  fs::copy_file(plugin("tiny"), path);
  std::thread threads[8];
  for (std::thread &thread : threads)
    thread = std::thread([&] {
      strake_policy *policy = nullptr;
      EXPECT_TRUE(succeeds(strake_policy_open(path.c_str(), &policy)));
      strake_policy_close(policy);
    });
  for (std::thread &thread : threads) thread.join();
}

TEST(Plugin, AMissingSlotIsUnsupported) {
  int32_t items[] = {2, 1};
  const strake_scan_args scan =
      scan_args(2, {strake_array(STRAKE_I32, items)}, strake_array(STRAKE_I32, items));
  EXPECT_TRUE(unsupported(strake_scan(open_policy(plugin("tiny")).get(), &scan), "scan"));
  // Its fill lies past the size that it gives.
  const OwnedPolicy older = open_policy(plugin("older"));
  EXPECT_TRUE(unsupported(strake_fill_n(older.get(), items, 1, &items[1], 4), "fill"));
  EXPECT_EQ(items[0], 2);
}

TEST(Plugin, AnIncompatibleOneIsRefusedWithTheReason) {
  for (int attempt = 0; attempt < 2; attempt++) {
    EXPECT_TRUE(is_refused(plugin("future"), "version 999"));
    EXPECT_TRUE(is_refused(plugin("truncated"), "size"));
    EXPECT_TRUE(is_refused(plugin("refusing"), "no abacus is attached"));
    EXPECT_TRUE(is_refused(library_file(), "strake_plugin_entry"));
  }
}

TEST(Plugin, AFileThatCannotBeLoadedIsNamed) {
  const TemporaryFolder folder;
  const std::string text = folder.path() + "/libstrake_text.so";
  const std::string fifo = folder.path() + "/fifo";
  write_file(text, "not a shared object");
  ASSERT_EQ(mkfifo(fifo.c_str(), 0600), 0);
  for (const std::string &path : {text, fifo, folder.path(), folder.path() + "/missing.so"})
    EXPECT_TRUE(is_refused(path, path));
  const ScopedEnvironment set({"STRAKE_PLUGIN_PATH=" + folder.path()});
  EXPECT_TRUE(is_refused("text", text));
  EXPECT_TRUE(is_refused(std::string(4000, 'x'), "unknown policy"));
}

}  // namespace
}  // namespace strake_test
