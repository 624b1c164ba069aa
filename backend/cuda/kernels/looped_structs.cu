/* NVRTC splits a struct on the stack into scalars, and copies or clears those one by one, in a time
 * that grows with the square of their number. So a large struct gets copy operations that loop. */
template <class Word>
__noinline__ void strake_copy_words(Word *to, const Word *from, size_t count) {
#pragma unroll 4
  for (size_t i = 0; i < count; i++) to[i] = from[i];
}

__noinline__ void strake_copy_widely(void *to, const void *from, size_t bytes) {
  const size_t bits = (uintptr_t)to | (uintptr_t)from | bytes;
  if (bits % 16 == 0)
    strake_copy_words((uint4 *)to, (const uint4 *)from, bytes / 16);
  else if (bits % 4 == 0)
    strake_copy_words((uint32_t *)to, (const uint32_t *)from, bytes / 4);
  else
    strake_copy_words((char *)to, (const char *)from, bytes);
}

/* In a source that PACKS, any struct may be misaligned. */
template <bool PACKS, class To, class From>
void strake_copy_struct(To *to, const From *from) {
  if constexpr (PACKS)
    strake_copy_words((char *)to, (const char *)from, sizeof(To));
  else
    strake_copy_widely(to, from, sizeof(To));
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
