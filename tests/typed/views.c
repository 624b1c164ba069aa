/* The typed view macros and the version macros. It is built as C and as C++. */
#include <limits.h>
#include <stdio.h>
#include <strake/strake.h>
#include <string.h>

#if STRAKE_VERSION < 100
#error "STRAKE_VERSION must work in #if"
#endif

static int failures;

static void expect(bool holds, int line) {
  if (!holds) fprintf(stderr, "%s:%d: failed\n", __FILE__, line);
  failures += !holds;
}
#define EXPECT(condition) expect(condition, __LINE__)

static bool same(strake_view a, strake_view b) {
  return a.data == b.data && a.stride == b.stride && a.type == b.type && a.kind == b.kind;
}

// NOLINTBEGIN(bugprone-macro-parentheses): T is a type
#define EXPECT_TYPE(T, type)                                               \
  do {                                                                     \
    static T items[2];                                                     \
    const T *fixed = items;                                                \
    EXPECT(STRAKE_TYPE(T) == (type));                                      \
    EXPECT(same(STRAKE_ARRAY(items), strake_array(type, items)));          \
    EXPECT(same(STRAKE_ARRAY(fixed + 1), strake_array(type, items + 1)));  \
    EXPECT(same(STRAKE_POINTER(fixed), strake_pointer(type, items)));      \
    EXPECT(same(STRAKE_VALUE(*fixed), strake_value(type, items)));         \
    EXPECT(same(STRAKE_RESULT(items[1]), strake_result(type, items + 1))); \
  } while (0)
// NOLINTEND(bugprone-macro-parentheses)

typedef enum direction { DOWN = -1, UP = 1 } direction;

typedef struct body {
  char tag;
  struct {
    float x, y;
  } place;
  double masses[2];
} body;

static void check_types(void) {
  EXPECT_TYPE(char, CHAR_MIN < 0 ? STRAKE_I8 : STRAKE_U8);
  EXPECT_TYPE(signed char, STRAKE_I8);
  EXPECT_TYPE(unsigned char, STRAKE_U8);
  EXPECT_TYPE(bool, STRAKE_U8);
  EXPECT_TYPE(short, STRAKE_I16);
  EXPECT_TYPE(unsigned short, STRAKE_U16);
  EXPECT_TYPE(int, STRAKE_I32);
  EXPECT_TYPE(unsigned, STRAKE_U32);
  EXPECT_TYPE(direction, STRAKE_I32);
  EXPECT_TYPE(long, STRAKE_I64);
  EXPECT_TYPE(unsigned long, STRAKE_U64);
  EXPECT_TYPE(long long, STRAKE_I64);
  EXPECT_TYPE(unsigned long long, STRAKE_U64);
  EXPECT_TYPE(float, STRAKE_F32);
  EXPECT_TYPE(double, STRAKE_F64);
  const strake_type type = STRAKE_TYPE(body);
  EXPECT(strake_type_size(type) == 32 && strake_type_align(type) == 8);
  EXPECT_TYPE(body, type);
  EXPECT(STRAKE_TYPE(long double) == 0 && STRAKE_TYPE(float *) > STRAKE_BF16);
  EXPECT(STRAKE_TYPE(char[STRAKE_MAX_TYPE_SIZE + 1]) == 0);
}

static void check_fields(void) {
  static body bodies[2];
  const body *fixed = bodies, *none = NULL;
  EXPECT(same(STRAKE_FIELD(bodies, place.y), strake_strided(STRAKE_F32, &fixed->place.y, 32)));
  EXPECT(same(STRAKE_FIELD(fixed + 1, masses[1]),
              strake_strided(STRAKE_F64, &fixed[1].masses[1], 32)));
  EXPECT(strake_type_size(STRAKE_FIELD(fixed, place).type) == 8);
  EXPECT(STRAKE_FIELD(none, place.y).data == NULL);
}

static void check_single_evaluation(void) {
  static body bodies[6];
  body *next = bodies;
  EXPECT(STRAKE_ARRAY(next++).data == bodies);
  EXPECT(STRAKE_POINTER(next++).data == bodies + 1);
  EXPECT(STRAKE_FIELD(next++, tag).data == bodies + 2);
  EXPECT(STRAKE_VALUE(*next++).data == bodies + 3);
  EXPECT(STRAKE_RESULT(*next++).data == bodies + 4);
  EXPECT(next == bodies + 5);
}

static void check_version(void) {
  char text[40];
  snprintf(text, sizeof text, "%d.%d.%d", STRAKE_VERSION / 10000, STRAKE_VERSION / 100 % 100,
           STRAKE_VERSION % 100);
  EXPECT(strcmp(text, strake_version()) == 0);
}

int main(void) {
  check_types();
  check_fields();
  check_single_evaluation();
  check_version();
  return failures != 0;
}
