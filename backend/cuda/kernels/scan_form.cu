/* What the scan kernels share: their forms, their parameters and their starting value. */
enum { WHOLE, LONG_ROWS, SHORT_ROWS, BY_KEY, BY_OFFSET };

constexpr bool HAS_BREAKS = STRAKE_HAS_USER_OP || FORM == BY_KEY || FORM == BY_OFFSET;
constexpr bool IS_REDUCTION = !STRAKE_HAS_OUT && !STRAKE_HAS_FINISH;
using Staged = strake_acc;
#define LOADED_INPUTS STRAKE_MAP_INPUTS

struct Shape {
  size_t n;
  size_t row_length;
  size_t segments;
  size_t row_slot_bytes;
  uint32_t row_tiles;
  uint32_t prefetch_tiles;
};

using InitView = VIEW_TYPE(STRAKE_INIT_KIND, strake_init);
using TotalView = STRIDED_View<strake_total>;
using MarkView = STRIDED_View<char>; /* keys or offsets */

#define SCAN_PARAMETERS                                           \
  Shape shape, Scratch scratch, TotalView totals, MarkView marks, \
      const __grid_constant__ InitView init VIEW_PARAMETERS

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
