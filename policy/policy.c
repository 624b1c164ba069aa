#include <string.h>

#include "policy/environment.h"
#include "policy/error.h"
#include "policy/registry.h"
#include "policy/spec.h"

static strake_status open_named(const char *name, const strake_spec *spec, strake_policy **policy) {
  const strake_backend *backend;
  STRAKE_TRY(strake_backend_find(name, &backend));
  return backend->open(spec->options, spec->count, policy);
}

/* Only a GPU that cannot be used leads to the CPU; a wrong option or tuning file is reported. */
static strake_status open_auto(const strake_spec *spec, strake_policy **policy) {
  for (size_t i = 0; i < spec->count; i++)
    if (strcmp(spec->options[i].key, "tuning") != 0)
      return strake_option_unknown(spec->options[i], "auto", "tuning=FILE");
  const strake_status status = open_named("cuda", spec, policy);
  if (status == STRAKE_OK || status == STRAKE_ERROR_INVALID) return status;
  strake_log("auto takes cpu: %s", strake_last_error());
  return open_named("cpu", spec, policy);
}

strake_status strake_policy_open(const char *spec, strake_policy **policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  *policy = NULL;
  strake_log_refresh();
  if (!spec) spec = strake_environment("STRAKE_POLICY");
  strake_spec parsed;
  STRAKE_TRY(strake_spec_parse(spec ? spec : "auto", &parsed));
  if (strcmp(parsed.name, "auto") == 0) return open_auto(&parsed, policy);
  return open_named(parsed.name, &parsed, policy);
}

strake_status strake_policy_on(const strake_policy *parent, void *stream, strake_policy **policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  *policy = NULL;
  if (!parent) return STRAKE_INVALID("parent is NULL");
  STRAKE_REQUIRE_SLOT(parent, on);
  return parent->backend->on(parent, stream, policy);
}

strake_status strake_policy_warm_up(strake_policy *policy, strake_policy **warm_up) {
  if (!warm_up) return STRAKE_INVALID("warm_up is NULL");
  *warm_up = NULL;
  STRAKE_REQUIRE_SLOT(policy, warm_up);
  return policy->backend->warm_up(policy, warm_up);
}

void strake_policy_close(strake_policy *policy) {
  if (policy) policy->backend->close(policy);
}

const char *strake_policy_backend(const strake_policy *policy) {
  return policy ? policy->backend->name : NULL;
}

strake_status strake_sync(strake_policy *policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  return STRAKE_HAS_SLOT(policy->backend, sync) ? policy->backend->sync(policy) : STRAKE_OK;
}

strake_status strake_alloc(strake_policy *policy, size_t bytes, void **memory) {
  if (!memory) return STRAKE_INVALID("memory is NULL");
  *memory = NULL;
  STRAKE_REQUIRE_SLOT(policy, alloc);
  if (bytes > PTRDIFF_MAX)
    return STRAKE_FAIL(STRAKE_ERROR_MEMORY, "bytes: cannot allocate %zu bytes", bytes);
  return bytes ? policy->backend->alloc(policy, bytes, memory) : STRAKE_OK;
}

strake_status strake_free(strake_policy *policy, void *memory) {
  STRAKE_REQUIRE_SLOT(policy, free);
  return memory ? policy->backend->free(policy, memory) : STRAKE_OK;
}

strake_status strake_copy(strake_policy *policy, void *to, const void *from, size_t bytes) {
  STRAKE_REQUIRE_SLOT(policy, copy);
  if (bytes == 0) return STRAKE_OK;
  if (!to || !from) return STRAKE_INVALID("%s is NULL", to ? "from" : "to");
  const uintptr_t low = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)to : (uintptr_t)from;
  const uintptr_t high = (uintptr_t)to < (uintptr_t)from ? (uintptr_t)from : (uintptr_t)to;
  if (bytes > PTRDIFF_MAX || bytes > UINTPTR_MAX - high)
    return STRAKE_INVALID("bytes: %zu overflows the address space", bytes);
  if (high - low < bytes) return STRAKE_INVALID("to and from overlap");
  return policy->backend->copy(policy, to, from, bytes);
}
