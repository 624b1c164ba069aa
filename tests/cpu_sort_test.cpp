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
  const char *spec;
  const char *row;  // a cpu policy's settings
};

// Small tiles make few items stream, and take several rounds.
const Path kPaths[] = {{"seq", nullptr},
                       {"cpu:threads=2", nullptr},
                       {"cpu:threads=32", nullptr},
                       {"cpu:isa=sse2,threads=3", "thread_bytes=4KiB tile=16KiB"},
                       {"cpu:isa=avx2,threads=4", "thread_bytes=1KiB tile=1KiB"},
                       {"cpu:isa=avx2,threads=1", "tile=1MiB"},
                       {"cpu:isa=avx512,threads=4", "thread_bytes=1KiB tile=4KiB"},
                       {"cpu:isa=avx512,threads=1", "tile=1MiB"},
                       {"cpu:threads=1", "tile=1"},
                       {"cpu:threads=9", "thread_bytes=64 tile=1"}};

// Null if the processor lacks it, or STRAKE_TEST_POLICIES leaves it out.
OwnedPolicy open_path(const Path &path) {
  std::string spec = path.spec;
  if (specs_of(backend_of(spec)).empty()) return {};
  const TemporaryFolder folder;
  if (path.row) {
    write_file(folder.path() + "/rows", std::string("format 1\ncpu sort * * ") + path.row);
    spec += ",tuning=" + folder.path() + "/rows";
  }
  strake_policy *opened = nullptr;
  const strake_status status = strake_policy_open(spec.c_str(), &opened);
  if (status != STRAKE_ERROR_UNSUPPORTED) require(status);
  return OwnedPolicy(opened);
}

struct Columns {
  std::vector<uint8_t> keys, values;
};

// What went wrong, or null.
const char *fault_in_sort(strake_policy *policy, strake_type type, const Form &form,
                          const Columns &given, const Columns &expected) {
  Columns inputs = given, others = given;
  auto &keys = form.keys_in_place && !form.discards_keys ? inputs.keys : others.keys;
  auto &values = form.values_in_place && !form.indices ? inputs.values : others.values;
  std::fill(others.keys.begin(), others.keys.end(), kPoisonByte);
  std::fill(others.values.begin(), others.values.end(), kPoisonByte);

  strake_sort_job job = {};
  job.n = given.keys.size() / strake_type_size(type);
  job.key_type = type;
  job.keys = inputs.keys.data();
  job.sorted_keys = form.discards_keys ? nullptr : keys.data();
  job.value_size = form.value_size;
  job.value_align = 1;
  job.values = form.indices ? nullptr : inputs.values.data();
  job.sorted_values = values.data();
  job.descending = form.descending;
  job.low_bit = form.low_bit;
  job.bits = form.bits;
  job.nans_greatest = form.nans_greatest;
  job.values_are_indices = form.indices;
  require(policy->backend->sort(policy, &job));

  if (!form.discards_keys && keys != expected.keys) return "wrong keys";
  if (values != expected.values) return "wrong values";
  if (&keys != &inputs.keys && inputs.keys != given.keys) return "the given keys changed";
  if (&values != &inputs.values && inputs.values != given.values) return "the given values changed";
  return nullptr;
}

// The oracle takes longer than a sort, so each case goes down every path.
class HostSort : public ::testing::Test {
 protected:
  void SetUp() override {
    for (const Path &path : kPaths)
      if (OwnedPolicy policy = open_path(path)) policies_.emplace_back(path, std::move(policy));
    if (policies_.empty()) GTEST_SKIP() << "STRAKE_TEST_POLICIES has no host policy";
  }

  AssertionResult sorts(strake_type type, const Bits &bits, const Form &form) const {
    const size_t n = bits.size(), key_size = strake_type_size(type);
    const auto value = [&](size_t i) { return form.indices ? i : ~i * 0x9E3779B97F4A7C15; };
    const std::vector<size_t> order = stable_order(type, bits, form);
    const Columns given = {column(n, key_size, [&](size_t i) { return bits[i]; }),
                           column(n, form.value_size, value)};
    const Columns expected = {
        column(n, key_size, [&](size_t i) { return bits[order[i]]; }),
        column(n, form.value_size, [&](size_t i) { return value(order[i]); })};
    for (const auto &[path, policy] : policies_)
      if (const char *fault = fault_in_sort(policy.get(), type, form, given, expected))
        return ::testing::AssertionFailure()
               << fault << ": " << n << " " << strake_type_name(type) << " keys, values of "
               << form.value_size << " bytes, on " << path.spec << " "
               << (path.row ? path.row : "");
    return ::testing::AssertionSuccess();
  }

  std::vector<std::pair<Path, OwnedPolicy>> policies_;
};

TEST_F(HostSort, NoItems) {
  EXPECT_TRUE(sorts(STRAKE_U32, {}, {}));
  EXPECT_TRUE(sorts(STRAKE_F64, {}, {12}));
}

TEST_F(HostSort, ByARangeOfBits) {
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

TEST_F(HostSort, EqualRealsKeepTheirBitsAndOrder) {
  for (strake_type type = STRAKE_F32; type <= STRAKE_BF16; type++)
    for (const size_t n : {20, 3001})
      for (int choice = 0; choice < 8; choice++) {
        Form form = {choice & 1 ? size_t{4} : 0, (choice & 2) != 0};
        form.nans_greatest = choice & 4;
        EXPECT_TRUE(sorts(type, special_reals(type, n), form));
      }
}

TEST_F(HostSort, IndicesAndDiscardedKeys) {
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

TEST_F(HostSort, EveryLengthNearALimit) {
  for (size_t n = 1; n < 70; n++) EXPECT_TRUE(sorts(STRAKE_I64, uniform(n), {n % 3}));
  for (size_t power = 128; power <= 16384; power *= 2)
    for (const size_t n : {power - 1, power, power + 1}) {
      EXPECT_TRUE(sorts(STRAKE_U8, uniform(n), {}));
      EXPECT_TRUE(sorts(STRAKE_F32, uniform(n), {4}));
    }
}

TEST_F(HostSort, EverySizeOfValueInPlaceOrNot) {
  const Bits keys = generate(5003, [](size_t, Random &random) { return random.below(3000); });
  for (size_t size = 1; size <= 18; size++)
    for (const strake_type type : {STRAKE_U8, STRAKE_I16, STRAKE_U32, STRAKE_I64}) {
      const size_t choice = size + type;
      EXPECT_TRUE(sorts(type, keys, {size, false, choice % 2 == 0, choice % 4 < 2}));
    }
}

struct Distribution {
  const char *name;
  uint64_t (*key)(size_t i, int width, Random &random);
};

const Distribution kDistributions[] = {
    {"uniform", [](size_t, int, Random &random) { return random.next(); }},
    {"every magnitude",
     [](size_t, int width, Random &random) {
       const uint64_t bits = low_bits(random.next(), width);
       return bits >> random.below(width);
     }},
    {"few values",
     [](size_t, int, Random &random) -> uint64_t { return random.below(7) * 0x9E3779B97F4A7C15; }},
    {"one value, with a few on each side",
     [](size_t, int, Random &random) -> uint64_t {
       return random.below(500) ? 100 : 97 + random.below(7);
     }},
    {"the least and greatest bits",
     [](size_t, int, Random &random) -> uint64_t { return random.below(4) - 2; }},
    {"small, with sentinels",
     [](size_t, int, Random &random) -> uint64_t {
       return random.below(5) ? random.below(1000) : UINT64_MAX;
     }},
    {"clusters within clusters",
     [](size_t, int, Random &random) { return random.next() & 0x8001000100810087; }},
    {"low bits clear",
     [](size_t, int width, Random &random) { return random.next() << width / 2; }},
    {"falling", [](size_t i, int, Random &) -> uint64_t { return ~(i / 3); }},
};

TEST_F(HostSort, SkewedKeysOfEveryType) {
  size_t choice = 0;
  for (const Distribution &distribution : kDistributions)
    for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
      choice += 7;
      Form form = {choice % 5 < 2 ? 0 : size_t{4}, choice % 11 < 5, choice % 13 < 7};
      form.nans_greatest = is_real(type) && choice % 17 < 8;
      const Bits keys = generate(20011, [&](size_t i, Random &random) {
        return distribution.key(i, width_of(type), random);
      });
      EXPECT_TRUE(sorts(type, keys, form)) << distribution.name;
    }
}

// Splitters have 31 bits, so the first round cannot divide a cluster. On 32 threads each is then a
// leaf that is too long for a workspace.
TEST_F(HostSort, ManyTightClusters) {
  const Bits keys = generate(140000, [](size_t i, Random &random) {
    return uint64_t{i % 28} << 58 | random.below(1 << 20);
  });
  EXPECT_TRUE(sorts(STRAKE_U64, keys, {}));
}

// With the smallest tiles, this takes more rounds than are sampled.
TEST_F(HostSort, OneTightCluster) {
  const Bits keys = generate(200000, [](size_t i, Random &random) {
    return i % 5 ? random.below(1 << 20) : random.next();
  });
  EXPECT_TRUE(sorts(STRAKE_U64, keys, {16}));
}

TEST_F(HostSort, MoreItemsThanAnyMemoryHolds) {
  uint64_t key = 0, value = 0;
  for (const auto &[path, policy] : policies_)
    for (const size_t value_size : {size_t{8}, size_t{1} << 40}) {
      strake_sort_job job = {};
      job.n = value_size == 8 ? SIZE_MAX / 8 : size_t{1} << 30;
      job.key_type = STRAKE_U64;
      job.keys = job.sorted_keys = &key;
      job.value_size = value_size;
      job.values = job.sorted_values = &value;
      EXPECT_EQ(policy->backend->sort(policy.get(), &job), STRAKE_ERROR_MEMORY) << path.spec;
    }
}

// A search for descents goes by batches of 256 keys, and gives each thread parts of 16384.
TEST_F(HostSort, SortedKeysAndOneDescent) {
  const size_t n = 33000;
  const Bits ascending = generate(n, [](size_t i, Random &) { return i; });
  for (const bool in_place : {false, true})
    EXPECT_TRUE(sorts(STRAKE_U32, ascending, {4, false, in_place, !in_place}));
  for (const size_t place : {size_t{1}, size_t{256}, size_t{257}, size_t{16384}, n - 1}) {
    Bits keys = ascending;
    std::swap(keys[place - 1], keys[place]);
    EXPECT_TRUE(sorts(STRAKE_U32, keys, {})) << place;
  }
}

// The search for splitters has one form for each level of its tree, and needs a long sort for the
// deepest. The keys are cubes, each as often as any other, so their order is known.
TEST(CpuSort, ManyBuckets) {
  const size_t runs = 4096, run_length = 800;
  const auto key_of = [](size_t run) { return uint64_t{run} * run * run; };
  std::vector<uint64_t> keys(runs * run_length);
  for (const char *spec :
       {"cpu:isa=sse2,threads=1", "cpu:isa=avx2,threads=1", "cpu:isa=avx512,threads=1"}) {
    const OwnedPolicy policy = open_path({spec, nullptr});
    if (!policy) continue;
    for (size_t i = 0; i < keys.size(); i++) keys[i] = key_of(i * 2654435761 % runs);
    strake_sort_job job = {};
    job.n = keys.size();
    job.key_type = STRAKE_U64;
    job.keys = job.sorted_keys = keys.data();
    require(policy->backend->sort(policy.get(), &job));
    size_t right = 0;
    for (size_t i = 0; i < keys.size(); i++) right += keys[i] == key_of(i / run_length);
    EXPECT_EQ(right, keys.size()) << spec;
  }
}

TEST_F(HostSort, ALimitLeavesTheRestAlone) {
  const Bits given = uniform(9001);
  for (const auto &[path, policy] : policies_)
    for (const int64_t limit : {-1, 0, 5000, 9002}) {
      Bits keys = given, expected = given;
      std::sort(expected.data(), expected.data() + std::clamp<int64_t>(limit, 0, 9001));
      strake_sort_job job = {};
      job.n = keys.size();
      job.key_type = STRAKE_U64;
      job.keys = job.sorted_keys = keys.data();
      job.limit = strake_array(STRAKE_I64, &limit);
      require(policy->backend->sort(policy.get(), &job));
      EXPECT_TRUE(keys == expected) << path.spec << ", limit " << limit;
    }
}

// The allocator refuses, so the arrays are never touched.
size_t scratch_wanted(const strake_policy *parent, const strake_sort_job &job) {
  size_t wanted = 0;
  const strake_allocator allocator = {sizeof allocator, &wanted,
                                      [](void *context, size_t bytes, void *) -> void * {
                                        *static_cast<size_t *>(context) = bytes;
                                        return nullptr;
                                      },
                                      [](void *, void *, size_t, void *) {}};
  strake_policy *made = nullptr;
  require(strake_policy_with_allocator(parent, &allocator, &made));
  const OwnedPolicy policy(made);
  EXPECT_EQ(policy->backend->sort(policy.get(), &job), STRAKE_ERROR_MEMORY);
  return wanted;
}

TEST(CpuSort, ScratchIsLittleMoreThanTheItems) {
  if (specs_of("cpu").empty()) GTEST_SKIP() << "STRAKE_TEST_POLICIES leaves out cpu";
  char keys = 0, values = 0;
  for (const int threads : {1, 16, 1024}) {
    const OwnedPolicy policy = open_policy("cpu:tuning=none,threads=" + std::to_string(threads));
    for (const strake_type type : {STRAKE_U8, STRAKE_F32, STRAKE_I64})
      for (const size_t value_size : {0, 1, 4, 16, 17, 100})
        for (size_t n = 1; n < size_t{1} << 36; n += n / 2 + 1) {
          const size_t key_size = strake_type_size(type), index_size = n > UINT32_MAX ? 8 : 4;
          const bool in_place = value_size <= 16 || key_size >= index_size;
          strake_sort_job job = {};
          job.n = n;
          job.key_type = type;
          job.keys = job.sorted_keys = &keys;
          job.value_size = value_size;
          job.values = in_place ? &values : &keys;
          job.sorted_values = &values;
          const size_t bytes = n * (key_size + value_size);
          ASSERT_LE(scratch_wanted(policy.get(), job), bytes + bytes / 20 + (1 << 20))
              << n << " keys of " << key_size << " bytes, values of " << value_size << ", on "
              << threads << " threads";
        }
  }
}

}  // namespace
}  // namespace strake_test
