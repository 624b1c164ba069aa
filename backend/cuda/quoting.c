#include "backend/cuda/quoting.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "policy/error.h"
#include "policy/tokens.h"

/* Each search for a ) that is not there may read to the end of the file. */
enum { MAX_UNCLOSED = 64 };

/* Every name that a file defines, whether or not the compiler reaches that line. */
typedef struct macro_names {
  strake_token *sorted;
  size_t count;
  bool has_headers;
} macro_names;

typedef struct quoter {
  const macro_names *macros;
  FILE *out;
  const char *done;  /* all the text before this has been written */
  size_t line;       /* of that place */
  strake_token name; /* the file's, in quotes */
  size_t unclosed;
} quoter;

static int compare(const void *a, const void *b) {
  return strake_token_compare(*(const strake_token *)a, *(const strake_token *)b);
}

static size_t list_macros(const strake_source_files *files, strake_token *names) {
  size_t count = 0;
  for (size_t i = 0; i < files->count; i++)
    for (strake_token token = strake_first_token(files->texts[i].data); token.length;
         token = strake_next_token(token)) {
      if (!strake_opens_directive(token)) continue;
      const strake_token word = strake_next_in_directive(token);
      if (!strake_token_is(word, "define")) continue;
      if (names) names[count] = strake_next_in_directive(word);
      count++;
    }
  return count;
}

static bool is_literal_prefix(strake_token word) {
  static const char *const prefixes[] = {"L", "u", "U", "u8", NULL};
  const char next = word.text[word.length];
  return (next == '"' || next == '\'') && strake_token_is_any(word, prefixes);
}

/* The prelude's macros can wait for the kernel's own compile. */
static bool may_be_macro(const quoter *self, strake_token token) {
  if (!strake_token_is_word(token) || is_literal_prefix(token)) return false;
  return strncmp(token.text, "__", 2) == 0 || strake_token_is(token, "STRAKE_IN_SOURCE") ||
         bsearch(&token, self->macros->sorted, self->macros->count, sizeof token, compare);
}

static size_t count_lines(const char *from, const char *to) {
  size_t lines = 0;
  for (; from < to; from++) lines += *from == '\n';
  return lines;
}

/* Inside a literal, and on as many lines as it had. */
static void write_literally(const char *from, const char *to, FILE *out) {
  for (; from < to; from++) {
    const unsigned char byte = (unsigned char)*from;
    if (byte == '\n')
      fputs("\\n\"\n\"", out);
    else if (byte < ' ' || byte > '~' || strchr("\"\\?", byte))
      fprintf(out, "\\%03o", byte);
    else
      fputc(byte, out);
  }
}

static void copy_up_to(quoter *self, const char *end) {
  write_literally(self->done, end, self->out);
  self->line += count_lines(self->done, end);
  self->done = end;
}

/* The # operator joins tokens that had no space between them: with `#define NEG -`, -NEG would give
 * --. So what may be replaced gets spaces. In a definition that is any word. */
static void write_spaced(const quoter *self, const char *from, strake_token token, const char *end,
                         bool is_definition) {
  uint64_t opened_by_macro = 0;
  bool follows_macro = false;
  for (; token.length && token.text < end; token = strake_next_token(token)) {
    const bool is_code = is_definition || !token.in_directive;
    bool is_macro =
        is_code && (is_definition ? strake_token_is_word(token) && !is_literal_prefix(token)
                                  : may_be_macro(self, token));
    const bool has_space_before = is_macro;
    if (is_code && strake_token_is(token, "("))
      opened_by_macro = opened_by_macro << 1 | follows_macro;
    if (is_code && strake_token_is(token, ")")) {
      is_macro = opened_by_macro & 1;
      opened_by_macro >>= 1;
    }
    const char *after = token.text + token.length;
    fwrite(from, 1, (size_t)(token.text - from), self->out);
    fprintf(self->out, "%s%.*s%s", has_space_before && !strchr("(,.[]", token.text[-1]) ? " " : "",
            (int)token.length, token.text, is_macro && !strchr("(),.[];", *after) ? " " : "");
    from = after;
    follows_macro = is_macro;
  }
}

/* The ) that closes `open` in the same branch of every #if. Else length 0. */
static strake_token closing_parenthesis(strake_token token) {
  size_t depth = 0, conditions = 0;
  for (; token.length; token = strake_next_token(token)) {
    const strake_token word = strake_next_in_directive(token);
    if (strake_opens_directive(token) && word.length > 1) {
      const bool ends_branch = strncmp(word.text, "el", 2) == 0 || strake_token_is(word, "endif");
      if (ends_branch && !conditions) break;
      conditions += strncmp(word.text, "if", 2) == 0;
      conditions -= strake_token_is(word, "endif");
    }
    if (token.in_directive) continue;
    depth += strake_token_is(token, "(");
    if (strake_token_is(token, ")") && --depth == 0) return conditions ? STRAKE_NO_TOKEN : token;
  }
  return STRAKE_NO_TOKEN;
}

/* Returns its last token. One macro may give the name of another, whose arguments follow. */
static strake_token write_use(quoter *self, strake_token name) {
  strake_token last = name;
  for (strake_token open; self->unclosed < MAX_UNCLOSED;) {
    open = strake_next_token(last);
    if (!strake_token_is(open, "(") || (name.in_directive && open.starts_line)) break;
    const strake_token close = name.in_directive ? STRAKE_NO_TOKEN : closing_parenthesis(open);
    self->unclosed += !close.length && !name.in_directive;
    if (!close.length) break;
    last = close;
  }
  const char *end = last.text + last.length;
  copy_up_to(self, name.text);
  fputs(" \" STRAKE_QUOTED(", self->out);
  write_spaced(self, name.text, name, end, false);
  fputs(") \" ", self->out);
  const size_t lines = count_lines(name.text, end);
  for (size_t i = 0; i < lines; i++) fputs("\\n", self->out);
  self->line += lines;
  self->done = end;
  return last;
}

static void write_definition(const quoter *self, strake_token name, const char *end) {
  strake_token last = name;
  if (name.text[name.length] == '(')
    while (last.length && !strake_token_is(last, ")")) last = strake_next_in_directive(last);
  const char *body = last.text + last.length;
  fprintf(self->out, "#define %.*s", (int)(body - name.text), name.text);
  write_spaced(self, body, strake_next_in_directive(last), end, true);
}

/* NVRTC ignores #pragma pop_macro, so one that could matter must be an error. */
static bool needs_popped_macro(const quoter *self, strake_token mark) {
  const strake_token word = strake_next_in_directive(mark), pragma = strake_next_in_directive(word);
  const strake_token literal = strake_next_in_directive(strake_next_in_directive(pragma));
  if (!strake_token_is(word, "pragma") || !strake_token_is(pragma, "pop_macro") ||
      literal.length < 3)
    return false;
  const strake_token name = {literal.text + 1, literal.length - 2, true, false};
  const char *rest = literal.text + literal.length;
  return may_be_macro(self, name) &&
         (self->macros->has_headers || memmem(rest, strlen(rest), name.text, name.length));
}

/* Numbers the lines after a #line as it says, and skips to the next token. */
static void follow_line(quoter *self, strake_token number) {
  const strake_token next = strake_next_token((strake_token){self->done - 1, 1, true, false});
  if (!number.length || !isdigit((unsigned char)*number.text) || !next.length) return;
  self->line = strtoul(number.text, NULL, 10) + count_lines(self->done, next.text) - 1;
  self->done = next.text;
  const strake_token name = strake_next_in_directive(number);
  if (name.length && *name.text == '"') self->name = name;
}

/* The compiler obeys it, and the output has a copy of a #define or #undef. Returns its last token.
 */
static strake_token write_directive(quoter *self, strake_token mark) {
  const strake_token word = strake_next_in_directive(mark);
  const char *end = strake_directive_end(mark);
  const bool defines = strake_token_is(word, "define");
  copy_up_to(self, mark.text);
  if (defines || strake_token_is(word, "undef")) write_literally(mark.text, end, self->out);
  fprintf(self->out, "\"\n#line %zu\n", self->line);
  if (defines)
    write_definition(self, strake_next_in_directive(word), end);
  else if (needs_popped_macro(self, mark))
    fputs("#error NVRTC has no pop_macro; define the macro again instead", self->out);
  else
    fwrite(mark.text, 1, (size_t)(end - mark.text), self->out);
  self->line += count_lines(mark.text, end);
  self->done = end;
  if (strake_token_is(word, "line")) follow_line(self, strake_next_in_directive(word));
  fprintf(self->out, "\n#line %zu\n\"\\n#line %zu ", self->line, self->line);
  write_literally(self->name.text, self->name.text + self->name.length, self->out);
  fputs("\\n", self->out);
  return (strake_token){end - 1, 1, true, false};
}

/* Other pragmas are the compiler's, and are text like any other. */
static bool is_for_preprocessor(strake_token mark) {
  static const char *const pragmas[] = {"once", "push_macro", "pop_macro", NULL};
  const strake_token word = strake_next_in_directive(mark);
  return !strake_token_is(word, "pragma") ||
         strake_token_is_any(strake_next_in_directive(word), pragmas);
}

static void write_file(const macro_names *macros, const char *text, FILE *out) {
  /* It starts with its name: #line 1 "NAME". */
  const char *name = strchr(text, '"'), *body = strchr(name, '\n') + 1;
  quoter self = {macros, out, body, 1, strake_first_token(name), 0};
  fputs("\"\\n", out);
  write_literally(text, body, out);
  fprintf(out, "\"\n%.*s\"", (int)(body - text), text);
  for (strake_token token = strake_first_token(body); token.length;
       token = strake_next_token(token)) {
    if (strake_opens_directive(token) && is_for_preprocessor(token))
      token = write_directive(&self, token);
    else if (may_be_macro(&self, token))
      token = write_use(&self, token);
  }
  copy_up_to(&self, body + strlen(body));
  fputs("\"\n", out);
}

strake_status strake_quote_files(const strake_source_files *files, strake_source_files *quoted) {
  macro_names macros = {.count = list_macros(files, NULL), .has_headers = files->count > 1};
  macros.sorted = calloc(macros.count + 1, sizeof *macros.sorted);
  *quoted = (strake_source_files){0, calloc(files->count, sizeof *quoted->texts)};
  bool is_whole = macros.sorted && quoted->texts;
  if (is_whole)
    qsort(macros.sorted, list_macros(files, macros.sorted), sizeof *macros.sorted, compare);
  for (; is_whole && quoted->count < files->count; quoted->count++) {
    strake_blob *text = &quoted->texts[quoted->count];
    FILE *out = strake_open_blob(text);
    if (out) write_file(&macros, files->texts[quoted->count].data, out);
    is_whole = out && strake_close_blob(out, text);
  }
  free(macros.sorted);
  return is_whole ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}

strake_status strake_read_ptx_text(const char *ptx, strake_blob *text) {
  char *at = strstr(ptx, "] = {");
  if (!at) return STRAKE_UNAVAILABLE("cuda: this NVRTC does not give a source's expansion");
  *text = (strake_blob){calloc(strlen(at) / 2 + 1, 1), 0};
  if (!text->data) return STRAKE_OUT_OF_MEMORY();
  for (at = strchr(at, '{'); *at == '{' || *at == ',';)
    text->data[text->size++] = (char)strtol(at + 1, &at, 10);
  return STRAKE_OK;
}
