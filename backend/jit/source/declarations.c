#include "backend/jit/source/declarations.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/source/declarator.h"
#include "backend/jit/source/spelling.h"
#include "policy/error.h"

enum { MAX_ALIASES = 32 };

/* The text is read twice: to count the names, and then to list them. */
static void add(strake_declarations *all, strake_declaration declaration) {
  if (!declaration.name.length) return;
  if (all->list) all->list[all->count] = declaration;
  all->count++;
}

static void read_enumerators(strake_declarations *all, strake_token token) {
  do {
    token = strake_next_code(token);
    if (strake_token_is_word(token))
      add(all, (strake_declaration){.name = token, .kind = STRAKE_DECLARED_OTHER});
    token = strake_skip_expression(token);
  } while (strake_token_is(token, ","));
}

/* Tags and enumerators are at file scope even inside a struct. */
static void read_aggregates(strake_declarations *all, const strake_declarator *declarator) {
  const char *end = strake_closing_token(declarator->body).text;
  for (strake_token token = declarator->aggregate; token.text < end;
       token = strake_next_code(token)) {
    if (!strake_starts_aggregate(token)) continue;
    strake_token tag, body;
    strake_read_aggregate_head(token, &tag, &body);
    if (!body.length) continue;
    add(all, (strake_declaration){.name = tag,
                                  .kind = STRAKE_DECLARED_TAG,
                                  .is_outer_struct = token.text == declarator->aggregate.text &&
                                                     !strake_token_is(token, "enum")});
    if (!strake_token_is(token, "enum")) continue;
    read_enumerators(all, body);
    token = strake_closing_token(body);
  }
}

static const char *end_without_return(strake_token token, strake_token close) {
  while (token.text < close.text &&
         !(strake_token_is(token, "return") && !strake_token_is(strake_next_code(token), ";")))
    token = strake_next_code(token);
  return token.text < close.text || !close.length ? NULL : close.text;
}

static strake_declaration declaration_of(const strake_declarator *declarator) {
  return (strake_declaration){
      .name = declarator->name,
      .kind = STRAKE_DECLARED_OTHER,
      .parameters = declarator->is_template ? STRAKE_NO_TOKEN : declarator->parameters,
      .type = declarator->type};
}

/* As in `int f(a) int a; {`. In C++, a few words may follow a prototype. */
static bool is_old_style_definition(const strake_declarator *declarator) {
  static const char *const trailers[] = {"noexcept", "throw", "const", NULL};
  if (!declarator->is_function || declarator->is_typedef) return false;
  const strake_token after =
      strake_skip_attributes(strake_next_code(strake_closing_token(declarator->parameters)));
  return strake_token_is_word(after) && !strake_token_is_any(after, trailers);
}

/* Returns the declaration's last token. */
static strake_token read_declaration(strake_declarations *all, strake_token first) {
  strake_declarator each = strake_read_declarator(first, NULL);
  if (each.body.length) read_aggregates(all, &each);
  if (strake_token_is(each.end, "{")) {
    const strake_token close = strake_closing_token(each.end);
    strake_declaration function = declaration_of(&each);
    function.kind = STRAKE_DECLARED_FUNCTION;
    function.no_return = end_without_return(each.end, close);
    if (each.is_function) add(all, function);
    return close;
  }
  if (is_old_style_definition(&each)) {
    add(all, (strake_declaration){.name = each.name, .kind = STRAKE_DECLARED_FUNCTION});
    strake_token body = each.end;
    while (body.length && !strake_token_is(body, "{")) body = strake_next_code(body);
    return strake_closing_token(body);
  }
  bool wants_name =
      each.is_typedef && each.aggregate.length && !strake_token_is(each.aggregate, "enum");
  for (;;) {
    strake_declaration declaration = declaration_of(&each);
    declaration.names_struct = wants_name && !each.is_derived;
    wants_name &= each.is_derived;
    if (!each.is_function || each.is_typedef) add(all, declaration);
    const strake_token end =
        strake_token_is(each.end, "=") ? strake_skip_expression(each.end) : each.end;
    if (!strake_token_is(end, ",")) return end;
    each = strake_read_declarator(strake_next_code(end), &each);
  }
}

static void read_text(strake_declarations *all, const char *expansion) {
  const strake_token first = strake_first_token(expansion);
  for (strake_token token = first.in_directive ? strake_next_code(first) : first; token.length;
       token = strake_next_code(token)) {
    const strake_token second = strake_next_code(token), third = strake_next_code(second);
    const bool opens_linkage =
        strake_token_is(token, "extern") && *second.text == '"' && strake_token_is(third, "{");
    const size_t earlier = all->count;
    token = opens_linkage ? third : read_declaration(all, token);
    for (size_t i = earlier; all->list && i < all->count; i++) all->list[i].end = token.text;
  }
  for (strake_token token = first; token.length; token = strake_next_token(token)) {
    if (!strake_opens_directive(token)) continue;
    const strake_token word = strake_next_in_directive(token);
    const bool defines = strake_token_is(word, "define");
    if (defines || strake_token_is(word, "undef"))
      add(all,
          (strake_declaration){.name = strake_next_in_directive(word),
                               .kind = defines ? STRAKE_DECLARED_MACRO : STRAKE_DECLARED_NOTHING});
  }
}

static int compare(const void *left, const void *right) {
  const strake_declaration *a = *(strake_declaration *const *)left;
  const strake_declaration *b = *(strake_declaration *const *)right;
  const int order = strake_token_compare(a->name, b->name);
  return order ? order : (a > b) - (a < b);
}

static size_t first_named(const strake_declarations *all, strake_token name) {
  size_t first = 0;
  for (size_t end = all->count; first < end;) {
    const size_t middle = (first + end) / 2;
    if (strake_token_compare(all->by_name[middle]->name, name) < 0)
      first = middle + 1;
    else
      end = middle;
  }
  return first;
}

static size_t find_from(const strake_declarations *all, size_t at, strake_token name,
                        unsigned kinds) {
  for (; at < all->count && strake_token_compare(all->by_name[at]->name, name) == 0; at++)
    if (all->by_name[at]->kind & kinds) return at;
  return all->count;
}

static strake_declaration *find(const strake_declarations *all, strake_token name, unsigned kinds) {
  const size_t at = find_from(all, first_named(all, name), name, kinds);
  return at < all->count ? all->by_name[at] : NULL;
}

static void link_struct(const strake_declarations *all, strake_declaration *name) {
  strake_declaration *tag = name->type.length ? find(all, name->type, STRAKE_DECLARED_TAG) : name;
  if (tag->struct_name) return;
  tag->struct_name = name->struct_name = name;
  name->struct_end = tag->end > name->end ? tag->end : name->end;
}

/* What only the whole text shows. */
static void settle(strake_declarations *all, const char *expansion) {
  for (size_t i = 0; i + 1 < all->count; i++) {
    strake_declaration *each = all->by_name[i];
    if (each->kind == STRAKE_DECLARED_MACRO &&
        strake_token_compare(each->name, all->by_name[i + 1]->name) == 0)
      each->kind = STRAKE_DECLARED_FORMER_MACRO;
  }
  for (strake_declaration *each = all->list; each < all->list + all->count; each++)
    each->names_struct = each->names_struct &&
                         find(all, each->name, STRAKE_DECLARED_OTHER) == each &&
                         (!each->type.length || find(all, each->type, STRAKE_DECLARED_TAG));
  for (strake_declaration *each = all->list; each < all->list + all->count; each++)
    if (each->names_struct) link_struct(all, each);
  for (strake_declaration *each = all->list; each < all->list + all->count; each++)
    if (each->is_outer_struct) link_struct(all, each);
  for (strake_token token = strake_first_token(expansion), next; token.length; token = next) {
    next = strake_next_code(token);
    strake_declaration *tag =
        strake_token_is(next, "(") ? find(all, token, STRAKE_DECLARED_TAG) : NULL;
    if (tag && !strake_token_is(strake_next_code(next), "*")) tag->is_called = true;
  }
  for (strake_token token = strake_first_token(expansion); token.length;
       token = strake_next_token(token)) {
    strake_declaration *function =
        strake_token_is_word(token) ? find(all, token, STRAKE_DECLARED_FUNCTION) : NULL;
    if (function && function->name.text != token.text) function->is_used = true;
  }
}

strake_status strake_declarations_read(const char *expansion, strake_declarations *declarations) {
  *declarations = (strake_declarations){0};
  read_text(declarations, expansion);
  const size_t count = declarations->count;
  *declarations = (strake_declarations){0, calloc(count + 1, sizeof(strake_declaration)),
                                        calloc(count + 1, sizeof(strake_declaration *))};
  if (!declarations->list || !declarations->by_name) {
    strake_declarations_free(declarations);
    return STRAKE_OUT_OF_MEMORY();
  }
  read_text(declarations, expansion);
  for (size_t i = 0; i < count; i++) declarations->by_name[i] = &declarations->list[i];
  qsort((void *)declarations->by_name, count, sizeof(strake_declaration *), compare);
  settle(declarations, expansion);
  return STRAKE_OK;
}

void strake_declarations_free(strake_declarations *declarations) {
  free(declarations->list);
  free((void *)declarations->by_name);
  *declarations = (strake_declarations){0};
}

const strake_declaration *strake_find_declared(const strake_declarations *declarations,
                                               strake_token name, unsigned kinds) {
  return find(declarations, name, kinds);
}

const strake_declaration *strake_find_named(const strake_declarations *declarations,
                                            const char *name, unsigned kinds) {
  char spelled[STRAKE_MAX_IDENTIFIER_LENGTH * STRAKE_SPELLED_BYTE + 1];
  strake_name_in_ascii(name, spelled);
  return find(declarations, strake_first_token(spelled), kinds);
}

void strake_note_use(strake_declarations *declarations, const char *name) {
  const strake_declaration *found = strake_find_named(declarations, name, STRAKE_DECLARED_FUNCTION);
  if (found) declarations->list[found - declarations->list].is_used = true;
}

/* The one word that a macro stands for. Else length 0. */
static strake_token alias_of(const strake_declaration *macro) {
  const strake_token word = strake_next_in_directive(macro->name);
  const bool is_alias = strake_token_is_word(word) && !strake_next_in_directive(word).length;
  return is_alias ? word : STRAKE_NO_TOKEN;
}

/* Follows macros that rename the function, and typedefs that give it its type. */
static strake_token parameters_of(const strake_declarations *all, const char *function) {
  const unsigned callable = STRAKE_DECLARED_FUNCTION | STRAKE_DECLARED_OTHER;
  const strake_declaration *found = strake_find_named(all, function, STRAKE_DECLARED_MACRO);
  if (!found) found = strake_find_named(all, function, callable);
  for (size_t step = 0; found && !found->parameters.length && step < MAX_ALIASES; step++) {
    const bool is_macro = found->kind == STRAKE_DECLARED_MACRO;
    const strake_token name = is_macro ? alias_of(found) : found->type;
    if (!name.length) return STRAKE_NO_TOKEN;
    const strake_declaration *macro = is_macro ? find(all, name, STRAKE_DECLARED_MACRO) : NULL;
    found = macro && macro != found ? macro : find(all, name, callable);
  }
  if (!found) return STRAKE_NO_TOKEN;
  const size_t first =
      find_from(all, first_named(all, found->name), found->name, STRAKE_DECLARED_FUNCTION);
  const bool is_overloaded =
      find_from(all, first + 1, found->name, STRAKE_DECLARED_FUNCTION) < all->count;
  return is_overloaded ? STRAKE_NO_TOKEN : found->parameters;
}

bool strake_declares_callable(const strake_declarations *declarations, const char *name) {
  return strake_find_named(declarations, name, STRAKE_DECLARED_FUNCTION | STRAKE_DECLARED_MACRO) ||
         parameters_of(declarations, name).length;
}

bool strake_find_parameter(const strake_declarations *declarations, const char *function,
                           size_t index, strake_parameter *parameter) {
  strake_declarator each = {.end = parameters_of(declarations, function)};
  for (size_t k = 0; k <= index; k++) {
    if (!strake_token_is(each.end, k ? "," : "(")) return false;
    parameter->first = strake_next_code(each.end);
    each = strake_read_declarator(parameter->first, NULL);
  }
  /* An unnamed parameter's one word is its type. */
  const bool is_void = strake_token_is(parameter->first, "void");
  const bool has_words = each.has_type || strake_token_is_word(parameter->first);
  parameter->name = each.name;
  parameter->end = each.end;
  const bool is_struct = each.aggregate.length && !strake_token_is(each.aggregate, "enum");
  return has_words && !is_void && !is_struct && !each.is_derived && !each.body.length;
}

void strake_write_parameter_type(const strake_parameter *parameter, FILE *out) {
  static const char *const ignored[] = {"const", "volatile", "register", NULL};
  const char *end = parameter->name.length ? parameter->name.text : parameter->end.text;
  for (strake_token token = strake_skip_attributes(parameter->first); token.text < end;
       token = strake_skip_attributes(strake_next_code(token))) {
    /* The name may be in parentheses. */
    if (strake_token_is(token, "(") && strake_closing_token(token).text > end) return;
    if (!strake_token_is_any(token, ignored)) fprintf(out, "%.*s ", (int)token.length, token.text);
  }
}
