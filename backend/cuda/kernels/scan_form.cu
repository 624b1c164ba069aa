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

/* NVRTC takes a struct apart to pass it by value, at up to a second for each place that does so.
 * Between two addresses, an assignment stays a loop. */
constexpr bool IS_ASSIGNED_WHOLE = sizeof(strake_acc) > 64;

template <class View>
DEVICE void set_to_empty(strake_acc &prefix, const View &init) {
  if constexpr (IS_ASSIGNED_WHOLE && STRAKE_HAS_INIT)
    prefix = init[0];
  else
    prefix = empty_prefix(init);
}

/* Without an initial value, a built-in operator starts from one that changes no bit: for a real
 * sum that is -0.0. A user's operator never sees it. */
DEVICE void set_to_start(strake_acc &prefix, const InitView &init) {
#if STRAKE_HAS_INIT || STRAKE_HAS_USER_OP
  set_to_empty(prefix, init);
#else
  prefix = strake_identity() == 0 ? -strake_identity() : strake_identity();
#endif
}

template <class Total, class Prefix>
DEVICE void set_total(Total &&total, const Prefix &prefix) {
  if constexpr (IS_ASSIGNED_WHOLE && STRAKE_HAS_TOTAL)
    total = prefix;
  else
    total = strake_to_total(prefix);
}

template <class Total, class View>
DEVICE void set_empty_total(Total &&total, const View &init) {
  if constexpr (IS_ASSIGNED_WHOLE && STRAKE_HAS_TOTAL)
    set_to_empty(total, init);
  else
    total = strake_to_total(empty_prefix(init));
}

/* A thread's items outside [from, to) are breaks. */
struct BreaksOutside {
  unsigned from, to;
  DEVICE bool any(unsigned first, unsigned count) const {
    return first < from || first + count > to;
  }
};
