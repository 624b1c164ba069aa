#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "tuning/format.h"

enum { MAX_LINE_LENGTH = 1023, LIST_SIZE = 160, CAUSE_SIZE = STRAKE_NAME_LIST_SIZE + 256 };

static const char spaces[] = " \t\r\f\v";

typedef struct parser {
  const char *file;
  unsigned line;
  char text[MAX_LINE_LENGTH + 1]; /* of the line */
  char *rest;                     /* of `text` */
  bool has_format;
  FILE *skipped;
  char cause[CAUSE_SIZE]; /* of the last refusal, which is not an error if the row is skipped */
} parser;

static __attribute__((format(printf, 2, 3))) void report(parser *at, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(at->cause, sizeof at->cause, format, arguments);
  va_end(arguments);
}

#define REFUSE(at, ...) (report(at, __VA_ARGS__), STRAKE_ERROR_INVALID)

static void skip_spaces(parser *at) { at->rest += strspn(at->rest, spaces); }

static bool at_end(parser *at) {
  skip_spaces(at);
  return *at->rest == '\0' || *at->rest == '#';
}

static bool take(parser *at, char wanted) {
  skip_spaces(at);
  if (*at->rest != wanted) return false;
  at->rest++;
  return true;
}

/* A word ends at a space, = or #. In double quotes it may hold them. */
static strake_status take_word(parser *at, const char *what, char word[STRAKE_ROW_TEXT_SIZE]) {
  const bool is_quoted = take(at, '"');
  const size_t length = strcspn(at->rest, is_quoted ? "\"" : " \t\r\f\v=#");
  if (is_quoted && !at->rest[length]) return REFUSE(at, "%s has no closing quote", what);
  if (length == 0) return REFUSE(at, "%s is missing", what);
  if (memchr(at->rest, '"', length)) return REFUSE(at, "%s has a quote inside it", what);
  if (length >= STRAKE_ROW_TEXT_SIZE)
    return REFUSE(at, "%s is longer than %d characters", what, STRAKE_ROW_TEXT_SIZE - 1);
  snprintf(word, STRAKE_ROW_TEXT_SIZE, "%.*s", (int)length, at->rest);
  at->rest += length + is_quoted;
  return STRAKE_OK;
}

static bool ends_number(char next) { return !next || next == '-' || strchr(" \t\r\f\v#", next); }

/* Digits, then perhaps a unit. */
static strake_status take_number(parser *at, const char *what, uint64_t *number) {
  static const char *const units[] = {"B", "KiB", "MiB", "GiB", "TiB"};
  if (at_end(at)) return REFUSE(at, "%s is missing", what);
  const char *start = at->rest;
  bool overflows = false;
  for (*number = 0; isdigit((unsigned char)*at->rest); at->rest++)
    overflows |= __builtin_mul_overflow(*number, 10, number) ||
                 __builtin_add_overflow(*number, *at->rest - '0', number);
  const bool has_digits = at->rest != start;
  char *unit = at->rest + strspn(at->rest, spaces);
  for (size_t i = 0; i < STRAKE_COUNT_OF(units); i++) {
    const size_t length = strlen(units[i]);
    if (strncasecmp(unit, units[i], length) != 0 || !ends_number(unit[length])) continue;
    overflows |= __builtin_mul_overflow(*number, (uint64_t)1 << 10 * i, number);
    at->rest = unit + length;
  }
  const int quoted = (int)strake_min(strcspn(start, spaces), 40);
  if (!has_digits || !ends_number(*at->rest))
    return REFUSE(at, "%s: \"%.*s\" is not a whole number, such as 16 or 4MiB", what, quoted,
                  start);
  return overflows ? REFUSE(at, "%s: %.*s is too large", what, quoted, start) : STRAKE_OK;
}

static strake_status take_range(parser *at, const char *what, strake_range *range) {
  *range = (strake_range){0, UINT64_MAX};
  if (take(at, '*')) return STRAKE_OK;
  STRAKE_TRY(take_number(at, what, &range->least));
  skip_spaces(at);
  const bool is_spaced = strchr(spaces, at->rest[-1]) != NULL;
  if (!take(at, '-')) {
    range->most = range->least;
    return STRAKE_OK;
  }
  /* In "17- 4" the 4 is the next column; in "17 - 32" the 32 ends the range. */
  if (is_spaced) skip_spaces(at);
  if (isdigit((unsigned char)*at->rest)) STRAKE_TRY(take_number(at, what, &range->most));
  return range->least <= range->most ? STRAKE_OK : REFUSE(at, "%s ends before it starts", what);
}

static void add_to_list(char list[LIST_SIZE], const char *name) {
  const size_t used = strlen(list);
  snprintf(list + used, LIST_SIZE - used, "%s%s", used ? ", " : "", name);
}

/* `words` ends at `count` or at a NULL. */
static strake_status take_choice(parser *at, const char *what, const char *const *words,
                                 size_t count, uint64_t *place) {
  char word[STRAKE_ROW_TEXT_SIZE], known[LIST_SIZE] = "";
  STRAKE_TRY(take_word(at, what, word));
  for (*place = 0; *place < count && words[*place]; ++*place) {
    if (strcasecmp(word, words[*place]) == 0) return STRAKE_OK;
    add_to_list(known, words[*place]);
  }
  return REFUSE(at, "%s: \"%s\" is not one of %s", what, word, known);
}

static strake_status take_target(parser *at, uint32_t *target) {
  char word[STRAKE_ROW_TEXT_SIZE], *end = word;
  STRAKE_TRY(take_word(at, "the target", word));
  const bool names_sm = strncasecmp(word, "sm_", 3) == 0 && isdigit((unsigned char)word[3]);
  const unsigned long sm = names_sm ? strtoul(word + 3, &end, 10) : 0;
  if (strcasecmp(word, "cpu") == 0)
    *target = STRAKE_TARGET_CPU;
  else if (strcasecmp(word, "default") == 0)
    *target = STRAKE_TARGET_ANY_GPU;
  else if (!*end && sm >= 75 && sm <= 999)
    *target = (uint32_t)sm;
  else
    return REFUSE(at, "the target: \"%s\" is not cpu, default, or an SM from sm_75 up", word);
  return STRAKE_OK;
}

static strake_status take_value(parser *at, const strake_setting *setting, uint64_t *value) {
  if (setting->kind == STRAKE_SETTING_WORD)
    return take_choice(at, setting->name, setting->words, SIZE_MAX, value);
  STRAKE_TRY(take_number(at, setting->name, value));
  const bool needs_power = setting->kind == STRAKE_SETTING_POWER_OF_TWO;
  if (*value >= setting->least && *value <= setting->most &&
      !(needs_power && (*value & (*value - 1))))
    return STRAKE_OK;
  return REFUSE(at, "%s: %" PRIu64 " is not a %s from %" PRIu64 " to %" PRIu64, setting->name,
                *value, needs_power ? "power of two" : "number", setting->least, setting->most);
}

/* `seen` has a bit for each key that the row has set. */
static strake_status take_key(parser *at, strake_row *row, unsigned *seen) {
  const strake_setting *settings = strake_row_schema(row)->settings;
  char *const texts[] = {row->type, row->op, row->measured_on};
  const char *keys[STRAKE_COUNT_OF(texts) + 1 + STRAKE_MAX_SETTINGS] = {"type", "op", "on",
                                                                        "unmeasured"};
  const size_t flag = STRAKE_COUNT_OF(texts), first_setting = flag + 1;
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS; i++) keys[first_setting + i] = settings[i].name;

  uint64_t key;
  STRAKE_TRY(take_choice(at, "the setting", keys, STRAKE_COUNT_OF(keys), &key));
  if (*seen >> key & 1) return REFUSE(at, "%s is set twice", keys[key]);
  *seen |= 1u << key;
  if (key == flag) return STRAKE_OK;
  if (!take(at, '=')) return REFUSE(at, "%s needs = and a value", keys[key]);
  if (key < flag) return take_word(at, keys[key], texts[key]);
  return take_value(at, &settings[key - first_setting], &row->settings[key - first_setting]);
}

static strake_status take_ranges(parser *at, strake_row *row) {
  STRAKE_TRY(take_range(at, "the item size", &row->item));
  return take_range(at, "the problem size", &row->size);
}

/* All that follows the algorithm. */
static strake_status take_rest(parser *at, strake_row *row) {
  const strake_algorithm_entry *entry = &strake_algorithms[row->algorithm];
  const strake_schema *schema = strake_row_schema(row);
  STRAKE_TRY(take_ranges(at, row));
  if (row->item.most == 0) return REFUSE(at, "the item size is 0");
  for (size_t i = 0; i < STRAKE_MAX_SETTINGS; i++) row->settings[i] = schema->settings[i].if_absent;
  for (unsigned seen = 0; !at_end(at);) STRAKE_TRY(take_key(at, row, &seen));
  if (entry->is_untyped && (*row->type || *row->op))
    return REFUSE(at, "%s has no type or op", entry->name);
  if (entry->item_limit && row->item.least > entry->item_limit)
    return REFUSE(at, "the item size is past %s's limit of %" PRIu64, entry->name,
                  entry->item_limit);
  const char *obstacle = schema->obstacle ? schema->obstacle(row) : NULL;
  return obstacle ? REFUSE(at, "%s", obstacle) : STRAKE_OK;
}

static strake_status skip_row(const parser *at) {
  if (at->skipped) fprintf(at->skipped, "%s, line %u: %s\n", at->file, at->line, at->cause);
  return STRAKE_OK;
}

/* A newer release may have written the row. Its two ranges tell it from stray text. */
static strake_status skip_unknown_row(parser *at, const char *name) {
  strake_row row;
  char known[STRAKE_NAME_LIST_SIZE];
  const bool is_row = take_ranges(at, &row) == STRAKE_OK;
  if (strake_algorithm_named(name, &row.algorithm))
    report(at, "this target has no %s rows", name);
  else
    report(at, "the algorithm: \"%s\" is not one of %s", name, strake_algorithm_list(known));
  return is_row ? skip_row(at) : STRAKE_ERROR_INVALID;
}

static strake_status take_row(parser *at, strake_row_list *list) {
  strake_row row = {.file = at->file, .line = at->line};
  char name[STRAKE_ROW_TEXT_SIZE];
  STRAKE_TRY(take_target(at, &row.target));
  STRAKE_TRY(take_word(at, "the algorithm", name));
  if (!strake_algorithm_named(name, &row.algorithm) || !strake_row_schema(&row))
    return skip_unknown_row(at, name);
  STRAKE_TRY(take_rest(at, &row));
  return strake_rows_append(list, &row);
}

static bool at_format_line(const parser *at) { return strncasecmp(at->rest, "format", 6) == 0; }

static strake_status take_format_line(parser *at) {
  at->has_format = true;
  at->rest += strlen("format");
  uint64_t version;
  STRAKE_TRY(take_number(at, "the format", &version));
  if (version != STRAKE_TUNING_FORMAT)
    return REFUSE(at, "format %" PRIu64 " is unknown to this Strake, which reads format %d",
                  version, STRAKE_TUNING_FORMAT);
  return at_end(at) ? STRAKE_OK : REFUSE(at, "text follows the format number");
}

static bool take_marker(parser *at) {
  const size_t length = strlen(STRAKE_ROW_MARKER);
  skip_spaces(at);
  if (strncmp(at->rest, STRAKE_ROW_MARKER, length) != 0 || !strspn(at->rest + length, spaces))
    return false;
  at->rest += length;
  return true;
}

/* `is_cut`: the line was too long to keep whole, which is harmless only within a comment. */
static strake_status take_line(parser *at, bool is_cut, bool is_marked, strake_row_list *list) {
  if (is_cut && !strchr(at->rest, '#'))
    return REFUSE(at, "the line is longer than %d characters", MAX_LINE_LENGTH);
  if (at_end(at)) return STRAKE_OK;
  if (!is_marked && at_format_line(at)) return take_format_line(at);
  if (at->has_format) return take_row(at, list);
  return REFUSE(at, "the line \"format %d\" must come before any row", STRAKE_TUNING_FORMAT);
}

static strake_status take_lines(parser *at, const char *text, size_t size, strake_row_list *list) {
  static const char byte_order_mark[3] = {'\xEF', '\xBB', '\xBF'};
  const char *const end = text + size;
  while (text < end) {
    /* At any line's start, so that files may be joined. */
    if (end - text >= 3 && memcmp(text, byte_order_mark, 3) == 0) text += 3;
    const char *stop = text;
    while (stop < end && *stop != '\n' && *stop != '\r') stop++;
    const size_t length = (size_t)(stop - text);
    at->line++;
    if (memchr(text, '\0', length)) return REFUSE(at, "a NUL byte; save the file as UTF-8 text");
    snprintf(at->text, sizeof at->text, "%.*s", (int)strake_min(length, MAX_LINE_LENGTH), text);
    text = stop + (stop < end) + (end - stop >= 2 && stop[0] == '\r' && stop[1] == '\n');

    at->rest = at->text;
    const bool is_marked = take_marker(at);
    const strake_status status = take_line(at, length > MAX_LINE_LENGTH, is_marked, list);
    /* A marked line may be a newer release's row, or a comment in the first release's file. */
    STRAKE_TRY(is_marked && status == STRAKE_ERROR_INVALID ? skip_row(at) : status);
  }
  return STRAKE_OK;
}

strake_status strake_rows_parse_noting(const char *file, const char *text, size_t size,
                                       strake_row_list *list, FILE *skipped) {
  parser at = {.file = file, .skipped = skipped};
  const strake_status status = take_lines(&at, text, size, list);
  return status == STRAKE_ERROR_INVALID ? STRAKE_INVALID("%s, line %u: %s", file, at.line, at.cause)
                                        : status;
}

strake_status strake_rows_parse(const char *file, const char *text, size_t size,
                                strake_row_list *list) {
  return strake_rows_parse_noting(file, text, size, list, NULL);
}
