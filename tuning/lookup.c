#include "tuning/lookup.h"

#include <errno.h>
#include <inttypes.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "embedded.h"
#include "policy/environment.h"
#include "policy/error.h"
#include "policy/files.h"
#include "tuning/format.h"

struct strake_tuning {
  atomic_size_t owners;
  strake_row_list by_algorithm[STRAKE_ALGORITHM_COUNT];
  char user_file[PATH_MAX];
  strake_blob skipped; /* a line for each of the user's rows that was skipped */
};

static strake_status create(strake_tuning **tuning) {
  *tuning = calloc(1, sizeof **tuning);
  if (!*tuning) return STRAKE_OUT_OF_MEMORY();
  atomic_init(&(*tuning)->owners, 1);
  return STRAKE_OK;
}

strake_tuning *strake_tuning_retain(strake_tuning *tuning) {
  atomic_fetch_add(&tuning->owners, 1);
  return tuning;
}

void strake_tuning_release(strake_tuning *tuning) {
  if (!tuning || atomic_fetch_sub(&tuning->owners, 1) > 1) return;
  for (size_t i = 0; i < STRAKE_ALGORITHM_COUNT; i++) free(tuning->by_algorithm[i].rows);
  free(tuning->skipped.data);
  free(tuning);
}

static strake_status release_on_failure(strake_status status, strake_tuning **tuning) {
  if (status != STRAKE_OK) {
    strake_tuning_release(*tuning);
    *tuning = NULL;
  }
  return status;
}

static strake_status add_row(strake_tuning *tuning, const strake_row *row) {
  return strake_rows_append(&tuning->by_algorithm[row->algorithm], row);
}

static strake_status add_rows(strake_tuning *tuning, uint32_t target, const char *file,
                              const char *text, size_t size, FILE *skipped) {
  strake_row_list list = {NULL, 0};
  strake_status status = strake_rows_parse_noting(file, text, size, &list, skipped);
  for (size_t i = 0; i < list.count && status == STRAKE_OK; i++) {
    const bool is_for_any_gpu = list.rows[i].target == STRAKE_TARGET_ANY_GPU;
    if (is_for_any_gpu ? target != STRAKE_TARGET_CPU : list.rows[i].target == target)
      status = add_row(tuning, &list.rows[i]);
  }
  free(list.rows);
  return status;
}

bool strake_tuning_user_file(char path[PATH_MAX]) {
  const char *named = strake_environment("STRAKE_TUNING");
  if (named) return (size_t)snprintf(path, PATH_MAX, "%s", named) < PATH_MAX;
  char folder[PATH_MAX - sizeof "/tuning"];
  return strake_user_folder("XDG_CONFIG_HOME", ".config", folder, sizeof folder) &&
         snprintf(path, PATH_MAX, "%s/tuning", folder) > 0;
}

const char *strake_tuning_skipped(const strake_tuning *tuning) {
  return tuning->skipped.data ? tuning->skipped.data : "";
}

static void log_skipped(const strake_tuning *tuning) {
  for (const char *line = strake_tuning_skipped(tuning), *end; (end = strchr(line, '\n'));
       line = end + 1)
    strake_log("skipped a tuning row: %.*s", (int)(end - line), line);
}

static strake_status add_user_text(strake_tuning *tuning, uint32_t target, strake_blob text) {
  FILE *skipped = strake_open_blob(&tuning->skipped);
  if (!skipped) return STRAKE_OUT_OF_MEMORY();
  const strake_status status =
      add_rows(tuning, target, tuning->user_file, text.data, text.size, skipped);
  if (!strake_close_blob(skipped, &tuning->skipped)) return STRAKE_OUT_OF_MEMORY();
  log_skipped(tuning);
  return status;
}

static strake_status add_user_rows(strake_tuning *tuning, uint32_t target, const char *file) {
  char *path = tuning->user_file;
  if (!file) file = strake_environment("STRAKE_TUNING");
  if (file) snprintf(path, PATH_MAX, "%s", file);
  if (file ? strcmp(file, "none") == 0 : !strake_tuning_user_file(path)) return STRAKE_OK;

  strake_blob text;
  if (!strake_read_file(path, STRAKE_MAX_TUNING_BYTES, &text)) {
    if (errno == ENOMEM) return STRAKE_OUT_OF_MEMORY();
    /* A service may run with a home folder that it cannot enter. */
    const bool is_absent = !file && access(path, F_OK) != 0;
    return is_absent ? STRAKE_OK : STRAKE_INVALID("tuning file %s: %s", path, strerror(errno));
  }
  const strake_status status = add_user_text(tuning, target, text);
  free(text.data);
  return status;
}

/* The name and text of a shipped table, or NULL. */
static const char *const *shipped_table(const char *stem) {
  for (const char *const *table = strake_table_files; *table; table += 2)
    if (strcmp(strrchr(*table, '/') + 1, stem) == 0) return table;
  return NULL;
}

static strake_status add_table(strake_tuning *tuning, uint32_t target, const char *const *table) {
  return add_rows(tuning, target, table[0], table[1], strlen(table[1]), NULL);
}

static strake_status add_shipped_rows(strake_tuning *tuning, uint32_t target) {
  if (target == STRAKE_TARGET_CPU) return add_table(tuning, target, shipped_table("cpu"));
  /* An SM without a table takes the nearest older one of its generation. */
  for (uint32_t sm = target; sm / 10 == target / 10 && sm > STRAKE_TARGET_ANY_GPU; sm--) {
    char stem[16];
    snprintf(stem, sizeof stem, "sm_%u", sm);
    const char *const *table = shipped_table(stem);
    if (!table) continue;
    STRAKE_TRY(add_table(tuning, sm, table));
    break;
  }
  return add_table(tuning, target, shipped_table("default"));
}

/* Copies each lender's rows behind the borrower's own, so that a lookup reads one list. */
static strake_status add_borrowed_rows(strake_tuning *tuning, uint32_t target) {
  for (size_t borrower = 0; borrower < STRAKE_ALGORITHM_COUNT; borrower++) {
    strake_algorithm lender = (strake_algorithm)borrower;
    while (strake_algorithm_lender(lender, target, &lender)) {
      const strake_row_list *lent = &tuning->by_algorithm[lender];
      for (size_t i = 0; i < lent->count && lent->rows[i].algorithm == lender; i++)
        STRAKE_TRY(strake_rows_append(&tuning->by_algorithm[borrower], &lent->rows[i]));
    }
  }
  return STRAKE_OK;
}

strake_status strake_tuning_load(uint32_t target, const char *file, strake_tuning **tuning) {
  STRAKE_TRY(create(tuning));
  strake_status status = add_user_rows(*tuning, target, file);
  if (status == STRAKE_OK) status = add_shipped_rows(*tuning, target);
  if (status == STRAKE_OK) status = add_borrowed_rows(*tuning, target);
  return release_on_failure(status, tuning);
}

strake_status strake_tuning_prepend(const strake_row *row, const strake_tuning *base,
                                    strake_tuning **tuning) {
  STRAKE_TRY(create(tuning));
  memcpy((*tuning)->user_file, base->user_file, PATH_MAX);
  strake_status status = add_row(*tuning, row);
  for (size_t a = 0; a < STRAKE_ALGORITHM_COUNT; a++) {
    for (size_t i = 0; i < base->by_algorithm[a].count && status == STRAKE_OK; i++) {
      strake_row copy = base->by_algorithm[a].rows[i];
      if (copy.file == base->user_file) copy.file = (*tuning)->user_file;
      status = strake_rows_append(&(*tuning)->by_algorithm[a], &copy);
    }
  }
  return release_on_failure(status, tuning);
}

const strake_row *strake_tuning_rows(const strake_tuning *tuning, strake_algorithm algorithm,
                                     size_t *count) {
  *count = tuning->by_algorithm[algorithm].count;
  return tuning->by_algorithm[algorithm].rows;
}

static bool in_range(strake_range range, uint64_t value) {
  return range.least <= value && value <= range.most;
}

/* Case is ignored as elsewhere in a file. A row that fits a namesake changes only its speed. */
static bool name_fits(const char *wanted, const char *name) {
  return !*wanted || (name && strcasecmp(wanted, name) == 0);
}

const strake_row *strake_tuning_find(const strake_tuning *tuning, const strake_tuning_key *call) {
  const strake_row_list *list = &tuning->by_algorithm[call->algorithm];
  if (list->count == 0) return NULL;
  const strake_row *row = list->rows, *last = row + list->count - 1;
  while (row < last && !(in_range(row->item, call->item) && in_range(row->size, call->size) &&
                         name_fits(row->type, call->type) && name_fits(row->op, call->op)))
    row++;
  return row;
}

void strake_tuning_log(const char *backend, const strake_tuning_key *call, const strake_row *row,
                       const char *route) {
  if (!strake_log_enabled()) return;
  char settings[256] = "";
  FILE *text = fmemopen(settings, sizeof settings - 1, "w");
  if (text) {
    strake_row_write_settings(row, text);
    fclose(text);
  }
  strake_log("%s %s item=%" PRIu64 " size=%" PRIu64 " route=%s row=%s:%u (%s)", backend,
             strake_algorithms[call->algorithm].name, call->item, call->size, route, row->file,
             row->line, settings + (*settings != '\0'));
}
