#include "support/partial.h"

#include <gtest/gtest-spi.h>

#include <mutex>
#include <optional>

namespace strake_test {
namespace {

using Reporter = ::testing::ScopedFakeTestPartResultReporter;

struct Allowance {
  std::mutex mutex;
  ::testing::TestPartResultArray dropped;
  std::optional<Reporter> dropper;
};

std::weak_ptr<Allowance> current;

void skip(const std::string &reason) { GTEST_SKIP() << reason; }

}  // namespace

std::shared_ptr<void> allow_unsupported() {
  const auto allowance = std::make_shared<Allowance>();
  current = allowance;
  return allowance;
}

void note_unexpected(strake_status status, const std::string &message) {
  const std::shared_ptr<Allowance> allowance = current.lock();
  if (!allowance || status != STRAKE_ERROR_UNSUPPORTED) return;
  const std::lock_guard<std::mutex> lock(allowance->mutex);
  if (allowance->dropper) return;
  skip(message);
  allowance->dropper.emplace(Reporter::INTERCEPT_ALL_THREADS, &allowance->dropped);
}

}  // namespace strake_test
