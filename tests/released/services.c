/* The released functions that are not algorithms. It tunes into the file that it is given. */
#include <strake/backend.h>

#include "fixture.h"

static void check_types(void) {
  static const char *const names[] = {"i8",  "i16", "i32", "i64", "u8",  "u16",
                                      "u32", "u64", "f32", "f64", "f16", "bf16"};
  static const size_t sizes[] = {1, 2, 4, 8, 1, 2, 4, 8, 4, 8, 2, 2};
  for (strake_type type = STRAKE_I8; type <= STRAKE_BF16; type++) {
    REQUIRE(strcmp(strake_type_name(type), names[type - 1]) == 0);
    REQUIRE(strake_type_size(type) == sizes[type - 1] &&
            strake_type_align(type) == sizes[type - 1]);
  }
}

static void check_statuses(void) {
#define HAS_ITS_NAME(status) REQUIRE(strcmp(strake_status_name(status), #status) == 0)
  HAS_ITS_NAME(STRAKE_OK);
  HAS_ITS_NAME(STRAKE_ERROR_INVALID);
  HAS_ITS_NAME(STRAKE_ERROR_UNAVAILABLE);
  HAS_ITS_NAME(STRAKE_ERROR_UNSUPPORTED);
  HAS_ITS_NAME(STRAKE_ERROR_COMPILE);
  HAS_ITS_NAME(STRAKE_ERROR_MEMORY);
  HAS_ITS_NAME(STRAKE_ERROR_DEVICE);
  REQUIRE(strake_set_error(STRAKE_ERROR_DEVICE, "mine") == STRAKE_ERROR_DEVICE);
  REQUIRE(strcmp(strake_last_error(), "mine") == 0);
}

static void check_report(void) {
  char *report;
  OK(strake_describe("cpu", STRAKE_DESCRIBE_ROWS, &report));
  REQUIRE(strchr(strake_version(), '.') && strstr(report, strake_version()));
  free(report);
}

static strake_policy bare;

static strake_status open_bare(const strake_option *options, size_t count, strake_policy **policy) {
  if (count == 2)
    return strake_fail(STRAKE_ERROR_INVALID, "%s is %s", options[1].key, options[1].value);
  *policy = &bare;
  return STRAKE_OK;
}

static void close_bare(strake_policy *policy) { policy->backend = NULL; }

static void check_registration(void) {
  const strake_backend table = {
      .size = sizeof table, .name = "bare", .open = open_bare, .close = close_bare};
  bare.backend = at_page_end(&table, sizeof table, 0, 0);
  OK(strake_backend_register(bare.backend));
  strake_policy *policy;
  REQUIRE(strake_policy_open("bare:1,word=8", &policy) == STRAKE_ERROR_INVALID);
  REQUIRE(strstr(strake_last_error(), "word is 8"));
  OK(strake_policy_open("bare", &policy));
  REQUIRE(strake_fill_n(policy, &(char){0}, 1, "x", 1) == STRAKE_ERROR_UNSUPPORTED);
  strake_policy_close(policy);
  REQUIRE(!bare.backend);
}

typedef struct tuner_news {
  double done;
  size_t rows;
} tuner_news;

static void note_progress(void *news, double done) { ((tuner_news *)news)->done = done; }

static void note_row(void *news, const strake_tuned_row *row) {
  REQUIRE(strstr(row->text, "type=u32") && strstr(row->text, "op=larger"));
  REQUIRE(row->seconds_before > 0 && row->seconds_after > 0);
  REQUIRE(row->candidates > 0 && row->candidates < 10000 && row->rejected == 0);
  ((tuner_news *)news)->rows++;
}

static void check_tuner(const char *file) {
  static const uint32_t sample[] = {3, 1, 4};
  strake_policy *policy = open_or_skip("cpu");
  tuner_news news = {0, 0};
  remove(file);
  OK(strake_tune(
      policy,
      TUNE_ARGS(.file = file, .algorithm = "scan", .budget_seconds = 60, .max_bytes = 1 << 16,
                .type = STRAKE_U32,
                .source = "unsigned larger(unsigned a, unsigned b) { return a > b ? a : b; }",
                .op = "larger", .sample = sample, .sample_count = 3, .progress = note_progress,
                .report = note_row, .context = &news)));
  REQUIRE(news.done == 1 && news.rows > 0 && remove(file) == 0);
  strake_policy_close(policy);
}

int main(int count, char **arguments) {
  REQUIRE(count == 2);
  check_types();
  check_statuses();
  check_report();
  check_registration();
  check_tuner(arguments[1]);
  return 0;
}
