// A copy_if, a scan and a reduction, joined only by a count in the policy's memory.
#ifndef STRAKE_TESTS_SUPPORT_CHAIN_H
#define STRAKE_TESTS_SUPPORT_CHAIN_H

#include <algorithm>
#include <functional>
#include <numeric>

#include "support/fixture.h"
#include "support/words.h"

namespace strake_test {

class Chain {
 public:
  explicit Chain(strake_policy *policy) : policy_(policy) {}

  void queue() const {
    strake_copy_if_args select{};
    select.n = kItems;
    select.source = "bool is_odd(uint32_t x) { return x % 2; }";
    select.when = "is_odd";
    select.in[0] = in_.view();
    select.out[0] = kept_.view();
    select.count = count_.view();
    EXPECT_TRUE(succeeds(strake_copy_if(policy_, &select)));
    strake_scan_args scan = scan_args(kItems, {kept_.view()}, sums_.view());
    scan.limit = count_.view();
    EXPECT_TRUE(succeeds(strake_scan(policy_, &scan)));
    strake_reduce_args reduce{};
    reduce.n = kItems;
    reduce.in[0] = sums_.view();
    reduce.out = total_.view();
    reduce.limit = count_.view();
    EXPECT_TRUE(succeeds(strake_reduce(policy_, &reduce)));
  }

  // The count rises and falls, and each run finds the outputs as the last one left them.
  void expect_right_on_changing_data(const std::function<void()> &run) const {
    Words kept(kItems, kPoisonWord), sums = kept;
    for (const uint32_t per_mille : {500, 0, 1000, 1, 999, 30, 0, 0, 900, 250}) {
      SCOPED_TRACE(std::to_string(per_mille) + " in 1000 are kept");
      Words in = random_words(kItems, per_mille);
      for (uint32_t &word : in) word = 2 * word + (word % 1000 < per_mille);
      in_.write(items_of(in));
      run();
      const auto end =
          std::copy_if(in.begin(), in.end(), kept.begin(), [](uint32_t x) { return x % 2; });
      const auto sums_end = std::partial_sum(kept.begin(), end, sums.begin());
      EXPECT_TRUE(count_.holds(items_of({uint32_t(end - kept.begin())})));
      EXPECT_TRUE(kept_.holds(items_of(kept)));
      EXPECT_TRUE(sums_.holds(items_of(sums)));
      EXPECT_TRUE(total_.holds(items_of({std::accumulate(sums.begin(), sums_end, 0U)})));
    }
  }

 private:
  static constexpr size_t kItems = 400009;

  Buffer words(size_t count) const { return {{policy_}, poison(STRAKE_U32, count)}; }

  strake_policy *policy_;
  Buffer in_ = words(kItems), kept_ = words(kItems), sums_ = words(kItems);
  Buffer count_ = words(1), total_ = words(1);
};

}  // namespace strake_test

#endif
