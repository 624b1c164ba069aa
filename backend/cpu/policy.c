#include "backend/cpu/policy.h"

#include <stdlib.h>
#include <string.h>

#include "backend/host/memory.h"
#include "backend/seq/seq.h"
#include "policy/error.h"
#include "policy/spec.h"
#include "tuning/lookup.h"

static strake_policy the_policy = {&strake_cpu_backend};

static strake_status cpu_open(const strake_option *options, size_t count, strake_policy **policy) {
  const char *tuning_file = NULL;
  for (size_t i = 0; i < count; i++) {
    uint32_t threads;
    if (strcmp(options[i].key, "threads") == 0)
      STRAKE_TRY(strake_option_number(options[i], 1, 1024, &threads));
    else if (strcmp(options[i].key, "tuning") == 0)
      tuning_file = options[i].value;
    else
      return strake_option_unknown(options[i], "cpu", "threads=N and tuning=FILE");
  }
  strake_tuning *tuning;
  STRAKE_TRY(strake_tuning_load(STRAKE_TARGET_CPU, tuning_file, &tuning));
  strake_tuning_release(tuning);
  *policy = &the_policy;
  return STRAKE_OK;
}

static void cpu_close(strake_policy *policy) { (void)policy; }

static strake_status cpu_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  (void)parent;
  (void)stream;
  *policy = &the_policy;
  return STRAKE_OK;
}

const strake_backend strake_cpu_backend = {.size = sizeof(strake_backend),
                                           .name = "cpu",
                                           .open = cpu_open,
                                           .close = cpu_close,
                                           .on = cpu_on,
                                           .alloc = strake_host_alloc,
                                           .free = strake_host_free,
                                           .copy = strake_host_copy,
                                           .fill = strake_seq_fill,
                                           .transform = strake_seq_transform,
                                           .scan = strake_seq_scan};
