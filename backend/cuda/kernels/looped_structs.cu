/* NVRTC splits a struct on the stack into scalars, and copies or clears those one by one, in a time
 * that grows with the square of their number. So a large struct gets copy operations that loop.
 * Braces cannot initialise it then, so they initialise its plain twin, which has the same layout.
 * backend/cuda/looping writes these macros into the source. */

/* ---- Probes. One that fails shows its place in the log, and that place is then rewritten. ---- */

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

/* Whether braces for a T take over 128 scalars, or over 256. */
struct strake_scalar {
  template <class T>
  requires(!__is_class(T) && !__is_union(T)) operator T() const;
};
#define STRAKE_64_SCALARS STRAKE_4_OF(STRAKE_4_OF(STRAKE_4_OF(strake_scalar())))
#define STRAKE_4_OF(...) __VA_ARGS__, __VA_ARGS__, __VA_ARGS__, __VA_ARGS__
template <class T, size_t COUNT>
constexpr bool strake_has_more_scalars() {
  static_assert(COUNT == 128 || COUNT == 256);
  if constexpr (COUNT == 128) return requires {
      T{STRAKE_64_SCALARS, STRAKE_64_SCALARS, strake_scalar()};
    };
  else
    return requires { T{STRAKE_4_OF(STRAKE_64_SCALARS), strake_scalar()}; };
}

/* Braces count only a union's first member. A struct that holds a looped one is not trivial. */
template <class T, size_t BYTES>
constexpr bool strake_is_large() {
  if constexpr (!__is_class(T) && !__is_union(T))
    return false;
  else if constexpr (sizeof(T) > BYTES || sizeof(T) <= BYTES / 2)
    return sizeof(T) > BYTES;
  else
    return __is_union(T) || !__is_trivially_copyable(T) || strake_has_more_scalars<T, BYTES / 2>();
}

/* Any other local array is large if its initialiser leaves many scalars to be cleared. */
template <class T, size_t BYTES, bool IS_STATIC, size_t GIVEN>
constexpr bool strake_is_large_variable() {
  using Element = strake_element<T>;
  if constexpr (strake_is_large<Element, BYTES>())
    return true;
  else if constexpr (IS_STATIC || !requires { sizeof(T); })
    return false;
  else
    return sizeof(T) > 512 + GIVEN * alignof(Element) * 2 &&
           (alignof(Element) == 1 || sizeof(T) > 1024);
}

#define STRAKE_QUICK_PROBE(number, x)                          \
  strake_probe<(sizeof(x) > STRAKE_LOOPED_ABOVE / 2) * number, \
               (sizeof(x) > STRAKE_LOOPED_ABOVE / 2)>
#define STRAKE_TYPE_PROBE(number, ...) \
  strake_probe<number, strake_is_large<strake_element<__VA_ARGS__>, STRAKE_LOOPED_ABOVE>()>
#define STRAKE_VARIABLE_PROBE(number, name, is_static, given) \
  strake_probe<number,                                        \
               strake_is_large_variable<decltype(name), STRAKE_LOOPED_ABOVE, is_static, given>()>

#define STRAKE_PROBE_STRUCT(...) \
  void strake_probe_struct() { (void)sizeof(__VA_ARGS__); }
#define STRAKE_PROBED(number, T) \
  typename STRAKE_EITHER(sizeof(STRAKE_TYPE_PROBE(number, T)) > 0, T, void)

/* A variable's probe is one more declarator. Neither could be a field, in a class of the source's.
 */
#define STRAKE_PROBE_FUNCTION(place, ...) *strake_probe_##place(char(*)[sizeof(__VA_ARGS__)])
#define STRAKE_PROBE_POINTER(place, ...) *strake_probe_##place(__VA_ARGS__::strake_null)

/* ---- Copies ---- */

template <class Word>
__noinline__ void strake_copy_words(Word *to, const Word *from, size_t count) {
#pragma unroll 4
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

/* In a source that PACKS, any struct may be misaligned. */
template <bool PACKS, class To, class From>
void strake_copy_struct(To *to, const From *from) {
  using Word = typename STRAKE_EITHER(PACKS || alignof(To) < 4, uint8_t, uint32_t);
  strake_copy_words((Word *)to, (const Word *)from, sizeof(To) / sizeof(Word));
}

/* NVRTC loops over memory of which it knows nothing. */
template <class T>
T *strake_hidden(T *address) {
  asm("" : "+l"(address));
  return address;
}

/* The conversion serves where an item in braces is a whole struct. */
#define STRAKE_LOOPED(Tag)                                                                      \
  Tag() = default;                                                                              \
  Tag(const strake_self &strake_from) { strake_copy_struct<STRAKE_PACKS>(this, &strake_from); } \
  strake_self &operator=(const strake_self &strake_from) {                                      \
    static_assert(sizeof(strake_self) == sizeof(strake_twin) &&                                 \
                  alignof(strake_self) == alignof(strake_twin) &&                               \
                  __is_trivially_copyable(strake_twin) &&                                       \
                  __is_trivially_constructible(strake_self));                                   \
    strake_copy_struct<STRAKE_PACKS>(this, &strake_from);                                       \
    return *this;                                                                               \
  }                                                                                             \
  operator const strake_twin &() const { return *strake_hidden((const strake_twin *)this); }

/* That reference promises an alignment, which a packed member may lack. */
template <class T>
T strake_aligned(T item) {
  return item;
}

__noinline__ void *strake_set_bytes(void *to, int byte, size_t count) {
  char *at = (char *)to, *const end = at + count;
#pragma unroll 1
  for (; at < end && (uintptr_t)at % 8; at++) *at = (char)byte;
#pragma unroll 4
  for (; end - at >= 8; at += 8) *(uint64_t *)at = (uint8_t)byte * 0x0101010101010101u;
#pragma unroll 1
  for (; at < end; at++) *at = (char)byte;
  return to;
}

inline void *strake_memset(void *to, int byte, size_t count) {
  return count > 1024 ? strake_set_bytes(to, byte, count) : memset(to, byte, count);
}

inline void *strake_memcpy(void *to, const void *from, size_t count) {
  if (count <= 1024) return memcpy(to, from, count);
  strake_copy_words((char *)to, (const char *)from, count);
  return to;
}

/* ---- Initialisers ---- */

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
  using strake_type = typename strake_loosen<T, IS_LOOSE>::strake_type[N];
};

/* Its alignment is spelled out, since a template may lose a typedef's. */
#define STRAKE_TWIN_MEMBER(name)                                           \
  __attribute__((__packed__, __aligned__(__alignof__(strake_self::name)))) \
  typename strake_loosen<decltype(strake_self::name),                      \
                         STRAKE_PACKS &&                                   \
                             strake_is_array<decltype(strake_self::name)>>::strake_type name;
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

/* A static variable is a reference to its twin, which is stored in this. */
template <class T>
struct strake_wrapper {
  strake_twin_of<T> strake_plain;
};
template <class T>
using strake_storage = typename STRAKE_EITHER(strake_is_const<T>, const strake_wrapper<T>,
                                              strake_wrapper<T>);
#define STRAKE_STORAGE(here, place) \
  strake_storage<STRAKE_TARGET(strake_type_##here)> strake_stored_##place
#define STRAKE_REFERENCE(here, name) STRAKE_TARGET(strake_type_##here) & name

/* The pointer has any alignment that the declaration asked for. */
#define STRAKE_ALIGNED(here) \
  alignas(__alignof__(strake_type_##here)) alignas(__alignof__(*strake_type_##here))

template <class Reference>
struct strake_referent;
template <class T>
struct strake_referent<T &> {
  using strake_type = T;
};
template <class Reference>
using strake_pointer_for = typename strake_referent<Reference>::strake_type *;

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
