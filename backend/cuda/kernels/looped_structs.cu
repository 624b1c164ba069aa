/* NVRTC copies a struct one scalar at a time, and takes time by the square of their number. So the
 * typedef of a large one names a derived type instead, which is copied by a loop. Source that
 * cannot take that is compiled again with more of it plain. */
template <class Word>
__noinline__ void strake_copy_words(Word *to, const Word *from, unsigned count) {
#pragma unroll 4
  for (unsigned i = 0; i < count; i++) to[i] = from[i];
}

__noinline__ void strake_clear_bytes(void *to, unsigned count) {
#pragma unroll 4
  for (unsigned i = 0; i < count; i++) ((char *)to)[i] = 0;
}

/* Its constructors take no initialiser but zeros, since any other could mean something else in C.
 * In a source that PACKS, any struct may be misaligned. */
template <class Plain, bool PACKS>
struct strake_looped : Plain {
  strake_looped() = default;
  /* For {0}: only 0 converts to such a pointer. */
  strake_looped(std::initializer_list<void (strake_looped::*)()>) {
    strake_clear_bytes(this, sizeof(Plain));
  }
  strake_looped(const strake_looped &from) { strake_copy(from); }
  template <class T>
  requires __is_base_of(Plain, T) strake_looped(const T &from) { strake_copy(from); }
  strake_looped &operator=(const strake_looped &from) {
    strake_copy(from);
    return *this;
  }

  void strake_copy(const Plain &from) {
    using Word = typename STRAKE_EITHER(PACKS || alignof(Plain) < 4, uint8_t, uint32_t);
    strake_copy_words((Word *)this, (const Word *)&from, sizeof(Plain) / sizeof(Word));
  }
};

template <class T>
struct strake_plain_of {
  using strake_type = T;
};
template <class Plain, bool PACKS>
struct strake_plain_of<strake_looped<Plain, PACKS>> : strake_plain_of<Plain> {};
template <class Plain, bool PACKS>
struct strake_plain_of<const strake_looped<Plain, PACKS>> : strake_plain_of<Plain> {};
template <class T>
using strake_plain = typename strake_plain_of<T>::strake_type;

/* For a member, an array or a pointer's target. A looped one is quicker to copy, but a plain one
 * mixes with tables, links and nested initialisers. */
template <class T>
#ifdef STRAKE_PLAIN_STORAGE
using strake_stored = strake_plain<T>;
#else
using strake_stored = T;
#endif

/* From sm_100, {} becomes a store for each scalar. */
template <class T>
T strake_zeroed() {
  if constexpr (__is_trivially_copyable(T)) {
    return {};
  } else {
    T item;
    strake_clear_bytes(&item, sizeof item);
    return item;
  }
}
#define STRAKE_ZERO_OF(T) strake_zeroed<T>()

template <class Plain, size_t BYTES, bool PACKS>
using strake_looped_above =
    typename strake_either<!__is_union(Plain) && (sizeof(Plain) > BYTES ||
                                                  sizeof(Plain) > BYTES / 2 * alignof(Plain)),
                           strake_looped<Plain, PACKS>, Plain>::strake_type;
