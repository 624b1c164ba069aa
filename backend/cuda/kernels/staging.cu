/* A warp moves bytes between global memory and its own part of shared memory, at any alignment.
 * No byte outside an array is touched. */

/* On sm_120 a copy to the cluster's space is a call into the driver. */
#if __CUDA_ARCH__ >= 1200
#define BULK_SPACE "shared::cta"
#else
#define BULK_SPACE "shared::cluster"
#endif
enum { LOAD_PLAIN, LOAD_ASYNC, LOAD_BULK };

DEVICE uint32_t shared_address(const void *pointer) { return __cvta_generic_to_shared(pointer); }

/* Call copy() `copies` times, then wait(). Every lane makes each call. */
class WarpLoader {
 public:
  DEVICE WarpLoader(uint64_t *barrier, unsigned copies) : barrier(shared_address(barrier)) {
    if constexpr (LOAD == LOAD_BULK)
      if (lane_id() == 0)
        asm volatile(
            "mbarrier.init.shared.b64 [%0], %1;"
            "fence.proxy.async.shared::cta;" ::"r"(this->barrier),
            "r"(copies)
            : "memory");
  }

  /* Puts `bytes` of the array [begin, end) from `from` at stage + from % 16, and may write up to 15
   * bytes on either side of them. */
  DEVICE void copy(char *stage, const char *from, unsigned bytes, const char *begin,
                   const char *end) const {
    if (((unsigned)(uintptr_t)from | bytes) % 16 == 0) return copy_vectors(stage, from, bytes);
    const int head = (uintptr_t)from % 16, stop = bytes ? head + bytes : 0;
    const char *origin = from - head;
    const int whole_from = origin < begin ? 16 : 0;
    const int whole_to = (origin + (stop + 15 & ~15) > end ? stop : stop + 15) & ~15;
    copy_vectors(stage + whole_from, origin + whole_from, most(whole_to - whole_from, 0));

    const int at = lane_id() < 16 ? lane_id() : most(whole_to, whole_from) + lane_id() - 16;
    if (at >= head && at < stop && (lane_id() >= 16 || at < whole_from)) stage[at] = origin[at];
  }

  DEVICE void wait() const {
    if constexpr (LOAD == LOAD_ASYNC) asm volatile("cp.async.wait_all;" ::: "memory");
    __syncwarp();
    if constexpr (LOAD == LOAD_BULK)
      asm volatile(
          "{ .reg .pred arrived;"
          "WAIT: mbarrier.try_wait.parity.shared.b64 arrived, [%0], 0;"
          "@!arrived bra WAIT; }" ::"r"(barrier)
          : "memory");
  }

 private:
  uint32_t barrier;

  DEVICE void copy_vectors(char *to, const char *from, unsigned bytes) const {
    if constexpr (LOAD == LOAD_BULK) {
      if (lane_id() != 0) return;
      asm volatile("mbarrier.arrive.expect_tx.shared.b64 _, [%0], %1;" ::"r"(barrier), "r"(bytes)
                   : "memory");
      if (bytes)
        asm volatile("cp.async.bulk." BULK_SPACE
                     ".global.mbarrier::complete_tx::bytes [%0], [%1], %2, "
                     "[%3];" ::"r"(shared_address(to)),
                     "l"(from), "r"(bytes), "r"(barrier)
                     : "memory");
    } else if constexpr (LOAD == LOAD_ASYNC) {
#pragma unroll 4
      for (unsigned at = 16 * lane_id(); at < bytes; at += 512)
        asm volatile("cp.async.cg.shared.global [%0], [%1], 16;" ::"r"(shared_address(to + at)),
                     "l"(from + at)
                     : "memory");
    } else {
      constexpr unsigned BATCH = 8;
#pragma unroll 1
      for (unsigned at = 16 * lane_id(); at < bytes; at += BATCH * 512) {
        uint4 vector[BATCH];
#pragma unroll
        for (unsigned i = 0; i < BATCH; i++)
          if (at + 512 * i < bytes) vector[i] = *(const uint4 *)(from + at + 512 * i);
#pragma unroll
        for (unsigned i = 0; i < BATCH; i++)
          if (at + 512 * i < bytes) *(uint4 *)(to + at + 512 * i) = vector[i];
      }
    }
  }
};

/* Asks L2 for `bytes`, a multiple of 16, from the first 16-byte boundary at or after `from`. */
DEVICE void prefetch_bytes(uintptr_t from, unsigned bytes) {
  if constexpr (LOAD == LOAD_BULK)
    asm volatile("cp.async.bulk.prefetch.L2.global [%0], %1;" ::"l"(from + 15 & ~15ul), "r"(bytes));
}

/* Moves the BYTES at stage + shift down to `stage`. */
template <unsigned BYTES, unsigned ALIGNMENT>
DEVICE void remove_shift(char *stage, unsigned shift) {
  constexpr unsigned BATCH = BYTES % 1024 ? 1 : 2;
#pragma unroll 1
  for (unsigned start = 0; start < BYTES; start += BATCH * 512) {
    const unsigned at = start + 16 * lane_id();
    const bool is_inside = BYTES % 512 == 0 || at < BYTES;
    Vector vector[BATCH];
#pragma unroll
    for (unsigned i = 0; i < BATCH; i++)
      if (is_inside) vector[i] = load_shifted<Vector, ALIGNMENT>(stage + at + 512 * i + shift);
    __syncwarp();
#pragma unroll
    for (unsigned i = 0; i < BATCH; i++)
      if (is_inside) store_wide(stage + at + 512 * i, vector[i]);
  }
}

/* Copies `bytes`, usually FULL_BYTES, out of `stage`, which is aligned and has 16 to spare. */
template <unsigned FULL_BYTES, unsigned ALIGNMENT>
DEVICE void store_staged(char *to, const char *stage, unsigned bytes) {
  if (FULL_BYTES % 512 == 0 && bytes == FULL_BYTES && (uintptr_t)to % 32 == 0) {
#pragma unroll
    for (unsigned start = 0; start < FULL_BYTES; start += 512)
      ((uint4 *)(to + start))[lane_id()] = ((const uint4 *)(stage + start))[lane_id()];
    return;
  }
  const int head = least<unsigned>(-(uintptr_t)to % 16, bytes);
  const int tail = head + (bytes - head & ~15);
  /* Starting from a line's boundary, each store of the warp fills whole sectors. */
#pragma unroll 2
  for (int at = head - (int)((uintptr_t)(to + head) % 128) + 16 * lane_id(); at < tail; at += 512)
    if (at >= head) store_wide(to + at, load_shifted<Vector, ALIGNMENT>(stage + at));
  const int at = lane_id() < 16 ? lane_id() : tail + lane_id() - 16;
  if (at < (lane_id() < 16 ? head : bytes)) to[at] = stage[at];
}
