/* A top-k's segments, and storing an item that was chosen.
 *   KEY_BYTES */
using Job = strake_top_k_arguments;
using Code = Register<KEY_BYTES>;

struct Span {
  size_t first, length;
};

DEVICE char *item_of(const strake_column &column, size_t i) {
  return column.data + (int64_t)i * column.stride;
}

DEVICE uint64_t integer_at(const strake_column &column, size_t i) {
  const char *from = item_of(column, i);
  return column.bytes == 8   ? *(const uint64_t *)from
         : column.bytes == 4 ? *(const uint32_t *)from
         : column.bytes == 2 ? *(const uint16_t *)from
                             : *(const uint8_t *)from;
}

/* At most n, whatever the offsets hold. */
DEVICE size_t segment_start(const Job &job, size_t segment) {
  if (job.limit.bytes) return segment ? limited(job.n, job.limit) : 0;
  if (!job.offsets.bytes) return segment == job.segments ? job.n : segment * job.row_length;
  const uint64_t sign = (uint64_t)job.offsets_are_signed << (8 * job.offsets.bytes - 1);
  return least<size_t>((integer_at(job.offsets, segment) ^ sign) - sign - job.offset_base, job.n);
}

DEVICE Span span_of(const Job &job, size_t segment) {
  const size_t first = segment_start(job, segment);
  return {first, most(segment_start(job, segment + 1), first) - first};
}

template <unsigned BYTES>
DEVICE void copy_units(char *to, const char *from, uint32_t bytes) {
#pragma unroll 1
  for (uint32_t i = 0; i < bytes; i += BYTES)
    *(Unit<BYTES> *)(to + i) = *(const Unit<BYTES> *)(from + i);
}

/* Wrong offsets can leave junk in `position`. */
DEVICE void store_item(const Job &job, size_t to, Span span, size_t position) {
  position = least(position, span.length - 1);
  const size_t index = span.first + position;
  if (job.top_keys.bytes)
    copy_units<KEY_BYTES>(item_of(job.top_keys, to), item_of(job.keys, index), KEY_BYTES);
  const strake_column &out = job.top_values;
  if (!out.bytes) return;
  char *value = item_of(out, to);
  const char *from = item_of(job.values, index);
  if (job.value_unit == 0)
    store_number({value, 0, out.bytes}, 0, job.counts_from_segment ? position : index);
  else if (job.value_unit >= 8)
    copy_units<8>(value, from, out.bytes);
  else if (job.value_unit == 4)
    copy_units<4>(value, from, out.bytes);
  else
    copy_units<1>(value, from, out.bytes);
}
