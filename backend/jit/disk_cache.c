#include "backend/jit/disk_cache.h"

#include <dirent.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "backend/jit/hash.h"
#include "policy/environment.h"

enum { CACHE_CAPACITY = 256 << 20, NAME_DIGITS = 16 };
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

static bool entry_path(strake_blob key, char folder[PATH_MAX], char path[PATH_MAX]) {
  return strake_cache_folder(folder) &&
         snprintf(path, PATH_MAX, "%s/%0*" PRIx64 ENTRY_SUFFIX, folder, NAME_DIGITS,
                  strake_hash(0, key.data, key.size)) < PATH_MAX;
}

static uint64_t hash_stamp(const char *stamp) { return strake_hash(0, stamp, strlen(stamp)); }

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

bool strake_cache_load(strake_blob key, const char *stamp, strake_blob *image) {
  char folder[PATH_MAX], path[PATH_MAX];
  strake_blob entry;
  if (!entry_path(key, folder, path) || !strake_read_private_file(path, CACHE_CAPACITY, &entry))
    return false;
  if (!entry_matches(entry, key, stamp)) {
    free(entry.data);
    return false;
  }
  utimensat(AT_FDCWD, path, NULL, 0); /* eviction goes by last use */
  const size_t skipped = sizeof(entry_header) + key.size;
  image->size = entry.size - skipped;
  image->data = memmove(entry.data, entry.data + skipped, image->size + 1);
  return true;
}

/* Also matches the drafts that a killed process left behind. */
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
  if (!entry_path(key, folder, path)) return;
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
