/* A stage holds a range of a segmented sort's items in the form that its sorter needs: two columns
 * of adjacent items, or with `less` one array of both. An output serves where it has that form. */
#ifndef STRAKE_CPU_SORT_STAGE_H
#define STRAKE_CPU_SORT_STAGE_H

#include "backend/cpu/sort/items.h"

typedef struct strake_stage_form {
  const strake_segmented_sort_job *job;
  size_t key_size;
  size_t value_size;    /* in the stage */
  size_t gathered_size; /* of large values, whose indices are staged instead; else 0 */
  size_t item_size;     /* of a key with its value */
  bool keys_in_output, values_in_output;
} strake_stage_form;

typedef struct strake_stage {
  const strake_stage_form *form;
  size_t first; /* the job's item that is the stage's first */
  strake_view keys, values;
  strake_view gathered; /* the large values, or a copy if they are overwritten */
  char *spare;          /* follows all else */
} strake_stage;

/* With `less`, the caller then sets item_size. */
strake_stage_form strake_stage_form_of(const strake_segmented_sort_job *job);

/* The scratch for `count` items, without `spare`. */
size_t strake_size_stage(const strake_stage_form *form, size_t count);
strake_stage strake_stage_at(const strake_stage_form *form, size_t first, size_t count,
                             char *memory);

/* The rest take some of the stage's items, counted from its first. */
void strake_fill_stage(const strake_stage *stage, size_t first, size_t count);

/* Makes the values that are not read, for items of the segment that starts at `start`. */
void strake_number_stage(const strake_stage *stage, size_t start, size_t first, size_t count);

void strake_drain_stage(const strake_stage *stage, size_t first, size_t count);

#endif
