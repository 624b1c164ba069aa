/* A tuning file is refused with its name, or has rows that are in range and survive being saved. */
#include "fuzz.h"
#include "policy/files.h"
#include "tuning/format.h"

static void check_row(const strake_row *row) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS && settings[i].name; i++)
    CHECK(settings[i].kind == STRAKE_SETTING_WORD ||
          (settings[i].least <= row->settings[i] && row->settings[i] <= settings[i].most));

  strake_blob text;
  FILE *stream = strake_open_blob(&text);
  fputs("format 1\n", stream);
  strake_row_write(row, stream);
  CHECK(strake_close_blob(stream, &text));
  strake_row_list list = {NULL, 0};
  CHECK(strake_rows_parse("saved", text.data, text.size, &list) == STRAKE_OK && list.count == 1);
  const strake_row *saved = list.rows;
  CHECK(saved->target == row->target && saved->algorithm == row->algorithm);
  CHECK(saved->item.least == row->item.least && saved->item.most == row->item.most);
  CHECK(saved->size.least == row->size.least && saved->size.most == row->size.most);
  CHECK(strcmp(saved->type, row->type) == 0 && strcmp(saved->op, row->op) == 0);
  CHECK(strcmp(saved->measured_on, row->measured_on) == 0);
  CHECK(memcmp(saved->settings, row->settings, sizeof row->settings) == 0);
  free(list.rows);
  free(text.data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  /* As a file is read: with a NUL after it. */
  char *text = calloc(size + 1, 1);
  CHECK(text);
  strake_row_list list = {NULL, 0};
  const strake_status status = strake_rows_parse("fuzzed", memcpy(text, data, size), size, &list);
  CHECK(status == STRAKE_OK ||
        (status == STRAKE_ERROR_INVALID && strstr(strake_last_error(), "fuzzed")));
  for (size_t i = 0; i < list.count; i++) check_row(&list.rows[i]);
  free(list.rows);
  free(text);
  return 0;
}
