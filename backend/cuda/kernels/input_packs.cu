/* One pack of each of a job's inputs. */
#define INPUT_PACK(k, KIND) PackOf<strake_in##k> in##k;
#define LOAD_PACK(k, KIND) in##k = load_pack<strake_in##k>(views.in##k, first);
#define LOAD_ITEM(k, KIND) in##k.item[j] = views.in##k[first + j];
#define TAKE_ITEM(k, KIND) items.STRAKE_ITEM(k) = item_of(in##k, j);

/* Left to itself, the compiler spends two instructions on most bytes. */
template <class T>
DEVICE T item_of(const PackOf<T> &pack, unsigned j) {
  if constexpr (IS_SAME<T, uint8_t> && PACK_ITEMS >= 4) {
    Bits<PackOf<T>, 4> bits;
    bits.value = pack;
    return __byte_perm(bits.word[j / 4], 0, 0x4440 + j % 4);
  } else {
    return pack.item[j];
  }
}

struct InputPacks {
  STRAKE_INPUTS(INPUT_PACK)

  DEVICE void load(const Views &views, size_t first){STRAKE_INPUTS(LOAD_PACK)}

  /* Reads no byte around the items, even if they are shifted. */
  DEVICE void load_singly(const Views &views, size_t first) {
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) {
      STRAKE_INPUTS(LOAD_ITEM)
    }
  }

  DEVICE strake_inputs operator[](unsigned j) const {
    strake_inputs items;
    STRAKE_INPUTS(TAKE_ITEM)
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
