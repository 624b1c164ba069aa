#include <string.h>

#include "policy/environment.h"
#include "policy/error.h"
#include "policy/registry.h"
#include "policy/spec.h"
#include "policy/struct_size.h"
#include "policy/vtable.h"

static strake_status open_named(const char *name, const strake_spec *spec, strake_policy **policy) {
  const strake_backend *backend;
  STRAKE_TRY(strake_backend_find(name, &backend));
  return backend->open(spec->options, spec->count, policy);
}

/* Only a GPU that cannot be used leads to the CPU; a wrong option or tuning file is reported. */
static strake_status open_auto(const strake_spec *spec, strake_policy **policy) {
  for (size_t i = 0; i < spec->count; i++)
    if (strcmp(spec->options[i].key, "tuning") != 0 && strcmp(spec->options[i].key, "compile") != 0)
      return strake_option_unknown(spec->options[i], "auto", "tuning=FILE and compile=never");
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
  STRAKE_TRY(strake_load_named_bundles());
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

strake_status strake_policy_with_allocator(const strake_policy *parent,
                                           const strake_allocator *allocator,
                                           strake_policy **policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  *policy = NULL;
  if (!parent) return STRAKE_INVALID("parent is NULL");
  strake_allocator given;
  STRAKE_TRY(strake_read_struct("allocator", allocator, allocator ? allocator->size : 0, &given,
                                sizeof given, sizeof given));
  given.size = sizeof given;
  if (!given.allocate || !given.release)
    return STRAKE_INVALID("allocator: %s is NULL", given.allocate ? "release" : "allocate");
  STRAKE_REQUIRE_SLOT(parent, with_allocator);
  return parent->backend->with_allocator(parent, &given, policy);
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

strake_status strake_policy_stream(strake_policy *policy, int *device, void **stream) {
  STRAKE_REQUIRE_SLOT(policy, stream);
  if (!device || !stream) return STRAKE_INVALID("%s is NULL", device ? "stream" : "device");
  return policy->backend->stream(policy, device, stream);
}

strake_status strake_sync(strake_policy *policy) {
  if (!policy) return STRAKE_INVALID("policy is NULL");
  return STRAKE_HAS_SLOT(policy->backend, sync) ? policy->backend->sync(policy) : STRAKE_OK;
}
