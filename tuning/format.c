#include "tuning/format.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "policy/error.h"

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

void strake_row_write_settings(const strake_row *row, FILE *text) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS && settings[i].name; i++) {
    fprintf(text, " %s=", settings[i].name);
    if (settings[i].kind == STRAKE_SETTING_WORD)
      fputs(settings[i].words[row->settings[i]], text);
    else
      write_number(row->settings[i], text);
  }
}

void strake_row_write(const strake_row *row, FILE *text) {
  if (row->target > STRAKE_TARGET_ANY_GPU)
    fprintf(text, "sm_%u", row->target);
  else
    fputs(row->target == STRAKE_TARGET_CPU ? "cpu" : "default", text);
  fprintf(text, " %-9s ", strake_algorithms[row->algorithm].name);
  write_range(row->item, 6, text);
  write_range(row->size, 13, text);
  write_name("type", row->type, text);
  write_name("op", row->op, text);
  strake_row_write_settings(row, text);
  if (*row->measured_on)
    fprintf(text, " on=\"%s\"", row->measured_on);
  else
    fputs(" unmeasured", text);
}
