/* Errors. The library never prints unasked, aborts or exits. A refused call writes nothing. */
#ifndef STRAKE_STATUS_H
#define STRAKE_STATUS_H

#if defined(__GNUC__)
#define STRAKE_API __attribute__((visibility("default")))
#else
#define STRAKE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

typedef enum strake_status {
  STRAKE_OK,
  STRAKE_ERROR_INVALID,     /* the arguments are wrong */
  STRAKE_ERROR_UNAVAILABLE, /* no such backend, device or compiler on this machine */
  STRAKE_ERROR_UNSUPPORTED, /* valid, but past a documented limit */
  STRAKE_ERROR_COMPILE,     /* `source` does not compile */
  STRAKE_ERROR_MEMORY,
  STRAKE_ERROR_DEVICE
} strake_status;

/* This thread's last failure: the argument at fault and why, with the compiler's log if any.
 * Never NULL. The text lasts until this thread's next failure. */
STRAKE_API const char *strake_last_error(void);

/* "STRAKE_OK", "STRAKE_ERROR_INVALID" and so on. Never NULL. */
STRAKE_API const char *strake_status_name(strake_status status);

/* Sets this thread's last failure and returns `status`: for bindings with checks of their own. */
STRAKE_API strake_status strake_set_error(strake_status status, const char *message);

#ifdef __cplusplus
}
#endif
#endif
