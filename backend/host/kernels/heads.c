#define STRAKE_READ_KEY(k, KIND) items.STRAKE_ITEM(k) = STRAKE_AT_##KIND(strake_key##k, keys[k], i);

STRAKE_INLINE strake_keys strake_keys_at(const strake_view *keys, size_t i) {
  strake_keys items;
  STRAKE_KEYS(STRAKE_READ_KEY)
  return items;
}

/* A strake_head_loop for the user's `equal`. */
static void strake_run(const strake_view *keys, size_t key_count, size_t first, size_t count,
                       uint8_t *restrict heads) {
  if (first == 0 && count) heads[0] = 1;
  for (size_t i = first + (first == 0); i < first + count; i++)
    heads[i - first] = !strake_equal(strake_keys_at(keys, i - 1), strake_keys_at(keys, i));
}

STRAKE_EXPORT void (*const strake_kernel)(const strake_view *, size_t, size_t, size_t,
                                          uint8_t *) = strake_run;
