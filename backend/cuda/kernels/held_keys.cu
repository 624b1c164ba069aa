/* An order's keys as a thread holds them: a built-in key by its rank, and a large key by its
 * address.
 */
#if STRAKE_HAS_LESS
template <bool IS_LARGE>
struct HeldKey {
  strake_key key;
  static DEVICE HeldKey of(const strake_key &key) { return {key}; }
  DEVICE const strake_key &get() const { return key; }
};

template <>
struct HeldKey<true> {
  const strake_key *key;
  static DEVICE HeldKey of(const strake_key &key) { return {&key}; }
  DEVICE const strake_key &get() const { return *key; }
};

using Held = HeldKey<(sizeof(strake_key) > 16)>;
DEVICE Held hold(const strake_key &key) { return Held::of(key); }
DEVICE strake_key key_of(const Held &held) { return held.get(); }
#else
using Held = strake_rank;
DEVICE Held hold(strake_key key) { return strake_rank_of(key); }
/* Only for integers, whose ranking is its own inverse. */
DEVICE strake_key key_of(Held held) { return strake_rank_of(held); }
#endif

struct Before {
  strake_inputs context;

  DEVICE bool operator()(const Held &x, const Held &y) const {
#if STRAKE_HAS_LESS
    return less_in_place(x.get(), y.get(), context);
#else
    return x < y;
#endif
  }
};

struct GlobalKeys {
  strake_places places;

  DEVICE const strake_key &operator[](size_t i) const {
    return *(const strake_key *)(places.data + (int64_t)i * places.stride);
  }
  DEVICE Held operator()(size_t i) const { return hold((*this)[i]); }

  /* Every `step`-th key from `first` on. */
  DEVICE GlobalKeys from(size_t first, int64_t step = 1) const {
    char *data = (char *)&(*this)[first];
    /* Or the compiler adds `first` to each index, in 64 bits. */
    asm("" : "+l"(data));
    __builtin_assume(__isGlobal(data));
    return {{data, places.stride * step}};
  }
};
