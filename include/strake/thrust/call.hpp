/* A Thrust call's iterators as views, and its status as an exception. */
#ifndef STRAKE_THRUST_CALL_HPP
#define STRAKE_THRUST_CALL_HPP

#include <strake/strake.h>
#include <sys/syscall.h>
#include <thrust/iterator/iterator_traits.h>
#include <thrust/system_error.h>
#include <thrust/type_traits/unwrap_contiguous_iterator.h>
#include <unistd.h>

#include <cerrno>
#include <cstdint>
#include <cstring>
#include <new>
#include <string>
#include <tuple>
#include <type_traits>

namespace strake {

/* The category of the thrust::system_error that a failed call throws. Its values are strake_status.
 */
inline const thrust::error_category &error_category() {
  static const struct : thrust::error_category {
    const char *name() const override { return "strake"; }
    std::string message(int status) const override {
      return strake_status_name(static_cast<strake_status>(status));
    }
  } category;
  return category;
}

namespace adapter {

[[noreturn]] inline void fail(strake_status status, const std::string &message) {
  if (status == STRAKE_ERROR_MEMORY) throw std::bad_alloc();
  throw thrust::system_error(status, error_category(), message);
}

inline void check(strake_status status) {
  if (status != STRAKE_OK) fail(status, strake_last_error());
}

template <class T>
constexpr bool is_integer =
    std::is_integral_v<T> &&std::is_same_v<T, std::remove_cv_t<T>> && !std::is_same_v<T, bool> &&
    sizeof(std::conditional_t<std::is_integral_v<T>, T, char>) <= 8;
template <class T>
constexpr bool is_real = std::is_same_v<T, float> || std::is_same_v<T, double>;
template <class... T>
constexpr bool are_numbers = ((is_integer<T> || is_real<T>)&&...);

/* Thrust calls every pointer contiguous, even one to a function or to void. */
template <class Iterator, class = void>
constexpr bool is_contiguous = false;
template <class Iterator>
constexpr bool is_contiguous<
    Iterator,
    std::enable_if_t<std::is_object_v<typename cuda::std::iterator_traits<Iterator>::value_type>>> =
    thrust::is_contiguous_iterator_v<Iterator>;

template <class Iterator, bool = is_contiguous<Iterator>>
struct pointee {
  using type = void;
};
template <class Iterator>
struct pointee<Iterator, true> {
  using type = std::remove_pointer_t<thrust::unwrap_contiguous_iterator_t<Iterator>>;
};

/* Both are void unless the iterator is contiguous. An output keeps its const, and so is no number.
 */
template <class Iterator>
using output_t = typename pointee<Iterator>::type;
template <class Iterator>
using input_t = std::remove_const_t<output_t<Iterator>>;

template <class Iterator, class System, class = void>
constexpr bool is_of_system = false;
template <class Iterator, class System>
constexpr bool is_of_system<Iterator, System, std::void_t<typename Iterator::iterator_category>> =
    std::is_base_of_v<System, typename thrust::iterator_system<Iterator>::type>;

template <class Iterator>
constexpr bool is_on_device = is_of_system<Iterator, thrust::device_system_tag>;

/* Whether it is, or is made of, a host container's iterator. Thrust also takes a plain pointer for
 * the host's, but that may point anywhere. */
template <class Iterator, bool = is_contiguous<Iterator>>
constexpr bool is_host_container = false;
template <class Iterator>
constexpr bool is_host_container<Iterator, true> = is_of_system<Iterator, thrust::host_system_tag>
    &&std::is_reference_v<typename cuda::std::iterator_traits<Iterator>::reference>;
template <class Iterator>
struct made_of_host : std::bool_constant<is_host_container<Iterator>> {};
template <template <class...> class Adaptor, class... Parts>
struct made_of_host<Adaptor<Parts...>> : std::bool_constant<is_host_container<Adaptor<Parts...>> ||
                                                            (made_of_host<Parts>::value || ...)> {};
template <class Iterator>
constexpr bool is_on_host =
    std::conjunction_v<std::bool_constant<is_of_system<Iterator, thrust::host_system_tag>>,
                       made_of_host<Iterator>>;

template <class Iterator>
const void *address_of(const Iterator &iterator) {
  return const_cast<const std::remove_cv_t<output_t<Iterator>> *>(
      thrust::unwrap_contiguous_iterator(iterator));
}

/* A GPU's memory has addresses that the host may not read. Linux reads the mask before it refuses
 * this `how`, so the call tells them apart without a fault, and without starting CUDA. */
inline bool host_can_read(const void *address) {
  const int saved = errno;
  const std::uintptr_t word = reinterpret_cast<std::uintptr_t>(address) & ~std::uintptr_t{7};
  const bool faults = syscall(SYS_rt_sigprocmask, ~0, word, nullptr, 8) != 0 && errno == EFAULT;
  errno = saved;
  return !faults;
}

template <class T>
strake_type type_of() {
  return STRAKE_TYPE(T);
}

template <class T>
strake_view value_view(const T &value) {
  return strake_value(type_of<T>(), &value);
}

template <class T>
strake_view result_view(T &result) {
  return strake_result(type_of<T>(), &result);
}

template <class T>
class temporary {
 public:
  temporary(strake_policy *policy, std::size_t n) : policy_(policy) {
    check(strake_alloc_async(policy, n * sizeof(T), &memory_));
  }
  temporary(const temporary &) = delete;
  temporary &operator=(const temporary &) = delete;
  ~temporary() { strake_free_async(policy_, memory_); }

  strake_view view() const { return strake_array(type_of<T>(), memory_); }

 private:
  strake_policy *policy_;
  void *memory_ = nullptr;
};

class call {
 public:
  call(strake_policy *policy, bool waits) : policy(policy), waits_(waits) {
    const char *backend = strake_policy_backend(policy);
    on_host_ = backend && (!std::strcmp(backend, "cpu") || !std::strcmp(backend, "seq"));
  }

  /* A GPU's policy checks its own addresses. */
  template <class Iterator>
  strake_view view(const Iterator &first, std::size_t n) const {
    const void *address = address_of(first);
    if (!is_on_host<Iterator> && on_host_ && n && !host_can_read(address))
      fail(STRAKE_ERROR_INVALID, "policy: it runs on the host, which cannot reach this memory");
    return strake_array(type_of<input_t<Iterator>>(), address);
  }

  /* For the last step of a call that has not waited for a result. */
  void finish(strake_status status) const {
    check(status);
    if (waits_) check(strake_sync(policy));
  }

  strake_status copy(strake_view from, strake_view to, std::size_t n) const {
    strake_transform_args args = {};
    args.n = n;
    args.in[0] = from;
    args.out[0] = to;
    return strake_transform(policy, &args);
  }

  /* Thrust wants room only for the items that are kept, and Strake for `room`. Where it finds less,
   * it refuses and writes nothing, so the call is made again into temporaries. `run` takes the two
   * views, and returns how many items it kept. `values` may be nullptr. */
  template <class Run, class Keys, class Values>
  std::size_t keep_some(std::size_t room, Keys keys, Values values, Run run) const {
    constexpr bool has_values = !std::is_null_pointer_v<Values>;
    try {
      return run(view(keys, room), optional_view(values, room));
    } catch (const thrust::system_error &error) {
      if (error.code().value() != STRAKE_ERROR_INVALID) throw;
    }
    const temporary<output_t<Keys>> kept_keys(policy, room);
    const temporary<std::conditional_t<has_values, output_t<Values>, char>> kept_values(
        policy, has_values ? room : 0);
    const std::size_t count =
        run(kept_keys.view(), has_values ? kept_values.view() : strake_view{});
    const strake_view to_keys = view(keys, count), to_values = optional_view(values, count);
    if (has_values) check(copy(kept_values.view(), to_values, count));
    finish(copy(kept_keys.view(), to_keys, count));
    return count;
  }

  template <class Iterator>
  strake_view optional_view([[maybe_unused]] const Iterator &first,
                            [[maybe_unused]] std::size_t n) const {
    if constexpr (std::is_null_pointer_v<Iterator>)
      return {};
    else
      return view(first, n);
  }

  strake_policy *const policy;

 private:
  bool waits_;
  bool on_host_;
};

template <class Iterator>
std::size_t length(const Iterator &first, const Iterator &last) {
  return static_cast<std::size_t>(last - first);
}

/* The return type of a call that Strake takes only on that condition. */
template <bool condition, class Result = void>
using when = std::enable_if_t<condition, Result>;

}  // namespace adapter
}  // namespace strake

#endif
