/* Finds and runs a program, without a shell. */
#ifndef STRAKE_HOST_PROCESS_H
#define STRAKE_HOST_PROCESS_H

#include <limits.h>
#include <stdbool.h>

/* Looks along $PATH, unless `name` has a slash. */
bool strake_find_program(const char *name, char path[PATH_MAX]);

/* Where the application ignores SIGCHLD, or reaps every child itself, all three are unknown. */
typedef struct strake_ending {
  bool succeeded, failed;
  int signal;
} strake_ending;

/* Runs arguments[0] in the C locale, with default signals and its output in `log_path`, and waits
 * for it. Returns 0, or the errno that kept it from starting. */
int strake_run_program(const char *const *arguments, const char *log_path, strake_ending *ending);

#endif
