/* The rows that one policy goes by. */
#ifndef STRAKE_TUNING_LOOKUP_H
#define STRAKE_TUNING_LOOKUP_H

#include <limits.h>
#include <strake/status.h>

#include "tuning/row.h"

/* Never changes once made, so threads and policies share it freely. */
typedef struct strake_tuning strake_tuning;

typedef struct strake_tuning_key {
  strake_algorithm algorithm;
  uint64_t item; /* docs/tuning.md says what these two measure for each algorithm */
  uint64_t size;
  const char *type; /* these two may be NULL */
  const char *op;
} strake_tuning_key;

/* The user's rows for `target`, then the shipped ones. `file` is the spec's tuning option: a path,
 * "none", or NULL for $STRAKE_TUNING, else the file in the config folder if there is one. */
strake_status strake_tuning_load(uint32_t target, const char *file, strake_tuning **tuning);

/* `row`, then the rows of `base`. Algorithms that borrow from the row's do not get it. */
strake_status strake_tuning_prepend(const strake_row *row, const strake_tuning *base,
                                    strake_tuning **tuning);

strake_tuning *strake_tuning_retain(strake_tuning *tuning);
void strake_tuning_release(strake_tuning *tuning); /* NULL is fine */

/* The first row that covers the call: the algorithm's own, else its lender's. The shipped rows
 * cover every call, so this is NULL only for an algorithm that the target has no settings for. */
const strake_row *strake_tuning_find(const strake_tuning *tuning, const strake_tuning_key *call);

/* One algorithm's rows, in the order they are tried. Borrowed ones come last, and name the lender
 * as their algorithm. */
const strake_row *strake_tuning_rows(const strake_tuning *tuning, strake_algorithm algorithm,
                                     size_t *count);

/* A line "FILE, line N: cause" for each row in the user's file that was skipped. */
const char *strake_tuning_skipped(const strake_tuning *tuning);

/* Where the user's file is when the spec names none. False if there is no such place. */
bool strake_tuning_user_file(char path[PATH_MAX]);

/* If the log is on, one line: "cuda scan item=4 size=4096 row=FILE:LINE route=... settings". */
void strake_tuning_log(const char *backend, const strake_tuning_key *call, const strake_row *row,
                       const char *route);

#endif
