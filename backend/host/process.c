#include "backend/host/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "policy/environment.h"

#define DEFAULT_PATH "/usr/bin:/bin"

static bool is_program(const char *path) {
  struct stat facts;
  return stat(path, &facts) == 0 && S_ISREG(facts.st_mode) && access(path, X_OK) == 0;
}

bool strake_find_program(const char *name, char path[PATH_MAX]) {
  if (strchr(name, '/')) return snprintf(path, PATH_MAX, "%s", name) < PATH_MAX && is_program(path);
  const char *folders = strake_environment("PATH");
  for (const char *at = folders ? folders : DEFAULT_PATH; *at; at += strspn(at, ":")) {
    const int length = (int)strcspn(at, ":");
    if (length && snprintf(path, PATH_MAX, "%.*s/%s", length, at, name) < PATH_MAX &&
        is_program(path))
      return true;
    at += length;
  }
  return false;
}

static bool sets(const char *variable, const char *start) {
  return strncmp(variable, start, strlen(start)) == 0;
}

/* Messages are parsed, so they must not be translated. gcc finds its own parts along PATH. */
static const char **environment_for_compiler(void) {
  size_t count = 0;
  while (environ && environ[count]) count++;
  const char **variables = calloc(count + 3, sizeof *variables);
  if (!variables) return NULL;
  const bool has_path = strake_environment("PATH") != NULL;
  size_t kept = 0;
  for (size_t i = 0; i < count; i++)
    if (!sets(environ[i], "LC_ALL=") && (has_path || !sets(environ[i], "PATH=")))
      variables[kept++] = environ[i];
  if (!has_path) variables[kept++] = "PATH=" DEFAULT_PATH;
  variables[kept] = "LC_ALL=C";
  return variables;
}

static void reset_signals(posix_spawnattr_t *attributes) {
  sigset_t signals;
  sigemptyset(&signals);
  posix_spawnattr_setsigmask(attributes, &signals);
  /* Others that are ignored, as under nohup, stay so. */
  sigaddset(&signals, SIGCHLD);
  sigaddset(&signals, SIGPIPE);
  posix_spawnattr_setsigdefault(attributes, &signals);
  posix_spawnattr_setflags(attributes, POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);
}

static int spawn(const char *const *arguments, const char **variables, const char *log_path,
                 pid_t *child) {
  posix_spawn_file_actions_t files;
  int error = posix_spawn_file_actions_init(&files);
  if (error) return error;
  error = posix_spawn_file_actions_addopen(&files, STDIN_FILENO, "/dev/null", O_RDONLY, 0);
  if (!error)
    error = posix_spawn_file_actions_addopen(&files, STDOUT_FILENO, log_path,
                                             O_WRONLY | O_CREAT | O_TRUNC, 0600);
  if (!error) error = posix_spawn_file_actions_adddup2(&files, STDOUT_FILENO, STDERR_FILENO);
  posix_spawnattr_t attributes;
  posix_spawnattr_init(&attributes);
  reset_signals(&attributes);
  if (!error)
    error = posix_spawn(child, arguments[0], &files, &attributes, (char *const *)arguments,
                        (char *const *)variables);
  posix_spawnattr_destroy(&attributes);
  posix_spawn_file_actions_destroy(&files);
  return error;
}

int strake_run_program(const char *const *arguments, const char *log_path, strake_ending *ending) {
  const char **variables = environment_for_compiler();
  if (!variables) return ENOMEM;
  pid_t child;
  const int error = spawn(arguments, variables, log_path, &child);
  free((void *)variables);
  if (error) return error;
  int status = 0;
  pid_t ended;
  do ended = waitpid(child, &status, 0);
  while (ended < 0 && errno == EINTR);
  *ending = ended < 0 ? (strake_ending){0}
                      : (strake_ending){status == 0, status != 0,
                                        WIFSIGNALED(status) ? WTERMSIG(status) : 0};
  return 0;
}
