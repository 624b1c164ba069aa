/* Where the segments of a transform start. Nothing here trusts the offsets' values.
 *   OFFSET_BYTES     in one offset
 *   STRIDED_OFFSETS  whether they are other than adjacent */
using Offset = STRAKE_EITHER(OFFSET_BYTES == 8, uint64_t, Unit<OFFSET_BYTES>);
/* The offsets' type holds n, so this does. */
using ItemIndex = STRAKE_EITHER(OFFSET_BYTES == 8, uint64_t, uint32_t);

struct SegmentStarts {
  const char *offsets;
  int64_t stride;
  Offset base;

  DEVICE explicit SegmentStarts(const strake_offset_arguments &given, size_t first_segment = 0)
      : stride(STRIDED_OFFSETS ? given.offset_stride : OFFSET_BYTES), base(given.offset_base) {
    offsets = given.offsets + (int64_t)first_segment * stride;
  }

  /* Arithmetic that wraps in the offsets' type suits either sign. */
  DEVICE ItemIndex operator[](size_t segment) const {
    return (Offset)(__ldg((const Offset *)(offsets + (int64_t)segment * stride)) - base);
  }

  /* The last segment from `low` to `high` that starts at or before the item, or else `low`. */
  DEVICE size_t segment_of(size_t item, size_t low, size_t high) const {
    while (low < high) {
      const size_t middle = high - (high - low) / 2;
      if ((*this)[middle] <= item)
        low = middle;
      else
        high = middle - 1;
    }
    return low;
  }
};
