#include "backend/jit/source/headers.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <strake/strake.h>

#include "backend/jit/hash.h"
#include "policy/error.h"

enum { BUCKETS = 256 };

static const strake_header *_Atomic buckets[BUCKETS];
static _Atomic uint64_t generation = 1;

static const strake_header *_Atomic *bucket_of(const char *name, size_t length) {
  return &buckets[strake_hash(0, name, length) % BUCKETS];
}

const strake_header *strake_header_named(const char *name, size_t length) {
  const strake_header *each = atomic_load(bucket_of(name, length));
  while (each && (strncmp(each->name, name, length) != 0 || each->name[length])) each = each->next;
  return each;
}

uint64_t strake_headers_generation(void) { return atomic_load(&generation); }

static strake_status check_name(const char *name) {
  const size_t length = strnlen(name, STRAKE_MAX_HEADER_NAME + 1);
  if (length == 0 || length > STRAKE_MAX_HEADER_NAME)
    return STRAKE_INVALID("name must have 1 to %d bytes", STRAKE_MAX_HEADER_NAME);
  for (size_t i = 0; i < length; i++)
    if ((unsigned char)name[i] < ' ' || strchr("\"\\<>", name[i]))
      return STRAKE_INVALID("name: no #include can spell \"%s\", for its byte %#x", name, name[i]);
  return STRAKE_OK;
}

strake_status strake_header_define(const char *name, const char *text) {
  if (!name || !text) return STRAKE_INVALID("%s is NULL", name ? "text" : "name");
  STRAKE_TRY(check_name(name));
  const size_t length = strlen(name), size = strnlen(text, STRAKE_MAX_SOURCE_LENGTH + 1);
  if (size > STRAKE_MAX_SOURCE_LENGTH)
    return STRAKE_UNSUPPORTED("text is past the limit of %d bytes", STRAKE_MAX_SOURCE_LENGTH);
  const strake_header *former = strake_header_named(name, length);
  if (former && strcmp(former->text, text) == 0) return STRAKE_OK;

  strake_header *created = malloc(sizeof *created + length + size + 2);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  memcpy(created->name, name, length + 1);
  created->text = memcpy(created->name + length + 1, text, size + 1);
  const strake_header *_Atomic *bucket = bucket_of(name, length);
  created->next = atomic_load(bucket);
  while (!atomic_compare_exchange_weak(bucket, &created->next, created)) continue;
  atomic_fetch_add(&generation, 1);
  return STRAKE_OK;
}
