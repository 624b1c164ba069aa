/* Braces cannot initialise a looped struct, so they initialise its plain twin, which has the same
 * layout. */
template <class T>
struct strake_twin_for {
  using strake_type = T;
};
template <class T>
using strake_twin_of = typename strake_twin_for<T>::strake_type;
template <class T>
requires requires { typename T::strake_twin; }
struct strake_twin_for<T> {
  using strake_type = typename STRAKE_EITHER(strake_is_const<T>, const typename T::strake_twin,
                                             typename T::strake_twin);
};
template <class T, size_t N>
struct strake_twin_for<T[N]> {
  using strake_type = strake_twin_of<T>[N];
};
template <class T>
struct strake_twin_for<T[]> {
  using strake_type = strake_twin_of<T>[];
};

/* NVRTC initialises an array's items as if they were aligned, even in a packed struct. So where a
 * source packs, a twin's arrays of scalars are of these. */
template <class T>
struct __attribute__((packed)) strake_loose {
  T strake_value;
};
template <class T, bool IS_LOOSE>
struct strake_loosen {
  using strake_type = typename STRAKE_EITHER(IS_LOOSE && alignof(T) != 1 && !__is_class(T) &&
                                                 !__is_union(T),
                                             strake_loose<T>, strake_twin_of<T>);
};
template <class T, size_t N, bool IS_LOOSE>
struct strake_loosen<T[N], IS_LOOSE> {
  using strake_item = typename strake_loosen<T, IS_LOOSE>::strake_type;
  using strake_type = strake_item[N];
};

/* Its alignment is spelled out, since a template may lose a typedef's. */
#define STRAKE_TWIN_MEMBER(name)                                           \
  __attribute__((__packed__, __aligned__(__alignof__(strake_self::name)))) \
  typename strake_loosen<decltype(strake_self::name),                      \
                         STRAKE_PACKS &&                                   \
                             strake_is_array<decltype(strake_self::name)>>::strake_type name;
/* The same, with its bound spelled out, for the reason at strake_wrapper. */
#define STRAKE_TWIN_ARRAY(name)                                                  \
  __attribute__((__packed__, __aligned__(__alignof__(strake_self::name))))       \
  typename strake_loosen<decltype(strake_self::name), STRAKE_PACKS>::strake_item \
      name[strake_length<decltype(strake_self::name)>];
#define STRAKE_CHECK_OFFSET(name) \
  static_assert(__INTADDR__(&((strake_self *)0)->name) == __INTADDR__(&((strake_twin *)0)->name));

/* Where a type's other arrays let it be initialised. A struct's is the | of its members'. */
enum { STRAKE_ANYWHERE = 0, STRAKE_IF_ALIGNED = 1, STRAKE_ONLY_IN_REGISTERS = 3 };
template <class T>
constexpr int strake_fussiness_of(size_t alignment, bool is_loose) {
  using Element = strake_element<T>;
  int found = STRAKE_ANYWHERE;
  if constexpr (requires { Element::strake_fussiness(true); })
    found = Element::strake_fussiness(requires { typename Element::strake_twin; });
  if (strake_is_array<T> && alignof(Element) != 1 &&
      (!is_loose || __is_class(Element) || __is_union(Element)))
    found |= STRAKE_IF_ALIGNED;
  return found && alignment < alignof(Element) ? STRAKE_ONLY_IN_REGISTERS : found;
}
#define STRAKE_FUSSINESS(name) \
  strake_fussiness_of<decltype(strake_self::name)>(__alignof__(strake_self::name), strake_has_twin)

/* A constant initialiser is stored scalar by scalar, and any other by loops. So a call comes first,
 * for a base that takes no room. */
struct strake_nothing {};
inline strake_nothing strake_no_constant() { return {}; }
template <class T>
struct strake_built : strake_nothing {
  strake_twin_of<T> strake_value;
};

template <class T>
decltype(nullptr) strake_clear(T *variable) {
  static_assert(__is_trivially_constructible(strake_element<T>), "C++ gave a member a default");
  strake_set_bytes((void *)variable, 0, sizeof(T));
  return nullptr;
}

/* Not inlined, since each loop takes time to compile. Padding is zero, as in a constant. */
template <class T, class Initialise>
__noinline__ decltype(nullptr) strake_build(T *variable, Initialise initialise) {
  if constexpr (strake_fussiness_of<T>(alignof(T), false) == STRAKE_ONLY_IN_REGISTERS) {
    /* In words, so that there are few to copy. */
    constexpr size_t WORDS = (sizeof(T) + 7) / 8;
    alignas(T) alignas(8) uint64_t registers[WORDS] = {};
    uint64_t words[WORDS];
    initialise((void *)registers);
#pragma unroll
    for (size_t i = 0; i < WORDS; i++) words[i] = registers[i];
    strake_copy_words((char *)variable, (const char *)words, sizeof(T));
  } else {
    strake_clear(variable);
    initialise((void *)strake_hidden(variable));
  }
  return nullptr;
}

/* The braces follow, and then `}; }`. */
// clang-format off
#define STRAKE_INITIALISE(T) [&](void *strake_at) __attribute__((__always_inline__)) { new (strake_at) strake_built<T>{strake_no_constant(),
// clang-format on

template <class T, class Initialise>
T strake_literal(Initialise initialise) {
  T literal;
  strake_build(&literal, initialise);
  return literal;
}

template <class Pointer>
struct strake_target_of;
template <class T>
struct strake_target_of<T *> {
  using strake_type = T;
};
#define STRAKE_TARGET(pointer) typename strake_target_of<decltype(pointer)>::strake_type

template <class Array>
constexpr size_t strake_length = sizeof(Array) / sizeof((*(Array *)0)[0]);

/* A static variable is a reference to its twin, which is stored in a wrapper. */
template <class T>
struct strake_wrapper {
  T strake_value;
};
/* Before 12.4, NVRTC does not see the bound of an array through a type's name. */
template <class T, size_t N>
struct strake_wrapper<T[N]> {
  T strake_value[N];
};
template <class T>
using strake_wrapped = typename STRAKE_EITHER(strake_is_const<T>, const strake_wrapper<T>,
                                              strake_wrapper<T>);
#define STRAKE_STORAGE(here, place) \
  strake_wrapped<strake_twin_of<STRAKE_TARGET(strake_type_##here)>> strake_stored_##place
/* Its address is a constant only once its type is complete. */
#define STRAKE_EARLY_STORAGE(here, place) \
  extern STRAKE_STORAGE(here, place);     \
  static_assert(sizeof(strake_stored_##place))
#define STRAKE_REFERENCE(here, name) STRAKE_TARGET(strake_type_##here) & name

/* The pointer has any alignment that the declaration asked for. */
#define STRAKE_ALIGNED(here) \
  alignas(__alignof__(strake_type_##here)) alignas(__alignof__(*strake_type_##here))

/* If the name means something else here, it is no reference, and the probe fails. */
template <class Declared, size_t PROBE>
struct strake_referent : strake_probe<PROBE, true> {};
template <class T, size_t PROBE>
struct strake_referent<T &, PROBE> {
  using strake_type = strake_wrapped<T>;
  using strake_plain = strake_wrapper<strake_twin_of<T>>;
};
#define STRAKE_STORED(name, place, probe) \
  (strake_stored_##place.strake_referent<decltype(name), probe>::strake_plain::strake_value)

/* The first cast is a constant up to NVRTC 13.2, and the second from 12.4. */
#if __CUDACC_VER_MAJOR__ == 12 && __CUDACC_VER_MINOR__ < 4
#define STRAKE_UNWRAPPED(stored, ...) (reinterpret_cast<__VA_ARGS__ &>(stored).strake_value)
#else
#define STRAKE_UNWRAPPED(stored, ...) (((__VA_ARGS__ *)&stored)->strake_value)
#endif
#define STRAKE_REFERENT(name, place, probe) \
  STRAKE_UNWRAPPED(strake_stored_##place,   \
                   typename strake_referent<decltype(name), probe>::strake_type)

/* From sm_100, {} becomes a store for each scalar. */
template <class T>
T strake_zeroed() {
  if constexpr (__is_trivially_copyable(T)) {
    return {};
  } else {
    T item;
    strake_clear(&item);
    return item;
  }
}
#define STRAKE_ZERO_OF(T) strake_zeroed<T>()
