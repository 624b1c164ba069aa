/* Whether a select keeps item i, which is above 0 if there are keys. Follows items.h. */
#if STRAKE_HAS_KEYS
#define STRAKE_READ_KEY(k, KIND) keys.STRAKE_ITEM(k) = STRAKE_AT_##KIND(strake_key##k, in[k], i);

STRAKE_INLINE strake_keys strake_keys_at(const strake_view *in, size_t i) {
  strake_keys keys = STRAKE_ZERO;
  STRAKE_KEYS(STRAKE_READ_KEY)
  return keys;
}

/* In place, item i - 1 has been overwritten only if by itself. */
STRAKE_INLINE int strake_is_kept(const strake_view *in, size_t i) {
  return !strake_equal(strake_keys_at(in, i - 1), strake_keys_at(in, i));
}
#else
STRAKE_INLINE int strake_is_kept(const strake_view *in, size_t i) {
  return strake_when(strake_read_inputs(in, i));
}
#endif
