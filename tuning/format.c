#include "tuning/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "policy/error.h"

/* How many leading settings of each schema the first release knows. It refuses a whole file for
 * any other setting or algorithm, so this table never changes. */
static const struct {
  size_t gpu, cpu;
} first_release_settings[STRAKE_ALGORITHM_COUNT] = {
    [STRAKE_FILL] = {3, 3},   [STRAKE_FILL_ROWS] = {3, 3}, [STRAKE_TRANSFORM] = {2, 4},
    [STRAKE_SCAN] = {7, 5},   [STRAKE_SCAN_ROWS] = {7, 5}, [STRAKE_SCAN_SEGMENTS] = {7, 4},
    [STRAKE_REDUCE] = {7, 3}, [STRAKE_COPY_IF] = {7, 3},   [STRAKE_SORT] = {0, 2}};

strake_status strake_rows_append(strake_row_list *list, const strake_row *row) {
  /* The capacity is the count, rounded up to a power of two. */
  if ((list->count & (list->count - 1)) == 0) {
    strake_row *grown = realloc(list->rows, (list->count ? 2 * list->count : 1) * sizeof *grown);
    if (!grown) return STRAKE_OUT_OF_MEMORY();
    list->rows = grown;
  }
  list->rows[list->count++] = *row;
  return STRAKE_OK;
}

static int write_number(uint64_t number, FILE *text) {
  static const char *const units[] = {"", "KiB", "MiB", "GiB"};
  size_t unit = 0;
  for (; unit < 3 && number > 1024 && number % 1024 == 0; unit++) number /= 1024;
  if (unit > 0 && unit < 3 && number == 1024) return fprintf(text, "1%s", units[unit + 1]);
  return fprintf(text, "%" PRIu64 "%s", number, units[unit]);
}

static void write_range(strake_range range, int width, FILE *text) {
  const bool is_open = range.most == UINT64_MAX, is_all = is_open && range.least == 0;
  int used = is_all ? fprintf(text, "*") : write_number(range.least, text);
  if (!is_all && range.most != range.least) used += fprintf(text, "-");
  if (!is_open && range.most != range.least) used += write_number(range.most, text);
  fprintf(text, "%*s", used < width ? width - used : 1, "");
}

static void write_name(const char *key, const char *name, FILE *text) {
  const char *quote = strpbrk(name, " \t\f\v=#") ? "\"" : "";
  if (*name) fprintf(text, " %s=%s%s%s", key, quote, name, quote);
}

static void write_settings(const strake_row *row, size_t limit, FILE *text) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  for (size_t i = 0; i < limit && settings[i].name; i++) {
    fprintf(text, " %s=", settings[i].name);
    if (settings[i].kind == STRAKE_SETTING_WORD)
      fputs(settings[i].words[row->settings[i]], text);
    else
      write_number(row->settings[i], text);
  }
}

void strake_row_write_settings(const strake_row *row, FILE *text) {
  write_settings(row, STRAKE_MAX_SETTINGS, text);
}

static void write_row(const strake_row *row, size_t setting_limit, FILE *text) {
  if (row->target > STRAKE_TARGET_ANY_GPU)
    fprintf(text, "sm_%u", row->target);
  else
    fputs(row->target == STRAKE_TARGET_CPU ? "cpu" : "default", text);
  fprintf(text, " %-9s ", strake_algorithms[row->algorithm].name);
  write_range(row->item, 6, text);
  write_range(row->size, 13, text);
  write_name("type", row->type, text);
  write_name("op", row->op, text);
  write_settings(row, setting_limit, text);
  if (*row->measured_on)
    fprintf(text, " on=\"%s\"", row->measured_on);
  else
    fputs(" unmeasured", text);
}

void strake_row_write(const strake_row *row, FILE *text) {
  write_row(row, STRAKE_MAX_SETTINGS, text);
}

void strake_row_write_portable(const strake_row *row, FILE *text) {
  const size_t known = row->target == STRAKE_TARGET_CPU
                           ? first_release_settings[row->algorithm].cpu
                           : first_release_settings[row->algorithm].gpu;
  const strake_setting *settings = strake_row_schema(row)->settings;
  /* A later setting with its default value can be left out, and then every release gets the row. */
  bool is_marked = known == 0;
  for (size_t i = known; i < STRAKE_MAX_SETTINGS && settings[i].name; i++)
    is_marked |= row->settings[i] != settings[i].if_absent;
  if (is_marked) fputs(STRAKE_ROW_MARKER " ", text);
  write_row(row, is_marked ? STRAKE_MAX_SETTINGS : known, text);
}
