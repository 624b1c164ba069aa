/* Turns a reduction by min or max into one that also finds where its total is. It comes before any
 * file that uses the binding's accumulator. To the kernels that follow, it is a user's operator on
 * a struct. A run knows its own length, so no item needs its index, and `at` counts from the start
 * of whatever was reduced. */
#if STRAKE_HAS_AT
struct Located {
  strake_acc value;
  strake_place at, length;
};

template <class Integer>
STRAKE_INLINE Integer bits_of(Integer x) {
  return x;
}
STRAKE_INLINE uint32_t bits_of(float x) { return strake_f32_bits(x); }
STRAKE_INLINE uint64_t bits_of(double x) { return strake_f64_bits(x); }

STRAKE_INLINE Located strake_combine(Located earlier, Located later) {
  const strake_acc value = strake_combine(earlier.value, later.value);
  return {value, bits_of(value) == bits_of(earlier.value) ? earlier.at : earlier.length + later.at,
          earlier.length + later.length};
}

STRAKE_INLINE Located located_item(strake_inputs inputs) { return {strake_map(inputs), 0, 1}; }
STRAKE_INLINE Located located_identity() { return {strake_identity(), 0, 0}; }
STRAKE_INLINE Located strake_to_total(Located total) { return total; }
STRAKE_INLINE strake_outputs strake_finish(Located, strake_inputs) { return {}; }

/* Assigning to an item stores both parts. */
struct TotalView {
  const strake_scan_arguments &arguments;
  size_t i;
  TotalView operator[](size_t item) const { return {arguments, item}; }
  void operator=(const Located &total) const {
    if (arguments.totals)
      *(strake_total *)(arguments.totals + (int64_t)i * arguments.total_stride) =
          strake_to_total(total.value);
    store_number(arguments.at, i, total.at);
  }
};

STRAKE_INLINE TotalView totals_of(const strake_scan_arguments &arguments) { return {arguments, 0}; }

#define strake_acc Located
#define strake_total Located
#define strake_map located_item
#define strake_identity located_identity
#undef STRAKE_HAS_USER_OP
#define STRAKE_HAS_USER_OP 1
#undef STRAKE_ANY_ORDER
#define STRAKE_ANY_ORDER 0
#endif
