/* Lets the compiler vectorise a loop over a job's views. Follows the binding. */

/* Declares local copies of the input views and of their values, which no store can alias. */
#define STRAKE_OWN_INPUTS(in, given)       \
  const strake_view *strake_given = given; \
  strake_view in[8], *strake_own = in;     \
  strake_inputs strake_values;             \
  STRAKE_INPUTS(STRAKE_OWN_INPUT)

#define STRAKE_OWN_INPUT(k, KIND)                                               \
  strake_own[k] = strake_given[k];                                              \
  if (STRAKE_IS_VALUE_##KIND) {                                                 \
    strake_values.STRAKE_ITEM(k) = *(const strake_in##k *)strake_given[k].data; \
    strake_own[k].data = &strake_values.STRAKE_ITEM(k);                         \
  }

#define STRAKE_OWN_OUTPUT(k, KIND) out[k] = given_out[k];

#define STRAKE_IS_VALUE_ARRAY 0
#define STRAKE_IS_VALUE_STRIDED 0
#define STRAKE_IS_VALUE_VALUE 1
#define STRAKE_IS_VALUE_INDEX 0
#define STRAKE_IS_VALUE_POINTER 0
#define STRAKE_IS_VALUE_SEGMENT 0
#define STRAKE_IS_VALUE_POSITION 0
