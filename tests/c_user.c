#include "c_user.h"

/* clang-format off */
STRAKE_SHARED_SOURCE(affine_source,
  typedef struct { uint32_t a, b; } affine;
  static affine compose(affine f, affine g) { return (affine){f.a * g.a, f.b * g.a + g.b}; }
);
/* clang-format on */

strake_status c_saxpy(strake_policy *policy, size_t n, float a, const float *x, float *y) {
  const char *source = STRAKE_SOURCE(float saxpy(float a, float x, float y) { return a * x + y; });
  return strake_transform(policy, &(strake_transform_args){.n = n,
                                                           .source = source,
                                                           .fn = "saxpy",
                                                           .in = {strake_value(STRAKE_F32, &a),
                                                                  strake_array(STRAKE_F32, x),
                                                                  strake_array(STRAKE_F32, y)},
                                                           .out = {strake_array(STRAKE_F32, y)}});
}

strake_status c_row_offsets(strake_policy *policy, size_t rows, const int32_t *lengths,
                            int64_t *offsets, int64_t *entries) {
  return strake_scan(policy, &(strake_scan_args){.n = rows,
                                                 .in = {strake_array(STRAKE_I32, lengths)},
                                                 .out = strake_array(STRAKE_I64, offsets),
                                                 .total = strake_result(STRAKE_I64, entries),
                                                 .exclusive = true});
}

strake_status c_compose(strake_policy *policy, size_t n, void *maps, uint32_t *by_policy,
                        uint32_t *by_host) {
  const affine step = {3, 1};
  affine all = step;
  for (size_t i = 1; i < n; i++) all = compose(all, step);
  *by_host = all.a * 2 + all.b;

  strake_type type = 0;
  strake_status status = strake_type_define("affine", sizeof(affine), _Alignof(affine), &type);
  if (status == STRAKE_OK) status = strake_fill_n(policy, maps, n, &step, sizeof step);
  if (status != STRAKE_OK) return status;
  affine total = {0};
  status = strake_scan(policy, &(strake_scan_args){.n = n,
                                                   .source = affine_source,
                                                   .op = "compose",
                                                   .in = {strake_array(type, maps)},
                                                   .out = strake_array(type, maps),
                                                   .total = strake_result(type, &total)});
  *by_policy = total.a * 2 + total.b;
  return status;
}
