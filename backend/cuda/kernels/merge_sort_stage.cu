/* A block's items in shared memory, and merges among them.
 *   THREADS, ITEMS  a thread merges ITEMS items, an odd number so that banks seldom conflict */
constexpr unsigned CAPACITY = THREADS * ITEMS;

struct Stage {
  Item item[CAPACITY];
  uint16_t split[THREADS + 2]; /* where each thread starts in its first run */
};

/* Runs [first, middle) and [middle, end) merge, and this thread makes `count` items from `start`.
 */
struct MergePart {
  uint32_t first, middle, end;
  uint32_t start, count;
};

DEVICE void synchronize(bool in_warp) {
  if (in_warp)
    __syncwarp();
  else
    __syncthreads();
}

DEVICE bool synchronize_any(bool in_warp, bool condition) {
  if (!in_warp) return __syncthreads_or(condition);
  __syncwarp();
  return __any_sync(ALL_LANES, condition);
}

/* The merge path: the first item of the first run that goes to `start` or later. */
DEVICE uint32_t find_split(const Order &order, const Stage &stage, const MergePart &part) {
  uint32_t low = most<int>(part.first, part.start - (part.end - part.middle));
  uint32_t high = least(part.start, part.middle);
  const Item *const mirror = stage.item + (part.middle + part.start - 1);
  while (low < high) {
    const uint32_t a = (low + high) / 2;
    if (order.before(*(mirror - a), stage.item[a]))
      high = a;
    else
      low = a + 1;
  }
  return low;
}

/* Reads stop at the last item of the runs, so `before` sees only real items and needs no branch. */
DEVICE void merge_serially(const Order &order, const Stage &stage, const MergePart &part,
                           uint32_t a, uint32_t a_end, uint32_t b_end, Item (&merged)[ITEMS]) {
  constexpr uint32_t SIZE = sizeof(Item);
  const uint32_t last = (part.end - 1) * SIZE;
  const auto item_at = [&](uint32_t offset) INLINED {
    return *(const Item *)((const char *)stage.item + min(offset, last));
  };
  uint32_t b = (part.middle + part.start - a) * SIZE;
  a *= SIZE, a_end *= SIZE, b_end *= SIZE;
  Item x = item_at(a), y = item_at(b);
#pragma unroll
  for (unsigned j = 0; j < ITEMS; j++) {
    const bool takes_b = (b < b_end) & ((a >= a_end) | order.before(y, x));
    merged[j] = pick_item(takes_b, y, x);
    if (j + 1 == ITEMS) break;
    const Item loaded = item_at((takes_b ? b : a) + SIZE);
    set_if(takes_b, b, b, gridDim.y, SIZE);
    set_if(!takes_b, a, a, gridDim.y, SIZE);
    set_if(takes_b, y, loaded, gridDim.y);
    set_if(!takes_b, x, loaded, gridDim.z);
  }
}

/* All threads of the warp or block call this, once the runs are visible to them. Under a `less`
 * that is no order, the threads' splits may not fit together. The items then stay as they are. */
DEVICE void merge(const Order &order, Stage &stage, const MergePart &part, bool in_warp) {
  const uint32_t a = part.count ? find_split(order, stage, part) : 0;
  uint32_t a_end = part.middle, b_end = part.end;
  bool misfits = false;
  if constexpr (STRAKE_HAS_LESS) {
    stage.split[threadIdx.x] = a;
    synchronize(in_warp);
    const uint32_t stop = part.start + part.count;
    if (part.count && stop < part.end) a_end = stage.split[threadIdx.x + 1];
    b_end = part.middle + stop - a_end;
    misfits = part.count && a_end - a > part.count;
  }
  Item merged[ITEMS];
  if (part.count) merge_serially(order, stage, part, a, a_end, b_end, merged);
  if constexpr (STRAKE_HAS_LESS) {
    if (synchronize_any(in_warp, misfits)) return;
  } else {
    synchronize(in_warp);
  }
  if (!part.count) return;
  Item *const to = stage.item + part.start;
  const uint32_t made = (1u << part.count) - 1; /* one instruction tests several of its bits */
#pragma unroll
  for (unsigned j = 0; j < ITEMS; j++)
    if (made & 1u << j) to[j] = merged[j];
}
