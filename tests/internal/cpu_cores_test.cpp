// How many cores the process may use.
#include <gtest/gtest.h>
#include <sched.h>

#include <filesystem>
#include <map>

#include "support/process.h"

extern "C" {
#include "policy/cores.h"
}

namespace strake_test {
namespace {

size_t quota(const std::string &groups, const std::map<std::string, std::string> &files) {
  const TemporaryFolder mount;
  for (const auto &[name, contents] : files) {
    const std::filesystem::path path = mount.path() + "/" + name;
    std::filesystem::create_directories(path.parent_path());
    write_file(path, contents);
  }
  write_file(mount.path() + "/groups", groups);
  return strake_cpu_quota((mount.path() + "/groups").c_str(), mount.path().c_str());
}

TEST(CpuQuota, RoundsUp) {
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "250000 100000\n"}}), 3U);
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "1000 100000\n"}}), 1U);
}

TEST(CpuQuota, IsTheTightestOfAGroupAndItsAncestors) {
  EXPECT_EQ(quota("0::/a/b/c\n", {{"a/cpu.max", "400000 100000\n"},
                                  {"a/b/cpu.max", "max 100000\n"},
                                  {"a/b/c/cpu.max", "600000 100000\n"},
                                  {"other/cpu.max", "100000 100000\n"}}),
            4U);
}

TEST(CpuQuota, InAVersion1ContainerIsAtTheMount) {
  EXPECT_EQ(quota("5:cpuset:/other\n4:cpu,cpuacct:/docker/1f\n",
                  {{"cpu/cpu.cfs_quota_us", "100000\n"},
                   {"cpu/cpu.cfs_period_us", "50000\n"},
                   {"cpu/other/cpu.cfs_quota_us", "1\n"},
                   {"cpu/other/cpu.cfs_period_us", "1\n"}}),
            2U);
}

TEST(CpuQuota, IsAbsentWhenUnlimitedOrUnreadable) {
  EXPECT_EQ(
      quota("1:cpu:/\n", {{"cpu/cpu.cfs_quota_us", "-1\n"}, {"cpu/cpu.cfs_period_us", "9\n"}}),
      SIZE_MAX);
  EXPECT_EQ(quota("0::/\n", {{"cpu.max", "5 0\n"}}), SIZE_MAX);
  EXPECT_EQ(quota("nonsense\n0:\n", {{"cpu.max", "1 1\n"}}), SIZE_MAX);
}

TEST(CpuCores, FollowTheAffinity) {
  cpu_set_t before, one;
  if (sched_getaffinity(0, sizeof before, &before) != 0) GTEST_SKIP() << "over 1024 cores";
  CPU_ZERO(&one);
  CPU_SET(sched_getcpu(), &one);
  ASSERT_EQ(sched_setaffinity(0, sizeof one, &one), 0);
  EXPECT_EQ(strake_cpu_cores(), 1U);
  ASSERT_EQ(sched_setaffinity(0, sizeof before, &before), 0);
  EXPECT_EQ(strake_cpu_cores(),
            std::min<size_t>(CPU_COUNT(&before),
                             strake_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup")));
}

}  // namespace
}  // namespace strake_test
