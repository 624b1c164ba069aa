// Makes one call under Strake and under plain Thrust, each on its own copy of the data.
#ifndef STRAKE_TESTS_THRUST_TWINS_H
#define STRAKE_TESTS_THRUST_TWINS_H

#include <thrust/device_vector.h>
#include <thrust/host_vector.h>

#include <cmath>
#include <random>
#include <strake/thrust.hpp>

#include "support/fixture.h"

namespace strake_test {

template <class T>
using Vector = thrust::device_vector<T>;

// Whole numbers, so that sums of reals are exact in any order.
template <class T>
std::vector<T> drawn(size_t n, int low, int high, unsigned seed = 1) {
  std::mt19937 random(seed);
  std::vector<T> items(n);
  for (T &item : items) item = static_cast<T>(std::uniform_int_distribution(low, high)(random));
  return items;
}

// What a call left and returned, in a form where NaNs are equal, and the two zeros are not.
class Outcome {
 public:
  template <class T>
  Outcome &operator<<(const Vector<T> &items) {
    for (const T item : thrust::host_vector<T>(items)) *this << item;
    return *this;
  }

  template <class T, class = std::enable_if_t<std::is_arithmetic_v<T>>>
  Outcome &operator<<(T number) {
    texts.push_back(number == number ? std::to_string(number) : "nan");
    return *this;
  }

  std::vector<std::string> texts;
};

class ThrustTest : public PolicyTest {
 protected:
  // `job(par, outcome)` makes its data and its calls.
  template <class Par, class Job>
  static void expect_alike(const Par &par, Job job) {
    Outcome ours, theirs;
    job(par, ours);
    job(thrust::device, theirs);
    ASSERT_FALSE(theirs.texts.empty());
    EXPECT_EQ(ours.texts, theirs.texts);
  }

  template <class Job>
  void expect_taken(Job job) const {
    expect_alike(strake::par(policy()).strict(), job);
  }

  template <class Job>
  void expect_left(Job job) const {
    expect_alike(strake::par(policy()), job);
  }
};

// Those that can reach a device_vector.
inline Specs thrust_specs() { return STRAKE_THRUST_HAS_CUDA ? specs_of("cuda") : host_specs(); }

}  // namespace strake_test

#endif
