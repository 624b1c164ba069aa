#include "backend/cpu/sort/order.h"

#include "policy/types.h"

static uint64_t sign_of(size_t key_size) { return (uint64_t)1 << (8 * key_size - 1); }

static unsigned fraction_bits(strake_type real) {
  switch (real) {
    case STRAKE_F64: return 52;
    case STRAKE_F32: return 23;
    case STRAKE_F16: return 10;
    default: return 7;
  }
}

strake_sort_order strake_order_of(const strake_sort_job *job) {
  const strake_type type = job->key_type;
  const uint64_t sign = sign_of(strake_type_size(type));
  strake_sort_order order = {.key_size = strake_type_size(type),
                             .is_real = !strake_type_is_integer(type),
                             .counted = UINT64_MAX,
                             .flipped = job->descending ? 2 * sign - 1 : 0};
  if (order.is_real) {
    if (job->nans_greatest) order.counted = sign - ((uint64_t)1 << fraction_bits(type));
  } else if (job->bits) {
    order.counted = UINT64_MAX >> (64 - job->bits) << job->low_bit;
  } else if (type <= STRAKE_I64) {
    order.flipped ^= sign;
  }
  return order;
}

strake_sort_order strake_order_within(strake_sort_order order, strake_rank_bounds bounds) {
  if (!order.is_real) return order;
  const uint64_t sign = sign_of(order.key_size), all = 2 * sign - 1;
  const uint64_t least = (order.flipped ? bounds.high : bounds.low) ^ order.flipped;
  const uint64_t greatest = (order.flipped ? bounds.low : bounds.high) ^ order.flipped;
  /* Zeros share the rank `sign`, and NaNs may share `all`. */
  const bool is_positive = least > sign && greatest < all, is_negative = greatest < sign;
  if (!is_positive && !is_negative) return order;
  return (strake_sort_order){order.key_size, false, UINT64_MAX,
                             order.flipped ^ (is_positive ? sign : all)};
}
