/* Finds a source's large structs and variables. A probe that fails shows its place in the log, and
 * backend/cuda/looping then rewrites that place. */
template <size_t strake_place, bool IS_LARGE>
struct strake_probe {
  static_assert(!IS_LARGE);
  static constexpr decltype(nullptr) strake_null = nullptr;
};

template <class T>
struct strake_element_of {
  using strake_type = T;
};
template <class T, size_t N>
struct strake_element_of<T[N]> : strake_element_of<T> {};
template <class T>
struct strake_element_of<T[]> : strake_element_of<T> {};
template <class T>
using strake_element = typename strake_element_of<T>::strake_type;

template <class T>
constexpr bool strake_is_array = false;
template <class T, size_t N>
constexpr bool strake_is_array<T[N]> = true;

template <class T>
constexpr bool strake_is_const = false;
template <class T>
constexpr bool strake_is_const<const T> = true;

/* Whether braces for a T take over COUNT scalars. */
struct strake_scalar {
  template <class T>
  requires(!__is_class(T) && !__is_union(T)) operator T() const;
};
#define STRAKE_2_OF(...) __VA_ARGS__, __VA_ARGS__
#define STRAKE_4_OF(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
#define STRAKE_32_SCALARS STRAKE_2_OF(STRAKE_4_OF(STRAKE_4_OF(strake_scalar())))
template <class T, size_t COUNT>
constexpr bool strake_has_more_scalars() {
  static_assert(COUNT == 32 || COUNT == 64 || COUNT == 128 || COUNT == 256);
  // clang-format off
  if constexpr (COUNT == 32)
    return requires { T{STRAKE_32_SCALARS, strake_scalar()}; };
  else if constexpr (COUNT == 64)
    return requires { T{STRAKE_2_OF(STRAKE_32_SCALARS), strake_scalar()}; };
  else if constexpr (COUNT == 128)
    return requires { T{STRAKE_4_OF(STRAKE_32_SCALARS), strake_scalar()}; };
  else
    return requires { T{STRAKE_2_OF(STRAKE_4_OF(STRAKE_32_SCALARS)), strake_scalar()}; };
  // clang-format on
}

/* Braces count only a union's first member. A struct that holds a looped one is not trivial. */
template <class T, size_t BYTES, size_t SCALARS>
constexpr bool strake_is_large() {
  if constexpr (!__is_class(T) && !__is_union(T))
    return false;
  else if constexpr (sizeof(T) > BYTES || sizeof(T) <= SCALARS)
    return sizeof(T) > BYTES;
  else
    return __is_union(T) || !__is_trivially_copyable(T) || strake_has_more_scalars<T, SCALARS>();
}

/* Any other local array is large if its initialiser leaves many scalars to be cleared. */
template <class T, size_t BYTES, size_t SCALARS, bool IS_STATIC, size_t GIVEN>
constexpr bool strake_is_large_variable() {
  using Element = strake_element<T>;
  if constexpr (strake_is_large<Element, BYTES, SCALARS>())
    return true;
  else if constexpr (IS_STATIC || !requires { sizeof(T); })
    return false;
  else
    return sizeof(T) > 512 + GIVEN * alignof(Element) * 2 &&
           (alignof(Element) == 1 || sizeof(T) > 1024);
}

#define STRAKE_QUICK_PROBE(number, x) \
  strake_probe<(sizeof(x) > STRAKE_LOOPED_SCALARS) * number, (sizeof(x) > STRAKE_LOOPED_SCALARS)>
#define STRAKE_TYPE_PROBE(number, ...)                                                   \
  strake_probe<number, strake_is_large<strake_element<__VA_ARGS__>, STRAKE_LOOPED_BYTES, \
                                       STRAKE_LOOPED_SCALARS>()>
#define STRAKE_VARIABLE_PROBE(number, name, is_static, given)                        \
  strake_probe<number, strake_is_large_variable<decltype(name), STRAKE_LOOPED_BYTES, \
                                                STRAKE_LOOPED_SCALARS, is_static, given>()>

#define STRAKE_PROBE_STRUCT(...) \
  void strake_probe_struct() { (void)sizeof(__VA_ARGS__); }
#define STRAKE_PROBED(number, T) \
  typename STRAKE_EITHER(sizeof(STRAKE_TYPE_PROBE(number, T)) > 0, T, void)

/* A variable's probe is one more declarator. In a class, neither could become a field. */
#define STRAKE_PROBE_FUNCTION(place, ...) *strake_probe_##place(char(*)[sizeof(__VA_ARGS__)])
#define STRAKE_PROBE_POINTER(place, ...) *strake_probe_##place(__VA_ARGS__::strake_null)
