/* What the scan kernels share: their forms, their parameters and their starting value. */
enum { WHOLE, LONG_ROWS, SHORT_ROWS, BY_KEY, BY_OFFSET };

constexpr bool IS_REDUCTION = !STRAKE_HAS_OUT && !STRAKE_HAS_FINISH;

using InitView = VIEW_TYPE(STRAKE_INIT_KIND, strake_init);
using MarkView = STRIDED_View<char>; /* keys or offsets */

#define SCAN_PARAMETERS                                    \
  const __grid_constant__ strake_scan_arguments arguments, \
      const __grid_constant__ InitView init VIEW_PARAMETERS

#if !STRAKE_HAS_AT
using TotalView = STRIDED_View<strake_total>;

DEVICE TotalView totals_of(const strake_scan_arguments &arguments) {
  return {arguments.totals, arguments.total_stride};
}
#endif

/* What an empty prefix is stored as. */
DEVICE strake_acc empty_prefix(const InitView &init) {
#if STRAKE_HAS_INIT
  return strake_from_init(init[0]);
#else
  return strake_identity();
#endif
}

/* Without an initial value, a built-in operator starts from one that changes no bit: for a real
 * sum that is -0.0. A user's operator never sees it. */
DEVICE strake_acc starting_value(const InitView &init) {
#if STRAKE_HAS_INIT || STRAKE_HAS_USER_OP
  return empty_prefix(init);
#else
  return strake_identity() == 0 ? -strake_identity() : strake_identity();
#endif
}

/* A thread's items outside [from, to) are breaks. */
struct BreaksOutside {
  unsigned from, to;
  DEVICE bool any(unsigned first, unsigned count) const {
    return first < from || first + count > to;
  }
};
