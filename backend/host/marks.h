/* Which items a select keeps, for a job that has no function to say so. Needs no compiler. */
#ifndef STRAKE_HOST_MARKS_H
#define STRAKE_HOST_MARKS_H

#include <strake/backend.h>

/* Sets marks[i] to 1 if item first + i is kept, and else to 0. */
void strake_mark_kept(const strake_select_job *job, size_t first, size_t count, uint8_t *marks);

#endif
