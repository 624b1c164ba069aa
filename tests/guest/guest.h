// Each scenario runs in a forked child, since Strake loads the driver once for a process.
#ifndef STRAKE_TESTS_GUEST_GUEST_H
#define STRAKE_TESTS_GUEST_GUEST_H

#include <sys/wait.h>
#include <unistd.h>

#include <functional>

#include "guest/stand_in/stand_in.h"
#include "support/calls.h"
#include "support/process.h"

namespace strake_test {

// Enough for many tiles, and for several threads.
constexpr size_t kCount = 100003;

// The child prints its own failures, and ends with exit().
inline bool passes_in_child(const std::function<void()> &scenario) {
  std::fflush(nullptr);
  const pid_t child = fork();
  if (child == 0) {
    alarm(300);  // so that a deadlock fails
    try {
      scenario();
    } catch (const std::exception &error) {
      ADD_FAILURE() << error.what();
    }
    std::exit(::testing::Test::HasFailure() ? 1 : 0);
  }
  int status = -1;
  return child > 0 && waitpid(child, &status, 0) == child && status == 0;
}

// Keeps the stand-in's images out of the real cache, and has every kernel compiled.
class Guest : public ::testing::Test {
 private:
  TemporaryFolder cache_;
  ScopedEnvironment environment_{
      {"STRAKE_CACHE_DIR=" + cache_.path(), "STRAKE_NVRTC", "STRAKE_TUNING=none"}};
};

// A TEST_F whose body runs in a child.
#define CHILD_TEST(suite, name)                                      \
  void suite##name();                                                \
  TEST_F(suite, name) { EXPECT_TRUE(passes_in_child(suite##name)); } \
  void suite##name()

inline CUcontext current_context() {
  CUcontext context = nullptr;
  cuCtxGetCurrent(&context);
  return context;
}

inline CUstreamCaptureMode capture_mode() {
  CUstreamCaptureMode mode = CU_STREAM_CAPTURE_MODE_GLOBAL;
  cuThreadExchangeStreamCaptureMode(&mode);
  CUstreamCaptureMode restored = mode;
  cuThreadExchangeStreamCaptureMode(&restored);
  return mode;
}

// Counts the calls that have any of `texts` in their name, from now on.
class Meter {
 public:
  explicit Meter(std::vector<const char *> texts) : texts_(std::move(texts)), start_(total()) {}
  long count() const { return total() - start_; }

 private:
  long total() const {
    long sum = 0;
    for (const char *text : texts_) sum += stand_in_calls(text);
    return sum;
  }

  std::vector<const char *> texts_;
  long start_;
};

// A cuda policy on a stream of its own.
struct OnStream {
  explicit OnStream(bool is_blocking = false, const char *spec = "cuda")
      : stream(stand_in_stream(stand_in_primary_context(0), is_blocking)),
        owned(policy_on(open_policy(spec).get(), stream)),
        policy(owned.get()) {}

  CUstream stream;
  OwnedPolicy owned;
  strake_policy *policy;
};

inline strake_status scan(strake_policy *policy, CallData &data) {
  return call_named("scan").run(policy, data);
}

}  // namespace strake_test

#endif
