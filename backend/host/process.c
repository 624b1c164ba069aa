#include "backend/host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "policy/environment.h"

static bool is_program(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

bool strake_find_program(const char *name, char path[PATH_MAX]) {
  if (strchr(name, '/')) return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
  const char *folders = strake_environment("PATH");
  for (const char *at = folders ? folders : "/usr/bin:/bin"; *at; at += strspn(at, ":")) {
    const int length = (int)strcspn(at, ":");
    if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, at, name) < PATH_MAX &&
        is_program(path))
      return true;
    at += length;
  }
  return false;
}

/* Messages are parsed, so they must not be translated. */
static const char **environment_in_c_locale(void) {
  size_t count = 0;
  while (environ && environ[count]) count++;
  const char **variables = calloc(count + 2, sizeof *variables);
  if (!variables) return NULL;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (strncmp(environ[i], "LC_ALL=", strlen("LC_ALL=")) != 0) variables[kept++] = environ[i];
  variables[kept] = "LC_ALL=C";
  return variables;
}

static int spawn(const char *const *arguments, const char **variables, const char *log_path,
                 pid_t *child) {
  posix_spawn_file_actions_t files;
  int error = posix_spawn_file_actions_init(&files);
  if (error) return error;
  error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error =
        posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log_path, O_WRONLY | O_CREAT, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  if (!error)
    error = posix_spawn(child, arguments[0], &files, NULL, (char *const *)arguments,
                        (char *const *)variables);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

int strake_run_program(const char *const *arguments, const char *log_path, bool *succeeded) {
  const char **variables = environment_in_c_locale();
  if (!variables) return ENOMEM;
  pid_t child;
  const int error = spawn(arguments, variables, log_path, &child);
  free((void *)variables);
  if (error) return error;
  /* Where the application ignores SIGCHLD the wait fails once the child has ended, and only the
   * program's output can tell how. */
  int status = 0;
  TEMP_FAILURE_RETRY(waitpid(child, &status, 0));
  *succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
  return 0;
}
