#include "backend/host/differences.h"

#include <string.h>

#include "backend/host/kernel.h"
#include "backend/jit/kernels/numeric.h"
#include "embedded.h"
#include "policy/error.h"
#include "policy/types.h"

static const char *const files[] = {strake_text_host_items, strake_text_host_differences, NULL};
static const strake_kernel_text text = {.name = "host adjacent_difference", .files = files};

#define REAL_OPERATORS(X, ...) \
  X(ADD, __VA_ARGS__)          \
  X(SUBTRACT, __VA_ARGS__) X(MULTIPLY, __VA_ARGS__) X(MIN, __VA_ARGS__) X(MAX, __VA_ARGS__)
#define INTEGER_OPERATORS(X, ...) \
  REAL_OPERATORS(X, __VA_ARGS__) X(AND, __VA_ARGS__) X(OR, __VA_ARGS__) X(XOR, __VA_ARGS__)

/* X(OP, TYPE, its name, its operators' family, and how it is loaded and stored) */
// clang-format off
#define EVERY_LOOP(X)                                                                      \
  INTEGER_OPERATORS(X, I8, i8, INTEGER, , ) INTEGER_OPERATORS(X, U8, u8, INTEGER, , )     \
  INTEGER_OPERATORS(X, I16, i16, INTEGER, , ) INTEGER_OPERATORS(X, U16, u16, INTEGER, , ) \
  INTEGER_OPERATORS(X, I32, i32, INTEGER, , ) INTEGER_OPERATORS(X, U32, u32, INTEGER, , ) \
  INTEGER_OPERATORS(X, I64, i64, INTEGER, , ) INTEGER_OPERATORS(X, U64, u64, INTEGER, , ) \
  REAL_OPERATORS(X, F32, f32, F32, , ) REAL_OPERATORS(X, F64, f64, F64, , )               \
  REAL_OPERATORS(X, F16, f16, F32, strake_widen_f16, strake_narrow_f16)                   \
  REAL_OPERATORS(X, BF16, bf16, F32, strake_widen_bf16, strake_narrow_bf16)
// clang-format on

/* The compiler makes a vector loop for arrays, where it knows the strides. */
// NOLINTBEGIN(bugprone-macro-parentheses): load and store are functions or nothing
#define DEFINE_LOOP(OP, TYPE, name, FAMILY, load, store)                                        \
  static inline void OP##_##name##_by(const char *restrict in, int64_t in_stride,               \
                                      char *restrict out, int64_t out_stride, int64_t first,    \
                                      int64_t end) {                                            \
    typedef strake_##name item;                                                                 \
    for (int64_t i = first; i < end; i++)                                                       \
      *(item *)(out + i * out_stride) =                                                         \
          store(STRAKE_##FAMILY##_##OP(item, load(*(const item *)(in + i * in_stride)),         \
                                       load(*(const item *)(in + (i - 1) * in_stride))));       \
  }                                                                                             \
  static void OP##_##name(strake_view in, strake_view out, size_t first, size_t end) {          \
    const int64_t size = sizeof(strake_##name);                                                 \
    if (in.stride == size && out.stride == size)                                                \
      OP##_##name##_by(in.data, size, out.data, size, (int64_t)first, (int64_t)end);            \
    else                                                                                        \
      OP##_##name##_by(in.data, in.stride, out.data, out.stride, (int64_t)first, (int64_t)end); \
  }
// NOLINTEND(bugprone-macro-parentheses)
EVERY_LOOP(DEFINE_LOOP)

#define LIST_LOOP(OP, TYPE, name, ...) [STRAKE_##TYPE][STRAKE_OP_##OP] = OP##_##name,
static strake_difference_loop *const built_in[][STRAKE_OP_SUBTRACT + 1] = {EVERY_LOOP(LIST_LOOP)};

strake_status strake_differences_prepare(const strake_policy *policy,
                                         const strake_adjacent_difference_job *job,
                                         strake_differences *differences) {
  differences->job = job;
  if (!job->user_op) {
    differences->loop = built_in[job->out.type][job->op];
    return STRAKE_OK;
  }
  strake_kernel_request request = {.key = {.text = &text}};
  strake_bind_adjacent_difference(job, &request.binding);
  const void *kernel;
  STRAKE_TRY(strake_host_kernel(policy, &request, &kernel));
  differences->loop = *(strake_difference_loop *const *)kernel;
  return STRAKE_OK;
}

void strake_differences_run(const strake_differences *differences, size_t first, size_t count) {
  const strake_adjacent_difference_job *job = differences->job;
  if (count == 0) return;
  if (first == 0) memcpy(job->out.data, job->in.data, strake_type_size(job->out.type));
  differences->loop(job->in, job->out, first ? first : 1, first + count);
}
