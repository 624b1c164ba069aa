/* The input is XORed over a sound entry, and its length is the entry's. Only the sound entry hits.
 * STRAKE_CACHE_DIR must name an empty folder. */
#include <glob.h>

#include "backend/jit/disk_cache.h"
#include "fuzz.h"

static const strake_blob key = {"the key", 7}, image = {"the image", 9};
static strake_blob sound;
static char path[PATH_MAX + 16];

static void store_sound_entry(void) {
  char folder[PATH_MAX];
  CHECK(getenv("STRAKE_CACHE_DIR") && strake_cache_folder(folder));
  strake_cache_store(key, "stamp", image);
  snprintf(path, sizeof path, "%s/*", folder);
  glob_t found;
  CHECK(glob(path, 0, NULL, &found) == 0 && found.gl_pathc == 1);
  snprintf(path, sizeof path, "%s", found.gl_pathv[0]);
  globfree(&found);
  CHECK(strake_read_file(path, 4096, &sound));
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!sound.data) store_sound_entry();
  uint8_t *entry = malloc(size + 1);
  CHECK(entry);
  for (size_t i = 0; i < size; i++)
    entry[i] = data[i] ^ (i < sound.size ? (uint8_t)sound.data[i] : 0);
  remove(path); /* replacing a file would flush it to disk */
  CHECK(strake_write_file(path, entry, size));
  const bool is_sound = size == sound.size && memcmp(entry, sound.data, size) == 0;
  free(entry);

  strake_blob loaded;
  const bool hits = strake_cache_load(key, "stamp", &loaded);
  /* The checksum is against damage. A fuzzer can forge one, but only along with another image. */
  const bool is_same =
      hits && loaded.size == image.size && memcmp(loaded.data, image.data, image.size) == 0;
  CHECK(is_same == is_sound);
  if (hits) free(loaded.data);
  return 0;
}
