#include "backend/cuda/plan_tile_search.h"

#include "embedded.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum { OFFSET_BYTES, STRIDED_OFFSETS };
enum { SEARCH_THREADS = 128 };

static const strake_kernel_text text = {
    "cuda search for tiles",
    (const char *const[]){strake_text_cuda_bytes, strake_text_cuda_early_start,
                          strake_text_cuda_segment_starts, strake_text_cuda_find_tile_segments,
                          NULL},
    {STRAKE_CONSTANT(OFFSET_BYTES), STRAKE_CONSTANT(STRIDED_OFFSETS)}};

size_t strake_plan_tile_search(strake_cuda_plan *plan, strake_view offsets,
                               strake_offset_arguments *arguments) {
  strake_launch *search = strake_plan_kernel(plan, &text);
  search->request.key.constants[OFFSET_BYTES] = (uint32_t)strake_type_size(offsets.type);
  search->request.key.constants[STRIDED_OFFSETS] = offsets.kind == STRAKE_VIEW_STRIDED;
  search->threads = SEARCH_THREADS;
  search->blocks = (uint32_t)strake_divide_up((size_t)arguments->tiles + 1, SEARCH_THREADS);
  strake_launch_pass(search, arguments, sizeof *arguments);
  return strake_plan_workspace(plan, (void *)&arguments->tile_segments,
                               ((size_t)arguments->tiles + 1) * sizeof *arguments->tile_segments);
}
