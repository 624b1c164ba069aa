// Strake's C interface, with exceptions and ownership.
#pragma once

#include <strake/strake.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <type_traits>

namespace bench {

inline void check(strake_status status) {
  if (status != STRAKE_OK)
    throw std::runtime_error(std::string(strake_status_name(status)) + ": " + strake_last_error());
}

struct PolicyCloser {
  void operator()(strake_policy *policy) const { strake_policy_close(policy); }
};
using Policy = std::unique_ptr<strake_policy, PolicyCloser>;

inline Policy open_policy(const char *spec) {
  strake_policy *policy = nullptr;
  check(strake_policy_open(spec, &policy));
  return Policy(policy);
}

inline Policy policy_on(const strake_policy *parent, void *stream) {
  strake_policy *policy = nullptr;
  check(strake_policy_on(parent, stream, &policy));
  return Policy(policy);
}

// A struct gives the name of its typedef in the source as `type_name`.
template <class T>
strake_type type_of() {
  if constexpr (std::is_class_v<T>) {
    strake_type type = 0;
    check(strake_type_define(T::type_name, sizeof(T), alignof(T), &type));
    return type;
  } else if constexpr (std::is_floating_point_v<T>) {
    return sizeof(T) == 4 ? STRAKE_F32 : STRAKE_F64;
  } else {
    const strake_type narrowest = std::is_signed_v<T> ? STRAKE_I8 : STRAKE_U8;
    return narrowest + (sizeof(T) >= 2) + (sizeof(T) >= 4) + (sizeof(T) >= 8);
  }
}

template <class T>
strake_view array_view(const T *items) {
  static const strake_type type = type_of<T>();  // keeps the lookup out of the timed calls
  return strake_array(type, items);
}

}  // namespace bench
