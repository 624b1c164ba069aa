#include "backend/jit/source/expansion.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/source/spelling.h"
#include "embedded.h"
#include "policy/tokens.h"

#define STANDARD_MARK "strake_standard"
#define BOOLEANS "#define true 1\n#define false 0\n"

bool strake_needs_preprocessor(const char *file) {
  for (strake_token token = strake_first_token(strchr(file, '\n')); token.length;
       token = strake_next_token(token)) {
    const bool is_reserved = strncmp(token.text, "__", 2) == 0;
    if (token.in_directive || is_reserved || strake_token_is(token, "STRAKE_IN_SOURCE"))
      return true;
  }
  return false;
}

static bool is_assigned(strake_token word) {
  const strake_token next = strake_next_code(word);
  return strake_token_is(next, "=") && next.text[1] != '=';
}

/* An #if must still see its value. There, the names around it count as 0. */
static void mark_integer(const char *macros, strake_token name, FILE *out) {
  char line[64];
  const int length = (int)name.length;
  const char *found =
      snprintf(line, sizeof line, "#define %.*s ", length, name.text) < (int)sizeof line
          ? strstr(macros, line)
          : NULL;
  if (!found) return;
  const char *value = found + strlen(line);
  fprintf(out, "#undef %.*s\n%s(" STANDARD_MARK "*%.*s+%.*s)\n", length, name.text, line, length,
          name.text, (int)strcspn(value, "\n"), value);
}

/* A standard integer keeps its name if the source has a variable or an enumerator of that name. */
static void mark_declared_integers(const char *text, FILE *out) {
  bool in_enum = false;
  strake_token before = STRAKE_NO_TOKEN;
  for (strake_token token = strake_next_code(strake_first_token(text)); token.length;
       before = token, token = strake_next_code(token)) {
    in_enum = strake_token_is(token, "enum") || (in_enum && !strake_token_is_mark(token, "};"));
    if (!strake_token_is_word(token) ||
        !(is_assigned(token) || (in_enum && strake_token_is_mark(before, "{,"))))
      continue;
    mark_integer(BOOLEANS, token, out);
    mark_integer(strake_text_jit_integer_limits, token, out);
  }
}

static void write_directives(const char *text, FILE *out) {
  for (strake_token token = strake_first_token(text); token.length;
       token = strake_next_token(token)) {
    if (!strake_opens_directive(token)) continue;
    /* Lines here are not spliced. */
    const char *end = strchrnul(token.text, '\n');
    while (end[-1] == '\\' && *end) end = strchrnul(end + 1, '\n');
    fprintf(out, "%.*s\n", (int)(end - token.text), token.text);
    token.length = (size_t)(end - token.text);
  }
}

void strake_write_standard_macros(const char *const *prelude, const strake_source_files *files,
                                  FILE *out) {
  fputs("#define STRAKE_PREPROCESSING\n", out);
  for (; *prelude; prelude++) write_directives(*prelude, out);
  for (size_t i = 0; i < files->count; i++) strake_write_libc_includes(files->texts[i].data, out);
  /* NVRTC's C++ has these two as keywords. */
  fputs("#ifndef true\n" BOOLEANS "#endif\n", out);
  for (size_t i = 0; i < files->count; i++) mark_declared_integers(files->texts[i].data, out);
  for (strake_token name = strake_first_token(strake_text_jit_standard_names); name.length;
       name = strake_next_token(name)) {
    if (name.in_directive) continue;
    const int length = (int)name.length;
    fprintf(out, "#undef %.*s\n#define %.*s %.*s\n", length, name.text, length, name.text, length,
            name.text);
  }
  fputs(
      "#undef __host__\n#define __host__\n#undef __device__\n#define __device__\n"
      "#define STRAKE_IN_SOURCE 1\n",
      out);
}

/* gcc's `# 12 "file" flags` becomes a #line, unless it names a temporary file, which is not in <>.
 */
static void write_line_marker(strake_token number, FILE *out) {
  const strake_token file = strake_next_in_directive(number);
  if (*number.text == '0' || strncmp(file.text, "\"<", 2) != 0) return;
  fprintf(out, "#line %.*s %.*s", (int)number.length, number.text, (int)file.length, file.text);
}

void strake_write_expansion(char *output, FILE *out) {
  const char *written = output;
  for (strake_token token = strake_first_token(output); token.length;
       token = strake_next_token(token)) {
    if (token.text < written) continue;
    const strake_token next = strake_next_token(token);
    const bool is_marker = strake_opens_directive(token) && *next.text >= '0' && *next.text <= '9';
    const bool is_standard = strake_token_is(token, "(") && strake_token_is(next, STANDARD_MARK);
    if (!is_marker && !is_standard && *token.text != '"') continue;
    fwrite(written, 1, (size_t)(token.text - written), out);
    if (is_marker) {
      write_line_marker(next, out);
      written = strake_directive_end(token);
    } else if (is_standard) {
      const strake_token name = strake_next_token(strake_next_token(next));
      const strake_token close = strake_closing_token(token);
      fprintf(out, " %.*s ", (int)name.length, name.text);
      written = close.text + close.length;
    } else {
      /* The # operator may have put a name in this literal. */
      char *literal = output + (token.text - output);
      fwrite(literal, 1, strake_names_from_ascii(literal, token.length), out);
      written = token.text + token.length;
    }
  }
  fputs(written, out);
}
