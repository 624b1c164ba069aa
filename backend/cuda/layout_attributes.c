#include "backend/cuda/layout_attributes.h"

#include <string.h>

#include "backend/jit/source/copier.h"
#include "backend/jit/source/declarator.h"
#include "backend/jit/source/user_source.h"
#include "policy/error.h"

enum { MAX_ALIGNED_TYPES = 1024 };

static const char *const attribute[] = {"__attribute__", "__attribute", NULL};
static const char *const packed[] = {"packed", "__packed__", NULL};
static const char *const aligned[] = {"aligned", "__aligned__", NULL};

typedef struct mender {
  copier copy;
  int nesting;
  size_t type_count, names_given;
  strake_token types[MAX_ALIGNED_TYPES]; /* typedefs with an alignment of their own */
} mender;

/* The first attribute of these names that is outside any body, or a token of length 0. */
static strake_token find_attribute(strake_token token, const char *end, const char *const *names) {
  for (; token.length && token.text < end; token = strake_next_code(token)) {
    if (strake_token_is(token, "{")) token = strake_closing_token(token);
    if (!strake_token_is_any(token, attribute)) continue;
    for (token = strake_next_code(strake_next_code(token)); strake_token_is_mark(token, "(,");
         token = strake_skip_expression(token)) {
      token = strake_next_code(token);
      if (strake_token_is_any(token, names)) return token;
    }
  }
  return STRAKE_NO_TOKEN;
}

/* Outside brackets and attributes. */
static bool has_any(strake_token token, const char *end, const char *const *texts) {
  for (token = strake_skip_attributes(token); token.length && token.text < end;
       token = strake_skip_attributes(strake_next_code(token))) {
    if (strake_token_is_any(token, texts)) return true;
    if (strake_token_is_mark(token, "{[")) token = strake_closing_token(token);
  }
  return false;
}

static bool is_aligned_type(const mender *self, strake_token name) {
  for (size_t i = 0; i < self->type_count; i++)
    if (strake_token_compare(self->types[i], name) == 0) return true;
  return false;
}

static void read_typedef(mender *self, strake_token first) {
  const strake_declarator *earlier = NULL;
  strake_declarator each;
  for (strake_token token = first;; token = strake_next_code(each.end), earlier = &each) {
    each = strake_read_declarator(token, earlier);
    const strake_token start = each.body.length ? each.name : first;
    if (each.name.length && self->type_count < MAX_ALIGNED_TYPES &&
        (find_attribute(start, each.end.text, aligned).length || is_aligned_type(self, each.type)))
      self->types[self->type_count++] = each.name;
    if (!strake_token_is(each.end, ",")) return;
  }
}

static void write_base_type(strake_token first, const strake_declarator *member, FILE *out) {
  static const char *const words[] = {"char",   "short",    "int",  "long",  "float",    "double",
                                      "signed", "unsigned", "bool", "_Bool", "__int128", NULL};
  if (member->type.length) {
    fprintf(out, "%.*s %.*s", (int)member->aggregate.length, member->aggregate.text,
            (int)member->type.length, member->type.text);
    return;
  }
  for (; first.text < member->name.text && !strake_token_is(first, ",");
       first = strake_skip_attributes(strake_next_code(first)))
    if (strake_token_is_any(first, words)) fprintf(out, "%.*s ", (int)first.length, first.text);
}

/* In C, an attribute of a member's own cannot lower its alignment. */
static void keep_natural(mender *self, strake_token word, strake_token first,
                         const strake_declarator *member, bool is_pointer) {
  const strake_token open = strake_next_code(word);
  if (!strake_token_is(open, "(")) return;
  FILE *out = self->copy.out;
  replace(&self->copy, open, "(STRAKE_AT_LEAST_THAT_OF%.*s");
  if (is_pointer)
    fputs("void *", out);
  else
    write_base_type(first, member, out);
  fputc(',', out);
  replace(&self->copy, strake_closing_token(open), ")%.*s");
}

/* If a member has less alignment than is natural, NVRTC's sizeof and its code disagree, unless the
 * member is packed. Bit-fields and C++ are left as they are. */
static void mend_member(mender *self, strake_token first, strake_declarator member,
                        const char *end) {
  static const char *const others[] = {":",          "<",        "&",       "=",     "{",
                                       "static",     "mutable",  "typedef", "using", "decltype",
                                       "__typeof__", "operator", NULL};
  static const char *const pointer[] = {"*", NULL}, *const stated[] = {"_Alignas", "alignas", NULL};
  if (has_any(first, end, others) || find_attribute(first, end, packed).length) return;
  bool has_own = find_attribute(first, end, aligned).length;
  for (strake_token token = first; token.text < end; token = strake_next_code(token))
    has_own |= strake_token_is_any(token, stated);
  for (strake_token start = first; member.name.length && !member.is_function;) {
    const bool is_pointer = has_any(start, member.end.text, pointer);
    const strake_token word = find_attribute(start, member.end.text, aligned);
    /* One before the first name is that of all the declarators, whose types may differ. */
    const bool is_shared = word.text < member.name.text && start.text == first.text &&
                           strake_token_is(member.end, ",");
    if (word.length) {
      if (!is_shared || !has_any(first, end, pointer))
        keep_natural(self, word, first, &member, is_pointer);
    } else if (!has_own && !is_pointer && !member.aggregate.length &&
               is_aligned_type(self, member.type)) {
      copy_up_to(&self->copy, member.end.text);
      fprintf(self->copy.out, " __attribute__((__packed__, __aligned__(__alignof__(%.*s))))",
              (int)member.type.length, member.type.text);
    }
    if (!strake_token_is(member.end, ",")) return;
    start = strake_next_code(member.end);
    member = strake_read_declarator(start, &member);
  }
}

static bool is_anonymous(const strake_declarator *member) {
  return member->body.length && !member->type.length && !member->name.length &&
         !strake_token_is(member->aggregate, "enum");
}

/* Among its members, or those of its anonymous unions. */
static bool defines_enum(strake_token open, int nesting) {
  const strake_token close = strake_closing_token(open);
  for (strake_token first = strake_next_code(open); first.length && first.text < close.text;
       first = strake_next_code(strake_end_of_declaration(first))) {
    const strake_declarator member = strake_read_declarator(first, NULL);
    if (member.body.length && strake_token_is(member.aggregate, "enum")) return true;
    if (is_anonymous(&member) && strake_token_is(member.aggregate, "union") &&
        nesting < STRAKE_MAX_NESTING && defines_enum(member.body, nesting + 1))
      return true;
  }
  return false;
}

/* NVRTC leaves out an anonymous member that is qualified, or is a struct that defines an enum. A
 * const can go. The others get a name, which keeps their room, though not their members' names. */
static bool needs_name(const mender *self, strake_token first, const strake_declarator *member) {
  static const char *const is_volatile[] = {"volatile", NULL};
  return has_any(first, member->end.text, is_volatile) ||
         (strake_token_is(member->aggregate, "struct") &&
          defines_enum(member->body, self->nesting));
}

static strake_token mend_aggregate(mender *self, strake_token keyword);

static void mend_members(mender *self, strake_token open, strake_token close, bool is_packed) {
  for (strake_token first = strake_next_code(open); first.length && first.text < close.text;) {
    const strake_token end = strake_end_of_declaration(first);
    const strake_declarator member = strake_read_declarator(first, NULL);
    if (!is_packed) mend_member(self, first, member, end.text);
    const bool is_nameless = is_anonymous(&member) && strake_token_is(member.end, ";");
    const bool gets_name = is_nameless && needs_name(self, first, &member);
    for (; first.text < end.text; first = strake_next_code(first)) {
      if (first.text < self->copy.written) continue;
      if (is_nameless && strake_token_is(first, "const")) blank(&self->copy, first);
      first = mend_aggregate(self, first);
    }
    if (gets_name) {
      copy_up_to(&self->copy, end.text);
      fprintf(self->copy.out, " strake_anonymous_%zu", self->names_given++);
    }
    first = strake_next_code(end);
  }
}

/* NVRTC gives attributes after a body to the declarator, so they move to the head. Returns the last
 * token that it has seen to. */
static strake_token mend_aggregate(mender *self, strake_token keyword) {
  if (!strake_starts_aggregate(keyword) || self->nesting == STRAKE_MAX_NESTING) return keyword;
  strake_token tag, open;
  strake_read_aggregate_head(keyword, &tag, &open);
  if (!open.length) return keyword;
  const strake_token close = strake_closing_token(open), trailer = strake_next_code(close);
  const strake_token last = strake_last_of_attributes(close);
  const char *end = last.text + last.length;
  if (last.text != close.text) {
    replace(&self->copy, keyword, "%.*s");
    write_on_one_line(trailer, end, self->copy.out);
  }
  self->nesting++;
  if (!strake_token_is(keyword, "enum"))
    mend_members(self, open, close, find_attribute(keyword, end, packed).length);
  self->nesting--;
  for (strake_token token = trailer; token.length && token.text < end;
       token = strake_next_code(token))
    blank(&self->copy, token);
  return last;
}

strake_status strake_mend_layouts(const char *text, strake_blob *mended) {
  mender self = {.copy = {text, strake_open_blob(mended)}};
  if (!self.copy.out) return STRAKE_OUT_OF_MEMORY();
  const char *end;
  for (strake_token token = strake_find_source(text, &end); token.text < end;
       token = strake_next_code(token)) {
    if (strake_token_is(token, "typedef")) read_typedef(&self, token);
    token = mend_aggregate(&self, token);
  }
  fputs(self.copy.written, self.copy.out);
  return strake_close_blob(self.copy.out, mended) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
