#include "algebra.h"

#include <string.h>

#include "try.h"

strake_status strake_algebra_combine(const strake_algebra *algebra, void *result,
                                     const void *earlier, const void *later) {
  char pair[2 * STRAKE_MAX_ACCUMULATOR_SIZE];
  memcpy(pair, earlier, algebra->size);
  memcpy(pair + algebra->size, later, algebra->size);
  TRY(strake_copy(algebra->policy, algebra->scratch, pair, 2 * algebra->size));
  return strake_reduce(algebra->policy,
                       &(strake_reduce_args){.n = 2,
                                             .source = algebra->source,
                                             .op = algebra->op,
                                             .in = {strake_array(algebra->type, algebra->scratch)},
                                             .out = strake_result(algebra->type, result)});
}

strake_status strake_algebra_convert(const strake_algebra *algebra, strake_view to,
                                     strake_view from) {
  return strake_reduce(algebra->policy,
                       &(strake_reduce_args){.source = algebra->source,
                                             .op = algebra->op,
                                             .in = {strake_array(algebra->type, algebra->scratch)},
                                             .out = to,
                                             .init = from,
                                             .accumulator = algebra->type});
}
