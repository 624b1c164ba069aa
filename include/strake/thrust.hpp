/* An execution policy for Thrust 3.0 and later, in C++17, under nvcc or a host compiler:
 *
 *   thrust::sort(strake::par(policy), keys.begin(), keys.end());
 *
 * Strake runs the calls on contiguous numbers with the standard functors. The others stay with
 * Thrust, which is decided at compile time. A failure throws thrust::system_error, or
 * std::bad_alloc. docs/thrust.md has the rules. */
#ifndef STRAKE_THRUST_HPP
#define STRAKE_THRUST_HPP

#include <thrust/version.h>

#if THRUST_VERSION < 300000
#error "<strake/thrust.hpp> needs Thrust 3.0 or later"
#endif

#include <strake/thrust/scans.hpp>
#include <strake/thrust/searches.hpp>
#include <strake/thrust/sorts.hpp>
#include <strake/thrust/systems.hpp>
#include <strake/thrust/transforms.hpp>

namespace strake {
namespace adapter {
inline namespace STRAKE_THRUST_SYSTEMS {

/* It does not own the strake_policy. */
template <bool waits, bool is_strict, bool is_host>
struct execution_policy : thrust::execution_policy<execution_policy<waits, is_strict, is_host>> {
  explicit execution_policy(strake_policy *policy) : policy(policy) {}

  /* A call that Strake cannot take is a compile error. */
  execution_policy<waits, true, is_host> strict() const {
    return execution_policy<waits, true, is_host>(policy);
  }

  /* A call that Strake cannot take goes to Thrust's host system, even under nvcc. */
  execution_policy<waits, is_strict, true> host() const {
    return execution_policy<waits, is_strict, true>(policy);
  }

  strake_policy *policy;
};

/* Thrust finds these by the policy's type. Every algorithm has one, so that no call is made of a
 * system that has not been checked. */
// clang-format off
#define STRAKE_THRUST_TAKEN(X) \
  X(binary_search) X(copy) X(copy_n) X(exclusive_scan) X(exclusive_scan_by_key) X(fill) \
  X(fill_n) X(inclusive_scan) X(inclusive_scan_by_key) X(lower_bound) X(max_element) X(merge) \
  X(merge_by_key) X(min_element) X(reduce) X(reduce_by_key) X(set_difference) \
  X(set_difference_by_key) X(set_intersection) X(set_intersection_by_key) \
  X(set_symmetric_difference) X(set_symmetric_difference_by_key) X(set_union) \
  X(set_union_by_key) X(sort) X(sort_by_key) X(stable_sort) X(stable_sort_by_key) X(transform) \
  X(unique) X(unique_by_key) X(unique_by_key_copy) X(unique_copy) X(upper_bound)
#define STRAKE_THRUST_OTHERS(X) \
  X(adjacent_difference) X(all_of) X(any_of) X(copy_if) X(count) X(count_if) X(equal) \
  X(equal_range) X(find) X(find_if) X(find_if_not) X(for_each) X(for_each_n) X(gather) \
  X(gather_if) X(generate) X(generate_n) X(inner_product) X(is_partitioned) X(is_sorted) \
  X(is_sorted_until) X(minmax_element) X(mismatch) X(none_of) X(partition) X(partition_copy) \
  X(partition_point) X(reduce_into) X(remove) X(remove_copy) X(remove_copy_if) X(remove_if) \
  X(replace) X(replace_copy) X(replace_copy_if) X(replace_if) X(reverse) X(reverse_copy) \
  X(scatter) X(scatter_if) X(sequence) X(shuffle) X(shuffle_copy) X(stable_partition) \
  X(stable_partition_copy) X(swap_ranges) X(tabulate) X(transform_exclusive_scan) \
  X(transform_if) X(transform_if_n) X(transform_inclusive_scan) X(transform_n) \
  X(transform_reduce) X(uninitialized_copy) X(uninitialized_copy_n) X(uninitialized_fill) \
  X(uninitialized_fill_n) X(unique_count)
// clang-format on

template <class Taken, bool waits, bool is_strict, bool is_host, class Run, class... Arguments>
auto dispatch(const execution_policy<waits, is_strict, is_host> &par,
              [[maybe_unused]] Run run_on_system, Arguments &...arguments) {
  if constexpr (std::is_invocable_v<Taken, const call &, Arguments &...>) {
    return Taken{}(call(par.policy, waits), arguments...);
  } else {
    static_assert(!is_strict, "Strake cannot take this call, and the policy is strict");
    return on_thrusts_system<waits, is_host>(par.policy, run_on_system, arguments...);
  }
}

#define STRAKE_THRUST_ALGORITHM(name, Taken)                                                \
  template <bool waits, bool is_strict, bool is_host, class... Arguments>                   \
  auto name(execution_policy<waits, is_strict, is_host> &par, Arguments &&...arguments) {   \
    return dispatch<Taken>(                                                                 \
        par, [&](const auto &system) { return name(system, arguments...); }, arguments...); \
  }
#define STRAKE_THRUST_OFFER(name)                                 \
  struct taken_##name {                                           \
    template <class... Arguments>                                 \
    auto operator()(const call &c, Arguments &...arguments) const \
        -> decltype(taken::name(c, arguments...)) {               \
      return taken::name(c, arguments...);                        \
    }                                                             \
  };                                                              \
  STRAKE_THRUST_ALGORITHM(name, taken_##name)
#define STRAKE_THRUST_LEAVE(name) STRAKE_THRUST_ALGORITHM(name, std::nullptr_t)

STRAKE_THRUST_TAKEN(STRAKE_THRUST_OFFER)
STRAKE_THRUST_OTHERS(STRAKE_THRUST_LEAVE)

#undef STRAKE_THRUST_LEAVE
#undef STRAKE_THRUST_OFFER
#undef STRAKE_THRUST_ALGORITHM
#undef STRAKE_THRUST_OTHERS
#undef STRAKE_THRUST_TAKEN

}  // namespace STRAKE_THRUST_SYSTEMS
}  // namespace adapter

inline namespace STRAKE_THRUST_SYSTEMS {

/* Each call has finished when it returns. */
inline auto par(strake_policy *policy) {
  return adapter::execution_policy<true, false, false>(policy);
}

/* A call waits only if it returns something that depends on the items. */
inline auto par_nosync(strake_policy *policy) {
  return adapter::execution_policy<false, false, false>(policy);
}

}  // namespace STRAKE_THRUST_SYSTEMS
}  // namespace strake

#endif
