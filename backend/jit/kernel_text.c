#include "backend/jit/kernel_text.h"

#include <stdlib.h>
#include <string.h>

#include "backend/jit/compile_time.h"
#include "backend/jit/opaque_type.h"
#include "backend/jit/source/spelling.h"
#include "embedded.h"
#include "policy/error.h"

static void write_files(const char *const *files, FILE *text) {
  for (; *files; files++) fputs(*files, text);
}

static void write_description(const strake_kernel_key *key, FILE *text) {
  fputs("// ", text);
  key->toolchain->describe(key, text);
  fputc('\n', text);
}

static bool is_macro(const strake_declarations *declared, const char *name) {
  return name && strake_find_named(declared, name, STRAKE_DECLARED_MACRO);
}

static bool names_a_macro(const strake_binding *binding, const strake_declarations *declared) {
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++)
    if (is_macro(declared, binding->strings[role])) return true;
  strake_type types[STRAKE_MAX_BOUND_TYPES];
  for (size_t k = strake_binding_types(binding, types); k-- > 0;)
    if (!strake_type_is_builtin(types[k]) && !strake_type_is_opaque(types[k]) &&
        is_macro(declared, strake_type_name(types[k])))
      return true;
  return false;
}

static bool write_binding(strake_binding binding, const strake_declarations *declared, FILE *text) {
  strake_blob spelled;
  FILE *stream = strake_open_blob(&spelled);
  if (!stream) return false;
  binding.declared = declared;
  strake_binding_write(&binding, stream);
  if (!strake_close_blob(stream, &spelled)) return false;
  strake_write_in_ascii(spelled.data, spelled.size, text);
  free(spelled.data);
  return true;
}

strake_status strake_make_kernel_text(const strake_kernel_request *request,
                                      strake_user_source source, strake_blob *text) {
  const strake_kernel_key *key = &request->key;
  source.for_cxx = key->toolchain->is_cxx;
  if (source.for_cxx)
    source.looped_above = strake_looped_above(&request->binding, &source.declarations);
  for (int role = STRAKE_ROLE_FN; role < STRAKE_ROLE_COUNT; role++)
    if (request->binding.strings[role])
      strake_note_use(&source.declarations, request->binding.strings[role]);
  source.keeps_macros = names_a_macro(&request->binding, &source.declarations);
  FILE *out = strake_open_blob(text);
  if (!out) return STRAKE_OUT_OF_MEMORY();
  write_description(key, out);
  write_files(key->toolchain->prelude, out);
  if (source.expansion) strake_write_libc_includes(source.expansion, out);
  /* The helpers take time to compile, and all their names start so. */
  if (source.expansion && strstr(source.expansion, "strake_"))
    fprintf(out, "#define STRAKE_IN_SOURCE 1\n%s", strake_text_source_helpers);
  if (source.expansion) strake_user_source_open(&source, out);
  const bool is_whole = !request->binding.shape.is_bound ||
                        write_binding(request->binding, &source.declarations, out);
  if (source.expansion) strake_user_source_close(&source, out);
  for (size_t i = 0; i < STRAKE_MAX_CONSTANTS; i++)
    if (key->text->constants[i])
      fprintf(out, "#define %s %u\n", key->text->constants[i], key->constants[i]);
  if (!source.for_cxx && strake_has_heavy_operator(&request->binding, &source.declarations))
    fputs("#define STRAKE_HEAVY_OPERATOR\n", out);
  if (key->signature) fprintf(out, "#define STRAKE_SIGNATURE %uu\n", key->signature);
  write_files(key->text->files, out);
  fputs(key->toolchain->epilogue, out);
  if (strake_close_blob(out, text) && is_whole) return STRAKE_OK;
  free(text->data);
  return STRAKE_OUT_OF_MEMORY();
}

strake_status strake_make_source_key(const strake_kernel_key *key, const strake_source_files *files,
                                     const char *rest, strake_blob *text) {
  FILE *out = strake_open_blob(text);
  if (!out) return STRAKE_OUT_OF_MEMORY();
  fprintf(out, "Strake %s\n", strake_build_id);
  write_description(key, out);
  for (size_t i = 0; i < files->count; i++)
    fprintf(out, "%zu\n%s", files->texts[i].size, files->texts[i].data);
  fputs(rest, out);
  return strake_close_blob(out, text) ? STRAKE_OK : STRAKE_OUT_OF_MEMORY();
}
