/* The user's names are still macros over this text, so every name in it starts with strake_.
 * Each part sits under a #line that names its argument, for the compiler's messages. */
#include "backend/jit/binding.h"
#include "backend/jit/layout_types.h"
#include "backend/jit/opaque_type.h"
#include "backend/jit/source/declarations.h"
#include "policy/types.h"

enum { NAME_SIZE = 48 };

static const char *const kind_names[] = {"NONE",  "ARRAY",   "STRIDED", "VALUE",   "RESULT",
                                         "INDEX", "POINTER", "DISCARD", "SEGMENT", "POSITION"};
static const char *const operator_names[] = {"USER", "ADD", "MULTIPLY", "MIN",     "MAX",
                                             "AND",  "OR",  "XOR",      "SUBTRACT"};

static bool is_storage_type(strake_type type) { return strake_type_widened(type) != type; }

static void write_typedef(FILE *text, const char *argument, const char *alias,
                          strake_view_shape view) {
  char layout_name[STRAKE_LAYOUT_NAME_SIZE];
  const char *name = view.type ? strake_source_type_name(view.type, layout_name) : "u8";
  const bool is_user_type = view.type && !strake_type_is_builtin(view.type);
  fprintf(text, "#line 1 \"<%s, of type %s>\"\ntypedef %s%s %s%s;\n", argument, name,
          is_user_type ? "" : "strake_", name, view.kind == STRAKE_VIEW_POINTER ? "*" : "", alias);
  if (!is_user_type || strake_type_is_opaque(view.type)) return;
  const size_t size = strake_type_size(view.type), align = strake_type_align(view.type);
  fprintf(text,
          "_Static_assert(sizeof(%s) == %zu && _Alignof(%s) == %zu, \"strake_type_define gave %s "
          "size %zu and alignment %zu, but source lays it out differently\");\n",
          name, size, name, align, name, size, align);
}

static void write_list(FILE *text, const char *macro, const strake_view_shape *views,
                       size_t count) {
  fprintf(text, "#define %s(X)", macro);
  for (size_t k = 0; k < count; k++) fprintf(text, " X(%zu, %s)", k, kind_names[views[k].kind]);
  fputc('\n', text);
}

/* `side` is "in", "out" or "key", and `all` names the struct of one item of each view. */
static void write_views(FILE *text, const char *side, const char *all,
                        const strake_view_shape *views, size_t count) {
  for (size_t k = 0; k < count; k++) {
    char argument[NAME_SIZE], alias[NAME_SIZE];
    snprintf(argument, sizeof argument, "%s[%zu]", side, k);
    snprintf(alias, sizeof alias, "strake_%s%zu", side, k);
    write_typedef(text, argument, alias, views[k]);
  }
  fprintf(text, "typedef struct {%s", count ? "" : " char strake_empty;");
  for (size_t k = 0; k < count; k++) fprintf(text, " strake_%s%zu strake_item%zu;", side, k, k);
  fprintf(text, " } strake_%s;\n", all);
}

/* Declares strake_x<k> as what a function sees of the stored item `stored`. */
static void write_load(FILE *text, size_t k, strake_view_shape view, const char *stored) {
  const bool widens = is_storage_type(view.type) && view.kind != STRAKE_VIEW_POINTER;
  fprintf(text, "  STRAKE_AUTO strake_x%zu = %s%s(%s);\n", k, widens ? "strake_widen_" : "",
          widens ? strake_type_name(view.type) : "", stored);
}

static void write_input_loads(FILE *text, const strake_binding *binding, size_t first_variable,
                              size_t count) {
  for (size_t k = 0; k < count; k++) {
    char stored[NAME_SIZE];
    snprintf(stored, sizeof stored, "strake_in.strake_item%zu", k);
    write_load(text, first_variable + k, binding->shape.in[k], stored);
  }
}

/* The variable `value` as an item of `type`, whose C name is `alias`. */
static void write_stored(FILE *text, strake_type type, const char *alias, const char *value) {
  if (is_storage_type(type))
    fprintf(text, "strake_narrow_%s(STRAKE_TO_ODD(%s))", strake_type_name(type), value);
  else
    fprintf(text, "STRAKE_CONVERT(%s, %s)", alias, value);
}

/* The function called on strake_x0, strake_x1, ..., then on &strake_y0, &strake_y1, .... */
static void write_call(FILE *text, const strake_binding *binding, strake_role role, size_t values,
                       size_t addresses) {
  const char *function = binding->strings[role];
  fprintf(text, "%s(", function);
  for (size_t k = 0; k < values + addresses; k++) {
    if (k) fputs(", ", text);
    if (k >= values) {
      fprintf(text, "&strake_y%zu", k - values);
      continue;
    }
    /* Left to the call, a real would not saturate into an integer parameter. */
    strake_parameter parameter;
    if (strake_find_parameter(binding->declared, function, k, &parameter)) {
      fputs("STRAKE_CONVERT(", text);
      strake_write_parameter_type(&parameter, text);
      fprintf(text, ", strake_x%zu)", k);
    } else {
      fprintf(text, "strake_x%zu", k);
    }
  }
  fputc(')', text);
}

/* Declares strake_y0 as the function's result, or as strake_x0 if there is no such function. */
static void write_result(FILE *text, const strake_binding *binding, strake_role role,
                         size_t values) {
  fputs("  STRAKE_AUTO strake_y0 = ", text);
  if (binding->strings[role])
    write_call(text, binding, role, values, 0);
  else
    fputs("strake_x0", text);
  fputs(";\n", text);
}

/* The rest of a function that returns the outputs of `role`, once its values are declared. */
static void write_outputs_body(FILE *text, const strake_binding *binding, strake_role role,
                               size_t values) {
  const strake_binding_shape *shape = &binding->shape;
  if (shape->outputs == 1) {
    write_result(text, binding, role, values);
  } else if (binding->strings[role]) {
    for (size_t k = 0; k < shape->outputs; k++) {
      if (is_storage_type(shape->out[k].type))
        fprintf(text, "  float strake_y%zu = 0;\n", k);
      else
        fprintf(text, "  strake_out%zu strake_y%zu = STRAKE_ZERO_OF(strake_out%zu);\n", k, k, k);
    }
    write_call(text, binding, role, values, shape->outputs);
    fputs(";\n", text);
  }
  fputs("  strake_outputs strake_out = STRAKE_ZERO_OF(strake_outputs);\n", text);
  for (size_t k = 0; k < shape->outputs; k++) {
    char alias[NAME_SIZE], value[NAME_SIZE];
    snprintf(alias, sizeof alias, "strake_out%zu", k);
    snprintf(value, sizeof value, "strake_y%zu", k);
    fprintf(text, "  strake_out.strake_item%zu = ", k);
    write_stored(text, shape->out[k].type, alias, value);
    fputs(";\n", text);
  }
  fputs("  return strake_out;\n}\n", text);
}

static void open_function(FILE *text, const char *argument, const char *signature) {
  fprintf(text, "#line 1 \"<%s>\"\nSTRAKE_INLINE %s {\n", argument, signature);
}

static void write_when(FILE *text, const strake_binding *binding) {
  const size_t inputs = binding->shape.inputs;
  const bool has_when = binding->strings[STRAKE_ROLE_WHEN] != NULL;
  fprintf(text, "#define STRAKE_HAS_WHEN %d\n", has_when);
  open_function(text, "when", "int strake_when(strake_inputs strake_in)");
  if (has_when || binding->shape.by_flag) write_input_loads(text, binding, 0, inputs);
  if (binding->shape.by_flag) {
    fprintf(text, "  return strake_x%zu != 0;\n}\n", inputs - 1);
    return;
  }
  fputs("  return !!", text);
  if (has_when) write_call(text, binding, STRAKE_ROLE_WHEN, inputs, 0);
  fputs(has_when ? ";\n}\n" : "1;\n}\n", text);
}

/* The rest of strake_apply, where each output is an input. One of the same type keeps its bits. */
static void write_moves(FILE *text, const strake_binding_shape *shape) {
  fputs("  strake_outputs strake_out = STRAKE_ZERO_OF(strake_outputs);\n", text);
  for (size_t k = 0; k < shape->outputs; k++) {
    char alias[NAME_SIZE], value[NAME_SIZE];
    snprintf(alias, sizeof alias, "strake_out%zu", k);
    snprintf(value, sizeof value, "strake_x%d", shape->from[k]);
    fprintf(text, "#line 1 \"<in[%d], converted to out[%d]>\"\n  strake_out.strake_item%zu = ",
            shape->from[k], shape->from[k], k);
    if (shape->out[k].type == shape->in[shape->from[k]].type)
      fprintf(text, "strake_in.strake_item%d", shape->from[k]);
    else
      write_stored(text, shape->out[k].type, alias, value);
    fputs(";\n", text);
  }
  fputs("  return strake_out;\n}\n", text);
}

static void write_apply(FILE *text, const strake_binding *binding) {
  const size_t inputs = binding->shape.inputs;
  open_function(text, binding->strings[STRAKE_ROLE_FN] ? "fn" : "in[0], converted to out[0]",
                "strake_outputs strake_apply(strake_inputs strake_in)");
  write_input_loads(text, binding, 0, inputs);
  if (binding->shape.moves)
    write_moves(text, &binding->shape);
  else
    write_outputs_body(text, binding, STRAKE_ROLE_FN, inputs);
}

/* Clears strake_same unless key k of the two items has the same bytes, or is a zero in both. */
static void write_key_comparison(FILE *text, size_t k, strake_type type) {
  if (strake_type_is_opaque(type)) {
    fprintf(text,
            "  STRAKE_SAME_WORDS(strake_same, strake_a.strake_item%zu, strake_b.strake_item%zu)\n",
            k, k);
    return;
  }
  const char *rule = type == STRAKE_F32      ? "F32"
                     : type == STRAKE_F64    ? "F64"
                     : is_storage_type(type) ? "HALF"
                                             : "INTEGER";
  fprintf(text,
          "  strake_same &= STRAKE_SAME_%s(strake_a.strake_item%zu, strake_b.strake_item%zu);\n",
          rule, k, k);
}

static void write_keys(FILE *text, const strake_binding *binding) {
  const strake_binding_shape *shape = &binding->shape;
  const size_t keys = shape->keys;
  write_views(text, "key", "keys", shape->key, keys);
  write_list(text, "STRAKE_KEYS", shape->key, keys);
  open_function(text, "equal", "int strake_equal(strake_keys strake_a, strake_keys strake_b)");
  if (!binding->strings[STRAKE_ROLE_EQUAL]) {
    fputs("  int strake_same = 1;\n", text);
    for (size_t k = 0; k < keys; k++) write_key_comparison(text, k, shape->key[k].type);
    fputs("  return strake_same;\n}\n", text);
    return;
  }
  for (size_t k = 0; k < 2 * keys; k++) {
    char stored[NAME_SIZE];
    snprintf(stored, sizeof stored, "strake_%c.strake_item%zu", k < keys ? 'a' : 'b', k % keys);
    write_load(text, k, shape->key[k % keys], stored);
  }
  fputs("  return !!", text);
  write_call(text, binding, STRAKE_ROLE_EQUAL, 2 * keys, 0);
  fputs(";\n}\n", text);
}

static void write_bin(FILE *text, const strake_binding *binding) {
  open_function(text, "bin", "strake_i64 strake_bin(strake_inputs strake_in)");
  write_input_loads(text, binding, 0, binding->shape.inputs);
  write_result(text, binding, STRAKE_ROLE_BIN, binding->shape.inputs);
  fputs("  return STRAKE_CONVERT(strake_i64, strake_y0);\n}\n", text);
}

/* A real's rank is its magnitude with its sign, so the two zeros tie. */
static void write_rank(FILE *text, const strake_binding_shape *shape) {
  const strake_type type = shape->ordered;
  const bool is_integer = strake_type_is_integer(type);
  const size_t bits = 8 * strake_type_size(type);
  fprintf(text, "typedef strake_%c%d strake_rank;\n",
          is_integer && !strake_type_is_signed(type) ? 'u' : 'i', bits == 64 ? 64 : 32);
  open_function(text, "keys", "strake_rank strake_rank_of(strake_key strake_x)");
  if (is_integer) {
    fprintf(text, "  return %s(strake_rank)strake_x;\n}\n", shape->descending ? "~" : "");
    return;
  }
  const unsigned long most = UINT64_MAX >> (65 - bits);
  if (bits == 16)
    fputs("  const strake_rank strake_bits = (strake_i16)strake_x;\n", text);
  else
    fprintf(text, "  const strake_rank strake_bits = (strake_rank)strake_f%zu_bits(strake_x);\n",
            bits);
  fprintf(text, "  const strake_rank strake_size = strake_bits & %lu;\n  return %s(", most,
          shape->descending ? "-" : "");
  if (shape->nans_greatest)
    fprintf(text, "strake_size > %lu ? %lu : ", (unsigned long)strake_infinity_bits(type), most);
  fputs("strake_bits < 0 ? -strake_size : strake_size);\n}\n", text);
}

static void write_order(FILE *text, const strake_binding *binding) {
  const strake_binding_shape *shape = &binding->shape;
  const strake_view_shape key = {shape->ordered, STRAKE_VIEW_ARRAY};
  const bool has_less = binding->strings[STRAKE_ROLE_LESS] != NULL;
  write_typedef(text, "keys", "strake_key", key);
  fprintf(text, "#define STRAKE_HAS_LESS %d\n", has_less);
  if (!has_less) write_rank(text, shape);
  open_function(text, "less",
                "int strake_less(strake_key strake_a, strake_key strake_b, "
                "const strake_inputs *strake_context)");
  if (!has_less) {
    fputs("  return strake_rank_of(strake_a) < strake_rank_of(strake_b);\n}\n", text);
    return;
  }
  write_load(text, shape->descending, key, "strake_a");
  write_load(text, !shape->descending, key, "strake_b");
  for (size_t k = 0; k < shape->inputs; k++) {
    char stored[NAME_SIZE];
    snprintf(stored, sizeof stored, "strake_context->strake_item%zu", k);
    write_load(text, 2 + k, shape->in[k], stored);
  }
  fputs("  return !!", text);
  write_call(text, binding, STRAKE_ROLE_LESS, 2 + shape->inputs, 0);
  fputs(";\n}\n", text);
}

static void write_scan_facts(FILE *text, const strake_binding *binding) {
  const strake_binding_shape *shape = &binding->shape;
  write_typedef(text, "accumulator", "strake_acc", (strake_view_shape){shape->accumulator, 0});
  write_typedef(text, "init", "strake_init", shape->init);
  write_typedef(text, "total", "strake_total", (strake_view_shape){shape->total, 0});
  if (shape->place) {
    write_typedef(text, "at", "strake_place", (strake_view_shape){shape->place, 0});
    fputs("#define STRAKE_HAS_AT 1\n", text);
  }
  write_list(text, "STRAKE_MAP_INPUTS", shape->in, shape->map_inputs);
  fprintf(text,
          "#define STRAKE_EXCLUSIVE %u\n#define STRAKE_HAS_MAP %d\n#define STRAKE_HAS_USER_OP %d\n"
          "#define STRAKE_HAS_FINISH %d\n#define STRAKE_HAS_OUT %u\n#define STRAKE_HAS_INIT %d\n"
          "#define STRAKE_HAS_TOTAL %d\n#define STRAKE_INIT_KIND %s\n#define STRAKE_ANY_ORDER %d\n",
          shape->exclusive, binding->strings[STRAKE_ROLE_MAP] != NULL, shape->op == STRAKE_OP_USER,
          binding->strings[STRAKE_ROLE_FINISH] != NULL, shape->outputs, shape->init.type != 0,
          shape->total != 0, kind_names[shape->init.kind],
          shape->op != STRAKE_OP_USER && strake_type_is_integer(shape->accumulator));
}

static void write_operator(FILE *text, const strake_binding *binding) {
  const strake_type type = binding->shape.accumulator;
  const char *op = operator_names[binding->shape.op];
  const char *family = type == STRAKE_F32 ? "F32" : type == STRAKE_F64 ? "F64" : "INTEGER";
  const bool is_user_op = binding->shape.op == STRAKE_OP_USER;
  open_function(text, "op",
                "strake_acc strake_combine(strake_acc strake_x0, strake_acc strake_x1)");
  if (is_user_op) {
    write_result(text, binding, STRAKE_ROLE_OP, 2);
    fputs("  return STRAKE_CONVERT(strake_acc, strake_y0);\n}\n", text);
  } else {
    fprintf(text, "  return STRAKE_%s_%s(strake_acc, strake_x0, strake_x1);\n}\n", family, op);
  }
  open_function(text, "op", "strake_acc strake_identity(void)");
  if (is_user_op)
    fputs("  strake_acc strake_x0 = STRAKE_ZERO;\n  return strake_x0;\n}\n", text);
  else
    fprintf(text, "  return STRAKE_IDENTITY_%s(strake_acc);\n}\n", op);
}

static void write_scan(FILE *text, const strake_binding *binding) {
  const strake_binding_shape *shape = &binding->shape;
  write_scan_facts(text, binding);
  write_operator(text, binding);

  open_function(text, binding->strings[STRAKE_ROLE_MAP] ? "map" : "in[0], converted to accumulator",
                "strake_acc strake_map(strake_inputs strake_in)");
  write_input_loads(text, binding, 0, shape->map_inputs);
  write_result(text, binding, STRAKE_ROLE_MAP, shape->map_inputs);
  fputs("  return STRAKE_CONVERT(strake_acc, strake_y0);\n}\n", text);

  const bool has_finish = binding->strings[STRAKE_ROLE_FINISH] != NULL;
  open_function(text, has_finish ? "finish" : "accumulator, converted to out",
                "strake_outputs strake_finish(strake_acc strake_x0, strake_inputs strake_in)");
  if (has_finish) write_input_loads(text, binding, 1, shape->inputs);
  write_outputs_body(text, binding, STRAKE_ROLE_FINISH, 1 + shape->inputs);

  open_function(text, "init", "strake_acc strake_from_init(strake_init strake_stored)");
  write_load(text, 0, shape->init, shape->init.type ? "strake_stored" : "strake_identity()");
  fputs("  return STRAKE_CONVERT(strake_acc, strake_x0);\n}\n", text);

  open_function(text, "total", "strake_total strake_to_total(strake_acc strake_x0)");
  fputs("  return ", text);
  if (shape->total) write_stored(text, shape->total, "strake_total", "strake_x0");
  fputs(shape->total ? ";\n}\n" : "0;\n}\n", text);
}

void strake_binding_write(const strake_binding *binding, FILE *text) {
  const strake_binding_shape *shape = &binding->shape;
  fputs("#define STRAKE_ITEM(k) strake_item##k\n", text);
  strake_layout_types_write(binding, text);
  write_views(text, "in", "inputs", shape->in, shape->inputs);
  write_views(text, "out", "outputs", shape->out, shape->outputs);
  write_list(text, "STRAKE_INPUTS", shape->in, shape->inputs);
  write_list(text, "STRAKE_OUTPUTS", shape->out, shape->outputs);
  fprintf(text, "#define STRAKE_HAS_ACCUMULATOR %d\n", shape->accumulator != 0);
  fprintf(text, "#define STRAKE_HAS_FN %d\n#define STRAKE_HAS_KEYS %d\n",
          binding->strings[STRAKE_ROLE_FN] != NULL, shape->keys != 0);
  write_when(text, binding);
  if (shape->keys) write_keys(text, binding);
  if (shape->ordered)
    write_order(text, binding);
  else if (binding->strings[STRAKE_ROLE_BIN])
    write_bin(text, binding);
  else if (binding->strings[STRAKE_ROLE_FN] || !shape->accumulator)
    write_apply(text, binding);
  if (shape->accumulator) write_scan(text, binding);
}
