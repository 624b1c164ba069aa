#include "backend/jit/source/includes.h"

#include <stdlib.h>
#include <strake/strake.h>
#include <string.h>

#include "backend/jit/source/headers.h"
#include "backend/jit/source/spelling.h"
#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/tokens.h"

/* Every prelude has their contents, or else they are among those below. */
static const char *const standard_headers[] = {
    "assert.h", "float.h",  "limits.h", "math.h",   "stdalign.h", "stdbool.h",
    "stddef.h", "stdint.h", "stdio.h",  "stdlib.h", "string.h",   "strake/source.h",
    "cassert",  "cfloat",   "climits",  "cmath",    "cstddef",    "cstdint",
    "cstdio",   "cstdlib",  "cstring",  NULL};

/* An #include of one becomes a #define of its mark. NVRTC gets only its constants. */
static const struct {
  const char *name, *mark, *constants;
} libc_headers[] = {
    {"stdio.h", "STRAKE_HAS_STDIO", "#define EOF (-1)\n"},
    {"stdlib.h", "STRAKE_HAS_STDLIB",
     "#define RAND_MAX 2147483647\n#define EXIT_SUCCESS 0\n#define EXIT_FAILURE 1\n"},
    {"string.h", "STRAKE_HAS_STRING", ""}};

void strake_write_libc_includes(const char *text, FILE *out) {
  for (size_t i = 0; i < STRAKE_COUNT_OF(libc_headers); i++)
    if (strstr(text, libc_headers[i].mark))
      fprintf(out, "#ifdef __CUDACC_RTC__\n%s#else\n#include <%s>\n#endif\n",
              libc_headers[i].constants, libc_headers[i].name);
}

typedef struct gathering {
  const strake_header *headers[STRAKE_MAX_HEADERS + 1]; /* of each file; NULL for the source */
  size_t count;
  size_t current;
} gathering;

/* What stands between the quotes or angle brackets that start at `open`. Else length 0. */
static strake_token header_name(strake_token open) {
  if (!open.length || !strchr("\"<", *open.text)) return STRAKE_NO_TOKEN;
  const size_t length = strcspn(open.text + 1, "\"<>\n");
  if (open.text[1 + length] != (*open.text == '<' ? '>' : '"')) return STRAKE_NO_TOKEN;
  return (strake_token){open.text + 1, length, true, false};
}

/* `name` in the folder of `includer`, with each "." and ".." resolved. */
static const strake_header *header_beside(const char *includer, strake_token name) {
  const char *slash = strrchr(includer, '/');
  char path[2 * STRAKE_MAX_HEADER_NAME + 1];
  size_t length = slash ? (size_t)(slash + 1 - includer) : 0;
  if (name.length > STRAKE_MAX_HEADER_NAME) return NULL;
  memcpy(path, includer, length);
  for (const char *part = name.text, *end = part + name.length, *next; part < end; part = next) {
    slash = memchr(part, '/', (size_t)(end - part));
    next = slash ? slash + 1 : end;
    if (length && strncmp(part, "../", 3) == 0) {
      do length--;
      while (length && path[length - 1] != '/');
    } else if (strncmp(part, "./", 2) != 0) {
      memcpy(path + length, part, (size_t)(next - part));
      length += (size_t)(next - part);
    }
  }
  return strake_header_named(path, length);
}

static const strake_header *header_at(const gathering *all, strake_token open) {
  const strake_token name = header_name(open);
  if (!name.length || (*open.text == '<' && strake_token_is_any(name, standard_headers)))
    return NULL;
  const strake_header *includer = all->headers[all->current];
  const strake_header *near =
      *open.text == '"' ? header_beside(includer ? includer->name : "", name) : NULL;
  return near ? near : strake_header_named(name.text, name.length);
}

static strake_status write_include(gathering *all, strake_token open, FILE *out) {
  const strake_header *header = header_at(all, open);
  const strake_token name = header_name(open);
  if (header) {
    size_t file = 1;
    while (file < all->count && strcmp(all->headers[file]->name, header->name) != 0) file++;
    if (file > STRAKE_MAX_HEADERS)
      return STRAKE_UNSUPPORTED("source is past the limit of %d headers", STRAKE_MAX_HEADERS);
    if (file == all->count) all->headers[all->count++] = header;
    fprintf(out, "#include \"" STRAKE_HEADER_FILE_FORMAT "\"", file);
  } else if (!name.length) {
    fputs("#error an #include must spell out the name of its header", out);
  } else if (!strake_token_is_any(name, standard_headers)) {
    fputs(
        "#error this header is not a standard one that is in scope, and strake_header_define or "
        "strake_embed has not named it",
        out);
  }
  if (!header && (strake_token_is(name, "assert.h") || strake_token_is(name, "cassert")))
    fputs("#define " STRAKE_ASSERT_MARK, out);
  for (size_t i = 0; i < STRAKE_COUNT_OF(libc_headers) && !header; i++)
    if (strake_token_is(name, libc_headers[i].name))
      fprintf(out, "#define %s", libc_headers[i].mark);
  return STRAKE_OK;
}

static void keep_line_ends(const char *from, const char *to, FILE *out) {
  for (; from < to; from++)
    if (*from == '\n') fputc('\n', out);
}

/* Answers a __has_include, and returns where it ends. NULL if it has no header's name. */
static const char *write_has_include(const gathering *all, strake_token word, FILE *out) {
  const strake_token open = strake_next_in_directive(strake_next_in_directive(word));
  const strake_token name = header_name(open);
  if (!name.length) return NULL;
  const strake_token close = strake_first_token(name.text + name.length + 1);
  if (!strake_token_is(close, ")")) return NULL;
  fprintf(out, " %d ", header_at(all, open) || strake_token_is_any(name, standard_headers));
  return close.text + 1;
}

/* The start of the text, if there is none. */
static const char *last_mention(const char *text, const char *word) {
  for (const char *later; *text && (later = strstr(text + 1, word));) text = later;
  return text;
}

static strake_status write_file(gathering *all, const char *text, FILE *out) {
  static const char *const directives[] = {"include", "include_next", "import", NULL};
  const char *written = text;
  /* Tokens are slow to read, and a long header has its includes at the top. */
  const char *include = last_mention(text, "include"), *import = last_mention(text, "import");
  const char *last = include > import ? include : import;
  for (strake_token token = strake_first_token(text); token.length && token.text <= last;
       token = strake_next_token(token)) {
    if (!token.in_directive || token.text < written) continue;
    const strake_token next = strake_next_in_directive(token);
    const bool includes = token.starts_line && strake_token_is_any(next, directives);
    if (!includes && !strake_token_is(token, "__has_include")) continue;
    strake_write_in_ascii(written, (size_t)(token.text - written), out);
    if (includes) STRAKE_TRY(write_include(all, strake_next_in_directive(next), out));
    written = includes ? strake_directive_end(token) : write_has_include(all, token, out);
    if (!written) written = token.text;
    keep_line_ends(token.text, written, out);
  }
  strake_write_in_ascii(written, strlen(written), out);
  fputc('\n', out);
  return STRAKE_OK;
}

static void write_first_line(const char *name, FILE *out) {
  fputs("#line 1 \"<", out);
  /* Two question marks could start a trigraph. */
  for (; *name; name++) fprintf(out, *name == '?' ? "\\%c" : "%c", *name);
  fputs(">\"\n", out);
}

static strake_status make_file(gathering *all, const char *source, strake_blob *file) {
  const strake_header *header = all->headers[all->current];
  const char *name = header ? header->name : "source";
  strake_blob plain;
  STRAKE_TRY(strake_plain_lines(name, header ? header->text : source, &plain));
  FILE *out = strake_open_blob(file);
  if (out) write_first_line(name, out);
  strake_status status = out ? write_file(all, plain.data, out) : STRAKE_OUT_OF_MEMORY();
  if (out && !strake_close_blob(out, file)) status = STRAKE_OUT_OF_MEMORY();
  free(plain.data);
  return status;
}

strake_status strake_source_files_of(const char *source, strake_source_files *files) {
  *files = (strake_source_files){.texts = calloc(STRAKE_MAX_HEADERS + 1, sizeof *files->texts)};
  if (!files->texts) return STRAKE_OUT_OF_MEMORY();
  gathering all = {.count = 1};
  strake_status status = STRAKE_OK;
  for (size_t bytes = 0; all.current < all.count && status == STRAKE_OK; all.current++) {
    strake_blob *file = &files->texts[files->count++];
    status = make_file(&all, source, file);
    bytes += file->size;
    if (bytes > STRAKE_MAX_INCLUDED_BYTES)
      status = STRAKE_UNSUPPORTED("source and its headers are past the limit of %d bytes",
                                  STRAKE_MAX_INCLUDED_BYTES);
  }
  if (status != STRAKE_OK) strake_source_files_free(files);
  return status;
}

void strake_source_files_free(strake_source_files *files) {
  for (size_t i = 0; i < files->count; i++) free(files->texts[i].data);
  free(files->texts);
  *files = (strake_source_files){0};
}

bool strake_may_include(const char *source) { return source && strchr(source, '#'); }

strake_digest strake_source_files_digest(const strake_source_files *files) {
  strake_digest digest = {{0, 0}};
  for (size_t i = 0; i < files->count; i++)
    digest = strake_digest_of(digest, files->texts[i].data, files->texts[i].size);
  return digest;
}

bool strake_source_files_may_define(const strake_source_files *files, const char *name) {
  for (size_t i = 0; i < files->count; i++)
    for (strake_token token = strake_first_token(files->texts[i].data); token.length;
         token = strake_next_token(token))
      if (strake_token_is(token, name) || strncmp(token.text, "##", 2) == 0) return true;
  return false;
}
