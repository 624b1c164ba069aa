/* Environment variables, and the log that STRAKE_LOG asks for. */
#ifndef STRAKE_POLICY_ENVIRONMENT_H
#define STRAKE_POLICY_ENVIRONMENT_H

#include <stdbool.h>
#include <stddef.h>

/* NULL when unset or empty, and in a set-user-ID program. */
const char *strake_environment(const char *name);

/* Writes $<xdg_variable>/strake, else $HOME/<under_home>/strake. False if there is no such path. */
bool strake_user_folder(const char *xdg_variable, const char *under_home, char *path, size_t size);

/* Rereads STRAKE_LOG. Done when a policy opens, to keep getenv out of warm calls. */
void strake_log_refresh(void);
bool strake_log_enabled(void);

/* For this thread alone. */
void strake_log_pause(bool is_paused);

/* One line on stderr, if the log is enabled. */
void strake_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

#endif
