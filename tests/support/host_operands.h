// Calls whose one argument in the host's memory is at a given address.
#ifndef STRAKE_TESTS_SUPPORT_HOST_OPERANDS_H
#define STRAKE_TESTS_SUPPORT_HOST_OPERANDS_H

#include "support/fixture.h"

namespace strake_test {

// The host would crash in reading or writing `on_device`, which has room for 10 words.
inline void expect_refused_as_host_memory(strake_policy *policy, void *on_device) {
  constexpr size_t kItems = 10;
  const Buffer items({policy}, poison(STRAKE_U32, kItems));
  const strake_view value = strake_value(STRAKE_U32, on_device);
  const strake_view result = strake_result(STRAKE_U32, on_device);
  const char *const words = "device memory";
  EXPECT_TRUE(invalid(strake_fill_n(policy, items.data(), kItems, on_device, 4), words));
  const int64_t stride = 4;
  EXPECT_TRUE(
      invalid(strake_fill_nd(policy, items.data(), 1, &kItems, &stride, on_device, 4), words));
  const strake_transform_args copy =
      transform_args(kItems, nullptr, nullptr, {value}, {items.view()});
  EXPECT_TRUE(invalid(strake_transform(policy, &copy), words));

  strake_scan_args scan = scan_args(kItems, {items.view()}, items.view());
  scan.init = value;
  EXPECT_TRUE(invalid(strake_scan(policy, &scan), words));
  scan.init = {};
  scan.total = result;
  EXPECT_TRUE(invalid(strake_scan(policy, &scan), words));
  scan.row_length = 2;
  EXPECT_TRUE(invalid(strake_scan(policy, &scan), words));

  // With no items there is still a count to store.
  for (const size_t n : {kItems, size_t{0}}) {
    strake_copy_if_args select{};
    select.n = n;
    select.source = "bool is_odd(uint32_t x) { return x % 2; }";
    select.when = "is_odd";
    select.in[0] = items.view();
    select.count = result;
    EXPECT_TRUE(invalid(strake_copy_if(policy, &select), words)) << n;
    strake_reduce_args reduce{};
    reduce.n = n;
    reduce.in[0] = items.view();
    reduce.out = result;
    EXPECT_TRUE(invalid(strake_reduce(policy, &reduce), words)) << n;
  }
  EXPECT_TRUE(items.is_poison());
}

}  // namespace strake_test

#endif
