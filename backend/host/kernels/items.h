/* Reads and writes item i of a job's views. Follows the binding. */

#define STRAKE_AT_ARRAY(T, view, i) ((T *)(view).data)[i]
#define STRAKE_AT_STRIDED(T, view, i) (*(T *)((char *)(view).data + (int64_t)(i) * (view).stride))
#define STRAKE_AT_VALUE(T, view, i) (*(T *)(view).data)
#define STRAKE_AT_INDEX(T, view, i) ((T)(i))
#define STRAKE_AT_POINTER(T, view, i) ((T)(view).data)
#define STRAKE_AT_SEGMENT(T, view, i) ((T)0)
#define STRAKE_AT_POSITION(T, view, i) ((T)(i))

#define STRAKE_READ(k, KIND) items.STRAKE_ITEM(k) = STRAKE_AT_##KIND(strake_in##k, in[k], i);
#define STRAKE_WRITE(k, KIND) STRAKE_AT_##KIND(strake_out##k, out[k], i) = items.STRAKE_ITEM(k);

/* The compiler drops the loads of items that go unused. */
STRAKE_INLINE strake_inputs strake_read_inputs(const strake_view *in, size_t i) {
  strake_inputs items = STRAKE_ZERO;
  STRAKE_INPUTS(STRAKE_READ)
  return items;
}

STRAKE_INLINE void strake_write_outputs(const strake_view *out, size_t i, strake_outputs items) {
  STRAKE_OUTPUTS(STRAKE_WRITE)
}
