#include "backend/jit/bundle.h"

#include <inttypes.h>
#include <stdlib.h>

#include "embedded.h"
#include "policy/error.h"

#define MAGIC "strakeb"

typedef struct strake_bundle_part {
  strake_digest digest;
  strake_blob contents;
} part;

static const strake_bundle_entry *index_of(const strake_bundle *bundle) {
  return (const strake_bundle_entry *)(bundle + 1);
}

static uint64_t checksum_of(const void *bundle, size_t size) {
  const size_t skipped = offsetof(strake_bundle, size);
  return strake_hash(0, (const char *)bundle + skipped, size - skipped);
}

/* Entries and parts both start with their digest. */
static int compare(const void *a, const void *b) {
  return strake_digest_compare(*(const strake_digest *)a, *(const strake_digest *)b);
}

static strake_status check_header(const void *data, size_t size) {
  strake_bundle header = {.size = sizeof header};
  if (size > STRAKE_MAX_BUNDLE_BYTES)
    return STRAKE_UNSUPPORTED("bundle: its %zu bytes are past the limit of %d", size,
                              STRAKE_MAX_BUNDLE_BYTES);
  if (size < sizeof MAGIC || memcmp(data, MAGIC, sizeof MAGIC) != 0)
    return STRAKE_INVALID("bundle: it does not start as one that strake_kernels_save made");
  if (size >= sizeof header) memcpy(&header, data, sizeof header);
  if (header.size != size)
    return STRAKE_INVALID("bundle: it is %s: it has %zu bytes, and needs %" PRIu64,
                          size < header.size ? "cut short" : "too long", size, header.size);
  if (header.checksum != checksum_of(data, size))
    return STRAKE_INVALID("bundle: it is damaged: its checksum is wrong");
  if (strncmp(header.build, strake_build_id, sizeof header.build) != 0)
    return STRAKE_INVALID(
        "bundle: it is from another build of Strake, %.*s, and this is %s; make it again",
        (int)sizeof header.build, header.build, strake_build_id);
  return STRAKE_OK;
}

static bool index_is_sound(const strake_bundle *bundle) {
  const strake_bundle_entry *index = index_of(bundle);
  if (bundle->count > (bundle->size - sizeof *bundle) / sizeof *index) return false;
  for (size_t i = 0; i < bundle->count; i++)
    if (index[i].offset > bundle->size || index[i].size > bundle->size - index[i].offset ||
        (i && compare(&index[i - 1], &index[i]) >= 0))
      return false;
  return memchr(bundle->targets, '\0', sizeof bundle->targets) != NULL;
}

strake_status strake_bundle_read(const void *data, size_t size, strake_bundle **bundle) {
  STRAKE_TRY(check_header(data, size));
  *bundle = malloc(size);
  if (!*bundle) return STRAKE_OUT_OF_MEMORY();
  if (index_is_sound(memcpy(*bundle, data, size))) return STRAKE_OK;
  free(*bundle);
  return STRAKE_INVALID("bundle: it is damaged: its index is not sound");
}

const char *strake_bundle_find(const strake_bundle *bundle, strake_digest digest, size_t *size) {
  const strake_bundle_entry *found =
      bsearch(&digest, index_of(bundle), bundle->count, sizeof *found, compare);
  *size = found ? found->size : 0;
  return found ? (const char *)bundle + found->offset : NULL;
}

static strake_status add_part(strake_bundle_writer *writer, part added) {
  size_t at = 0;
  while (at < writer->count && compare(&writer->parts[at], &added) < 0) at++;
  if (at < writer->count && compare(&writer->parts[at], &added) == 0) return STRAKE_OK;
  const size_t bytes = writer->bytes + sizeof(strake_bundle_entry) + added.contents.size;
  if (sizeof(strake_bundle) + bytes > STRAKE_MAX_BUNDLE_BYTES)
    return STRAKE_UNSUPPORTED("the bundle is past the limit of %d bytes; make several",
                              STRAKE_MAX_BUNDLE_BYTES);
  part *parts = realloc(writer->parts, (writer->count + 1) * sizeof *parts);
  if (parts) writer->parts = parts;
  char *copy = parts ? malloc(added.contents.size + 1) : NULL;
  if (!copy) return STRAKE_OUT_OF_MEMORY();
  added.contents.data = memcpy(copy, added.contents.data, added.contents.size);
  memmove(parts + at + 1, parts + at, (writer->count++ - at) * sizeof *parts);
  parts[at] = added;
  writer->bytes = bytes;
  return STRAKE_OK;
}

strake_status strake_bundle_add(strake_bundle_writer *writer, strake_blob key,
                                strake_blob contents) {
  const strake_digest digest = strake_entry_digest(key);
  pthread_mutex_lock(&writer->lock);
  const strake_status status = add_part(writer, (part){digest, contents});
  pthread_mutex_unlock(&writer->lock);
  return status;
}

strake_status strake_bundle_write(strake_bundle_writer *writer, const char *targets,
                                  strake_blob *bundle) {
  const size_t size = sizeof(strake_bundle) + writer->bytes;
  strake_bundle *header = malloc(size);
  if (!header) return STRAKE_OUT_OF_MEMORY();
  *header = (strake_bundle){.magic = MAGIC, .size = size, .count = writer->count};
  snprintf(header->build, sizeof header->build, "%s", strake_build_id);
  snprintf(header->targets, sizeof header->targets, "%s", targets);
  strake_bundle_entry *index = (strake_bundle_entry *)(header + 1);
  size_t offset = sizeof *header + writer->count * sizeof *index;
  for (size_t i = 0; i < writer->count; i++) {
    const strake_blob contents = writer->parts[i].contents;
    index[i] = (strake_bundle_entry){writer->parts[i].digest, offset, contents.size};
    memcpy((char *)header + offset, contents.data, contents.size);
    offset += contents.size;
  }
  header->checksum = checksum_of(header, size);
  *bundle = (strake_blob){(char *)header, size};
  return STRAKE_OK;
}

void strake_bundle_writer_free(strake_bundle_writer *writer) {
  for (size_t i = 0; i < writer->count; i++) free(writer->parts[i].contents.data);
  free(writer->parts);
}
