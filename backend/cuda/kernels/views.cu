/* A job's views as kernel parameters, one each. */
template <class T>
struct ARRAY_View {
  T *data;
  DEVICE T &operator[](size_t i) const { return data[i]; }
};

template <class T>
struct STRIDED_View {
  char *data;
  int64_t stride;
  DEVICE T &operator[](size_t i) const { return *(T *)(data + (int64_t)i * stride); }
};

template <class T>
struct VALUE_View {
  T value;
  DEVICE const T &operator[](size_t) const { return value; }
};

template <class T>
struct INDEX_View {
  DEVICE T operator[](size_t i) const { return i; }
};

template <class T>
using POINTER_View = VALUE_View<T>;
template <class T>
using NONE_View = INDEX_View<T>;

template <class View>
constexpr bool IS_ARRAY = false;
template <class T>
constexpr bool IS_ARRAY<ARRAY_View<T>> = true;

#define VIEW_OF_KIND(KIND) KIND##_View
#define VIEW_TYPE(KIND, T) VIEW_OF_KIND(KIND)<T>

#define INPUT_PARAMETER(k, KIND) , const __grid_constant__ KIND##_View<strake_in##k> in##k
#define OUTPUT_PARAMETER(k, KIND) , const __grid_constant__ KIND##_View<strake_out##k> out##k
#define VIEW_PARAMETERS STRAKE_INPUTS(INPUT_PARAMETER) STRAKE_OUTPUTS(OUTPUT_PARAMETER)

#define INPUT_ARGUMENT(k, KIND) in##k,
#define OUTPUT_ARGUMENT(k, KIND) out##k,
#define VIEW_ARGUMENTS STRAKE_INPUTS(INPUT_ARGUMENT) STRAKE_OUTPUTS(OUTPUT_ARGUMENT)

#define INPUT_MEMBER(k, KIND) const KIND##_View<strake_in##k> &in##k;
#define OUTPUT_MEMBER(k, KIND) const KIND##_View<strake_out##k> &out##k;
#define READ_ITEM(k, KIND) items.STRAKE_ITEM(k) = in##k[i];
#define WRITE_ITEM(k, KIND) out##k[i] = items.STRAKE_ITEM(k);

struct Views {
  STRAKE_INPUTS(INPUT_MEMBER)
  STRAKE_OUTPUTS(OUTPUT_MEMBER)

  /* The compiler drops the loads of items that go unused. */
  DEVICE strake_inputs read(size_t i) const {
    strake_inputs items;
    STRAKE_INPUTS(READ_ITEM)
    return items;
  }

  DEVICE void write(size_t i, const strake_outputs &items) const { STRAKE_OUTPUTS(WRITE_ITEM) }
};
