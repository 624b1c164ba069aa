/* Non-temporal stores and prefetch. Without immintrin.h, which alone takes longer to compile than
 * a kernel does. */
#ifndef STRAKE_CPU_KERNELS_MEMORY_H
#define STRAKE_CPU_KERNELS_MEMORY_H

enum { STRAKE_LINE = 64, STRAKE_STREAM_ALIGN = 16 };

/* For a loop whose output is apart from its input or exactly in place, which the compiler's own
 * test for overlap would send down a scalar path. */
#if defined(__clang__)
#pragma clang diagnostic ignored "-Wpass-failed"
#define STRAKE_INDEPENDENT _Pragma("clang loop vectorize(assume_safety)")
#else
#define STRAKE_INDEPENDENT _Pragma("GCC ivdep")
#endif

/* For a loop that is not worth the time to optimise: one goes in its body, the other before it. */
#define STRAKE_KEEP_SCALAR __asm__ volatile("")
#define STRAKE_KEEP_ROLLED _Pragma("GCC unroll 1")

#define STRAKE_UNROLL _Pragma("GCC unroll 64")

typedef long long strake_piece __attribute__((vector_size(STRAKE_STREAM_ALIGN), may_alias));

/* Stores a vector past the cache, at its own alignment. Volatile, since a compiler that interleaved
 * the stores to many lines would have each line written out in parts. */
#if defined(__AVX__)
#define STRAKE_STREAM_STORE(place, value) \
  __asm__ volatile("vmovntps %1, %0" : "=m"(*(place)) : "x"(value))
#elif defined(__x86_64__)
#define STRAKE_STREAM_STORE(place, value) \
  __asm__ volatile("movntps %1, %0" : "=m"(*(place)) : "x"(value))
#else
#define STRAKE_STREAM_STORE(place, value) (*(place) = (value))
#endif

/* Narrow stores in sequence merge into whole lines, and need only the alignment that malloc gives.
 * `bytes` is a multiple of that too. */
STRAKE_INLINE void strake_stream(void *to, const void *from, size_t bytes) {
  for (size_t at = 0; at < bytes; at += sizeof(strake_piece)) {
    strake_piece piece;
    __builtin_memcpy(&piece, (const char *)from + at, sizeof piece);
    STRAKE_STREAM_STORE((strake_piece *)((char *)to + at), piece);
  }
}

/* On x86, an atomic release does not cover non-temporal stores. */
STRAKE_INLINE void strake_end_streaming(void) {
#if defined(__x86_64__)
  __builtin_ia32_sfence();
#endif
}

STRAKE_INLINE size_t strake_bytes_to_line(const void *address) {
  return (0 - (uintptr_t)address) % STRAKE_LINE;
}

/* Into the second-level cache, since the first holds the tile at hand. */
STRAKE_INLINE void strake_look_ahead(strake_cpu_lookahead ahead, size_t first, size_t bytes) {
  if (!ahead.from) return;
  for (size_t at = 0; at < bytes; at += STRAKE_LINE)
    __builtin_prefetch(ahead.from + ((first + at) >> ahead.shift), 0, 2);
}

#endif
