/* Copies text, but for the tokens that are replaced. */
#ifndef STRAKE_JIT_SOURCE_COPIER_H
#define STRAKE_JIT_SOURCE_COPIER_H

#include <stdio.h>

#include "policy/tokens.h"

typedef struct copier {
  const char *written;
  FILE *out;
} copier;

static inline void copy_up_to(copier *copy, const char *end) {
  if (end <= copy->written) return;
  fwrite(copy->written, 1, (size_t)(end - copy->written), copy->out);
  copy->written = end;
}

static inline void replace(copier *copy, strake_token token, const char *format) {
  copy_up_to(copy, token.text);
  fprintf(copy->out, format, (int)token.length, token.text);
  copy->written = token.text + token.length;
}

static inline void blank(copier *copy, strake_token token) {
  copy_up_to(copy, token.text);
  fprintf(copy->out, "%*s", (int)token.length, "");
  copy->written = token.text + token.length;
}

/* Leaves out directives. */
static inline void write_on_one_line(strake_token token, const char *end, FILE *out) {
  for (const char *written = NULL; token.length && token.text < end;
       written = token.text + token.length, token = strake_next_code(token))
    fprintf(out, "%s%.*s", written == token.text ? "" : " ", (int)token.length, token.text);
  fputc(' ', out);
}

#endif
