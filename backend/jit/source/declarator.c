#include "backend/jit/source/declarator.h"

/* Each is followed by parentheses that declare nothing. */
static const char *const attributes[] = {
    "__attribute__", "__attribute", "_Alignas",   "alignas",       "__asm__",        "__asm",
    "asm",           "_Pragma",     "__declspec", "static_assert", "_Static_assert", NULL};
static const char *const type_operators[] = {"__typeof__", "__typeof", "typeof",
                                             "decltype",   "_Atomic",  NULL};
static const char *const type_words[] = {"void",     "char",     "short",  "int",      "long",
                                         "float",    "double",   "signed", "unsigned", "_Bool",
                                         "_Complex", "__int128", NULL};
static const char *const qualifiers[] = {"const",        "volatile", "restrict", "__restrict",
                                         "__restrict__", "static",   "extern",   "inline",
                                         "__inline__",   "__inline", "register", "__extension__",
                                         "_Noreturn",    "typedef",  "_Atomic",  NULL};

static bool has_parentheses(strake_token word, const char *const *words) {
  return strake_token_is_any(word, words) && strake_token_is(strake_next_code(word), "(");
}

strake_token strake_skip_attributes(strake_token token) {
  for (;;) {
    if (has_parentheses(token, attributes))
      token = strake_next_code(token);
    else if (!strake_token_is(token, "[") || !strake_token_is(strake_next_code(token), "["))
      return token;
    token = strake_next_code(strake_closing_token(token));
  }
}

strake_token strake_last_of_attributes(strake_token token) {
  static const char *const gnu[] = {"__attribute__", "__attribute", NULL};
  while (strake_token_is_any(strake_next_code(token), gnu))
    token = strake_closing_token(strake_next_code(strake_next_code(token)));
  return token;
}

bool strake_starts_aggregate(strake_token token) {
  static const char *const keywords[] = {"struct", "union", "enum", NULL};
  return strake_token_is_any(token, keywords);
}

void strake_read_aggregate_head(strake_token keyword, strake_token *tag, strake_token *body) {
  strake_token token = strake_skip_attributes(strake_next_code(keyword));
  *tag = strake_token_is_word(token) ? token : STRAKE_NO_TOKEN;
  if (tag->length) token = strake_next_code(token);
  /* An enum may name its integer type. */
  if (strake_token_is(token, ":")) {
    do token = strake_next_code(token);
    while (strake_token_is_word(token) && !strake_starts_aggregate(token));
  }
  *body = strake_token_is(token, "{") ? token : STRAKE_NO_TOKEN;
}

strake_token strake_skip_expression(strake_token token) {
  for (; token.length && !strake_token_is_mark(token, ",;)]}"); token = strake_next_code(token))
    if (strake_token_is_mark(token, "([{")) token = strake_closing_token(token);
  return token;
}

strake_token strake_end_of_declaration(strake_token token) {
  for (token = strake_skip_expression(token); strake_token_is(token, ",");)
    token = strake_skip_expression(strake_next_code(token));
  return token;
}

/* Source that runs only on cuda may be C++. These two return the last token that they pass. */
static strake_token skip_template_head(strake_token token) {
  size_t depth = 0;
  do {
    token = strake_next_code(token);
    depth += strake_token_is(token, "<");
    depth -= strake_token_is(token, ">");
  } while (depth && token.length);
  return token;
}

static strake_token skip_operator_name(strake_token word) {
  strake_token last = word;
  while (strake_token_is_mark(strake_next_code(last), "+-*/%<>=!&|^~"))
    last = strake_next_code(last);
  return strake_token_is(strake_next_code(last), "(") ? last : word;
}

/* The last word so far is the name, until another shows that it was a type's. */
static strake_token read_word(strake_token word, strake_declarator *read) {
  read->is_typedef |= strake_token_is(word, "typedef");
  if (strake_token_is(word, "template") && strake_token_is(strake_next_code(word), "<")) {
    read->is_template = true;
    return skip_template_head(word);
  }
  const bool takes_operand = has_parentheses(word, type_operators);
  if (!takes_operand && strake_token_is_any(word, qualifiers)) return word;
  if (read->name.length) read->type = read->name;
  read->has_type |= read->name.length > 0;
  read->name = STRAKE_NO_TOKEN;
  if (strake_starts_aggregate(word)) {
    read->has_type = true;
    read->aggregate = word;
    strake_read_aggregate_head(word, &read->type, &read->body);
    if (read->body.length) return strake_closing_token(read->body);
    return read->type.length ? read->type : word;
  }
  if (takes_operand || strake_token_is_any(word, type_words)) {
    read->has_type = true;
    return takes_operand ? strake_closing_token(strake_next_code(word)) : word;
  }
  const strake_token last = strake_token_is(word, "operator") ? skip_operator_name(word) : word;
  read->name = last;
  return last;
}

/* Whether a ( stands around the name, as in (*f)(int), rather than after it. */
static bool groups(strake_token open, const strake_declarator *read) {
  const strake_token first = strake_skip_attributes(strake_next_code(open));
  if (!read->name.length || strake_token_is_mark(first, "*(")) return true;
  const strake_token second = strake_next_code(first);
  return strake_token_is_word(first) && strake_token_is(second, ")") &&
         (!read->has_type || strake_token_is_mark(strake_next_code(second), "(["));
}

strake_declarator strake_read_declarator(strake_token first, const strake_declarator *earlier) {
  strake_declarator read = {.type = STRAKE_NO_TOKEN, .aggregate = STRAKE_NO_TOKEN};
  if (earlier) read = *earlier;
  read.name = read.parameters = STRAKE_NO_TOKEN;
  read.is_function = read.is_derived = false;
  bool is_past_name = false, has_star = false, is_pointer = false;
  size_t depth = 0;
  for (strake_token token = first;; token = strake_next_code(token)) {
    token = read.end = strake_skip_attributes(token);
    if (!token.length || strake_token_is_mark(token, ",;={}")) break;
    if (strake_token_is_word(token) && !is_past_name) {
      token = read_word(token, &read);
    } else if (strake_token_is(token, "(") && !is_past_name && groups(token, &read)) {
      depth++;
      has_star = false;
    } else if (strake_token_is_mark(token, "([")) {
      if (*token.text == '(' && !read.parameters.length) {
        read.parameters = token;
        read.is_function = !is_pointer;
      }
      is_past_name = read.is_derived = true;
      token = strake_closing_token(token);
    } else if (strake_token_is(token, ")")) {
      if (depth-- == 0) break;
      is_past_name = true;
      is_pointer |= has_star;
    } else if (strake_token_is_mark(token, "*&")) {
      has_star = read.is_derived = true;
    }
  }
  if (!read.has_type || !strake_token_is_word(read.name)) read.name = STRAKE_NO_TOKEN;
  return read;
}
