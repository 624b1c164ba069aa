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

/* What may come before a line's first word: spaces and a byte order mark. */
static const char indent[] = " \t\f\v\xEF\xBB\xBF";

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

static bool is_replaced_by_any(const strake_row *old, const strake_row_list *rows) {
  for (size_t i = 0; i < rows->count; i++)
    if (is_replaced(old, &rows->rows[i])) return true;
  return false;
}

static void write_once(const strake_row_list *rows, size_t i, bool *is_written, FILE *text) {
  if (is_written[i]) return;
  is_written[i] = true;
  strake_row_write_portable(&rows->rows[i], text);
  fputc('\n', text);
}

/* Writes the rows that `old` would hide, each after the earlier new rows that it would hide. */
static void write_ahead_of(const strake_row *old, const strake_row_list *rows, bool *is_written,
                           FILE *text) {
  for (size_t i = 0; i < rows->count; i++) {
    if (!stands_in_the_way(old, &rows->rows[i])) continue;
    for (size_t earlier = 0; earlier < i; earlier++)
      if (stands_in_the_way(&rows->rows[i], &rows->rows[earlier]))
        write_once(rows, earlier, is_written, text);
    write_once(rows, i, is_written, text);
  }
}

/* The length of a row before its comment. A quote opens a value only after =. */
static size_t length_without_comment(const char *line, size_t length) {
  size_t at = strspn(line, indent);
  if (line[at] == *STRAKE_ROW_MARKER) at += strlen(STRAKE_ROW_MARKER);
  for (char before = ' '; at < length && line[at] != '#'; at++) {
    if (line[at] == '"' && before == '=') at += 1 + strcspn(line + at + 1, "\"\r\n");
    if (at < length && line[at] != ' ' && line[at] != '\t') before = line[at];
  }
  return at < length ? at : length;
}

static void write_merged(const char *old_text, const strake_row_list *old,
                         const strake_row_list *rows, bool *is_written, FILE *text) {
  bool has_format = false;
  size_t next = 0;
  for (unsigned line = 1; *old_text; line++) {
    const size_t length = strcspn(old_text, "\r\n");
    const strake_row *row =
        next < old->count && old->rows[next].line == line ? &old->rows[next++] : NULL;
    if (row) write_ahead_of(row, rows, is_written, text);
    const size_t dropped =
        row && is_replaced_by_any(row, rows) ? length_without_comment(old_text, length) : 0;
    if (dropped == 0 || dropped < length)
      fprintf(text, "%.*s\n", (int)(length - dropped), old_text + dropped);
    has_format |= strncasecmp(old_text + strspn(old_text, indent), "format", 6) == 0;
    old_text += length + (old_text[length] != '\0') + (strncmp(old_text + length, "\r\n", 2) == 0);
  }
  if (!has_format) fprintf(text, "format %d\n\n", STRAKE_TUNING_FORMAT);
  for (size_t i = 0; i < rows->count; i++) write_once(rows, i, is_written, text);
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
  bool *is_written = calloc(rows->count, sizeof *is_written);
  FILE *text = is_written ? strake_open_blob(&merged) : NULL;
  if (text) write_merged(old_text, old, rows, is_written, text);
  free(is_written);
  if (!text || !strake_close_blob(text, &merged)) return STRAKE_OUT_OF_MEMORY();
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
