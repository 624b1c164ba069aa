#include "backend/jit/source/spelling.h"

#include <stdlib.h>
#include <string.h>

#include "policy/arithmetic.h"
#include "policy/error.h"
#include "policy/tokens.h"

#define BYTE_PREFIX "strake"

static bool starts_with(const char *text, const char *start) {
  return strncmp(text, start, strlen(start)) == 0;
}

static size_t line_end_length(const char *at) {
  return at[0] == '\r' && at[1] == '\n' ? 2 : *at == '\r' || *at == '\n';
}

/* `<::` is left, since in C++ it may open a template's arguments. */
static void replace_digraphs(char *text) {
  static const char *const digraphs[][2] = {{"%:%:", "##  "}, {"%:", "# "},     {"<%", "{ "},
                                            {"%>", "} "},     {"<::>", "[  ]"}, {"<::", "<::"},
                                            {"<:", "[ "},     {":>", "] "}};
  bool has_any = false;
  for (size_t i = 0; i < STRAKE_COUNT_OF(digraphs); i++)
    has_any |= strstr(text, digraphs[i][0]) != NULL;
  if (!has_any) return;
  for (strake_token token = strake_first_token(text); token.length;
       token = strake_next_token(token))
    for (size_t i = 0; strake_token_is_mark(token, "%<:") && i < STRAKE_COUNT_OF(digraphs); i++) {
      if (!starts_with(token.text, digraphs[i][0])) continue;
      memcpy(text + (token.text - text), digraphs[i][1], strlen(digraphs[i][1]));
      break;
    }
}

strake_status strake_plain_lines(const char *name, const char *text, strake_blob *plain) {
  if (starts_with(text, "\xFF\xFE") || starts_with(text, "\xFE\xFF"))
    return STRAKE_FAIL(STRAKE_ERROR_COMPILE, "%s is in UTF-16; save it as UTF-8", name);
  if (starts_with(text, "\xEF\xBB\xBF")) text += 3;
  char *to = plain->data = malloc(strlen(text) + 1);
  if (!to) return STRAKE_OUT_OF_MEMORY();
  for (size_t owed = 0; *text;) {
    const size_t blanks = *text == '\\' ? strspn(text + 1, " \t") : 0;
    if (*text == '\\' && line_end_length(text + 1 + blanks)) {
      text += 1 + blanks + line_end_length(text + 1 + blanks);
      owed++;
    } else if (line_end_length(text)) {
      text += line_end_length(text);
      to = (char *)memset(to, '\n', owed + 1) + owed + 1;
      owed = 0;
    } else {
      *to++ = *text++;
    }
  }
  *to = '\0';
  replace_digraphs(plain->data);
  plain->size = (size_t)(to - plain->data);
  return STRAKE_OK;
}

void strake_write_in_ascii(const char *text, size_t length, FILE *out) {
  const char *written = text, *end = text + length;
  unsigned char all = 0;
  for (const char *at = text; at < end; at++) all |= (unsigned char)*at;
  for (strake_token token = strake_first_token(text); all >= 0x80 && token.text < end;
       token = strake_next_token(token)) {
    if (!strake_token_is_word(token)) continue;
    for (const char *at = token.text; at < token.text + token.length; at++) {
      if ((unsigned char)*at < 0x80) continue;
      fprintf(out, "%.*s" BYTE_PREFIX "%02X", (int)(at - written), written, (unsigned char)*at);
      written = at + 1;
    }
  }
  fwrite(written, 1, (size_t)(end - written), out);
}

void strake_name_in_ascii(const char *name, char *room) {
  for (; *name; name++) {
    if ((unsigned char)*name < 0x80)
      *room++ = *name;
    else
      room += snprintf(room, STRAKE_SPELLED_BYTE + 1, BYTE_PREFIX "%02X", (unsigned char)*name);
  }
  *room = '\0';
}

size_t strake_names_from_ascii(char *text, size_t length) {
  size_t kept = 0;
  for (size_t at = 0; at < length; at++) {
    char digits[3] = "";
    if (length - at >= STRAKE_SPELLED_BYTE && starts_with(text + at, BYTE_PREFIX))
      memcpy(digits, text + at + strlen(BYTE_PREFIX), 2);
    const bool is_byte = *digits >= '8' && strspn(digits, "0123456789ABCDEF") == 2;
    text[kept++] = (char)(is_byte ? strtol(digits, NULL, 16) : text[at]);
    if (is_byte) at += STRAKE_SPELLED_BYTE - 1;
  }
  return kept;
}
