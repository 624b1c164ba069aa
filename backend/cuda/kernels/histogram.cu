/* Each of a few long-lived blocks counts its items in shared memory, and then adds to the output.
 * Output 0 of the views, if there is one, is the weights. Or it gets each item's bin, and nothing
 * is counted. BLOCKS  that should fit on one SM */
#define INPUT_PACK(k, KIND) PackOf<strake_in##k> in##k;
#define LOAD_PACK(k, KIND) packs.in##k = load_pack<strake_in##k>(views.in##k, first);
#define TAKE_ITEM(k, KIND) items.STRAKE_ITEM(k) = packs.in##k.item[j];

#define WEIGHT_PACK(k, KIND) PackOf<strake_out##k> beside;
#define LOAD_WEIGHTS(k, KIND) packs.beside = load_weights<strake_out##k>(views.out##k, first);
#define TAKE_WEIGHT(k, KIND) weight = packs.beside.item[j];
#define READ_WEIGHT(k, KIND) weight = views.out##k[i];
#define PUT_BIN(k, KIND) packs.beside.item[j] = slot;
#define STORE_BINS(k, KIND) store_pack(views.out##k, first, packs.beside, (1u << PACK_ITEMS) - 1);
#define WRITE_BIN(k, KIND) views.out##k[i] = slot;

template <class T, class View>
DEVICE PackOf<T> load_weights(const View &view, size_t first) {
  if constexpr (IS_ARRAY<View> && !SHIFTED_OUTPUTS) return load_wide<PackOf<T>>(&view[first]);
  PackOf<T> pack;
#pragma unroll
  for (unsigned j = 0; j < PACK_ITEMS; j++) pack.item[j] = view[first + j];
  return pack;
}

struct Histogram {
  const Views &views;
  size_t head;
  const Binner &binner;
  Counters &counters;

  struct Packs {
    STRAKE_INPUTS(INPUT_PACK)
    STRAKE_OUTPUTS(WEIGHT_PACK)
  };

  /* Bytes are counted by value, and only the 256 values are given their bins. */
  template <class Inputs>
  DEVICE Bin slot_of(const Inputs &items) const {
    if constexpr (TABLE == STRAKE_TABLE_OF_BYTES)
      return (uint8_t)items.STRAKE_ITEM(0);
    else
      return binner(items);
  }

  template <class Inputs = strake_inputs>
  DEVICE Bin bin_of(uint32_t slot) const {
    if constexpr (TABLE == STRAKE_TABLE_OF_BYTES) {
      Inputs items;
      items.STRAKE_ITEM(0) = slot;
      return binner(items);
    }
    return slot;
  }

  DEVICE Packs load(size_t pack) const {
    const size_t first = head + pack * PACK_ITEMS;
    Packs packs;
    STRAKE_INPUTS(LOAD_PACK)
    if constexpr (BESIDE == STRAKE_READS_WEIGHTS) {
      STRAKE_OUTPUTS(LOAD_WEIGHTS)
    }
    return packs;
  }

  DEVICE void store(size_t pack, Packs packs) const {
    const size_t first = head + pack * PACK_ITEMS;
#pragma unroll
    for (unsigned j = 0; j < PACK_ITEMS; j++) {
      strake_inputs items;
      STRAKE_INPUTS(TAKE_ITEM)
      const Bin slot = slot_of(items);
      Counter weight = 1;
      if constexpr (BESIDE == STRAKE_READS_WEIGHTS) {
        STRAKE_OUTPUTS(TAKE_WEIGHT)
      }
      if constexpr (BESIDE == STRAKE_WRITES_BINS) {
        STRAKE_OUTPUTS(PUT_BIN)
      } else {
        counters.add(slot, weight);
      }
    }
    if constexpr (BESIDE == STRAKE_WRITES_BINS) {
      STRAKE_OUTPUTS(STORE_BINS)
    }
  }

  DEVICE void operator()(size_t i) const {
    const Bin slot = slot_of(views.read(i));
    Counter weight = 1;
    if constexpr (BESIDE == STRAKE_READS_WEIGHTS) {
      STRAKE_OUTPUTS(READ_WEIGHT)
    }
    if constexpr (BESIDE == STRAKE_WRITES_BINS) {
      STRAKE_OUTPUTS(WRITE_BIN)
    } else {
      counters.add(slot, weight);
    }
  }
};

extern "C" __global__ void __launch_bounds__(THREADS, BLOCKS)
    strake_kernel(const __grid_constant__ strake_pack_arguments arguments VIEW_PARAMETERS,
                  const __grid_constant__ strake_histogram_arguments job) {
  extern __shared__ uint4 shared[];
  const Views views = {VIEW_ARGUMENTS};
  Binner binner = {job, job.edges, job.edge_stride};
  Counters counters = {job, (Counter *)shared};
  const Histogram histogram = {views, arguments.head, binner, counters};
  if constexpr (BESIDE == STRAKE_WRITES_BINS && RULE != STRAKE_BY_EDGES)
    return for_each_pack(arguments, histogram, histogram);
  binner.stage_edges((char *)shared);
  counters.clear();
  if (job.clears) clear_sums(job);
  __syncthreads();
  if constexpr (!HAS_FULL_TABLE) wait_for_previous_kernel();
  for_each_pack(arguments, histogram, histogram);
  counters.finish();
  __syncthreads();
  if constexpr (HAS_FULL_TABLE) wait_for_previous_kernel();
  counters.flush([&](uint32_t slot) INLINED { return histogram.bin_of(slot); });
}
