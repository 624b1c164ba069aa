/* Finds an item's bin, which is `bins` if it is in none.
 *   RULE             STRAKE_BY_VALUE, and so on
 *   IS_F16, IS_BF16  of in[0] */
using Bin = STRAKE_EITHER(TABLE == STRAKE_NO_TABLE, uint64_t, uint32_t);

template <class Stored>
DEVICE auto widened(Stored x) {
  if constexpr (IS_F16)
    return strake_widen_f16(x);
  else if constexpr (IS_BF16)
    return strake_widen_bf16(x);
  else
    return x;
}

struct Binner {
  const strake_histogram_arguments &job;
  const char *edges;
  int64_t edge_stride;

  /* The whole block calls this, and passes a barrier before it finds a bin. */
  template <class Stored = strake_in0>
  DEVICE void stage_edges(char *shared) {
    if (RULE != STRAKE_BY_EDGES || !job.edges_offset) return;
    Stored *copy = (Stored *)(shared + job.edges_offset);
    for (uint32_t b = threadIdx.x; b <= job.bins; b += THREADS)
      copy[b] = *(const Stored *)(edges + b * edge_stride);
    edges = (const char *)copy;
    edge_stride = sizeof(Stored);
  }

  template <class Stored>
  DEVICE Bin by_edges(Stored stored) const {
    const auto x = widened(stored);
    const auto edge = [&](Bin b) INLINED {
      return widened(*(const Stored *)(edges + (int64_t)b * edge_stride));
    };
    Bin bin = 0;
#pragma unroll 1
    for (Bin left = job.bins; left > 1; left -= left / 2)
      if (edge(bin + left / 2) <= x) bin += left / 2;
    return edge(bin) <= x && x < edge(bin + 1) ? bin : (Bin)job.bins;
  }

  /* A float compares with a double as it does with that double rounded up. */
  DEVICE bool is_in_range(float x) const {
    return (__double2float_ru(job.low) <= x) & (x < __double2float_ru(job.high));
  }
  template <class Number>
  DEVICE bool is_in_range(Number x) const {
    return (job.low <= (double)x) & ((double)x < job.high);
  }

  template <class Number>
  DEVICE Bin by_range(Number x) const {
    const double product = ((double)x - job.low) * job.real_bins;
    Bin bin;
    if constexpr (RULE == STRAKE_BY_DIVISION) {
      bin = least<uint64_t>(__double2ull_rz(product / job.width), job.bins - 1);
    } else {
      /* Markstein's correction by the exact remainder gives the correctly rounded quotient. */
      const double estimate = product * job.reciprocal;
      const double quotient = fma(fma(-estimate, job.width, product), job.reciprocal, estimate);
      /* The sum's low word is the quotient's floor, for less than a conversion costs. */
      bin = least<Bin>((uint32_t)__double2loint(__dadd_rz(fabs(quotient), 0x1p52)), job.bins - 1);
    }
    return is_in_range(x) ? bin : (Bin)job.bins;
  }

  template <class Integer>
  DEVICE Bin by_value(Integer x) const {
    if constexpr (sizeof x <= 4 && sizeof(Bin) == 4) return least<Bin>(x, job.bins);
    return least<uint64_t>(x, job.bins);
  }

  template <class Inputs>
  DEVICE Bin operator()(const Inputs &items) const {
    if constexpr (RULE == STRAKE_BY_FUNCTION)
      return by_value(strake_bin(items));
    else if constexpr (RULE == STRAKE_BY_VALUE)
      return by_value(items.STRAKE_ITEM(0));
    else if constexpr (RULE == STRAKE_BY_EDGES)
      return by_edges(items.STRAKE_ITEM(0));
    else
      return by_range(widened(items.STRAKE_ITEM(0)));
  }
};
