#include "backend/compiler/variants.h"

#include "backend/compiler/search.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/types.h"

/* In units of the items' alignment, from a multiple of any. */
static const uint8_t offsets[] = {0, 1, 2, 3, 4, 6, 8, 12, 16, 32, 64, 128};

enum { GIVEN_STRIDE, NO_GAPS, ROUND_STRIDE, ODD_STRIDE, STRIDE_CHOICES };
enum { GIVEN_PLACE, OWN_PLACE, OTHER_PLACES };
enum { OFFSET, PLACE, STRIDE, VIEW_DIMENSIONS };

/* Views that share their items' bytes, or are fields of one struct, move together. */
typedef struct group {
  size_t leader;
  uintptr_t anchor; /* no member starts before it, and it has the alignment of all */
  size_t align;
  bool has_array, is_lone;
} group;

/* The dimensions are the sizes, the planner, the values, and three for each view in memory. */
typedef struct variants {
  strake_space space;
  strake_target *target;
  strake_call given;
  size_t view_count;
  strake_view views[STRAKE_MAX_CALL_VIEWS];
  group groups[STRAKE_MAX_CALL_VIEWS]; /* each view's leader, and for leaders the rest */
} variants;

static bool is_in_memory(strake_view view) {
  return strake_view_in_memory(view) && strake_type_size(view.type);
}

static size_t reach_of(strake_view view) {
  const size_t size = strake_type_size(view.type);
  return view.kind == STRAKE_VIEW_STRIDED ? strake_max(strake_magnitude(view.stride), size) : size;
}

static bool share_items(strake_view a, strake_view b) {
  const uintptr_t from = (uintptr_t)a.data, to = (uintptr_t)b.data;
  return from && (from <= to ? to - from < reach_of(a) : from - to < reach_of(b));
}

static void add_view(variants *self, strake_view view) {
  const size_t k = self->view_count++;
  self->views[k] = view;
  size_t first = 0;
  while (first < k && !share_items(self->views[first], view)) first++;
  self->groups[k] =
      (group){first < k ? self->groups[first].leader : k, UINTPTR_MAX, 1, false, true};
  group *joined = &self->groups[self->groups[k].leader];
  joined->align = strake_max(joined->align, strake_type_align(view.type));
  joined->anchor = strake_min(joined->anchor, (uintptr_t)view.data) & ~(joined->align - 1);
  joined->has_array |= view.kind == STRAKE_VIEW_ARRAY;
  joined->is_lone &= view.data == self->views[joined->leader].data;
}

/* With room on both sides for 2^40 items of any type. */
static uintptr_t home_of(size_t region, size_t choice, size_t align) {
  return ((2 * region + 1) << 53) + offsets[choice] * align;
}

static int64_t stride_of(strake_view view, const group *joined, size_t choice) {
  if (choice == GIVEN_STRIDE || !view.stride || joined->has_array) return view.stride;
  if (choice == NO_GAPS)
    return joined->is_lone ? (int64_t)strake_type_size(view.type) : view.stride;
  const size_t reach = strake_min(reach_of(view), STRAKE_MAX_TYPE_SIZE);
  return (int64_t)(strake_round_up(reach, 256) + (choice == ODD_STRIDE ? joined->align : 0));
}

/* `choices` has VIEW_DIMENSIONS for each view. */
static strake_view placed(const variants *self, const uint16_t *choices, size_t k) {
  strake_view view = self->views[k];
  const group *joined = &self->groups[self->groups[k].leader];
  const uint16_t *own = choices + VIEW_DIMENSIONS * k;
  const uint16_t *shared = choices + VIEW_DIMENSIONS * joined->leader;
  const uintptr_t address =
      own[PLACE] == OWN_PLACE
          ? home_of(STRAKE_MAX_CALL_VIEWS + k, own[OFFSET], strake_type_align(view.type))
          : home_of(joined->leader, shared[OFFSET], joined->align) + (uintptr_t)view.data -
                joined->anchor;
  view.data = (void *)address; /* NOLINT(performance-no-int-to-ptr): it is never used */
  view.stride = stride_of(view, joined, (own[PLACE] == OWN_PLACE ? own : shared)[STRIDE]);
  return view;
}

static void place_views(const variants *self, const uint16_t *choices,
                        const strake_call_parts *parts) {
  static const char zeros[STRAKE_MAX_TYPE_SIZE];
  for (size_t i = 0, k = 0; i < parts->view_count; i++) {
    strake_view *view = parts->views[i];
    /* A call on no items may have had no addresses. */
    if (!view->data && (view->kind == STRAKE_VIEW_VALUE || view->kind == STRAKE_VIEW_RESULT))
      view->data = (void *)zeros;
    if (!is_in_memory(*view)) continue;
    const size_t place = choices[VIEW_DIMENSIONS * k + PLACE];
    *view = placed(self, choices, k++);
    if (place >= OTHER_PLACES) view->data = placed(self, choices, place - OTHER_PLACES).data;
  }
}

enum { VALUE_DIMENSIONS = 2 };

static void list_values(const strake_call *call, uint16_t extents[VALUE_DIMENSIONS]) {
  const bool has_bits = call->kind == STRAKE_CALL_sort && call->args.sort.bits;
  const bool has_range =
      call->kind == STRAKE_CALL_histogram && call->args.histogram.low < call->args.histogram.high;
  extents[0] = has_bits ? 65 : has_range ? 3 : 1;
  extents[1] = has_bits ? 65 : 1;
}

static void set_values(strake_call *call, const uint16_t choices[VALUE_DIMENSIONS]) {
  if (call->kind == STRAKE_CALL_sort && choices[0]) call->args.sort.bits = choices[0];
  if (call->kind == STRAKE_CALL_sort && choices[1]) call->args.sort.low_bit = choices[1] - 1u;
  if (call->kind == STRAKE_CALL_histogram && choices[0]) {
    call->args.histogram.low = 0;
    call->args.histogram.high = choices[0] == 1 ? 1 : 0x1p1000;
  }
}

/* Many variants are not valid calls. */
static strake_status judge(const strake_target *target, size_t seen_before, strake_status status,
                           bool *is_new) {
  *is_new = target->sighting_count > seen_before;
  return status == STRAKE_ERROR_INVALID || status == STRAKE_ERROR_UNSUPPORTED ? STRAKE_OK : status;
}

static strake_status visit_call(const strake_space *space, const strake_point *point,
                                bool *is_new) {
  const variants *self = (const variants *)space;
  strake_call call = self->given;
  const strake_call_parts parts = strake_parts_of_call(&call);
  const uint16_t *choice = point->choices;
  for (size_t i = 0; i < parts.size_count; i++, choice++)
    if (*choice) *parts.sizes[i] = strake_count_choice(*choice - 1u);
  strake_policy *planner = self->target->planners[*choice++];
  set_values(&call, choice);
  place_views(self, choice + VALUE_DIMENSIONS, &parts);
  const size_t seen = self->target->sighting_count;
  return judge(self->target, seen, strake_make_call(planner, call.kind, &call.args, call.size),
               is_new);
}

strake_status strake_plan_variants(strake_target *target, const strake_call *call) {
  variants self = {.space.visit = visit_call, .target = target, .given = *call};
  const strake_call_parts parts = strake_parts_of_call(&self.given);
  for (size_t i = 0; i < parts.view_count; i++)
    if (is_in_memory(*parts.views[i])) add_view(&self, *parts.views[i]);

  uint16_t *extent = self.space.extents;
  for (size_t i = 0; i < parts.size_count; i++) *extent++ = 1 + STRAKE_COUNT_CHOICES;
  *extent++ = (uint16_t)target->planner_count;
  list_values(call, extent);
  extent += VALUE_DIMENSIONS;
  for (size_t k = 0; k < self.view_count; k++, extent += VIEW_DIMENSIONS) {
    extent[OFFSET] = STRAKE_COUNT_OF(offsets);
    extent[PLACE] = (uint16_t)(OTHER_PLACES + self.view_count);
    extent[STRIDE] = self.views[k].kind == STRAKE_VIEW_STRIDED ? STRIDE_CHOICES : 1;
  }
  self.space.dimensions = (size_t)(extent - self.space.extents);
  return strake_search_space(&self.space);
}

/* A fill's job is made directly: its kernel goes by the value's period, and by how many dimensions
 * are left with gaps. */
typedef struct fills {
  strake_space space;
  strake_target *target;
  size_t size, period_count;
  size_t periods[240]; /* no size within the limit has more divisors */
} fills;

enum { RUN_ITEMS, PERIOD, RANK, FIRST, GAP, PLANNER, FILL_DIMENSIONS };

static strake_status visit_fill(const strake_space *space, const strake_point *point,
                                bool *is_new) {
  static char pattern[STRAKE_MAX_FILL_SIZE];
  const fills *self = (const fills *)space;
  const uint16_t *choices = point->choices;
  strake_fill_job job = {
      .first = (void *)home_of(0, choices[FIRST], 1), /* NOLINT(performance-no-int-to-ptr) */
      .pattern = pattern,
      .pattern_size = self->periods[choices[PERIOD]],
      .run_bytes = self->size * strake_count_choice(choices[RUN_ITEMS] + 1u),
      .rank = choices[RANK]};
  job.span_bytes = job.run_bytes;
  for (size_t d = 0; d < job.rank; d++) {
    job.extents[d] = 2;
    job.strides[d] = strake_round_up(job.span_bytes + 1, 256) + offsets[choices[GAP]];
    job.span_bytes += job.strides[d];
    if (job.span_bytes >> 53) return STRAKE_OK;
  }
  strake_policy *planner = self->target->planners[choices[PLANNER]];
  const size_t seen = self->target->sighting_count;
  return judge(self->target, seen, planner->backend->fill(planner, &job), is_new);
}

strake_status strake_plan_fills(strake_target *target, size_t rank, size_t size) {
  if (!target->key.toolchain->is_cxx) return STRAKE_OK; /* the host's fills are built in */
  fills self = {.space = {FILL_DIMENSIONS, .visit = visit_fill}, .target = target, .size = size};
  for (size_t period = 1; period <= size; period++)
    if (size % period == 0) self.periods[self.period_count++] = period;
  uint16_t *extents = self.space.extents;
  extents[RUN_ITEMS] = STRAKE_COUNT_CHOICES - 1;
  extents[PERIOD] = (uint16_t)self.period_count;
  extents[RANK] = (uint16_t)(rank + 1);
  extents[FIRST] = extents[GAP] = STRAKE_COUNT_OF(offsets);
  extents[PLANNER] = (uint16_t)target->planner_count;
  return strake_search_space(&self.space);
}
