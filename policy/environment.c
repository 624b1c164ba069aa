#include "policy/environment.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static atomic_bool log_enabled;
static _Thread_local bool log_is_paused;

const char *strake_environment(const char *name) {
  const char *value = secure_getenv(name);
  return value && *value ? value : NULL;
}

bool strake_user_folder(const char *xdg_variable, const char *under_home, char *path, size_t size) {
  const char *xdg = strake_environment(xdg_variable);
  const char *home = strake_environment("HOME");
  /* The XDG specification has relative paths ignored. */
  if (xdg && xdg[0] == '/') return (size_t)snprintf(path, size, "%s/strake", xdg) < size;
  return home && (size_t)snprintf(path, size, "%s/%s/strake", home, under_home) < size;
}

void strake_log_refresh(void) {
  const char *setting = strake_environment("STRAKE_LOG");
  atomic_store(&log_enabled, setting && strcmp(setting, "0") != 0);
}

bool strake_log_enabled(void) {
  return atomic_load_explicit(&log_enabled, memory_order_relaxed) && !log_is_paused;
}

void strake_log_pause(bool is_paused) { log_is_paused = is_paused; }

void strake_log(const char *format, ...) {
  if (!strake_log_enabled()) return;
  char line[1024];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(line, sizeof line, format, arguments);
  va_end(arguments);
  fprintf(stderr, "strake: %s\n", line);
}
