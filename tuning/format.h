/* Tuning rows to and from text. */
#ifndef STRAKE_TUNING_FORMAT_H
#define STRAKE_TUNING_FORMAT_H

#include <stdio.h>
#include <strake/status.h>

#include "tuning/algorithms.h"

enum { STRAKE_TUNING_FORMAT = 1, STRAKE_MAX_TUNING_BYTES = 1 << 20 };

/* Starts a row that some releases cannot read. To the first release it is a comment; later ones
 * use the row if they can, and skip it if not. A space follows it. */
#define STRAKE_ROW_MARKER "#+"

/* `rows` is from malloc. */
typedef struct strake_row_list {
  strake_row *rows;
  size_t count;
} strake_row_list;

strake_status strake_rows_append(strake_row_list *list, const strake_row *row);

/* Appends the rows in `text`, or is INVALID with the file, line and cause. The rows point to
 * `file`. The caller frees list->rows either way. Rows of unknown algorithms are skipped, as are
 * marked rows that cannot be read. */
strake_status strake_rows_parse(const char *file, const char *text, size_t size,
                                strake_row_list *list);

/* The same, and writes a line "FILE, line N: cause" to `skipped` for each row that it skips. */
strake_status strake_rows_parse_noting(const char *file, const char *text, size_t size,
                                       strake_row_list *list, FILE *skipped);

/* One line, without its end. */
void strake_row_write(const strake_row *row, FILE *text);

/* The same for a user's file, which every release must open: the row is marked if it has to be. */
void strake_row_write_portable(const strake_row *row, FILE *text);

/* Just the "key=value" settings, each after a space. */
void strake_row_write_settings(const strake_row *row, FILE *text);

#endif
