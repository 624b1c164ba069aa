#include "backend/jit/disk_cache.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "backend/jit/hash.h"
#include "policy/clock.h"
#include "policy/environment.h"

enum { CACHE_CAPACITY = 256 << 20, NAME_DIGITS = 16 };
enum { STALE_SECONDS = 24 * 60 * 60, PATIENCE_SECONDS = 60, POLL_NANOSECONDS = 5000000 };
#define ENTRY_SUFFIX ".kernel"
#define ENTRY_MAGIC "strake1"

/* An entry is this, the key, then the image. */
typedef struct entry_header {
  char magic[sizeof ENTRY_MAGIC];
  uint64_t stamp_hash;
  uint64_t key_size;
  uint64_t image_size;
  uint64_t checksum; /* of the image */
} entry_header;

bool strake_cache_folder(char path[PATH_MAX]) {
  const char *chosen = strake_environment("STRAKE_CACHE_DIR");
  if (chosen ? snprintf(path, PATH_MAX, "%s", chosen) >= PATH_MAX
             : !strake_user_folder("XDG_CACHE_HOME", ".cache", path, PATH_MAX))
    return false;
  struct stat facts;
  if (stat(path, &facts) != 0 && (!strake_make_folders(path) || stat(path, &facts) != 0))
    return false;
  /* Entries are executable code. */
  return S_ISDIR(facts.st_mode) && facts.st_uid == geteuid() &&
         !(facts.st_mode & (S_IWGRP | S_IWOTH));
}

static uint64_t hash_stamp(const char *stamp) { return strake_hash(0, stamp, strlen(stamp)); }

/* FOLDER/KEY.kernel.STAMP, so that each compiler has its own entry. Without a stamp it ends at the
 * second dot. */
static bool entry_path(strake_blob key, const char *stamp, const char *suffix,
                       char folder[PATH_MAX], char path[PATH_MAX]) {
  char digits[NAME_DIGITS + 1] = "";
  if (stamp) snprintf(digits, sizeof digits, "%0*" PRIx64, NAME_DIGITS, hash_stamp(stamp));
  return strake_cache_folder(folder) &&
         snprintf(path, PATH_MAX, "%s/%0*" PRIx64 ENTRY_SUFFIX ".%s%s", folder, NAME_DIGITS,
                  strake_hash(0, key.data, key.size), digits, suffix) < PATH_MAX;
}

static bool entry_matches(strake_blob entry, strake_blob key, const char *stamp) {
  entry_header header;
  if (entry.size < sizeof header + key.size) return false;
  memcpy(&header, entry.data, sizeof header);
  const char *image = entry.data + sizeof header + key.size;
  return memcmp(header.magic, ENTRY_MAGIC, sizeof header.magic) == 0 &&
         (!stamp || header.stamp_hash == hash_stamp(stamp)) && header.key_size == key.size &&
         header.image_size == entry.size - sizeof header - key.size &&
         memcmp(entry.data + sizeof header, key.data, key.size) == 0 &&
         header.checksum == strake_hash(0, image, header.image_size);
}

/* Eviction goes by last use, for which the day is exact enough. */
static void note_use(const char *path) {
  struct stat facts;
  if (stat(path, &facts) == 0 && time(NULL) - facts.st_mtime > STALE_SECONDS)
    utimensat(AT_FDCWD, path, NULL, 0);
}

static bool load_entry(const char *path, strake_blob key, const char *stamp, strake_blob *image) {
  strake_blob entry;
  if (!strake_read_private_file(path, CACHE_CAPACITY, &entry)) return false;
  if (!entry_matches(entry, key, stamp)) {
    free(entry.data);
    return false;
  }
  note_use(path);
  const size_t skipped = sizeof(entry_header) + key.size;
  image->size = entry.size - skipped;
  image->data = memmove(entry.data, entry.data + skipped, image->size + 1);
  return true;
}

bool strake_cache_load(strake_blob key, const char *stamp, strake_blob *image) {
  char folder[PATH_MAX], path[PATH_MAX + NAME_MAX];
  if (!entry_path(key, stamp, "", folder, path)) return false;
  if (stamp) return load_entry(path, key, stamp, image);
  DIR *listing = opendir(folder);
  if (!listing) return false;
  char *name = strrchr(path, '/') + 1;
  const size_t length = strlen(name);
  bool found = false;
  for (const struct dirent *file; !found && (file = readdir(listing));) {
    if (strncmp(file->d_name, name, length) != 0) continue;
    snprintf(name, NAME_MAX + 1, "%s", file->d_name);
    found = load_entry(path, key, NULL, image);
  }
  closedir(listing);
  return found;
}

/* A record lock ends with its process, and no forked child inherits it. */
int strake_cache_claim(strake_blob key, const char *stamp) {
  char folder[PATH_MAX], path[PATH_MAX];
  if (!entry_path(key, stamp, ".lock", folder, path)) return -1;
  const int file = open(path, O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW | O_NONBLOCK, 0600);
  const double deadline = strake_seconds() + PATIENCE_SECONDS;
  while (file >= 0 && fcntl(file, F_SETLK, &(struct flock){.l_type = F_WRLCK}) != 0 &&
         (errno == EAGAIN || errno == EACCES) && strake_seconds() < deadline)
    nanosleep(&(struct timespec){.tv_nsec = POLL_NANOSECONDS}, NULL);
  return file;
}

void strake_cache_release(strake_blob key, const char *stamp, int claim) {
  char folder[PATH_MAX], path[PATH_MAX];
  if (claim < 0) return;
  if (entry_path(key, stamp, ".lock", folder, path)) unlink(path);
  close(claim);
}

/* Also matches the drafts and locks that a killed process left behind. */
static bool is_entry_name(const char *name) {
  return strspn(name, "0123456789abcdef") == NAME_DIGITS &&
         strncmp(name + NAME_DIGITS, ENTRY_SUFFIX, strlen(ENTRY_SUFFIX)) == 0;
}

/* Removes the least recently used entry if the folder is over capacity. */
static bool evict_one(const char *folder) {
  DIR *listing = opendir(folder);
  if (!listing) return false;
  char oldest[NAME_MAX + 1] = "";
  time_t oldest_use = 0;
  size_t used = 0;
  for (const struct dirent *file; (file = readdir(listing));) {
    struct stat facts;
    if (!is_entry_name(file->d_name) || fstatat(dirfd(listing), file->d_name, &facts, 0) != 0)
      continue;
    used += (size_t)facts.st_size;
    if (*oldest && facts.st_mtime >= oldest_use) continue;
    oldest_use = facts.st_mtime;
    snprintf(oldest, sizeof oldest, "%s", file->d_name);
  }
  const bool evicted = used > CACHE_CAPACITY && unlinkat(dirfd(listing), oldest, 0) == 0;
  closedir(listing);
  return evicted;
}

void strake_cache_store(strake_blob key, const char *stamp, strake_blob image) {
  char folder[PATH_MAX], path[PATH_MAX];
  if (!entry_path(key, stamp, "", folder, path)) return;
  const entry_header header = {ENTRY_MAGIC, hash_stamp(stamp), key.size, image.size,
                               strake_hash(0, image.data, image.size)};
  const size_t size = sizeof header + key.size + image.size;
  char *entry = malloc(size);
  if (!entry) return;
  memcpy(entry, &header, sizeof header);
  memcpy(entry + sizeof header, key.data, key.size);
  memcpy(entry + sizeof header + key.size, image.data, image.size);
  bool may_be_full = strake_write_file(path, entry, size);
  free(entry);
  while (may_be_full) may_be_full = evict_one(folder);
}
