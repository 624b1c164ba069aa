/* Moves items as wide words, whatever their type. */
#define DEVICE __device__ __forceinline__
#define INLINED __attribute__((always_inline)) /* for a lambda */

constexpr unsigned ALL_LANES = ~0u;

DEVICE unsigned lane_id() { return threadIdx.x % 32; }

/* Tells the compiler that all lanes hold the same value, so that branches on it cannot diverge. */
DEVICE unsigned uniform(unsigned value) { return __shfl_sync(ALL_LANES, value, 0); }

template <class A, class B>
constexpr bool IS_SAME = false;
template <class A>
constexpr bool IS_SAME<A, A> = true;

template <class T>
constexpr T least(T a, T b) {
  return a < b ? a : b;
}

template <class T>
constexpr T most(T a, T b) {
  return a > b ? a : b;
}

/* The widest access that divides `bytes`. */
constexpr unsigned widest_unit(size_t bytes) { return least<size_t>(bytes & -bytes, 16); }

// clang-format off
template <unsigned BYTES> struct UnitOf;
template <> struct UnitOf<1> { using Type = uint8_t; };
template <> struct UnitOf<2> { using Type = uint16_t; };
template <> struct UnitOf<4> { using Type = uint32_t; };
template <> struct UnitOf<8> { using Type = uint2; };
template <> struct UnitOf<16> { using Type = uint4; };
template <unsigned BYTES> using Unit = typename UnitOf<BYTES>::Type;
// clang-format on

template <class T, unsigned COUNT>
struct Pack {
  T item[COUNT];
};

template <class T, unsigned UNIT, unsigned SPARE_UNITS = 0>
union Bits {
  static constexpr unsigned UNITS = (sizeof(T) + UNIT - 1) / UNIT + SPARE_UNITS;
  Unit<UNIT> unit[UNITS];
  uint32_t word[(UNITS * UNIT + 3) / 4];
  T value;
};

/* `from` is aligned to T's widest unit. */
template <class T>
DEVICE T load_wide(const void *from) {
  constexpr unsigned UNIT = widest_unit(sizeof(T));
  Bits<T, UNIT> bits;
#pragma unroll
  for (unsigned i = 0; i < bits.UNITS; i++) bits.unit[i] = ((const Unit<UNIT> *)from)[i];
  return bits.value;
}

template <class T>
DEVICE void store_wide(void *to, const T &value) {
  constexpr unsigned UNIT = widest_unit(sizeof(T));
  Bits<T, UNIT> bits;
  bits.value = value;
#pragma unroll
  for (unsigned i = 0; i < bits.UNITS; i++) ((Unit<UNIT> *)to)[i] = bits.unit[i];
}

/* A T at any multiple of ALIGNMENT, read as the aligned units around it: up to one unit beyond each
 * end. */
template <class T, unsigned ALIGNMENT = alignof(T), unsigned UNIT = widest_unit(sizeof(T))>
DEVICE T load_shifted(const char *from) {
  static_assert(UNIT >= 4);
  constexpr unsigned WORDS = sizeof(T) / 4;
  const unsigned shift = (uintptr_t)from % UNIT;
  Bits<T, UNIT, 1> bits;
#pragma unroll
  for (unsigned i = 0; i < bits.UNITS; i++) bits.unit[i] = ((const Unit<UNIT> *)(from - shift))[i];
#pragma unroll
  for (unsigned step = UNIT / 8; step; step /= 2)
#pragma unroll
    for (unsigned i = 0; i < WORDS + step; i++)
      bits.word[i] = shift & 4 * step ? bits.word[i + step] : bits.word[i];
  if constexpr (ALIGNMENT < 4)
#pragma unroll
    for (unsigned i = 0; i < WORDS; i++)
      bits.word[i] = __funnelshift_r(bits.word[i], bits.word[i + 1], 8 * shift);
  return bits.value;
}

using Vector = Pack<uint32_t, 4>;

/* Unlike ?: on structs, this never selects an address, which would push them out of registers. */
template <class T>
DEVICE T pick(bool condition, T if_true, T if_false) {
  if (condition) if_false = if_true;
  return if_false;
}
