/* Where a block counts before it adds to the output. The whole block calls `clear` and `flush`, and
 * each thread calls `finish` after its last `add`. The plan gives a block under 2^32 items.
 *   TABLE   which of these
 *   BESIDE  STRAKE_READS_WEIGHTS if counters are sums */
using Counter = STRAKE_EITHER(BESIDE == STRAKE_READS_WEIGHTS, Sum, uint32_t);

DEVICE void add_shared(uint32_t *counter, uint32_t addend) { atomicAdd(counter, addend); }

/* By halves, since a 64-bit atomic in shared memory is a loop of compare-and-swaps. */
DEVICE void add_shared(unsigned long long *counter, unsigned long long addend) {
  const uint32_t low = addend, before = atomicAdd((uint32_t *)counter, low);
  const uint32_t high = (addend >> 32) + (before + low < low);
  if (high) atomicAdd((uint32_t *)counter + 1, high);
}

/* A counter for each bin, or for each value of a byte, and one more for items in no bin. With 32
 * copies each lane has a bank to itself. */
struct Table {
  const strake_histogram_arguments &job;
  Counter *counters;

  DEVICE void clear() const {
    for (uint32_t i = threadIdx.x; i * 16 < job.counters * (uint32_t)sizeof(Counter); i += THREADS)
      ((uint4 *)counters)[i] = {};
  }

  DEVICE void add(uint32_t slot, Counter addend) {
    char *own = (char *)(counters + (lane_id() & (job.copies - 1)));
    add_shared((Counter *)(own + slot * (job.copies * (uint32_t)sizeof(Counter))), addend);
  }

  DEVICE void finish() {}

  template <class BinOfSlot>
  DEVICE void flush(const BinOfSlot &bin_of) const {
    const uint32_t slots = TABLE == STRAKE_TABLE_OF_BYTES ? 256 : job.bins;
    for (uint32_t slot = threadIdx.x; slot < slots; slot += THREADS) {
      Counter sum = 0;
#pragma unroll 4
      for (uint32_t j = 0; j < job.copies; j++)
        sum += counters[slot * job.copies + ((j + lane_id()) & (job.copies - 1))];
      add_to_sum(job, bin_of(slot), sum);
    }
  }
};

/* For more bins than a table holds. Most additions go to the output, where those to one address
 * would queue. So a thread adds up a run of one bin itself, and the first bins to come, which are
 * likely the common ones, each claim a counter. Bins too many for a tag get only the runs. */
struct Cache {
  static constexpr uint32_t UNCLAIMED = ~0u;
  const strake_histogram_arguments &job;
  Counter *counters;
  Bin run_bin = job.bins;
  Counter run_sum = 0;

  DEVICE uint32_t *tags() const { return (uint32_t *)(counters + job.counters); }

  DEVICE void clear() const {
    for (uint32_t i = threadIdx.x; i < job.counters; i += THREADS) {
      counters[i] = 0;
      tags()[i] = UNCLAIMED;
    }
  }

  DEVICE void add(Bin bin, Counter addend) {
    if (bin != run_bin) {
      finish();
      run_bin = bin;
      run_sum = 0;
    }
    run_sum += addend;
  }

  DEVICE void finish() {
    if (run_bin == (Bin)job.bins) return;
    if constexpr (TABLE == STRAKE_CACHE_OF_BINS) {
      const uint32_t slot = __umulhi(run_bin * 0x9E3779B1u, job.counters);
      uint32_t tag = *(volatile uint32_t *)&tags()[slot];
      if (tag == UNCLAIMED) tag = atomicCAS(&tags()[slot], UNCLAIMED, (uint32_t)run_bin);
      if (tag == UNCLAIMED || tag == run_bin) return add_shared(&counters[slot], run_sum);
    }
    atomicAdd(sum_of(job, run_bin), (Sum)run_sum);
  }

  template <class BinOfSlot>
  DEVICE void flush(const BinOfSlot &) const {
    for (uint32_t i = threadIdx.x; i < job.counters; i += THREADS)
      add_to_sum(job, tags()[i], counters[i]);
  }
};

constexpr bool HAS_FULL_TABLE = TABLE == STRAKE_TABLE_OF_BINS || TABLE == STRAKE_TABLE_OF_BYTES;
using Counters = STRAKE_EITHER(HAS_FULL_TABLE, Table, Cache);
