#include "support/fixture.h"

#include <strake/backend.h>

#include <algorithm>
#include <cctype>
#include <map>
#include <stdexcept>

#include "support/partial.h"

namespace strake_test {
namespace {

using ::testing::AssertionFailure;
using ::testing::AssertionSuccess;

constexpr uint8_t kGuardByte = 0xC3;

bool is_word_character(char character) {
  return std::isalnum(static_cast<unsigned char>(character)) != 0 || character == '_';
}

bool has_whole_words(const std::string &message, const std::string &words) {
  const std::string text = " " + message + " ";
  for (size_t at = text.find(words); at != std::string::npos; at = text.find(words, at + 1))
    if (!is_word_character(text[at - 1]) && !is_word_character(text[at + words.size()]))
      return true;
  return false;
}

std::map<std::string, OwnedPolicy> &shared_policies() {
  static std::map<std::string, OwnedPolicy> policies;
  return policies;
}

}  // namespace

AssertionResult succeeds(strake_status status) {
  if (status == STRAKE_OK) return AssertionSuccess();
  note_unexpected(status, strake_last_error());
  return AssertionFailure() << strake_status_name(status) << ": " << strake_last_error();
}

AssertionResult fails(strake_status status, strake_status expected, const std::string &words) {
  const std::string message = strake_last_error();
  // Otherwise this message could pass for that of a later call which sets none.
  strake_fail(STRAKE_ERROR_INVALID, "%s", "");
  if (status == expected && has_whole_words(message, words)) return AssertionSuccess();
  note_unexpected(status, message);
  return AssertionFailure() << "wanted " << strake_status_name(expected) << " with \"" << words
                            << "\", got " << strake_status_name(status) << ": " << message;
}

AssertionResult invalid(strake_status status, const std::string &argument) {
  return fails(status, STRAKE_ERROR_INVALID, argument);
}

AssertionResult unsupported(strake_status status, const std::string &argument) {
  return fails(status, STRAKE_ERROR_UNSUPPORTED, argument);
}

AssertionResult same(const Items &actual, const Items &expected) {
  if (actual.bytes().size() != expected.bytes().size())
    return AssertionFailure() << "the sizes differ";
  const std::string fault = difference(actual.at(0), expected);
  return fault.empty() ? AssertionSuccess() : AssertionFailure() << fault;
}

void require(strake_status status) {
  if (status != STRAKE_OK) throw std::runtime_error(succeeds(status).message());
}

OwnedPolicy open_policy(const std::string &spec) {
  strake_policy *policy = nullptr;
  require(strake_policy_open(spec.c_str(), &policy));
  return OwnedPolicy(policy);
}

OwnedPolicy policy_on(const strake_policy *parent, void *stream) {
  strake_policy *policy = nullptr;
  require(strake_policy_on(parent, stream, &policy));
  return OwnedPolicy(policy);
}

void close_shared_policies() { shared_policies().clear(); }

Buffer::Buffer(Target target, const Items &contents, size_t offset)
    : policy_(target.policy),
      type_(contents.type()),
      item_size_(contents.item_size()),
      before_(target.guard_bytes + offset),
      size_(contents.bytes().size()),
      after_(target.guard_bytes) {
  Bytes image(before_ + size_ + after_, kGuardByte);
  std::copy(contents.bytes().begin(), contents.bytes().end(), image.data() + before_);
  void *memory = nullptr;
  require(strake_alloc(policy_, image.size(), &memory));
  allocation_ = static_cast<uint8_t *>(memory);
  require(strake_copy(policy_, allocation_, image.data(), image.size()));
}

Buffer::~Buffer() { EXPECT_TRUE(succeeds(strake_free(policy_, allocation_))); }

strake_view Buffer::every(int64_t step, size_t first) const {
  return strake_strided(type_, at(first), step * static_cast<int64_t>(item_size_));
}

void Buffer::write(const Items &contents) const {
  require(strake_copy(policy_, data(), contents.at(0), contents.bytes().size()));
}

AssertionResult Buffer::holds(const Items &expected) const {
  if (expected.bytes().size() != size_) return AssertionFailure() << "the sizes differ";
  Bytes image(before_ + size_ + after_);
  require(strake_copy(policy_, image.data(), allocation_, image.size()));
  for (size_t i = 0; i < before_; i++)
    if (image[before_ - 1 - i] != kGuardByte)
      return AssertionFailure() << "wrote " << i + 1 << " bytes before the start";
  for (size_t i = 0; i < after_; i++)
    if (image[before_ + size_ + i] != kGuardByte)
      return AssertionFailure() << "wrote " << i << " bytes past the end";
  const std::string fault = difference(image.data() + before_, expected);
  return fault.empty() ? AssertionSuccess() : AssertionFailure() << fault;
}

AssertionResult Buffer::is_poison() const { return holds(poison(STRAKE_U8, size_)); }

void PolicyTest::SetUp() {
  OwnedPolicy &shared = shared_policies()[GetParam()];
  if (!shared) {
    strake_policy *opened = nullptr;
    const strake_status status = strake_policy_open(GetParam().c_str(), &opened);
    // An older GPU has no 16-byte word, which is UNSUPPORTED.
    const bool lacks_gpu =
        on_gpu() && (status == STRAKE_ERROR_UNAVAILABLE || status == STRAKE_ERROR_UNSUPPORTED);
    if (lacks_gpu && !gpu_required()) GTEST_SKIP() << strake_last_error();
    ASSERT_TRUE(succeeds(status));
    shared.reset(opened);
  }
  target_.policy = shared.get();
  if (!is_built_in(GetParam())) allowance_ = allow_unsupported();
}

Buffer PolicyTest::upload(const Items &contents, size_t offset) const {
  return {target_, contents, offset};
}

Buffer PolicyTest::output(strake_type type, size_t count, size_t offset) const {
  return {target_, poison(type, count), offset};
}

strake_status PolicyTest::run(const strake_transform_args &args) const {
  return strake_transform(policy(), &args);
}

strake_status PolicyTest::run(const strake_scan_args &args) const {
  return strake_scan(policy(), &args);
}

strake_status PolicyTest::run(const strake_reduce_args &args) const {
  return strake_reduce(policy(), &args);
}

strake_status PolicyTest::run(const strake_copy_if_args &args) const {
  return strake_copy_if(policy(), &args);
}

strake_status PolicyTest::run(const strake_sort_args &args) const {
  return strake_sort(policy(), &args);
}

std::string test_name_of_spec(const ::testing::TestParamInfo<std::string> &info) {
  std::string name = info.param;
  for (char &character : name)
    if (!is_word_character(character)) character = '_';
  return name;
}

strake_transform_args transform_args(size_t n, const char *source, const char *fn,
                                     std::initializer_list<strake_view> in,
                                     std::initializer_list<strake_view> out) {
  strake_transform_args args{};
  args.n = n;
  args.source = source;
  args.fn = fn;
  std::copy(in.begin(), in.end(), args.in);
  std::copy(out.begin(), out.end(), args.out);
  return args;
}

strake_scan_args scan_of_indices(size_t n, strake_type accumulator, strake_view total) {
  strake_scan_args args = scan_args(n, {strake_index()}, {});
  args.source = "void drop(uint64_t prefix, uint64_t i) {}";
  args.finish = "drop";
  args.accumulator = accumulator;
  args.total = total;
  return args;
}

strake_scan_args scan_args(size_t n, std::initializer_list<strake_view> in, strake_view out) {
  strake_scan_args args{};
  args.n = n;
  std::copy(in.begin(), in.end(), args.in);
  args.out = out;
  return args;
}

}  // namespace strake_test
