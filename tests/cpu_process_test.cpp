// The cpu backend's workers in a process that forks, exits or unloads the library.
#include <dlfcn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <functional>

#include "cpu_workers.h"
#include "support/checks.h"
#include "support/process.h"

namespace strake_test {
namespace {

bool fills_with_workers(strake_policy *policy) {
  return fills({policy}, {{pattern(4), 0, {kMiB}, {}}}) && worker_states().size() >= 3;
}

class CpuProcess : public ::testing::Test {
 protected:
  void SetUp() override {
    policy_ = open_policy("cpu:threads=4,tuning=none");
    ASSERT_TRUE(fills_with_workers(policy()));
  }
  strake_policy *policy() const { return policy_.get(); }

 private:
  OwnedPolicy policy_;
};

// The child ends with exit(), which runs the library's destructor.
bool holds_in_child(const std::function<bool()> &condition) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) std::exit(condition() ? 0 : 1);
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// ThreadSanitizer does not let a forked child start threads.
#if defined(__has_feature)
#if __has_feature(thread_sanitizer)
#define HAS_THREAD_SANITIZER
#endif
#endif
#if !defined(__SANITIZE_THREAD__) && !defined(HAS_THREAD_SANITIZER)
TEST_F(CpuProcess, AForkedChildStartsItsOwnWorkersAndExitsWithThePolicyOpen) {
  EXPECT_TRUE(holds_in_child([&] {
    return worker_states().empty() && fills_with_workers(policy()) &&
           scans({policy()}, sum(STRAKE_F32), kInclusive, {{300001}});
  }));
}
#endif

TEST_F(CpuProcess, SmallCallsStartNoWorker) {
  EXPECT_TRUE(holds_in_child([&] {
    return fills({policy()}, {{pattern(4), 0, {1000}, {}}}) &&
           scans({policy()}, sum(STRAKE_F32), kInclusive, {{1000}}) && worker_states().empty();
  }));
}

TEST_F(CpuProcess, IdleWorkersSleep) {
  EXPECT_TRUE(
      eventually([] { return worker_states().find_first_not_of('S') == std::string::npos; }));
}

TEST_F(CpuProcess, UnloadingTheLibraryEndsItsWorkers) {
  // This program is linked to the library, so only a copy can be unloaded.
  Dl_info linked{};
  ASSERT_NE(dladdr(dlsym(RTLD_NEXT, "strake_fill_n"), &linked), 0);
  const TemporaryFolder folder;
  const std::string path = folder.path() + "/copy.so";
  std::filesystem::copy_file(linked.dli_fname, path);
  const size_t workers = worker_states().size();

  void *copy = dlopen(path.c_str(), RTLD_NOW | RTLD_LOCAL);
  ASSERT_NE(copy, nullptr) << dlerror();
  EXPECT_EQ(worker_states().size(), workers);
  const auto open =
      reinterpret_cast<decltype(&strake_policy_open)>(dlsym(copy, "strake_policy_open"));
  strake_policy *its_policy = nullptr;
  ASSERT_EQ(open("cpu:threads=4,tuning=none", &its_policy), STRAKE_OK);
  EXPECT_TRUE(fills_with_workers(its_policy));
  EXPECT_EQ(worker_states().size(), workers + 3);
  strake_policy_close(its_policy);
  ASSERT_EQ(dlclose(copy), 0);
  EXPECT_TRUE(eventually([&] { return worker_states().size() == workers; }));
}

}  // namespace
}  // namespace strake_test
