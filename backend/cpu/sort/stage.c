#include "backend/cpu/sort/stage.h"

#include "backend/cpu/threads/task.h"
#include "backend/cpu/vector/by_size.h"
#include "policy/arithmetic.h"
#include "policy/types.h"

enum { VALUES_AHEAD = 16 };

strake_stage_form strake_stage_form_of(const strake_segmented_sort_job *job) {
  strake_stage_form form = {job, strake_type_size(job->keys.type),
                            .value_size = strake_type_size(job->sorted_values.type)};
  if (form.value_size > STRAKE_MAX_MOVED_VALUE) {
    form.gathered_size = form.value_size;
    form.value_size = job->n <= UINT32_MAX ? sizeof(uint32_t) : sizeof(uint64_t);
  }
  form.item_size = form.key_size + form.value_size;
  const bool has_less = job->order.less != NULL;
  form.keys_in_output =
      job->sorted_keys.kind == STRAKE_VIEW_ARRAY && !(has_less && form.value_size);
  form.values_in_output =
      job->sorted_values.kind == STRAKE_VIEW_ARRAY && !has_less && !form.gathered_size;
  return form;
}

static size_t aligned(size_t bytes) { return strake_round_up(bytes, STRAKE_CPU_APART); }

static size_t key_bytes(const strake_stage_form *form, size_t count) {
  if (form->keys_in_output) return 0;
  return aligned(count * (form->job->order.less ? form->item_size : form->key_size));
}

static size_t value_bytes(const strake_stage_form *form, size_t count) {
  return form->values_in_output || form->job->order.less ? 0 : aligned(count * form->value_size);
}

static size_t copied_bytes(const strake_stage_form *form, size_t count) {
  return form->job->overwrites_values ? aligned(count * form->gathered_size) : 0;
}

size_t strake_size_stage(const strake_stage_form *form, size_t count) {
  return key_bytes(form, count) + value_bytes(form, count) + copied_bytes(form, count);
}

static strake_view column_at(char *data, size_t stride) {
  return (strake_view){.data = data, .stride = (int64_t)stride};
}

static strake_view from_item(strake_view view, size_t first) {
  view.data = strake_view_item(view, first);
  return view;
}

strake_stage strake_stage_at(const strake_stage_form *form, size_t first, size_t count,
                             char *memory) {
  const strake_segmented_sort_job *job = form->job;
  char *values = memory + key_bytes(form, count), *copies = values + value_bytes(form, count);
  strake_stage stage = {form,
                        first,
                        column_at(memory, form->key_size),
                        column_at(values, form->value_size),
                        column_at(copies, form->gathered_size),
                        copies + copied_bytes(form, count)};
  if (job->order.less) {
    stage.keys = column_at(memory, form->item_size);
    stage.values = column_at(memory + form->key_size, form->item_size);
  }
  if (form->keys_in_output) stage.keys = from_item(job->sorted_keys, first);
  if (form->values_in_output) stage.values = from_item(job->sorted_values, first);
  if (form->gathered_size && !job->overwrites_values)
    stage.gathered = from_item(job->values, first);
  return stage;
}

STRAKE_INLINE void copy_each(strake_view to, strake_view from, size_t count, size_t size) {
  for (size_t i = 0; i < count; i++)
    memcpy(strake_view_item(to, i), strake_view_item(from, i), size);
}

static void copy_column(strake_view to, strake_view from, size_t count, size_t size) {
  if (to.data == from.data) return;
  if (to.stride == (int64_t)size && from.stride == (int64_t)size)
    memcpy(to.data, from.data, count * size);
  else
    STRAKE_BY_SIZE(size, copy_each, to, from, count)
}

void strake_fill_stage(const strake_stage *stage, size_t first, size_t count) {
  const strake_stage_form *form = stage->form;
  const strake_segmented_sort_job *job = form->job;
  const size_t item = stage->first + first;
  copy_column(from_item(stage->keys, first), from_item(job->keys, item), count, form->key_size);
  if (!job->values.data) return;
  copy_column(from_item(form->gathered_size ? stage->gathered : stage->values, first),
              from_item(job->values, item), count,
              strake_max(form->gathered_size, form->value_size));
}

/* Little-endian, and the size holds each. */
STRAKE_INLINE void count_up(strake_view to, uint64_t number, size_t count, size_t size) {
  for (size_t i = 0; i < count; i++, number++)
    memcpy(strake_view_item(to, i), &number, strake_min(size, sizeof number));
}

void strake_number_stage(const strake_stage *stage, size_t start, size_t first, size_t count) {
  const strake_stage_form *form = stage->form;
  const uint32_t kind = form->job->values.kind;
  if (!form->gathered_size && kind != STRAKE_VIEW_INDEX && kind != STRAKE_VIEW_POSITION) return;
  const size_t number = kind == STRAKE_VIEW_INDEX      ? stage->first + first
                        : kind == STRAKE_VIEW_POSITION ? first - start
                                                       : first;
  STRAKE_BY_SIZE(form->value_size, count_up, from_item(stage->values, first), number, count)
}

static const char *gathered_value(const strake_stage *stage, size_t i) {
  const char *index = strake_view_item(stage->values, i);
  return strake_view_item(stage->gathered, strake_load_key(index, 0, stage->form->value_size));
}

void strake_drain_stage(const strake_stage *stage, size_t first, size_t count) {
  const strake_stage_form *form = stage->form;
  const strake_segmented_sort_job *job = form->job;
  const size_t item = stage->first + first;
  if (job->sorted_keys.kind)
    copy_column(from_item(job->sorted_keys, item), from_item(stage->keys, first), count,
                form->key_size);
  if (!form->value_size) return;
  const strake_view values = from_item(job->sorted_values, item);
  if (!form->gathered_size) {
    copy_column(values, from_item(stage->values, first), count, form->value_size);
    return;
  }
  for (size_t i = 0; i < count; i++) {
    if (i + VALUES_AHEAD < count)
      __builtin_prefetch(gathered_value(stage, first + i + VALUES_AHEAD));
    memcpy(strake_view_item(values, i), gathered_value(stage, first + i), form->gathered_size);
  }
}
