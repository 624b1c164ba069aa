// The host backends' sort slot, against std::stable_sort.
#include <strake/backend.h>

#include <algorithm>
#include <cmath>
#include <cstring>
#include <functional>
#include <numeric>

#include "support/fixture.h"
#include "support/process.h"

namespace strake_test {
namespace {

using Bits = std::vector<uint64_t>;

struct Form {
  size_t value_size = 0;
  bool descending = false;
  bool keys_in_place = true;
  bool values_in_place = true;
  bool indices = false;
  bool discards_keys = false;
  bool nans_greatest = false;
  uint32_t low_bit = 0, bits = 0;
};

bool is_real(strake_type type) { return type >= STRAKE_F32; }
int width_of(strake_type type) { return 8 * static_cast<int>(strake_type_size(type)); }
uint64_t low_bits(uint64_t bits, int count) { return bits << (64 - count) >> (64 - count); }

int fraction_bits(strake_type type) {
  return type == STRAKE_F64 ? 52 : type == STRAKE_F32 ? 23 : type == STRAKE_F16 ? 10 : 7;
}

// A number that orders the keys. NaNs and infinities decode as if they were large numbers.
long double decode(strake_type type, uint64_t key, const Form &form) {
  const int width = width_of(type);
  key = low_bits(key, width);
  const bool negative = key >> (width - 1);
  if (form.bits) return low_bits(key >> form.low_bit, static_cast<int>(form.bits));
  if (!is_real(type)) return key - (negative && type <= STRAKE_I64 ? std::ldexp(1.0L, width) : 0);
  const int places = fraction_bits(type), top = (1 << (width - 1 - places)) - 1;
  const int exponent = static_cast<int>(key >> places) & top;
  const uint64_t fraction = low_bits(key, places);
  if (form.nans_greatest && exponent == top && fraction) return HUGE_VALL;
  const long double size =
      std::ldexp(fraction + (exponent ? std::ldexp(1.0L, places) : 0), std::max(exponent, 1));
  return negative ? -size : size;
}

std::vector<size_t> stable_order(strake_type type, const Bits &keys, const Form &form) {
  std::vector<long double> numbers;
  for (const uint64_t key : keys) numbers.push_back(decode(type, key, form));
  std::vector<size_t> order(keys.size());
  std::iota(order.begin(), order.end(), 0);
  const long double *number = numbers.data(), sign = form.descending ? -1 : 1;
  std::stable_sort(order.data(), order.data() + order.size(),
                   [=](size_t a, size_t b) { return sign * number[a] < sign * number[b]; });
  return order;
}

// Items of `size` bytes that repeat the bytes of item(i). There is nothing around them, so that a
// sanitizer sees any stray access.
std::vector<uint8_t> column(size_t n, size_t size, const std::function<uint64_t(size_t)> &item) {
  std::vector<uint8_t> bytes(n * size);
  for (size_t i = 0; i < n; i++) {
    const uint64_t bits = item(i);
    for (size_t at = 0; at < size; at += 8)
      std::memcpy(&bytes[i * size + at], &bits, std::min<size_t>(size - at, 8));
  }
  return bytes;
}

Bits generate(size_t n, const std::function<uint64_t(size_t, Random &)> &key) {
  Random random(n);
  Bits keys(n);
  for (size_t i = 0; i < n; i++) keys[i] = key(i, random);
  return keys;
}

Bits uniform(size_t n) {
  return generate(n, [](size_t, Random &random) { return random.next(); });
}

struct Path {
  const char *name;
  const char *spec;
  const char *row;  // a cpu policy's settings
};

void PrintTo(const Path &path, std::ostream *out) { *out << path.name; }

const Path kPaths[] = {{"seq", "seq", nullptr},
                       {"shipped", "cpu:threads=2", nullptr},
                       {"sse2", "cpu:isa=sse2,threads=3", "thread_bytes=4KiB tile=16KiB"},
                       {"avx2", "cpu:isa=avx2,threads=4", "thread_bytes=1KiB tile=4KiB"},
                       {"avx2_alone", "cpu:isa=avx2,threads=1", "tile=1MiB"},
                       {"avx512", "cpu:isa=avx512,threads=4", "thread_bytes=1KiB tile=4KiB"},
                       {"avx512_alone", "cpu:isa=avx512,threads=1", "tile=1MiB"},
                       {"tiny_tiles", "cpu:threads=9", "thread_bytes=64 tile=1"}};

class HostSort : public ::testing::TestWithParam<Path> {
 protected:
  void SetUp() override {
    std::string spec = GetParam().spec;
    if (specs_of(backend_of(spec)).empty()) GTEST_SKIP() << "STRAKE_TEST_POLICIES leaves it out";
    const TemporaryFolder folder;
    if (GetParam().row) {
      write_file(folder.path() + "/rows", std::string("format 1\ncpu sort * * ") + GetParam().row);
      spec += ",tuning=" + folder.path() + "/rows";
    }
    strake_policy *opened = nullptr;
    const strake_status status = strake_policy_open(spec.c_str(), &opened);
    policy_.reset(opened);
    if (status == STRAKE_ERROR_UNSUPPORTED) GTEST_SKIP() << strake_last_error();
    ASSERT_TRUE(succeeds(status));
  }

  AssertionResult sorts(strake_type type, const Bits &bits, const Form &form) const {
    const size_t n = bits.size(), key_size = strake_type_size(type);
    const auto value = [&](size_t i) { return form.indices ? i : ~i * 0x9E3779B97F4A7C15; };
    const auto given_keys = column(n, key_size, [&](size_t i) { return bits[i]; });
    const auto given_values = column(n, form.value_size, value);
    auto keys = given_keys, values = given_values;
    std::vector<uint8_t> other_keys(keys.size()), other_values(values.size());
    auto &sorted_keys = form.keys_in_place && !form.discards_keys ? keys : other_keys;
    auto &sorted_values = form.values_in_place && !form.indices ? values : other_values;

    strake_sort_job job = {};
    job.n = n;
    job.key_type = type;
    job.keys = keys.data();
    job.sorted_keys = form.discards_keys ? nullptr : sorted_keys.data();
    job.value_size = form.value_size;
    job.value_align = 1;
    job.values = form.indices ? nullptr : values.data();
    job.sorted_values = sorted_values.data();
    job.descending = form.descending;
    job.low_bit = form.low_bit;
    job.bits = form.bits;
    job.nans_greatest = form.nans_greatest;
    job.values_are_indices = form.indices;
    require(policy_->backend->sort(policy_.get(), &job));

    const std::vector<size_t> order = stable_order(type, bits, form);
    const char *fault = nullptr;
    if (!form.discards_keys &&
        sorted_keys != column(n, key_size, [&](size_t i) { return bits[order[i]]; }))
      fault = "wrong keys";
    else if (sorted_values != column(n, form.value_size, [&](size_t i) { return value(order[i]); }))
      fault = "wrong values";
    else if ((&sorted_keys != &keys && keys != given_keys) ||
             (&sorted_values != &values && values != given_values))
      fault = "an input changed";
    if (!fault) return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << fault << ": " << n << " " << strake_type_name(type)
                                         << " keys, values of " << form.value_size << " bytes";
  }

 private:
  OwnedPolicy policy_;
};

INSTANTIATE_TEST_SUITE_P(, HostSort, ::testing::ValuesIn(kPaths),
                         [](const auto &info) { return info.param.name; });

TEST_P(HostSort, NoItems) {
  EXPECT_TRUE(sorts(STRAKE_U32, {}, {}));
  EXPECT_TRUE(sorts(STRAKE_F64, {}, {12}));
}

TEST_P(HostSort, ByARangeOfBits) {
  for (strake_type type = STRAKE_I8; type <= STRAKE_U64; type++) {
    const auto width = static_cast<uint32_t>(width_of(type));
    const uint32_t ranges[][2] = {{0, width}, {width - 1, 1}, {0, 3}, {2, width - 3}};
    for (const auto &range : ranges) {
      Form form = {range[1] == 3 ? size_t{4} : 0, type % 2 == 0};
      form.low_bit = range[0];
      form.bits = range[1];
      EXPECT_TRUE(sorts(type, uniform(3001), form));
    }
  }
}

// Half are zeros, infinities and NaNs, of both signs.
Bits special_reals(strake_type type, size_t n) {
  const uint64_t sign = uint64_t{1} << (width_of(type) - 1);
  const uint64_t infinity = sign - (uint64_t{1} << fraction_bits(type));
  const uint64_t magnitudes[] = {0, 0, 1, infinity - 1, infinity, infinity + 1, sign - 1};
  return generate(n, [&](size_t, Random &random) {
    if (random.coin()) return random.next();
    const uint64_t magnitude = magnitudes[random.below(std::size(magnitudes))];
    return random.coin() ? sign | magnitude : magnitude;
  });
}

TEST_P(HostSort, EqualRealsKeepTheirBitsAndOrder) {
  for (strake_type type = STRAKE_F32; type <= STRAKE_BF16; type++)
    for (const size_t n : {20, 3001})
      for (int choice = 0; choice < 8; choice++) {
        Form form = {choice & 1 ? size_t{4} : 0, (choice & 2) != 0};
        form.nans_greatest = choice & 4;
        EXPECT_TRUE(sorts(type, special_reals(type, n), form));
      }
}

TEST_P(HostSort, IndicesAndDiscardedKeys) {
  for (const strake_type type : {STRAKE_U8, STRAKE_F16, STRAKE_I32, STRAKE_F64})
    for (const size_t n : {1, 20, 3001}) {
      const Bits keys = generate(n, [](size_t, Random &random) { return random.below(2000); });
      for (const size_t size : {4, 8})
        for (const bool discards : {false, true})
          EXPECT_TRUE(sorts(type, keys, {size, discards, size == 4, false, true, discards}));
      for (const size_t size : {3, 4, 8, 20})
        EXPECT_TRUE(sorts(type, keys, {size, false, false, size % 8 == 4, false, true}));
    }
}

}  // namespace
}  // namespace strake_test
