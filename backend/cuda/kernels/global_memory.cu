/* Accesses to global memory, in exactly the form that is wanted. The compiler no longer knows that
 * a pointer is global once it has been in shared memory, and it turns each `if` into a branch. */
// clang-format off
template <unsigned BYTES> struct RegisterOf { using Type = uint32_t; };
template <> struct RegisterOf<8> { using Type = uint64_t; };
template <unsigned BYTES> using Register = typename RegisterOf<BYTES>::Type;

#define FOR_WIDTH(BYTES, ACCESS)                    \
  if constexpr (BYTES == 1) ACCESS("u8", "r");      \
  else if constexpr (BYTES == 2) ACCESS("u16", "r"); \
  else if constexpr (BYTES == 4) ACCESS("u32", "r"); \
  else ACCESS("u64", "l")
// clang-format on

#define PLAIN_LOAD(TYPE, KIND) \
  asm volatile("ld.global." TYPE " %0, [%1];" : "=" KIND(x) : "l"(from))
template <unsigned BYTES>
DEVICE Register<BYTES> load_global(const void *from) {
  Register<BYTES> x;
  FOR_WIDTH(BYTES, PLAIN_LOAD);
  return x;
}

#define PLAIN_LOAD_IF(TYPE, KIND)                                                        \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p ld.global." TYPE " %0, [%1]; }" \
               : "+" KIND(x)                                                             \
               : "l"(from), "r"((uint32_t)is_wanted))
/* Gives `x` if the load is not wanted. */
template <unsigned BYTES>
DEVICE Register<BYTES> load_if(bool is_wanted, const void *from, Register<BYTES> x) {
  FOR_WIDTH(BYTES, PLAIN_LOAD_IF);
  return x;
}

#define PLAIN_STORE(TYPE, KIND)                                           \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.global." TYPE \
               " [%0], %1; }" ::"l"(to),                                  \
               KIND(x), "r"((uint32_t)is_wanted))
template <unsigned BYTES>
DEVICE void store_if(bool is_wanted, void *to, Register<BYTES> x) {
  FOR_WIDTH(BYTES, PLAIN_STORE);
}

/* Asks L2 for the whole 16-byte units among these bytes, of which there are at least 32. */
DEVICE void prefetch(const char *first, uint32_t bytes) {
  if constexpr (SM >= 90)
    asm volatile(
        "cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(((uintptr_t)first + 15) & ~15ul),
        "r"((bytes - 16) & ~15u));
}

/* The rest are for words that one block may read while another writes. */
#define RELAXED_LOAD(TYPE, KIND) \
  asm volatile("ld.relaxed.gpu.global." TYPE " %0, [%1];" : "=" KIND(x) : "l"(from) : "memory")
template <class T>
DEVICE T load_relaxed(const T *from) {
  T x;
  FOR_WIDTH(sizeof(T), RELAXED_LOAD);
  return x;
}

#define RELAXED_STORE(TYPE, KIND) \
  asm volatile("st.relaxed.gpu.global." TYPE " [%0], %1;" ::"l"(to), KIND(x) : "memory")
template <class T>
DEVICE void store_relaxed(T *to, T x) {
  FOR_WIDTH(sizeof(T), RELAXED_STORE);
}

#define RELAXED_STORE_IF(TYPE, KIND)                                                  \
  asm volatile("{ .reg .pred p; setp.ne.u32 p, %2, 0; @p st.relaxed.gpu.global." TYPE \
               " [%0], %1; }" ::"l"(to),                                              \
               KIND(x), "r"((uint32_t)is_wanted))
template <class T>
DEVICE void store_relaxed_if(bool is_wanted, T *to, T x) {
  FOR_WIDTH(sizeof(T), RELAXED_STORE_IF);
}

DEVICE uint32_t load_acquire(const uint32_t *from) {
  uint32_t x;
  asm volatile("ld.acquire.gpu.global.u32 %0, [%1];" : "=r"(x) : "l"(from) : "memory");
  return x;
}
