/* Transforms one item of a segment. Follows items.h. */
#define STRAKE_LOCATE_ARRAY(item)
#define STRAKE_LOCATE_STRIDED(item)
#define STRAKE_LOCATE_VALUE(item)
#define STRAKE_LOCATE_INDEX(item)
#define STRAKE_LOCATE_POINTER(item)
#define STRAKE_LOCATE_SEGMENT(item) item = segment;
#define STRAKE_LOCATE_POSITION(item) item = i - start;
#define STRAKE_LOCATE(k, KIND) STRAKE_LOCATE_##KIND(items.STRAKE_ITEM(k))

STRAKE_INLINE strake_inputs strake_read_in_segment(const strake_view *in, size_t i,
                                                   uint64_t segment, uint64_t start) {
  strake_inputs items = strake_read_inputs(in, i);
  STRAKE_INPUTS(STRAKE_LOCATE)
  return items;
}

STRAKE_INLINE void strake_transform_item(const strake_view *in, const strake_view *out, size_t i,
                                         uint64_t segment, uint64_t start) {
  const strake_inputs items = strake_read_in_segment(in, i, segment, start);
  if (strake_when(items)) strake_write_outputs(out, i, strake_apply(items));
}
