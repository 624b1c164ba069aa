#include "policy/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { MESSAGE_CAPACITY = 4096 };

static _Thread_local char last_error[MESSAGE_CAPACITY];

strake_status strake_fail(strake_status status, const char *format, ...) {
  /* Formatted aside, since an argument may be strake_last_error() itself. */
  char message[MESSAGE_CAPACITY];
  va_list arguments;
  va_start(arguments, format);
  vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  memcpy(last_error, message, strlen(message) + 1);
  return status;
}

strake_status strake_set_error(strake_status status, const char *message) {
  return strake_fail(status, "%s", message ? message : "");
}

const char *strake_last_error(void) { return last_error; }

const char *strake_status_name(strake_status status) {
  switch (status) {
    case STRAKE_OK: return "STRAKE_OK";
    case STRAKE_ERROR_INVALID: return "STRAKE_ERROR_INVALID";
    case STRAKE_ERROR_UNAVAILABLE: return "STRAKE_ERROR_UNAVAILABLE";
    case STRAKE_ERROR_UNSUPPORTED: return "STRAKE_ERROR_UNSUPPORTED";
    case STRAKE_ERROR_COMPILE: return "STRAKE_ERROR_COMPILE";
    case STRAKE_ERROR_MEMORY: return "STRAKE_ERROR_MEMORY";
    case STRAKE_ERROR_DEVICE: return "STRAKE_ERROR_DEVICE";
  }
  return "an unknown status";
}
