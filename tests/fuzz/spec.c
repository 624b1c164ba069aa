/* A spec is refused with a message, or has distinct keys and values that are not empty. */
#include "policy/spec.h"

#include "fuzz.h"

static void check_options(const strake_spec *spec) {
  CHECK(spec->count <= STRAKE_MAX_SPEC_OPTIONS && !strchr(spec->name, ':'));
  for (size_t i = 0; i < spec->count; i++) {
    const strake_option option = spec->options[i];
    CHECK(*option.value && !strchr(option.value, ',') && !strchr(option.key, '='));
    for (size_t j = 0; j < i; j++) CHECK(strcmp(spec->options[j].key, option.key) != 0);
    uint32_t number;
    if (strake_option_number(option, 1, 1024, &number) != STRAKE_OK) continue;
    char digits[16];
    snprintf(digits, sizeof digits, "%u", number);
    CHECK(number <= 1024 && strcmp(option.value + strspn(option.value, "0"), digits) == 0);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  char *text = as_string(data, size);
  strake_spec spec;
  const strake_status status = strake_spec_parse(text, &spec);
  free(text);
  if (status == STRAKE_OK)
    check_options(&spec);
  else
    CHECK(status == STRAKE_ERROR_INVALID && strncmp(strake_last_error(), "spec", 4) == 0);
  return 0;
}
