/* One pack of each of a job's inputs, for kernels that only read. */

/* Values, indices and large items are not held, but read when they are used. */
template <class T, class View>
constexpr bool IS_HELD = (IS_ARRAY<View> || IS_SAME<View, STRIDED_View<T>>)&&sizeof(T) <= 64;

template <class T, class View, bool = IS_HELD<T, View>>
struct InputPack {
  DEVICE void load(const View &, size_t, bool) {}
  DEVICE T item(const View &view, size_t first, unsigned j) const { return view[first + j]; }
};

template <class T, class View>
struct InputPack<T, View, true> {
  PackOf<T> pack;

  DEVICE void load(const View &view, size_t first, bool singly) {
    if (!singly) pack = load_pack<T>(view, first);
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++)
      if (singly) pack.item[j] = view[first + j];
  }

  DEVICE T item(const View &, size_t, unsigned j) const {
    /* One instruction for each byte, and off the logic unit, which the user's tests keep busy. */
    if constexpr (IS_SAME<T, uint8_t> && PACK_ITEMS >= 4) {
      Bits<PackOf<T>, 4> bits;
      bits.value = pack;
      uint32_t byte; /* Before 12.3, NVRTC cannot link __dp4a. */
      asm volatile("dp4a.u32.u32 %0, %1, %2, %3;"
                   : "=r"(byte)
                   : "r"(bits.word[j / 4]), "r"(1u << j % 4 * 8), "r"(0));
      __builtin_assume(byte < 256);
      return byte;
    } else {
      return pack.item[j];
    }
  }
};

#define PACK_MEMBER(k, KIND) InputPack<strake_in##k, KIND##_View<strake_in##k>> in##k;
#define LOAD_MEMBER(k, KIND) in##k.load(views.in##k, first, singly);
#define ITEM_OF_MEMBER(k, KIND) items.STRAKE_ITEM(k) = in##k.item(views.in##k, first, j);

struct InputPacks {
  STRAKE_INPUTS(PACK_MEMBER)

  /* `singly` reads no byte around the items, even if they are shifted. */
  DEVICE void load(const Views &views, size_t first,
                   bool singly = false){STRAKE_INPUTS(LOAD_MEMBER)}

  DEVICE strake_inputs item(const Views &views, size_t first, unsigned j) const {
    strake_inputs items;
    STRAKE_INPUTS(ITEM_OF_MEMBER)
    return items;
  }
};

/* For a loop over packs that calls the user's functions. The compiler unrolls it by itself unless
 * they are long. Then it would take many seconds, and their time hides that of local memory. */
#if STRAKE_HAS_MAP || STRAKE_HAS_WHEN
#define UNROLL_IF_SHORT
#else
#define UNROLL_IF_SHORT _Pragma("unroll")
#endif
