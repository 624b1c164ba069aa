#include "policy/tokens.h"

#include <string.h>

#include "policy/error.h"

enum { MAX_IDENTIFIER_LENGTH = 255 };

/* <ctype.h> would depend on the application's locale. */
static bool starts_word(char c) {
  return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_';
}

static bool continues_word(char c) { return starts_word(c) || (c >= '0' && c <= '9'); }

static size_t token_length(const char *text) {
  size_t length = *text ? 1 : 0;
  if (continues_word(*text)) {
    while (continues_word(text[length])) length++;
  } else if (*text == '"' || *text == '\'') {
    while (text[length] && text[length] != *text && text[length] != '\n')
      length += text[length] == '\\' && text[length + 1] ? 2 : 1;
    if (text[length] == *text) length++;
  }
  return length;
}

static strake_token token_from(const char *at, bool in_directive) {
  for (;;) {
    if (at[0] == '/' && at[1] == '/') {
      at += strcspn(at, "\n");
    } else if (at[0] == '/' && at[1] == '*') {
      const char *end = strstr(at + 2, "*/");
      at = end ? end + 2 : at + strlen(at);
    } else if (at[0] == '\\' && (at[1] == '\n' || (at[1] == '\r' && at[2] == '\n'))) {
      at += at[1] == '\n' ? 2 : 3;
    } else if (*at == ' ' || (*at >= '\t' && *at <= '\r')) {
      if (*at++ == '\n') in_directive = false;
    } else {
      return (strake_token){at, token_length(at), in_directive || *at == '#'};
    }
  }
}

strake_token strake_first_token(const char *source) { return token_from(source, false); }

strake_token strake_next_token(strake_token token) {
  return token_from(token.text + token.length, token.in_directive);
}

strake_token strake_closing_token(strake_token open) {
  size_t depth = 0;
  strake_token token = open;
  for (; token.length; token = strake_next_token(token)) {
    if (token.in_directive != open.in_directive) continue;
    if (strchr("([{", *token.text)) depth++;
    if (strchr(")]}", *token.text) && --depth == 0) break;
  }
  return token;
}

bool strake_token_is(strake_token token, const char *text) {
  return strncmp(token.text, text, token.length) == 0 && text[token.length] == '\0';
}

bool strake_token_is_any(strake_token token, const char *const *words) {
  while (*words && !strake_token_is(token, *words)) words++;
  return *words != NULL;
}

bool strake_token_is_word(strake_token token) { return starts_word(*token.text); }

strake_status strake_check_identifier(const char *argument, const char *name) {
  if (!name) return STRAKE_INVALID("%s is NULL", argument);
  const size_t length = starts_word(*name) ? token_length(name) : 0;
  if (length == 0 || name[length] != '\0' || length > MAX_IDENTIFIER_LENGTH)
    return STRAKE_INVALID("%s: \"%.80s\" is not a C identifier of at most %d characters", argument,
                          name, MAX_IDENTIFIER_LENGTH);
  return STRAKE_OK;
}
