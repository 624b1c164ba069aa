#include "backend/seq/seq.h"

#include "backend/host/memory.h"
#include "policy/spec.h"

/* It has no state, so one policy serves everyone. */
static strake_policy the_policy = {&strake_seq_backend};

static strake_status seq_open(const strake_option *options, size_t count, strake_policy **policy) {
  if (count) return strake_option_unknown(options[0], "seq", "none");
  *policy = &the_policy;
  return STRAKE_OK;
}

static void seq_close(strake_policy *policy) { (void)policy; }

static strake_status seq_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  (void)parent;
  (void)stream;
  return seq_open(NULL, 0, policy);
}

const strake_backend strake_seq_backend = {.size = sizeof(strake_backend),
                                           .name = "seq",
                                           .open = seq_open,
                                           .close = seq_close,
                                           .on = seq_on,
                                           .alloc = strake_host_alloc,
                                           .free = strake_host_free,
                                           .copy = strake_host_copy,
                                           .fill = strake_seq_fill,
                                           .transform = strake_seq_transform,
                                           .scan = strake_seq_scan};
