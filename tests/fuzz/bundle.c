/* The input is XORed over a sound bundle, and its length is the bundle's. It is read as it is, and
 * again with its size and checksum put right, so that the index is reached. */
#include "backend/jit/bundle.h"

#include "fuzz.h"

const char strake_build_id[] = "fuzz";

static const strake_blob keys[] = {{"one", 3}, {"two", 3}}, image = {"the image", 9};
static strake_blob sound;

static void make_sound_bundle(void) {
  strake_bundle_writer writer = {.lock = PTHREAD_MUTEX_INITIALIZER};
  for (size_t i = 0; i < 2; i++) CHECK(strake_bundle_add(&writer, keys[i], image) == STRAKE_OK);
  CHECK(strake_bundle_write(&writer, "sm_90", &sound) == STRAKE_OK);
  strake_bundle_writer_free(&writer);
}

/* Returns whether it was accepted. */
static bool read_all(const char *data, size_t size) {
  strake_bundle *bundle;
  if (strake_bundle_read(data, size, &bundle) != STRAKE_OK) {
    CHECK(strncmp(strake_last_error(), "bundle: ", strlen("bundle: ")) == 0);
    return false;
  }
  CHECK(strlen(bundle->targets) < sizeof bundle->targets);
  for (size_t i = 0; i < 2; i++) {
    size_t bytes;
    const strake_digest digest = strake_entry_digest(keys[i]);
    const char *found = strake_bundle_find(bundle, digest, &bytes);
    CHECK(!found || (bytes <= size && (size_t)(found - (char *)bundle) <= size - bytes));
  }
  free(bundle);
  return true;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  if (!sound.data) make_sound_bundle();
  char *bytes = malloc(size + 1);
  CHECK(bytes);
  for (size_t i = 0; i < size; i++)
    bytes[i] = (char)(data[i] ^ (i < sound.size ? sound.data[i] : 0));
  const bool is_accepted = read_all(bytes, size);
  CHECK(is_accepted || size != sound.size || memcmp(bytes, sound.data, size) != 0);
  if (size >= sizeof(strake_bundle)) {
    strake_bundle *header = (strake_bundle *)bytes;
    header->size = size;
    header->checksum = strake_hash(0, &header->size, size - offsetof(strake_bundle, size));
    read_all(bytes, size);
  }
  free(bytes);
  return 0;
}
