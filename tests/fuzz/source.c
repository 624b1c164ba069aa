/* Any text may be given as source: finding its names and rewriting it stays inside it. */
#include "backend/jit/user_source.h"
#include "fuzz.h"
#include "policy/definitions.h"
#include "policy/files.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *source = as_string(data, size);
  const char *end = source + strlen(source);
  for (strake_definition each = {0}; strake_next_definition(source, &each);)
    CHECK(each.name.length && each.name.text >= source && each.name.text + each.name.length <= end);
  char type[STRAKE_PARAMETER_TYPE_SIZE];
  if (strake_parameter_type(source, "f", 1, type)) CHECK(strake_source_may_define(source, "f"));

  /* Rewriting for C++ must keep each column, for the sake of error messages. */
  strake_blob texts[2];
  for (size_t for_cxx = 0; for_cxx < 2; for_cxx++) {
    FILE *stream = strake_open_blob(&texts[for_cxx]);
    strake_user_source_open(source, for_cxx, stream);
    strake_user_source_close(source, stream);
    CHECK(strake_close_blob(stream, &texts[for_cxx]));
  }
  CHECK(texts[0].size == texts[1].size);
  free(texts[0].data);
  free(texts[1].data);
  free(source);
  return 0;
}
