#include <string.h>

#include "algorithms/arguments.h"
#include "algorithms/locate.h"
#include "algorithms/scan.h"
#include "policy/compiler.h"
#include "policy/error.h"
#include "policy/struct_size.h"
#include "policy/trace.h"

strake_status strake_reduce_sized(strake_policy *policy, const strake_reduce_args *args,
                                  size_t size) {
  STRAKE_TRACE("strake_reduce");
  STRAKE_DIVERT_TO_COMPILER(reduce, policy, args, size);
  if (!policy) return STRAKE_INVALID("policy is NULL");
  strake_reduce_args given;
  STRAKE_TRY(STRAKE_READ_ARGS(args, size, &given, offsetof(strake_reduce_args, limit)));
  if (!given.out.kind && !given.at.kind) return STRAKE_INVALID("out is not set");
  if (!given.map && given.in[1].kind) return STRAKE_INVALID("in[1] is set, but map is NULL");
  strake_scan_args scan = {.n = given.n,
                           .source = given.source,
                           .map = given.map,
                           .op = given.op,
                           .init = given.init,
                           .total = given.out,
                           .accumulator = given.accumulator ? given.accumulator : given.out.type,
                           .row_length = given.row_length,
                           .offsets = given.offsets,
                           .segments = given.segments,
                           .limit = given.limit,
                           .offset_base = given.offset_base};
  memcpy(scan.in, given.in, sizeof scan.in);
  if (given.at.kind) return strake_run_locate(policy, scan, given.at);
  if (given.at.data || given.at.type) return STRAKE_INVALID("at: the view's kind is not set");
  return strake_run_scan(policy, &scan, size <= offsetof(strake_reduce_args, limit), "out");
}
