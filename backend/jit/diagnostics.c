#include "backend/jit/diagnostics.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/user_source.h"
#include "policy/arithmetic.h"
#include "policy/error.h"

/* STRAKE_SOURCE puts everything on one line, so only the part near the error is quoted. */
enum { QUOTE_REACH = 60 };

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

static strake_status report_in_source(const char *source, const char *location, const char *cause,
                                      const char *log) {
  const unsigned long reported = strtoul(location + 1, NULL, 10);
  unsigned long number = 1;
  const char *line = source;
  for (; number < reported && *next_line(line); number++) line = next_line(line);
  const size_t length = (size_t)line_length(line);
  const size_t column = number < reported ? length : strake_min(error_column(location), length);
  const size_t from = column > QUOTE_REACH ? column - QUOTE_REACH : 0;
  const size_t to = strake_min(length, from + 2 * (size_t)QUOTE_REACH);
  return STRAKE_FAIL(STRAKE_ERROR_COMPILE,
                     "source, line %lu: %.*s\n    %s%.*s%s\nCompiler log:\n%s", number,
                     line_length(cause), cause, from ? "..." : "", (int)(to - from), line + from,
                     to < length ? "..." : "", log);
}

strake_status strake_report_compile_error(const strake_binding *binding, char *log) {
  const char *source = binding->strings[STRAKE_ROLE_SOURCE];
  remove_private_prefixes(log);
  const char *error = strstr(log, "error: ");
  if (!error) return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "source does not compile:\n%s", log);
  const char *cause = error + strlen("error: ");
  while (error > log && error[-1] != '\n') error--;

  /* The parts that come from arguments have file names in <>. An error inside a macro of ours
   * reaches one in the notes below it. */
  const char *place = error;
  while (*place && *place != '<') place = next_line(place);
  if (source && strncmp(place, STRAKE_SOURCE_FILE, strlen(STRAKE_SOURCE_FILE)) == 0)
    return report_in_source(source, place + strlen(STRAKE_SOURCE_FILE), cause, log);
  STRAKE_TRY(strake_binding_check(binding));
  const char *argument = *place ? place + 1 : "source";
  return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "%.*s: %.*s\nCompiler log:\n%s",
                     (int)strcspn(argument, ">\n"), argument, line_length(cause), cause, log);
}
