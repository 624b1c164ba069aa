#include "policy/cores.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "policy/affinity.h"
#include "policy/arithmetic.h"

enum {
  LINE_SIZE = 1024,
  USUAL_LEVEL_2 = 1 << 20,
  USUAL_LEVEL_3 = 32 << 20,
  MOST_LEVEL_3 = 64 << 20
};

/* The first two numbers in a file. One that is missing, or is "max", reads as 0. */
static void read_numbers(const char *folder, const char *name, long long numbers[2]) {
  char path[PATH_MAX], line[LINE_SIZE], *rest;
  numbers[0] = numbers[1] = 0;
  FILE *file =
      snprintf(path, PATH_MAX, "%s/%s", folder, name) < PATH_MAX ? fopen(path, "re") : NULL;
  if (!file) return;
  if (fgets(line, sizeof line, file)) {
    numbers[0] = strtoll(line, &rest, 10);
    numbers[1] = strtoll(rest, NULL, 10);
  }
  fclose(file);
}

static size_t quota_of_group(const char *folder, bool is_version_2) {
  long long quota[2], period[2];
  read_numbers(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", quota);
  if (quota[0] <= 0) return SIZE_MAX;
  period[0] = quota[1];
  if (!is_version_2) read_numbers(folder, "cpu.cfs_period_us", period);
  return period[0] > 0 ? strake_divide_up((size_t)quota[0], (size_t)period[0]) : SIZE_MAX;
}

/* Ends at the mount itself, which is where a container finds its own group. */
static size_t quota_of_ancestry(const char *mount, char *group, bool is_version_2) {
  size_t cores = SIZE_MAX;
  for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
    char folder[PATH_MAX];
    *end = '\0';
    snprintf(folder, sizeof folder, "%s%s%s", mount, is_version_2 ? "" : "/cpu", group);
    cores = strake_min(cores, quota_of_group(folder, is_version_2));
  }
  return cores;
}

static bool lists_cpu(char *controllers) {
  while (controllers)
    if (strcmp(strsep(&controllers, ","), "cpu") == 0) return true;
  return false;
}

size_t strake_cpu_quota(const char *groups_file, const char *mount) {
  size_t cores = SIZE_MAX;
  FILE *groups = fopen(groups_file, "re");
  if (!groups) return cores;
  /* A line is "number:controllers:group", and version 2 lists no controllers. */
  for (char line[LINE_SIZE]; fgets(line, sizeof line, groups);) {
    char *rest = line;
    strsep(&rest, ":");
    char *controllers = strsep(&rest, ":"), *group = strsep(&rest, "\n");
    if (!group) continue;
    const bool is_version_2 = !*controllers;
    if (is_version_2 || lists_cpu(controllers))
      cores = strake_min(cores, quota_of_ancestry(mount, group, is_version_2));
  }
  fclose(groups);
  return cores;
}

size_t strake_cpu_cores(void) {
  strake_cpu_mask mask;
  const long cores = strake_cpu_affinity(&mask) ? (long)strake_cpu_mask_count(&mask)
                                                : sysconf(_SC_NPROCESSORS_ONLN);
  if (cores <= 1) return 1;
  return strake_min((size_t)cores, strake_cpu_quota("/proc/self/cgroup", "/sys/fs/cgroup"));
}

static size_t cache_size(const char *file, size_t usual) {
  long long kibibytes[2];
  read_numbers("/sys/devices/system/cpu/cpu0/cache", file, kibibytes);
  return kibibytes[0] > 0 ? (size_t)kibibytes[0] << 10 : usual;
}

/* A server's third level is large, but serves many other cores and often other machines. */
strake_cpu_caches strake_cpu_cache_sizes(void) {
  return (strake_cpu_caches){cache_size("index2/size", USUAL_LEVEL_2),
                             strake_min(cache_size("index3/size", USUAL_LEVEL_3), MOST_LEVEL_3)};
}

void strake_cpu_name(char *name, size_t size) {
  struct utsname system;
  snprintf(name, size, "%s", uname(&system) == 0 ? system.machine : "unknown");
  FILE *facts = fopen("/proc/cpuinfo", "re");
  if (!facts) return;
  for (char line[LINE_SIZE]; fgets(line, sizeof line, facts);) {
    const char *value = strstr(line, ": ");
    if (!value || strncmp(line, "model name", strlen("model name")) != 0) continue;
    snprintf(name, size, "%.*s", (int)strcspn(value + 2, "\"\n"), value + 2);
    break;
  }
  fclose(facts);
}
