// The calls that Strake runs give what Thrust's own give.
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/extrema.h>
#include <thrust/fill.h>
#include <thrust/merge.h>
#include <thrust/reduce.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include <algorithm>
#include <numeric>

#include "thrust/twins.h"

namespace strake_test {
namespace {

constexpr size_t kItems = 20011;
constexpr float kNan = std::numeric_limits<float>::quiet_NaN();
constexpr float kInfinity = std::numeric_limits<float>::infinity();

template <class T, class Compare = std::less<>>
std::vector<T> sorted(std::vector<T> items, Compare compare = {}) {
  std::stable_sort(items.begin(), items.end(), compare);
  return items;
}

class ThrustTaken : public ThrustTest {};
RUN_ON(ThrustTaken, thrust_specs());

TEST_P(ThrustTaken, FillsAndCopiesConvert) {
  expect_taken([](auto par, Outcome &outcome) {
    Vector<int> a(100);
    Vector<bool> flags(9);
    Vector<uint8_t> bytes(100);
    thrust::fill(par, a.begin(), a.end(), 300.75);
    outcome << thrust::fill_n(par, a.begin() + 3, 7, -2) - a.begin();
    thrust::fill(par, flags.begin() + 1, flags.end(), 256);
    outcome << thrust::copy(par, a.cbegin(), a.cend() - 1, bytes.begin()) - bytes.begin();
    outcome << thrust::copy_n(par, flags.data(), 9, a.data() + 50) - a.data();
    outcome << a << flags << bytes;
  });
}

TEST_P(ThrustTaken, TransformsWorkInTheFunctorsType) {
  expect_taken([](auto par, Outcome &outcome) {
    const Vector<uint8_t> a(drawn<uint8_t>(kItems, 0, 255));
    const Vector<int> b(drawn<int>(kItems, -9, -1));
    Vector<double> out(kItems);
    Vector<bool> flags(kItems);
    const auto apply = [&](auto functor, auto &to) {
      outcome << thrust::transform(par, a.begin(), a.end(), b.begin(), to.begin(), functor) -
                     to.begin()
              << to;
    };
    apply(cuda::std::plus<uint8_t>{}, out);
    apply(cuda::std::plus<>{}, out);
    apply(cuda::std::divides<>{}, out);
    apply(cuda::std::divides<float>{}, out);
    apply(cuda::maximum<unsigned>{}, out);
    apply(cuda::std::less<unsigned>{}, flags);
    thrust::transform(par, out.begin(), out.end(), out.begin(), cuda::std::negate<>{});
    outcome << out;
  });
}

TEST_P(ThrustTaken, ScansUseThrustsAccumulator) {
  expect_taken([](auto par, Outcome &outcome) {
    const Vector<uint8_t> in(drawn<uint8_t>(kItems, 0, 255));
    Vector<int64_t> out(kItems);
    const auto note = [&](auto end) { outcome << end - out.begin() << out; };
    note(thrust::inclusive_scan(par, in.begin(), in.end(), out.begin()));
    note(thrust::inclusive_scan(par, in.begin(), in.end(), out.begin(), cuda::maximum<>{}));
    note(thrust::inclusive_scan(par, in.begin(), in.end(), out.begin(), uint8_t{7},
                                cuda::std::plus<>{}));
    note(thrust::exclusive_scan(par, in.begin(), in.end(), out.begin()));
    note(thrust::exclusive_scan(par, in.begin(), in.end(), out.begin(), int16_t{-5}));
    note(thrust::exclusive_scan(par, in.begin(), in.end(), out.begin(), 0.5));
    note(thrust::exclusive_scan(par, out.begin(), out.end(), out.begin(), int64_t{3},
                                cuda::std::bit_xor<>{}));
  });
}

TEST_P(ThrustTaken, ScansByKeyMayWriteOverTheirKeys) {
  expect_taken([](auto par, Outcome &outcome) {
    const Vector<int> in(drawn<int>(kItems, -9, 9));
    Vector<int> keys(drawn<int>(kItems, 0, 1)), out(kItems);
    outcome << thrust::exclusive_scan_by_key(par, keys.begin(), keys.end(), in.begin(), out.begin(),
                                             100) -
                   out.begin()
            << out;
    thrust::inclusive_scan_by_key(par, keys.begin(), keys.end(), in.begin(), keys.begin());
    outcome << keys;
  });
}

TEST_P(ThrustTaken, RealKeysAreComparedAsNumbers) {
  expect_taken([](auto par, Outcome &outcome) {
    Vector<float> keys = {1, 0.0F, -0.0F, kNan, kNan, 2, 2}, run_keys(7);
    Vector<int> values = {1, 2, 3, 4, 5, 6, 7}, out(7);
    thrust::inclusive_scan_by_key(par, keys.begin(), keys.end(), values.begin(), out.begin());
    outcome << out;
    const auto ends = thrust::reduce_by_key(par, keys.begin(), keys.end(), values.begin(),
                                            run_keys.begin(), out.begin());
    out.erase(ends.second, out.end());
    outcome << ends.first - run_keys.begin() << out;
    keys.erase(thrust::unique(par, keys.begin(), keys.end()), keys.end());
    outcome << keys;
  });
}

TEST_P(ThrustTaken, ReductionsReturnTheTypeOfInit) {
  expect_taken([](auto par, Outcome &outcome) {
    const Vector<int8_t> in(drawn<int8_t>(kItems, -100, 127));
    outcome << thrust::reduce(par, in.begin(), in.end())
            << thrust::reduce(par, in.begin(), in.end(), uint64_t{1} << 40)
            << thrust::reduce(par, in.begin(), in.end(), 0.25)
            << thrust::reduce(par, in.begin(), in.end(), int8_t{5}, cuda::minimum<>{})
            << thrust::reduce(par, in.begin(), in.begin(), 42);
  });
}

TEST_P(ThrustTaken, ExtremesAreTheFirstOfEquals) {
  expect_taken([](auto par, Outcome &outcome) {
    const auto note = [&](const auto &items) {
      const auto first = items.begin(), last = items.end();
      outcome << thrust::min_element(par, first, last) - first
              << thrust::max_element(par, first, last) - first
              << thrust::min_element(par, first, last, cuda::std::greater<>{}) - first;
    };
    note(Vector<float>(drawn<float>(kItems, -50, 50)));
    note(Vector<float>{0.0F, -0.0F});
    note(Vector<float>{-0.0F, 0.0F});
    note(Vector<float>{});
    note(Vector<short>(drawn<short>(kItems, -50, 50)));
  });
}

// On a GPU, Thrust's answer depends on how it splits the range.
TEST_P(ThrustTaken, ExtremesTreatNanAsTheStandardLibraryDoes) {
  for (const std::vector<float> &items : std::vector<std::vector<float>>{
           {4, kNan, -2, kNan, 9}, {kNan, 1, 2}, {kInfinity, kNan}, {-kInfinity, kNan}}) {
    const Vector<float> copy(items);
    const auto par = strake::par(policy()).strict();
    EXPECT_EQ(thrust::min_element(par, copy.begin(), copy.end()) - copy.begin(),
              std::min_element(items.begin(), items.end()) - items.begin());
    EXPECT_EQ(thrust::max_element(par, copy.begin(), copy.end()) - copy.begin(),
              std::max_element(items.begin(), items.end()) - items.begin());
  }
}

// The host sort of Thrust 3.0.1 puts negative integers last.
TEST_P(ThrustTaken, SortsAreTheStandardLibrarys) {
  const auto par = strake::par(policy()).strict();
  const std::vector<int> keys = drawn<int>(kItems, -500, 500);
  std::vector<int> places(kItems);
  std::iota(places.begin(), places.end(), 0);
  Vector<int> ours(keys), values(places);
  thrust::stable_sort_by_key(par, ours.begin(), ours.end(), values.begin(), std::greater<int>{});
  EXPECT_TRUE(ours == Vector<int>(sorted(keys, std::greater<>{})));
  EXPECT_TRUE(values ==
              Vector<int>(sorted(places, [&](int a, int b) { return keys[a] > keys[b]; })));
  thrust::sort(par, ours.begin(), ours.end());
  EXPECT_TRUE(ours == Vector<int>(sorted(keys)));
  thrust::sort_by_key(par, values.data(), values.data() + kItems, ours.data());
  EXPECT_TRUE(values == Vector<int>(places));

  Vector<float> zeros = {1, 0.0F, -0.0F, 0.0F, -1};
  thrust::stable_sort(par, zeros.begin(), zeros.end());
  EXPECT_EQ((Outcome() << zeros).texts, (Outcome() << -1.0 << 0.0 << -0.0 << 0.0 << 1.0).texts);
}

TEST_P(ThrustTaken, MergesAndSets) {
  expect_taken([](auto par, Outcome &outcome) {
    const cuda::std::greater<> down;
    const Vector<int> a(sorted(drawn<int>(3000, -900, 900), down));
    const Vector<int> b(sorted(drawn<int>(2001, -900, 900, 2), down));
    const Vector<int> a_values(drawn<int>(3000, 0, 99)), b_values(drawn<int>(2001, 100, 199));
    Vector<int> keys(5001), values(5001);
    const auto note = [&](auto end) { outcome << Vector<int>(keys.begin(), end); };
    const auto note_pairs = [&](auto ends) {
      note(ends.first);
      outcome << Vector<int>(values.begin(), ends.second);
    };
#define RANGES par, a.begin(), a.end(), b.begin(), b.end()
#define PAIRS a_values.begin(), b_values.begin(), keys.begin(), values.begin(), down
    note(thrust::merge(RANGES, keys.begin(), down));
    note(thrust::set_union(RANGES, keys.begin(), down));
    note(thrust::set_intersection(RANGES, keys.begin(), down));
    note(thrust::set_difference(RANGES, keys.begin(), down));
    note(thrust::set_symmetric_difference(RANGES, keys.begin(), down));
    note_pairs(thrust::merge_by_key(RANGES, PAIRS));
    note_pairs(thrust::set_union_by_key(RANGES, PAIRS));
    note_pairs(thrust::set_difference_by_key(RANGES, PAIRS));
    note_pairs(thrust::set_symmetric_difference_by_key(RANGES, PAIRS));
    note_pairs(thrust::set_intersection_by_key(RANGES, a_values.begin(), keys.begin(),
                                               values.begin(), down));
  });
}

// Each output is followed at once by an input, so that room for all the items would overlap it.
TEST_P(ThrustTaken, OutputsNeedRoomOnlyForWhatIsKept) {
  expect_taken([](auto par, Outcome &outcome) {
    Vector<int> all = {0, 0, 0, 0, 3, 3, 3, 3, 8, 8, 1, 2, 3, 4, 5, 6}, none;
    const auto at = all.begin(), keys = at + 4, values = at + 10;
    const auto ends = thrust::reduce_by_key(par, keys, values, values, at, at + 2);
    outcome << ends.first - at << ends.second - at << all;
    outcome << thrust::unique_by_key_copy(par, keys, values, values, at + 2, at).first - at << all;
    outcome << thrust::set_intersection(par, keys, values, values, all.end(), at + 3) - at << all;
    outcome << thrust::set_difference(par, keys, values, keys, values, none.begin()) - none.begin();
    outcome << thrust::unique_by_key(par, keys, values, values).second - at << values[1] + 0;
  });
}

TEST_P(ThrustTaken, Searches) {
  expect_taken([](auto par, Outcome &outcome) {
    const Vector<float> items(sorted(drawn<float>(3000, -900, 900)));
    Vector<float> needles(drawn<float>(kItems, -1000, 1000, 2));
    needles[5] = kNan;
    needles[6] = -0.0F;
    Vector<int> places(kItems);
    Vector<bool> found(kItems);
#define SOUGHT par, items.begin(), items.end(), needles.begin(), needles.end()
    outcome << thrust::lower_bound(SOUGHT, places.begin()) - places.begin() << places;
    outcome << thrust::upper_bound(SOUGHT, places.begin()) - places.begin() << places;
    outcome << thrust::binary_search(SOUGHT, found.begin()) - found.begin() << found;
  });
}

TEST_P(ThrustTaken, EmptyRanges) {
  expect_taken([](auto par, Outcome &outcome) {
    Vector<int> none, one = {7};
    const auto at = none.begin();
    thrust::fill(par, at, at, 1);
    thrust::sort(par, at, at);
    outcome << thrust::copy(par, at, at, at) - at << thrust::exclusive_scan(par, at, at, at) - at
            << thrust::inclusive_scan_by_key(par, at, at, at, at) - at
            << thrust::reduce_by_key(par, at, at, at, at, at).first - at
            << thrust::unique(par, at, at) - at << thrust::merge(par, at, at, at, at, at) - at
            << thrust::binary_search(par, one.begin(), one.end(), at, at, at) - at;
    Vector<int> place = {9};
    thrust::lower_bound(par, at, at, one.begin(), one.end(), place.begin());
    outcome << place;
  });
}

TEST_P(ThrustTaken, WithoutWaitingCallsStillRunInOrder) {
  expect_alike(strake::par_nosync(policy()), [](auto par, Outcome &outcome) {
    Vector<unsigned> items(drawn<unsigned>(kItems, 0, 999));
    thrust::sort(par, items.begin(), items.end());
    thrust::reverse(par, items.begin(), items.end());
    thrust::inclusive_scan(par, items.begin(), items.end(), items.begin());
    outcome << thrust::reduce(par, items.begin(), items.end()) << items;
  });
}

}  // namespace
}  // namespace strake_test
