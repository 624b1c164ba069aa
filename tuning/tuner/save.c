#include "tuning/tuner/save.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <sys/stat.h>
#include <unistd.h>

#include "policy/error.h"
#include "policy/files.h"

static bool ranges_meet(strake_range a, strake_range b) {
  return a.least <= b.most && b.least <= a.most;
}
static bool range_holds(strake_range a, strake_range b) {
  return a.least <= b.least && b.most <= a.most;
}

static bool same_names(const strake_row *a, const strake_row *b) {
  return strcasecmp(a->type, b->type) == 0 && strcasecmp(a->op, b->op) == 0;
}

/* A row for one type or operator rightly stays ahead of a general one. */
static bool stands_in_the_way(const strake_row *old, const strake_row *new) {
  const bool shares_target = old->target == new->target || (old->target == STRAKE_TARGET_ANY_GPU &&
                                                            new->target != STRAKE_TARGET_CPU);
  const bool is_as_general = (!*old->type || strcasecmp(old->type, new->type) == 0) &&
                             (!*old->op || strcasecmp(old->op, new->op) == 0);
  return shares_target &&
         old->algorithm == new->algorithm &&is_as_general &&ranges_meet(old->item, new->item) &&
         ranges_meet(old->size, new->size);
}

static bool is_replaced(const strake_row *old, const strake_row *new) {
  return old->target == new->target && old->algorithm == new->algorithm &&same_names(old, new) &&
         range_holds(new->item, old->item) && range_holds(new->size, old->size);
}

static bool holds_for_any(bool (*holds)(const strake_row *, const strake_row *),
                          const strake_row *old, const strake_row_list *rows) {
  for (size_t i = 0; i < rows->count; i++)
    if (holds(old, &rows->rows[i])) return true;
  return false;
}

static void write_rows(const strake_row_list *rows, FILE *text) {
  for (size_t i = 0; i < rows->count; i++) {
    strake_row_write(&rows->rows[i], text);
    fputc('\n', text);
  }
}

static void write_merged(const char *old_text, const strake_row_list *old,
                         const strake_row_list *rows, FILE *text) {
  bool has_written = false, has_format = false;
  size_t next = 0;
  for (unsigned line = 1; *old_text; line++) {
    const size_t length = strcspn(old_text, "\r\n");
    const strake_row *row =
        next < old->count && old->rows[next].line == line ? &old->rows[next++] : NULL;
    if (row && !has_written && holds_for_any(stands_in_the_way, row, rows)) {
      write_rows(rows, text);
      has_written = true;
    }
    const char *comment = memchr(old_text, '#', length);
    if (!row || !holds_for_any(is_replaced, row, rows))
      fprintf(text, "%.*s\n", (int)length, old_text);
    else if (comment && !memchr(comment, '"', (size_t)(old_text + length - comment)))
      fprintf(text, "%.*s\n", (int)(old_text + length - comment), comment);
    has_format |= strncasecmp(old_text + strspn(old_text, " \t\f\v\xEF\xBB\xBF"), "format", 6) == 0;
    old_text += length + (old_text[length] != '\0') + (strncmp(old_text + length, "\r\n", 2) == 0);
  }
  if (!has_format) fprintf(text, "format %d\n\n", STRAKE_TUNING_FORMAT);
  if (!has_written) write_rows(rows, text);
}

static strake_status file_failure(const char *path) {
  return errno == ENOMEM ? STRAKE_OUT_OF_MEMORY()
                         : STRAKE_INVALID("file: %s: %s", path, strerror(errno));
}

static strake_status replace_file(const char *path, const char *old_text,
                                  const strake_row_list *old, const strake_row_list *rows) {
  char folder[PATH_MAX];
  snprintf(folder, sizeof folder, "%s", path);
  const char *parent = dirname(folder);
  struct stat facts = {.st_mode = 0644};
  const bool exists = stat(path, &facts) == 0;
  if (!strake_make_folders(parent) || access(parent, W_OK) != 0 ||
      (exists && access(path, W_OK) != 0))
    return file_failure(path);
  if (rows->count == 0) return STRAKE_OK;

  strake_blob merged = {NULL, 0};
  FILE *text = strake_open_blob(&merged);
  if (!text) return STRAKE_OUT_OF_MEMORY();
  write_merged(old_text, old, rows, text);
  if (!strake_close_blob(text, &merged)) return STRAKE_OUT_OF_MEMORY();
  /* A site may tune once for all its users. */
  const bool is_saved =
      strake_write_file(path, merged.data, merged.size) && chmod(path, facts.st_mode & 0777) == 0;
  const strake_status status = is_saved ? STRAKE_OK : file_failure(path);
  free(merged.data);
  return status;
}

strake_status strake_save_rows(const char *path, const strake_row_list *rows) {
  char resolved[PATH_MAX];
  if (realpath(path, resolved)) path = resolved; /* so that a link stays a link */
  strake_blob old_text = {NULL, 0};
  if (!strake_read_file(path, STRAKE_MAX_TUNING_BYTES, &old_text) && errno != ENOENT)
    return file_failure(path);
  const char *text = old_text.data ? old_text.data : "";
  strake_row_list old = {NULL, 0};
  strake_status status = strake_rows_parse(path, text, old_text.size, &old);
  if (status == STRAKE_OK) status = replace_file(path, text, &old, rows);
  free(old.rows);
  free(old_text.data);
  return status;
}
