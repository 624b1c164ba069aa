#include "policy/files.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static bool fail_with(int error) {
  errno = error;
  return false;
}

static int read_all(int file, size_t limit, bool must_be_private, strake_blob *contents) {
  struct stat facts;
  if (fstat(file, &facts) != 0) return errno;
  if (!S_ISREG(facts.st_mode)) return S_ISDIR(facts.st_mode) ? EISDIR : EINVAL;
  if (must_be_private && (facts.st_uid != geteuid() || facts.st_mode & (S_IWGRP | S_IWOTH)))
    return EPERM;
  const size_t size = (size_t)facts.st_size;
  if (size > limit) return EFBIG;
  contents->data = malloc(size + 1);
  if (!contents->data) return ENOMEM;
  while (contents->size < size) {
    const ssize_t got = read(file, contents->data + contents->size, size - contents->size);
    if (got < 0 && errno == EINTR) continue;
    if (got <= 0) return got ? errno : EIO;
    contents->size += (size_t)got;
  }
  contents->data[size] = '\0';
  return 0;
}

static bool read_file(const char *path, size_t limit, bool must_be_private, strake_blob *contents) {
  *contents = (strake_blob){NULL, 0};
  /* Without O_NONBLOCK, a FIFO in the file's place would hang the open. */
  const int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (file < 0) return false;
  const int error = read_all(file, limit, must_be_private, contents);
  close(file);
  if (!error) return true;
  free(contents->data);
  *contents = (strake_blob){NULL, 0};
  return fail_with(error);
}

bool strake_read_file(const char *path, size_t limit, strake_blob *contents) {
  return read_file(path, limit, false, contents);
}

bool strake_read_private_file(const char *path, size_t limit, strake_blob *contents) {
  return read_file(path, limit, true, contents);
}

static int write_all(int file, const char *data, size_t size) {
  for (size_t done = 0; done < size;) {
    const ssize_t put = write(file, data + done, size - done);
    if (put < 0 && errno == EINTR) continue;
    if (put <= 0) return put ? errno : EIO;
    done += (size_t)put;
  }
  return 0;
}

bool strake_write_file(const char *path, const void *data, size_t size) {
  char draft[PATH_MAX];
  if ((size_t)snprintf(draft, sizeof draft, "%s.XXXXXX", path) >= sizeof draft)
    return fail_with(ENAMETOOLONG);
  const int file = mkostemp(draft, O_CLOEXEC);
  if (file < 0) return false;
  int error = write_all(file, data, size);
  if (close(file) != 0 && !error) error = errno;
  if (!error && rename(draft, path) != 0) error = errno;
  if (!error) return true;
  unlink(draft);
  return fail_with(error);
}

bool strake_make_folders(const char *path) {
  char partial[PATH_MAX];
  const size_t length = strlen(path);
  if (length >= sizeof partial) return fail_with(ENAMETOOLONG);
  for (size_t end = 1; end < length; end++) {
    if (path[end] != '/') continue;
    snprintf(partial, sizeof partial, "%.*s", (int)end, path);
    mkdir(partial, 0700); /* a failure that matters shows in the last step */
  }
  return mkdir(path, 0700) == 0 || errno == EEXIST;
}

static ssize_t append_to_blob(void *cookie, const char *data, size_t size) {
  strake_blob *blob = cookie;
  char *grown = realloc(blob->data, blob->size + size + 1);
  if (!grown) return 0;
  memcpy(grown + blob->size, data, size);
  *blob = (strake_blob){grown, blob->size + size};
  grown[blob->size] = '\0';
  return (ssize_t)size;
}

FILE *strake_open_blob(strake_blob *blob) {
  *blob = (strake_blob){calloc(1, 1), 0};
  FILE *stream =
      blob->data ? fopencookie(blob, "w", (cookie_io_functions_t){.write = append_to_blob}) : NULL;
  if (!stream) {
    free(blob->data);
    blob->data = NULL;
  }
  return stream;
}

bool strake_close_blob(FILE *stream, strake_blob *blob) {
  const bool written = !ferror(stream);
  if (fclose(stream) == 0 && written) return true;
  free(blob->data);
  *blob = (strake_blob){NULL, 0};
  return fail_with(ENOMEM);
}
