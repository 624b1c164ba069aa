#include "backend/jit/compile_time.h"

#include "backend/jit/source/survey.h"
#include "policy/arithmetic.h"

/* A bound on the scalars in one item of each view, if no struct has over `most`. */
static size_t count_scalars(const strake_view_shape *views, size_t count, size_t most) {
  size_t scalars = 0;
  for (size_t k = 0; k < count; k++) scalars += strake_min(strake_type_size(views[k].type), most);
  return scalars;
}

/* If so, the compiler drops the rest of each input, which a loop would have to copy. A large result
 * may be a whole input. */
static bool reads_few_scalars(const strake_binding *binding, strake_declarations *declared) {
  enum { SMALL_RESULTS = 64 };
  const strake_binding_shape *shape = &binding->shape;
  if (shape->accumulator && strake_type_size(shape->accumulator) > SMALL_RESULTS) return false;
  if (!shape->moves && count_scalars(shape->out, shape->outputs, SIZE_MAX) > SMALL_RESULTS)
    return false;
  strake_survey survey = {0};
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++)
    if (binding->strings[role]) strake_survey_function(declared, binding->strings[role], &survey);
  return !survey.reads_any_field;
}

/* Up to these limits, a struct compiles in a few seconds and may stay in registers. A transform of
 * few arrays copies it in fewer places than most calls do. So does a scan of a large accumulator,
 * which travels as opaque vectors. */
strake_struct_limits strake_looped_above(const strake_binding *binding,
                                         strake_declarations *declared) {
  enum { FEWEST_SCALARS = 32, CALL_SCALARS = 768 };
  const strake_binding_shape *shape = &binding->shape;
  const bool has_wide_keys = count_scalars(shape->key, shape->keys, SIZE_MAX) > 64;
  const bool copies_often =
      shape->ordered || shape->inputs + shape->outputs > 3 ||
      (shape->accumulator ? has_wide_keys || strake_type_size(shape->accumulator) <= 128
                          : shape->keys);
  strake_struct_limits limits = {copies_often ? 256 : 512, copies_often ? 128 : 256};

  if (reads_few_scalars(binding, declared)) return limits;

  /* The time follows all the scalars that the call's functions take. */
  const char *const *has = binding->strings;
  const size_t readers = (has[STRAKE_ROLE_WHEN] && has[STRAKE_ROLE_FN]) ||
                                 (has[STRAKE_ROLE_MAP] && has[STRAKE_ROLE_FINISH])
                             ? 2
                             : 1;
  while (limits.scalars > FEWEST_SCALARS &&
         readers * count_scalars(shape->in, shape->inputs, limits.scalars) +
                 count_scalars(shape->out, shape->outputs, limits.scalars) >
             CALL_SCALARS)
    limits.scalars /= 2;
  return limits;
}

/* A host kernel calls `op` or `less` in dozens of places. The C compiler takes a function of loops
 * for a small one, inlines it at each, and only then unrolls it. */
bool strake_has_heavy_operator(const strake_binding *binding, strake_declarations *declared) {
  enum { FEW_SCALARS = 9 };
  const char *less = binding->strings[STRAKE_ROLE_LESS];
  const char *name = less ? less : binding->strings[STRAKE_ROLE_OP];
  if (!name) return false;
  strake_survey survey = {0};
  strake_survey_function(declared, name, &survey);
  const strake_type type = less ? binding->shape.ordered : binding->shape.accumulator;
  const bool is_large =
      strake_type_size(type) > FEW_SCALARS * strake_min(strake_type_align(type), 4);
  if (less) return survey.loops + is_large > 1;
  /* A sum of two matrices has two loops, but is only a few vector instructions. */
  return is_large && survey.loops + survey.multiplies > 2;
}
