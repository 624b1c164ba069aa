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
constexpr bool strake_is_const = false;
template <class T>
constexpr bool strake_is_const<const T> = true;

/* Single bytes count double. A struct that holds a looped one is no longer trivial. */
template <class T, size_t BYTES>
constexpr bool strake_is_large() {
  if constexpr (__is_class(T) || __is_union(T))
    return sizeof(T) > BYTES ||
           (sizeof(T) > BYTES / 2 && (alignof(T) == 1 || !__is_trivially_copyable(T)));
  else
    return false;
}

/* Clearing any other array of this size takes seconds to compile too. */
template <class T, size_t BYTES, bool IS_STATIC>
constexpr bool strake_is_large_variable() {
  if constexpr (strake_is_large<strake_element<T>, BYTES>())
    return true;
  else if constexpr (IS_STATIC || strake_is_const<T> || !requires { sizeof(T); })
    return false;
  else
    return sizeof(T) >= 4096;
}

template <size_t PLACE, class T, size_t BYTES>
using strake_probed =
    typename STRAKE_EITHER(sizeof(strake_probe<PLACE, strake_is_large<T, BYTES>()>) > 0, T, void);

#define STRAKE_PROBE_STRUCT(place, keyword, Tag)                          \
  void strake_probe_struct() {                                            \
    (void)sizeof(strake_probed<place, keyword Tag, STRAKE_LOOPED_ABOVE>); \
  }

/* One more declarator. Its parentheses are an error in a class, where it would be a member. */
#define STRAKE_PROBE_VARIABLE(place, name, is_static)                                   \
  *strake_probe_##place(                                                                \
      strake_probe<place, strake_is_large_variable<decltype(name), STRAKE_LOOPED_ABOVE, \
                                                   is_static>()>::strake_null)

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
#define STRAKE_LOOPED(keyword, Tag)                                                             \
  typedef keyword Tag strake_self;                                                              \
  Tag() = default;                                                                              \
  Tag(const strake_self &strake_from) { strake_copy_struct<STRAKE_PACKS>(this, &strake_from); } \
  strake_self &operator=(const strake_self &strake_from) {                                      \
    static_assert(sizeof(strake_self) == sizeof(strake_twin) &&                                 \
                  alignof(strake_self) == alignof(strake_twin) &&                               \
                  __is_trivially_copyable(strake_twin));                                        \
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
#pragma unroll 4
  for (size_t i = 0; i < count; i++) ((char *)to)[i] = (char)byte;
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

/* A constant initialiser is stored scalar by scalar, and any other by loops. So a call comes first,
 * for a base that takes no room. */
struct strake_nothing {};
inline strake_nothing strake_no_constant() { return {}; }
template <class T>
struct strake_built : strake_nothing {
  strake_twin_of<T> strake_value;
};

/* Not inlined, since each loop takes time to compile. Padding is zero, as in a constant. */
template <class T, class Initialise>
__noinline__ decltype(nullptr) strake_build(T *variable, Initialise initialise) {
  strake_set_bytes((void *)variable, 0, sizeof(T));
  initialise((void *)strake_hidden(variable));
  return nullptr;
}

/* The braces follow, and then `}; }`. */
// clang-format off
#define STRAKE_INITIALISE(T) [&](void *strake_at) { new (strake_at) strake_built<T>{strake_no_constant(),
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

/* A static variable is a reference to its twin. By way of a union it is a constant, which other
 * initialisers may use. But NVRTC fails on a union that is used early, so that takes a cast. */
template <class T>
union strake_union {
  strake_twin_of<T> strake_plain;
  T strake_looped;
};
template <class T>
struct strake_wrapper {
  strake_twin_of<T> strake_plain;
};

/* The pointer has any alignment that the declaration asked for. */
#define STRAKE_ALIGNED(place) \
  alignas(__alignof__(strake_type_##place)) alignas(STRAKE_TARGET(strake_type_##place))
template <template <class> class Holder, class T>
using strake_storage = typename STRAKE_EITHER(strake_is_const<T>, const Holder<T>, Holder<T>);
#define STRAKE_UNION_STORAGE(place) \
  strake_storage<strake_union, STRAKE_TARGET(strake_type_##place)> strake_stored_##place
#define STRAKE_CAST_STORAGE(place) \
  strake_storage<strake_wrapper, STRAKE_TARGET(strake_type_##place)> strake_stored_##place
#define STRAKE_FROM_UNION(place) strake_stored_##place.strake_looped
#define STRAKE_FROM_CAST(place) *(decltype(strake_type_##place))&strake_stored_##place

/* From sm_100, {} becomes a store for each scalar. */
template <class T>
T strake_zeroed() {
  if constexpr (__is_trivially_copyable(T)) {
    return {};
  } else {
    T item;
    strake_set_bytes(&item, 0, sizeof item);
    return item;
  }
}
#define STRAKE_ZERO_OF(T) strake_zeroed<T>()
