/* The comparer for a user's `less`. A key is held by its address, so only what `less` uses is read.
 */
typedef struct strake_comparer {
  size_t size;
  const strake_inputs *context;
} strake_comparer;

typedef const strake_key *strake_held;

STRAKE_INLINE strake_held strake_hold(strake_comparer comparer, const char *key) {
  return (strake_held)key;
}

STRAKE_INLINE bool strake_before(strake_comparer comparer, strake_held a, strake_held b) {
  return strake_less(*a, *b, comparer.context);
}
