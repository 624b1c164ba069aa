/* Opens each rank's policy on a GPU or cores of its own, by adding an option to its spec. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cores.h"
#include "try.h"

static const char blanks[] = " \t\r\n";

/* Whether the text up to the first of `ends` is `word`, apart from blanks. */
static bool starts_with_word(const char *text, const char *word, const char *ends) {
  text += strspn(text, blanks);
  if (strncmp(text, word, strlen(word)) != 0) return false;
  text += strlen(word);
  return strchr(ends, text[strspn(text, blanks)]) != NULL;
}

/* How many of the options, which start at a colon, have that key. NULL counts all, and "" those
 * with none, which name a device. */
static size_t count_options(const char *options, const char *key) {
  size_t count = 0;
  for (; *options; options += 1 + strcspn(options + 1, ","))
    count += !key || (*key ? starts_with_word(options + 1, key, "=")
                           : options[1 + strcspn(options + 1, "=,")] != '=');
  return count;
}

/* Opening each device to see if it exists would leave a context on all of them. The driver stays
 * loaded, as it must once started. */
static int count_gpus(void) {
  void *driver = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
  int (*start)(unsigned) = driver ? dlsym(driver, "cuInit") : NULL;
  int (*get_count)(int *) = driver ? dlsym(driver, "cuDeviceGetCount") : NULL;
  int count = 0;
  return start && get_count && start(0) == 0 && get_count(&count) == 0 ? count : 0;
}

static void write_cores(FILE *text, const strake_cores *cores) {
  const char *separator = "cores=";
  for (size_t core = 0; core < 8 * sizeof cores->mask; core++) {
    if (!CPU_ISSET_S(core, sizeof cores->mask, cores->mask)) continue;
    fprintf(text, "%s%zu-", separator, core);
    while (CPU_ISSET_S(core + 1, sizeof cores->mask, cores->mask)) core++;
    fprintf(text, "%zu", core);
    separator = "+";
  }
}

/* Opens the backend with one more option: for cpu the rank's cores, and otherwise its device. */
static strake_status open_placed(const char *name, const char *options, const strake_cores *cores,
                                 strake_policy **policy) {
  const bool is_cpu = strcmp(name, "cpu") == 0;
  const int choices = count_options(options, is_cpu ? "cores" : "") ? 0
                      : is_cpu                                      ? cores->count
                                                                    : count_gpus();
  char *spec = NULL;
  size_t length;
  FILE *text = open_memstream(&spec, &length);
  if (!text) return OUT_OF_HOST_MEMORY();
  fprintf(text, "%s%s%s", name, options, !choices ? "" : *options ? "," : ":");
  if (choices && is_cpu) write_cores(text, cores);
  if (choices && !is_cpu) fprintf(text, "%d", cores->node_rank % choices);
  const strake_status status =
      fclose(text) ? OUT_OF_HOST_MEMORY() : strake_policy_open(spec, policy);
  free(spec);
  return status;
}

static strake_status open_own(const char *spec, const strake_cores *cores, strake_policy **policy) {
  static const char *const placed[] = {"cpu", "cuda", "cub"};
  const char *options = spec + strcspn(spec, ":");
  for (size_t i = 0; i < sizeof placed / sizeof *placed; i++)
    if (starts_with_word(spec, placed[i], ":"))
      return open_placed(placed[i], options, cores, policy);
  /* The library refuses any other option of "auto". */
  if (!starts_with_word(spec, "auto", ":") ||
      count_options(options, NULL) !=
          count_options(options, "tuning") + count_options(options, "compile"))
    return strake_policy_open(spec, policy);
  const strake_status status = open_placed("cuda", options, cores, policy);
  if (status == STRAKE_OK || status == STRAKE_ERROR_INVALID) return status;
  return open_placed("cpu", options, cores, policy);
}

strake_status strake_mpi_policy_open(const char *spec, MPI_Comm comm, strake_policy **policy) {
  strake_group *group;
  strake_cores cores;
  strake_policy *opened = NULL;
  if (policy) *policy = NULL;
  TRY(strake_group_join(comm, &group));
  TRY(strake_share_cores(group, &cores));
  const char *named = secure_getenv("STRAKE_POLICY");
  if (!spec) spec = named && *named ? named : "auto";
  const strake_status status =
      strake_group_agree(group, policy ? open_own(spec, &cores, &opened)
                                       : FAIL(STRAKE_ERROR_INVALID, "policy is NULL"));
  if (status == STRAKE_OK && policy)
    *policy = opened;
  else
    strake_policy_close(opened);
  return status;
}
