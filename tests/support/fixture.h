// The fixture that runs a test on each policy, the memory it works in, and assertions on calls.
#ifndef STRAKE_TESTS_SUPPORT_FIXTURE_H
#define STRAKE_TESTS_SUPPORT_FIXTURE_H

#include <gtest/gtest.h>
#include <strake/strake.h>

#include <memory>
#include <string>
#include <vector>

#include "support/items.h"
#include "support/specs.h"

namespace strake_test {

using ::testing::AssertionResult;

AssertionResult succeeds(strake_status status);

// Whether the call failed with `expected`, and its message has `words` as whole words.
AssertionResult fails(strake_status status, strake_status expected, const std::string &words);
AssertionResult invalid(strake_status status, const std::string &argument);
AssertionResult unsupported(strake_status status, const std::string &argument);

AssertionResult same(const Items &actual, const Items &expected);

// For calls that only prepare a test. Throws on failure.
void require(strake_status status);

struct ClosePolicy {
  void operator()(strake_policy *policy) const { strake_policy_close(policy); }
};
using OwnedPolicy = std::unique_ptr<strake_policy, ClosePolicy>;
OwnedPolicy open_policy(const std::string &spec);
OwnedPolicy policy_on(const strake_policy *parent, void *stream);

// Tests share one policy for each spec, since starting a GPU context is slow.
void close_shared_policies();

struct Target {
  strake_policy *policy = nullptr;
  size_t guard_bytes = 256;  // on each side of a buffer; keeps the allocation's alignment
};

// Items in a policy's memory, between guard bytes, `offset` bytes past a 256-byte boundary.
class Buffer {
 public:
  Buffer(Target target, const Items &contents, size_t offset = 0);
  Buffer(const Buffer &) = delete;
  Buffer &operator=(const Buffer &) = delete;
  ~Buffer();

  uint8_t *at(size_t index) const { return allocation_ + before_ + index * item_size_; }
  uint8_t *data() const { return at(0); }
  strake_view view(size_t first = 0) const { return strake_array(type_, at(first)); }
  // Items first, first + step, and so on.
  strake_view every(int64_t step, size_t first = 0) const;

  void write(const Items &contents) const;
  // Also checks the guard bytes.
  AssertionResult holds(const Items &expected) const;
  AssertionResult is_poison() const;

 private:
  strake_policy *policy_;
  strake_type type_;
  size_t item_size_;
  size_t before_;
  size_t size_;
  size_t after_;
  uint8_t *allocation_ = nullptr;
};

// The parameter is a policy spec. Without a GPU a cuda spec is skipped, unless
// STRAKE_REQUIRE_GPU=1.
class PolicyTest : public ::testing::TestWithParam<std::string> {
 protected:
  void SetUp() override;

  strake_policy *policy() const { return target_.policy; }
  Target target() const { return target_; }
  static bool on_gpu() {
    return backend_of(GetParam()) == "cuda" || backend_of(GetParam()) == "cub";
  }
  void drop_guards() { target_.guard_bytes = 0; }

  Buffer upload(const Items &contents, size_t offset = 0) const;
  Buffer output(strake_type type, size_t count, size_t offset = 0) const;
  strake_status run(const strake_transform_args &args) const;
  strake_status run(const strake_scan_args &args) const;
  strake_status run(const strake_reduce_args &args) const;
  strake_status run(const strake_copy_if_args &args) const;
  strake_status run(const strake_sort_args &args) const;

 private:
  Target target_;
  std::shared_ptr<void> allowance_;
};

std::string test_name_of_spec(const ::testing::TestParamInfo<std::string> &info);

// Names tests Suite.Test/spec. The list may be empty when STRAKE_TEST_POLICIES is set.
#define RUN_ON(suite, specs)                            \
  GTEST_ALLOW_UNINSTANTIATED_PARAMETERIZED_TEST(suite); \
  INSTANTIATE_TEST_SUITE_P(, suite, ::testing::ValuesIn(specs), test_name_of_spec)

strake_transform_args transform_args(size_t n, const char *source, const char *fn,
                                     std::initializer_list<strake_view> in,
                                     std::initializer_list<strake_view> out);
strake_scan_args scan_args(size_t n, std::initializer_list<strake_view> in, strake_view out);
// Sums n indices and drops the prefixes. It needs no arrays, but a whole scan's tile state.
strake_scan_args scan_of_indices(size_t n, strake_type accumulator, strake_view total);

}  // namespace strake_test

#endif
