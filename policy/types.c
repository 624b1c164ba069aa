#include "policy/types.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "policy/error.h"
#include "policy/tokens.h"

enum { FIRST_USER_TYPE = 256, MAX_USER_TYPES = 16384 };

typedef struct type_info {
  const char *name;
  size_t size;
  size_t align;
} type_info;

static const type_info builtin_types[] = {
    [STRAKE_I8] = {"i8", 1, 1},   [STRAKE_I16] = {"i16", 2, 2}, [STRAKE_I32] = {"i32", 4, 4},
    [STRAKE_I64] = {"i64", 8, 8}, [STRAKE_U8] = {"u8", 1, 1},   [STRAKE_U16] = {"u16", 2, 2},
    [STRAKE_U32] = {"u32", 4, 4}, [STRAKE_U64] = {"u64", 8, 8}, [STRAKE_F32] = {"f32", 4, 4},
    [STRAKE_F64] = {"f64", 8, 8}, [STRAKE_F16] = {"f16", 2, 2}, [STRAKE_BF16] = {"bf16", 2, 2}};

/* Append-only and lock-free, so that lookups cost one load and a fork can hold no lock. */
static type_info *_Atomic user_types[MAX_USER_TYPES];

static atomic_bool has_large_type;

bool strake_has_large_type(void) {
  return atomic_load_explicit(&has_large_type, memory_order_relaxed);
}

static const type_info *find_type(strake_type type) {
  static const type_info unknown = {NULL, 0, 0};
  if (strake_type_is_builtin(type)) return &builtin_types[type];
  if (type < FIRST_USER_TYPE || type >= FIRST_USER_TYPE + MAX_USER_TYPES) return &unknown;
  const type_info *info = atomic_load(&user_types[type - FIRST_USER_TYPE]);
  return info ? info : &unknown;
}

static strake_status check_definition(const char *name, size_t size, size_t align) {
  STRAKE_TRY(strake_check_identifier("name", name));
  if (align == 0 || (align & (align - 1)) != 0)
    return STRAKE_INVALID("align: %zu is not a power of two (type %s)", align, name);
  if (size == 0 || size % align != 0)
    return STRAKE_INVALID("size: %zu is not a positive multiple of align, %zu (type %s)", size,
                          align, name);
  if (size > STRAKE_MAX_TYPE_SIZE)
    return STRAKE_UNSUPPORTED("size: %zu is past the limit of %d bytes (type %s)", size,
                              STRAKE_MAX_TYPE_SIZE, name);
  if (align > STRAKE_MAX_TYPE_ALIGN)
    return STRAKE_UNSUPPORTED("align: %zu is past the limit of %d bytes (type %s)", align,
                              STRAKE_MAX_TYPE_ALIGN, name);
  return STRAKE_OK;
}

strake_status strake_type_define(const char *name, size_t size, size_t align, strake_type *type) {
  if (!type) return STRAKE_INVALID("type is NULL");
  STRAKE_TRY(check_definition(name, size, align));
  if (size > STRAKE_LARGE_TYPE_SIZE) atomic_store(&has_large_type, true);
  const size_t name_size = strlen(name) + 1;
  type_info *created = malloc(sizeof *created + name_size);
  if (!created) return STRAKE_OUT_OF_MEMORY();
  *created = (type_info){memcpy(created + 1, name, name_size), size, align};

  for (strake_type slot = 0; slot < MAX_USER_TYPES; slot++) {
    type_info *held = atomic_load(&user_types[slot]);
    if (held || !atomic_compare_exchange_strong(&user_types[slot], &held, created)) {
      if (held->size != size || held->align != align || strcmp(held->name, name) != 0) continue;
      free(created);
    }
    *type = FIRST_USER_TYPE + slot;
    return STRAKE_OK;
  }
  free(created);
  return STRAKE_UNSUPPORTED("name: %s is past the limit of %d types", name, MAX_USER_TYPES);
}

const char *strake_type_name(strake_type type) { return find_type(type)->name; }
size_t strake_type_size(strake_type type) { return find_type(type)->size; }
size_t strake_type_align(strake_type type) { return find_type(type)->align; }
