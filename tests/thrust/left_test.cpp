// The calls that stay with Thrust, and those that fail.
#include <sys/mman.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/fill.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/reduce.h>
#include <thrust/scan.h>
#include <thrust/sequence.h>
#include <thrust/sort.h>
#include <thrust/transform.h>
#include <thrust/unique.h>

#include "thrust/twins.h"

namespace strake_test {
namespace {

struct Triple {
  __host__ __device__ int operator()(int x) const { return 3 * x; }
};

template <class Call>
AssertionResult throws_invalid(Call call, const std::string &words) {
  try {
    call();
  } catch (const thrust::system_error &error) {
    if (error.code() == thrust::error_code(STRAKE_ERROR_INVALID, strake::error_category()) &&
        std::string(error.what()).find(words) != std::string::npos)
      return ::testing::AssertionSuccess();
    return ::testing::AssertionFailure() << error.what();
  }
  return ::testing::AssertionFailure() << "nothing was thrown";
}

class ThrustLeft : public ThrustTest {};
RUN_ON(ThrustLeft, thrust_specs());

TEST_P(ThrustLeft, OtherFunctorsIteratorsAndAlgorithms) {
  expect_left([](auto par, Outcome &outcome) {
    Vector<int> items(100);
    thrust::sequence(par, items.begin(), items.end(), 5);
    thrust::transform(par, items.begin(), items.end(), items.begin(), Triple{});
    outcome << items << thrust::count(par, items.begin(), items.end(), 30);
    const thrust::counting_iterator<int> numbers(1);
    thrust::inclusive_scan(par, numbers, numbers + 100, items.data().get());
    outcome << items;
  });
}

TEST_P(ThrustLeft, SumsThatThrustWouldCutAtEachStep) {
  expect_left([](auto par, Outcome &outcome) {
    const Vector<double> halves(10, 1.5);
    const Vector<int> large(10, 200);
    outcome << thrust::reduce(par, halves.begin(), halves.end(), 0)
            << thrust::reduce(par, large.begin(), large.end(), 0, cuda::std::plus<uint8_t>{});
  });
}

TEST_P(ThrustLeft, ARefusalIsAnException) {
  Vector<int> items(10, 1);
  EXPECT_TRUE(throws_invalid(
      [&] {
        thrust::inclusive_scan(strake::par(policy()), items.begin(), items.end() - 1,
                               items.begin() + 1);
      },
      "overlap"));
  EXPECT_TRUE(items == Vector<int>(10, 1));
  EXPECT_TRUE(throws_invalid(
      [&] { thrust::sort(strake::par(nullptr), items.begin(), items.end()); }, "NULL"));
  EXPECT_TRUE(throws_invalid(
      [&] { thrust::sequence(strake::par(nullptr), items.begin(), items.end()); }, "NULL"));
}

class ThrustOnHost : public PolicyTest {};
RUN_ON(ThrustOnHost, host_specs());

TEST_P(ThrustOnHost, TakesTheStandardLibrarysVectorsAndLambdas) {
  std::vector<int> items = {3, -1, 2};
  const auto par = strake::par(policy());
  thrust::sort(par.strict(), items.begin(), items.end());
  EXPECT_EQ(items, (std::vector<int>{-1, 2, 3}));
  thrust::sort(par, items.begin(), items.end(), [](int a, int b) { return a > b; });
  thrust::transform(par.host(), items.data(), items.data() + 2, items.data(), Triple{});
  EXPECT_EQ(items, (std::vector<int>{9, 6, -1}));
}

bool is_before(int a, int b) { return a > b; }

TEST_P(ThrustOnHost, TakesFunctionsAdaptorsAndPointersAsValues) {
  const auto par = strake::par(policy());
  thrust::host_vector<int> items = {3, -1, 2};
  thrust::sort(par, items.rbegin(), items.rend(), is_before);
  EXPECT_TRUE(items == thrust::host_vector<int>({-1, 2, 3}));
  const volatile int *shared = items.data();
  EXPECT_EQ(thrust::reduce(par.host(), shared, shared + 3, 0, cuda::std::plus<>{}), 4);

  int *const nowhere = reinterpret_cast<int *>(64);
  std::vector<int *> table(2);
  thrust::fill(par, table.begin(), table.end(), nowhere);
  EXPECT_EQ(table[1], nowhere);
  std::vector<void *> anything(2, nowhere);
  EXPECT_EQ(thrust::count(par, anything.begin(), anything.end(), anything[0]), 2);
}

TEST_P(ThrustOnHost, ACopyMayShiftLeft) {
  std::vector<int> items = {1, 2, 3, 4};
  thrust::copy(strake::par(policy()).strict(), items.begin() + 1, items.end(), items.begin());
  EXPECT_EQ(items, (std::vector<int>{2, 3, 4, 4}));
}

// A GPU's memory is mapped like this.
TEST_P(ThrustOnHost, RefusesMemoryThatItCannotRead) {
  constexpr size_t kBytes = 256 * kKiB;
  void *pages = mmap(nullptr, kBytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  ASSERT_NE(pages, MAP_FAILED);
  int *first = static_cast<int *>(pages);
  const thrust::device_ptr<int> tagged(first);
  const auto par = strake::par(policy());
  std::vector<int> keys = {1, 1, 2};
  EXPECT_TRUE(throws_invalid([&] { thrust::sort(par, first, first + 9); }, "reach"));
  EXPECT_TRUE(throws_invalid([&] { thrust::reduce(par, tagged, tagged + 9); }, "reach"));
  EXPECT_TRUE(
      throws_invalid([&] { thrust::unique_copy(par, keys.begin(), keys.end(), first); }, "reach"));
  EXPECT_TRUE(throws_invalid([&] { thrust::sequence(par.host(), first, first + 9); }, "reach"));
  EXPECT_TRUE(throws_invalid([&] { thrust::sequence(par, tagged, tagged + 9); }, "policy"));
  munmap(pages, kBytes);
}

class ThrustOnGpu : public PolicyTest {};
RUN_ON(ThrustOnGpu, specs_of("cuda"));

TEST_P(ThrustOnGpu, TakesPlainPointersButRunsNothingOnTheHost) {
  const Buffer keys = upload(numbers(STRAKE_I32, {3, -1, 2}));
  int *first = reinterpret_cast<int *>(keys.data());
  const auto par = strake::par(policy());
  thrust::sort(par, first, first + 3);
  EXPECT_TRUE(throws_invalid([&] { thrust::sequence(par.host(), first, first + 3); }, "a GPU"));
  EXPECT_TRUE(keys.holds(numbers(STRAKE_I32, {-1, 2, 3})));
}

}  // namespace
}  // namespace strake_test
