#include <cstdlib>
#include <cstring>

#include "support/fixture.h"
#include "support/process.h"

int main(int argc, char **argv) {
  if (argc > 1 && std::string(argv[1]) == strake_test::kChildFlag)
    return strake_test::child_main({argv + 2, argv + argc});

  // A preloaded sanitizer is for this process, and not for the compilers that it starts.
  const char *preloaded = std::getenv("LD_PRELOAD");
  if (preloaded && std::strstr(preloaded, "san.so")) unsetenv("LD_PRELOAD");

  ::testing::InitGoogleTest(&argc, argv);
  const int status = RUN_ALL_TESTS();
  // The CUDA driver may not be called once main has returned.
  strake_test::close_shared_policies();

  const ::testing::UnitTest &tests = *::testing::UnitTest::GetInstance();
  if (status != 0 || tests.skipped_test_count() == 0) return status;
  if (strake_test::gpu_required()) {
    std::puts("Tests were skipped, which STRAKE_REQUIRE_GPU=1 makes a failure.");
    return 1;
  }
  return tests.successful_test_count() == 0 ? ALL_SKIPPED_STATUS : 0;
}
