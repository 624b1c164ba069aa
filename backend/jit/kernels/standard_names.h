/* The other standard macros. This is a list of words, and is never compiled. */
/* clang-format off */
NULL alignas alignof assert bool offsetof static_assert
FLT_EPSILON FLT_MAX FLT_MIN FLT_TRUE_MIN DBL_EPSILON DBL_MAX DBL_MIN DBL_TRUE_MIN
HUGE_VAL HUGE_VALF INFINITY NAN
M_1_PI M_2_PI M_2_SQRTPI M_E M_LN10 M_LN2 M_LOG10E M_LOG2E M_PI M_PI_2 M_PI_4 M_SQRT1_2 M_SQRT2
fpclassify isfinite isgreater isgreaterequal isinf isless islessequal islessgreater isnan isnormal
isunordered signbit
