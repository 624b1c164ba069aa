/* Compares keys that stay in memory. A large key's `less` is a long loop, as a rule, and unrolled
 * at every comparison it would take minutes to compile. */
#if STRAKE_HAS_LESS
__noinline__ __device__ bool less_by_call(const strake_key *a, const strake_key *b,
                                          const strake_inputs *context) {
  /* Or the compiler has each caller load the keys, and pass them byte by byte. */
  asm("" : "+l"(a), "+l"(b));
  return strake_less(*a, *b, context);
}

DEVICE bool less_in_place(const strake_key &a, const strake_key &b, const strake_inputs &context) {
  return sizeof a > 32 ? less_by_call(&a, &b, &context) : strake_less(a, b, &context);
}
#endif
