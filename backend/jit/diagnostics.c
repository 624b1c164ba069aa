#include "backend/jit/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/source/headers.h"
#include "backend/jit/source/includes.h"
#include "backend/jit/source/spelling.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/tokens.h"

/* STRAKE_SOURCE puts everything on one line, so only the part near the error is quoted. */
enum { QUOTE_REACH = 60 };

#define NO_VALUE "a function that is not void must return a value"

/* What to add to a cause that has the first text. */
static const char *const hints[][2] = {
    {"void value not ignored", NO_VALUE},
    {"returning 'void' from", NO_VALUE},
    {"return value type does not match", NO_VALUE},
    {"atomicAdd", "strake_atomic_add works on every backend"},
    {"atomicSub", "strake_atomic_add works on every backend"},
    {"fetch_add", "strake_atomic_add works on every backend"},
    {"fetch_and_add", "strake_atomic_add works on every backend"},
    {"atomicMin", "strake_atomic_min works on every backend"},
    {"atomicMax", "strake_atomic_max works on every backend"},
    {"atomicAnd", "strake_atomic_and works on every backend"},
    {"atomicOr", "strake_atomic_or works on every backend"},
    {"atomicXor", "strake_atomic_xor works on every backend"},
    {"atomicExch", "strake_atomic_exchange works on every backend"},
    {"atomicCAS", "strake_atomic_cas works on every backend"},
    {"compare_and_swap", "strake_atomic_cas works on every backend"},
    {"__atomic_", "strake_atomic_add and its kin work on every backend"},
    {"__ATOMIC_", "strake_atomic_add and its kin work on every backend"},
    {"__popc", "strake_popcount works on every backend"},
    {"__builtin_popcount", "strake_popcount works on every backend"},
    {"__clz", "strake_leading_zeros works on every backend"},
    {"__builtin_clz", "strake_leading_zeros works on every backend"},
    {"__ffs", "strake_trailing_zeros works on every backend"},
    {"__builtin_ffs", "strake_trailing_zeros works on every backend"},
    {"__builtin_ctz", "strake_trailing_zeros works on every backend"},
    {"rsqrtf", "1 / sqrtf(x) works on every backend"},
    {"rsqrt", "1 / sqrt(x) works on every backend"}};

static int line_length(const char *line) { return (int)strcspn(line, "\n"); }

static const char *next_line(const char *line) {
  line += line_length(line);
  return *line ? line + 1 : line;
}

static void remove_private_prefixes(char *log) {
  const size_t length = strlen(STRAKE_PRIVATE_PREFIX);
  char *to = log;
  for (const char *from = log; *from;) {
    if (strncmp(from, STRAKE_PRIVATE_PREFIX, length) == 0)
      from += length;
    else
      *to++ = *from++;
  }
  *to = '\0';
}

/* `location` follows the file name: ":LINE:COLUMN:", or "(LINE):" over a quote and a caret. */
static size_t error_column(const char *location) {
  if (*location == ':') {
    const char *second = strchr(location + 1, ':');
    return second ? strtoul(second + 1, NULL, 10) : 0;
  }
  const char *caret_line = next_line(next_line(location));
  const size_t indent = strspn(caret_line, " \t");
  return caret_line[indent] == '^' ? indent : 0;
}

static const char *hint_for(const char *cause) {
  for (size_t i = 0; i < STRAKE_COUNT_OF(hints); i++)
    if (memmem(cause, (size_t)line_length(cause), hints[i][0], strlen(hints[i][0])))
      return hints[i][1];
  return "";
}

static const char *line_end(const char *line) { return line + strcspn(line, "\r\n"); }

static const char *next_saved_line(const char *line) {
  line = line_end(line);
  return line + (strncmp(line, "\r\n", 2) == 0 ? 2 : *line != '\0');
}

static bool has_line_directive(const char *text) {
  for (strake_token token = strake_first_token(text); token.length;
       token = strake_next_token(token))
    if (strake_opens_directive(token) && strake_token_is(strake_next_in_directive(token), "line"))
      return true;
  return false;
}

static strake_status report_in_text(const char *name, const char *text, const char *location,
                                    const char *cause, const char *log) {
  const unsigned long reported = strtoul(location + 1, NULL, 10);
  unsigned long number = 1;
  const char *line = text, *hint = hint_for(cause);
  /* The number then does not say which line to quote. */
  if (has_line_directive(text))
    return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "%s, line %lu: %.*s%s%s\nCompiler log:\n%s", name,
                       reported, line_length(cause), cause, *hint ? "; " : "", hint, log);
  for (; number < reported && *next_saved_line(line); number++) line = next_saved_line(line);
  const size_t length = (size_t)(line_end(line) - line);
  const size_t column = number < reported ? length : strake_min(error_column(location), length);
  const size_t from = column > QUOTE_REACH ? column - QUOTE_REACH : 0;
  const size_t to = strake_min(length, from + 2 * (size_t)QUOTE_REACH);
  return STRAKE_FAIL(STRAKE_ERROR_COMPILE,
                     "%s, line %lu: %.*s%s%s\n    %s%.*s%s\nCompiler log:\n%s", name, number,
                     line_length(cause), cause, *hint ? "; " : "", hint, from ? "..." : "",
                     (int)(to - from), line + from, to < length ? "..." : "", log);
}

static strake_status report_undefined(const strake_binding *binding, int role) {
  return STRAKE_INVALID("%s: source defines no function %s", strake_role_name((strake_role)role),
                        binding->strings[role]);
}

strake_status strake_check_mentions(const strake_binding *binding,
                                    const strake_user_source *source) {
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++) {
    if (!binding->strings[role] || !source->expansion) continue;
    char spelled[STRAKE_MAX_IDENTIFIER_LENGTH * STRAKE_SPELLED_BYTE + 1];
    strake_name_in_ascii(binding->strings[role], spelled);
    if (!strstr(source->expansion, spelled)) return report_undefined(binding, role);
  }
  return STRAKE_OK;
}

static strake_status check_definitions(const strake_binding *binding,
                                       const strake_user_source *source) {
  const unsigned callable = STRAKE_DECLARED_FUNCTION | STRAKE_DECLARED_MACRO;
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT && source->expansion; role++)
    if (binding->strings[role] &&
        !strake_find_named(&source->declarations, binding->strings[role], callable))
      return report_undefined(binding, role);
  return STRAKE_OK;
}

strake_status strake_report_compile_error(const strake_binding *binding,
                                          const strake_user_source *source, char *log) {
  const char *text = binding->strings[STRAKE_ROLE_SOURCE];
  remove_private_prefixes(log);
  log[strake_names_from_ascii(log, strlen(log))] = '\0';
  const char *error = strstr(log, "error: ");
  if (!error) return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "source does not compile:\n%s", log);
  const char *cause = error + strlen("error: ");
  while (error > log && error[-1] != '\n') error--;

  /* The parts that come from arguments have file names in <>. An error inside a macro of ours
   * reaches one in the notes below it. */
  const char *place = error;
  if (*place != '<' && text && has_line_directive(text))
    return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "%.*s\nCompiler log:\n%s", line_length(error), error,
                       log);
  while (*place && *place != '<') place = next_line(place);
  if (text && strncmp(place, STRAKE_SOURCE_FILE, strlen(STRAKE_SOURCE_FILE)) == 0)
    return report_in_text("source", text, place + strlen(STRAKE_SOURCE_FILE), cause, log);
  const char *name = *place ? place + 1 : "source";
  const size_t length = strcspn(name, ">\n");
  const strake_header *header = name[length] == '>' ? strake_header_named(name, length) : NULL;
  if (header) return report_in_text(header->name, header->text, name + length + 1, cause, log);
  STRAKE_TRY(check_definitions(binding, source));
  return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "%.*s: %.*s\nCompiler log:\n%s", (int)length, name,
                     line_length(cause), cause, log);
}
