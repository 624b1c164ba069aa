/* Views whose type comes from the pointer `p` or the variable `x`.
 * They need C11 or C++11, and evaluate each argument once. A void pointer does not compile.
 *
 * An integer or enum gets the built-in type of its size and sign. A bool is a U8, so store only 0
 * or 1 in it. Anything else but float and double goes by its size and alignment: `source` sees it
 * as its one struct or union typedef with that layout, or as bytes to move if it has none. So
 * two structs of one layout are one type. A long double has none, and a call refuses it. */
#ifndef STRAKE_TYPED_H
#define STRAKE_TYPED_H

#include <stddef.h>
#include <stdint.h>
#include <strake/view.h>

/* The name of every type that goes by its layout. */
#define STRAKE_LAYOUT_TYPE_NAME "strake_struct"

#if defined(__cplusplus) ? __cplusplus >= 201103L : __STDC_VERSION__ >= 201112L

/* The strake_type of the C type T, as for an `accumulator`. */
#define STRAKE_TYPE(...) STRAKE_TYPE_(__typeof__(__VA_ARGS__))

#define STRAKE_ARRAY(p) strake_array(STRAKE_TYPE(*(p)), (p))
#define STRAKE_POINTER(p) strake_pointer(STRAKE_TYPE(*(p)), (p))

/* Item i is p[i].member. */
#define STRAKE_FIELD(p, member)                                                    \
  strake_field_(STRAKE_TYPE((p)->member), (p), offsetof(__typeof__(*(p)), member), \
                sizeof(__typeof__(*(p))))

/* These take the address of `x`, which in C may be a literal such as (float){2}. A result must be
 * assignable; for a total of each row or segment, name the first: STRAKE_RESULT(totals[0]). */
#define STRAKE_VALUE(...) strake_value(STRAKE_TYPE(__VA_ARGS__), &(__VA_ARGS__))
#define STRAKE_RESULT(x) strake_result(STRAKE_ASSIGNABLE_TYPE_(__typeof__(x)), &(x))

/* The names that end in _ are private. */

/* A NULL array stays NULL, for the call to refuse. */
static inline strake_view strake_field_(strake_type type, const void *items, size_t offset,
                                        size_t stride) {
  return strake_strided(type, items ? (const char *)items + offset : NULL, (int64_t)stride);
}

static inline strake_type strake_integer_type_(size_t size, int is_signed) {
  return (strake_type)((is_signed ? STRAKE_I8 : STRAKE_U8) + (size > 1) + (size > 2) + (size > 4));
}

/* A layout past the limits gives 0, which a call refuses as an unknown type. */
static inline strake_type strake_layout_type_(size_t size, size_t align) {
  strake_type type = 0;
  strake_type_define(STRAKE_LAYOUT_TYPE_NAME, size, align, &type);
  return type;
}

#ifdef __cplusplus
extern "C++" {
#include <type_traits>

template <class T>
strake_type strake_type_of_() {
  using Plain = typename std::remove_cv<T>::type;
  using Number = typename std::conditional<std::is_enum<Plain>::value, std::underlying_type<Plain>,
                                           std::remove_cv<Plain>>::type::type;
  static_assert(!std::is_void<T>::value, "a void pointer has no item type");
  if (std::is_same<Number, float>::value) return STRAKE_F32;
  if (std::is_same<Number, double>::value) return STRAKE_F64;
  if (std::is_same<Number, long double>::value) return 0;
  if (std::is_integral<Number>::value && sizeof(T) <= 8)
    return strake_integer_type_(sizeof(T), std::is_signed<Number>::value);
  return strake_layout_type_(sizeof(T), alignof(T));
}

template <class T>
strake_type strake_assignable_type_of_() {
  static_assert(std::is_copy_assignable<T>::value, "a result must be assignable");
  return strake_type_of_<T>();
}
}
#define STRAKE_TYPE_(T) strake_type_of_<T>()
#define STRAKE_ASSIGNABLE_TYPE_(T) strake_assignable_type_of_<T>()

#else
/* T[1] is there because gcc lets sizeof(void) pass. */
// clang-format off
// NOLINTBEGIN(bugprone-macro-parentheses): T and Integer are types
#define STRAKE_INTEGER_(Integer) \
  Integer: strake_integer_type_(sizeof(Integer), (Integer)-1 < (Integer)1)
#define STRAKE_TYPE_(T)                                              \
  _Generic(*(T *)0,                                                  \
    STRAKE_INTEGER_(char),                                           \
    STRAKE_INTEGER_(signed char), STRAKE_INTEGER_(unsigned char),    \
    STRAKE_INTEGER_(short), STRAKE_INTEGER_(unsigned short),         \
    STRAKE_INTEGER_(int), STRAKE_INTEGER_(unsigned),                 \
    STRAKE_INTEGER_(long), STRAKE_INTEGER_(unsigned long),           \
    STRAKE_INTEGER_(long long), STRAKE_INTEGER_(unsigned long long), \
    _Bool: (strake_type)STRAKE_U8,                                   \
    float: (strake_type)STRAKE_F32,                                  \
    double: (strake_type)STRAKE_F64,                                 \
    long double: (strake_type)0,                                     \
    default: strake_layout_type_(sizeof(T[1]), _Alignof(T)))
#define STRAKE_ASSIGNABLE_TYPE_(T) ((void)sizeof(__typeof__(*(T *)0 = *(T *)0)), STRAKE_TYPE_(T))
// NOLINTEND(bugprone-macro-parentheses)
// clang-format on
#endif

#endif
#endif
