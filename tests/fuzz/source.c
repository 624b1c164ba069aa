/* Any text may be given as source or as a header: reading and rewriting it stays inside it. */
#include <strake/strake.h>

#include "backend/cuda/layout_attributes.h"
#include "backend/cuda/looping/looped_structs.h"
#include "backend/cuda/looping/looper.h"
#include "backend/cuda/looping/respelling.h"
#include "backend/cuda/nested_tags.h"
#include "backend/cuda/promotions.h"
#include "backend/cuda/quoting.h"
#include "backend/jit/source/expansion.h"
#include "backend/jit/source/survey.h"
#include "backend/jit/source/user_source.h"
#include "fuzz.h"

/* The prelude is not under test. */
const char strake_text_jit_integer_limits[] = "", strake_text_jit_standard_names[] = "";

static strake_blob rewritten(strake_user_source source) {
  strake_blob text;
  FILE *stream = strake_open_blob(&text);
  strake_user_source_open(&source, stream);
  strake_user_source_close(&source, stream);
  strake_parameter parameter;
  if (strake_find_parameter(&source.declarations, "f", 1, &parameter))
    strake_write_parameter_type(&parameter, stream);
  CHECK(strake_close_blob(stream, &text));
  return text;
}

/* With only probes, and then as if every word were a large place. */
static void check_looping(strake_blob text) {
  strake_blob hoisted, promoted, mended, respelled, looped;
  CHECK(strake_hoist_tags(text.data, &hoisted) == STRAKE_OK);
  CHECK(strake_promote_as_in_c(hoisted.data, &promoted) == STRAKE_OK);
  CHECK(strake_mend_layouts(promoted.data, &mended) == STRAKE_OK);
  CHECK(strake_respell(mended.data, &respelled) == STRAKE_OK);
  strake_large_places large = {0};
  for (int round = 0; round < 2; round++) {
    CHECK(strake_loop_structs(respelled.data, &large, &looped) == STRAKE_OK);
    free(looped.data);
    for (strake_token token = strake_first_token(respelled.data); token.length;
         token = strake_next_code(token))
      if (strake_token_is_word(token))
        add_place(&large, exact_probe((size_t)(token.text - respelled.data)));
  }
  free(respelled.data);
  free(mended.data);
  free(promoted.data);
  free(hoisted.data);
  free(text.data);
}

static void check_expansion(strake_blob expansion) {
  strake_user_source source = {.expansion = expansion.data, .keeps_macros = true};
  CHECK(strake_declarations_read(expansion.data, &source.declarations) == STRAKE_OK);
  for (size_t i = 0; i < source.declarations.count; i++) {
    const strake_token name = source.declarations.list[i].name;
    CHECK(name.text >= expansion.data &&
          name.text + name.length <= expansion.data + expansion.size);
  }
  strake_survey_function(&source.declarations, "f", &(strake_survey){0});
  free(rewritten(source).data);
  source.for_cxx = true;
  source.looped_above = (strake_struct_limits){256, 128};
  check_looping(rewritten(source));
  strake_declarations_free(&source.declarations);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *source = as_string(data, size);
  CHECK(strake_header_define("a/b.h", "#include \"../a/b.h\"\n#define M(x) x") == STRAKE_OK);
  strake_source_files files, quoted;
  if (strake_source_files_of(source, &files) == STRAKE_OK) {
    CHECK(strake_quote_files(&files, &quoted) == STRAKE_OK && quoted.count == files.count);
    strake_source_files_free(&quoted);
    strake_blob macros;
    FILE *out = strake_open_blob(&macros);
    strake_write_standard_macros((const char *const[]){NULL}, &files, out);
    CHECK(strake_close_blob(out, &macros));
    free(macros.data);
    check_expansion(files.texts[0]);
    strake_source_files_free(&files);
  }

  /* As a preprocessor's output. */
  strake_blob expansion;
  FILE *stream = strake_open_blob(&expansion);
  strake_write_expansion(source, stream);
  CHECK(strake_close_blob(stream, &expansion));
  check_expansion(expansion);
  free(expansion.data);
  free(source);
  return 0;
}
