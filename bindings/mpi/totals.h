/* Finds the totals of a part's blocks, in at most four calls and two copies. */
#ifndef STRAKE_MPI_TOTALS_H
#define STRAKE_MPI_TOTALS_H

#include "part.h"

/* Without `with_tail`, only the full blocks. A part that takes any order has one total. Loads them
 * into `algebra`, and sets the count and totals of `own`. A warm-up policy gives none. */
strake_status strake_find_totals(const strake_part *part, bool with_tail, strake_scratch *scratch,
                                 strake_algebra *algebra, strake_blocks *own, bool *is_warm_up);

#endif
