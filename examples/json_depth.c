/* How deeply a JSON file's brackets nest. Those in strings do not count, and whether a byte is in a
 * string depends on all before it. So the first scan runs the lexer: a byte is a function from
 * state to state, and composing functions is associative. The second scan adds up the brackets. */
#include <errno.h>
#include <string.h>

#include "example.h"

/* A function is a table in one byte, with two bits for each state. */
static const char source[] = STRAKE_SOURCE(
    enum {OUTSIDE, IN_STRING, ESCAPED};

    uint8_t table(int outside, int in_string, int escaped) {
      return outside | in_string << 2 | escaped << 4;
    }

    int next(uint8_t function, int state) { return function >> 2 * state & 3; }

    uint8_t lex(uint8_t byte) {
      if (byte == '"') return table(IN_STRING, OUTSIDE, IN_STRING);
      return table(OUTSIDE, byte == '\\' ? ESCAPED : IN_STRING, IN_STRING);
    }

    uint8_t compose(uint8_t f, uint8_t g) {
      return table(next(g, next(f, OUTSIDE)), next(g, next(f, IN_STRING)),
                   next(g, next(f, ESCAPED)));
    }

    int8_t bracket(uint8_t so_far, uint8_t byte) {
      if (next(so_far, OUTSIDE) != OUTSIDE) return 0;
      return (byte == '[' || byte == '{') - (byte == ']' || byte == '}');
    });

static char *read_file(const char *path, size_t *size) {
  FILE *file = fopen(path, "rb");
  char *text = NULL;
  *size = 0;
  for (size_t room = 4096; file && !feof(file) && !ferror(file); room *= 2) {
    char *larger = realloc(text, room);
    require(larger, "out of memory");
    text = larger;
    *size += fread(text + *size, 1, room - *size, file);
  }
  if (!file || ferror(file)) {
    fprintf(stderr, "%s: %s\n", path, strerror(errno));
    exit(1);
  }
  fclose(file);
  return text;
}

static int64_t serial_depth(const char *text, size_t size) {
  int64_t depth = 0, deepest = 0;
  bool in_string = false;
  for (size_t i = 0; i < size; i++) {
    if (text[i] == '"') in_string = !in_string;
    if (in_string) {
      i += text[i] == '\\';
      continue;
    }
    depth += (text[i] == '[' || text[i] == '{') - (text[i] == ']' || text[i] == '}');
    if (depth > deepest) deepest = depth;
  }
  return deepest;
}

int main(int argc, char **argv) {
  require(argc == 2, "usage: example-json_depth FILE");
  size_t n;
  char *text = read_file(argv[1], &n);
  strake_policy *policy = open_policy();
  uint8_t *bytes = upload(policy, text, n);
  int8_t *steps = (int8_t *)bytes;
  int64_t *depths = allocate(policy, n * sizeof *depths);

  /* Each byte becomes 1, -1 or 0. */
  check(strake_scan(policy, &(strake_scan_args){.n = n,
                                                .source = source,
                                                .map = "lex",
                                                .op = "compose",
                                                .finish = "bracket",
                                                .accumulator = STRAKE_U8,
                                                .in = {STRAKE_ARRAY(bytes)},
                                                .out = STRAKE_ARRAY(steps)}));
  int64_t unclosed, deepest;
  check(strake_scan(policy, &(strake_scan_args){.n = n,
                                                .in = {STRAKE_ARRAY(steps)},
                                                .out = STRAKE_ARRAY(depths),
                                                .total = STRAKE_RESULT(unclosed)}));
  check(strake_reduce(policy, &(strake_reduce_args){.n = n,
                                                    .op = "max",
                                                    .init = STRAKE_VALUE((int64_t){0}),
                                                    .in = {STRAKE_ARRAY(depths)},
                                                    .out = STRAKE_RESULT(deepest)}));

  require(deepest == serial_depth(text, n), "wrong depth");
  require(unclosed == 0, "the file's brackets do not balance");
  printf("%s: brackets nest %jd deep\n", strake_policy_backend(policy), (intmax_t)deepest);
  check(strake_free(policy, bytes));
  check(strake_free(policy, depths));
  strake_policy_close(policy);
  free(text);
  return 0;
}
