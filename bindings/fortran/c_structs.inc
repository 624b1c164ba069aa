! The structs of <strake/view.h> and <strake/algorithms.h>, field for field.
module strake_c_structs
  use, intrinsic :: iso_c_binding
  use strake_constants
  implicit none

  integer(c_int32_t), parameter :: VIEW_NONE = 0, VIEW_ARRAY = 1, VIEW_STRIDED = 2, &
    VIEW_VALUE = 3, VIEW_RESULT = 4, VIEW_INDEX = 5, VIEW_POINTER = 6, VIEW_DISCARD = 7, &
    VIEW_SEGMENT = 8, VIEW_POSITION = 9

  type, bind(c) :: c_view
    type(c_ptr) :: data = c_null_ptr
    integer(c_int64_t) :: stride = 0
    integer(c_int32_t) :: type = 0, kind = VIEW_NONE
  end type

  ! The last four fields of several structs.
  type, bind(c) :: c_segments
    integer(c_size_t) :: row_length = 0
    type(c_view) :: offsets = c_view()
    integer(c_size_t) :: count = 0
    integer(c_int64_t) :: offset_base = 0
  end type

  type, bind(c) :: c_transform_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, fn = c_null_ptr, when = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out(STRAKE_MAX_OUTPUTS), limit
    type(c_segments) :: segments
  end type

  type, bind(c) :: c_scan_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, map = c_null_ptr
    integer(c_size_t) :: map_inputs = 0
    type(c_ptr) :: op = c_null_ptr, finish = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out, init, total
    integer(c_int32_t) :: accumulator = 0
    logical(c_bool) :: exclusive = .false.
    integer(c_size_t) :: row_length = 0
    type(c_view) :: keys, offsets
    integer(c_size_t) :: segments = 0
    type(c_view) :: limit
    integer(c_int64_t) :: offset_base = 0
    type(c_ptr) :: equal = c_null_ptr
  end type

  type, bind(c) :: c_reduce_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, map = c_null_ptr, op = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out, init
    integer(c_int32_t) :: accumulator = 0
    integer(c_size_t) :: row_length = 0
    type(c_view) :: offsets
    integer(c_size_t) :: segments = 0
    type(c_view) :: limit
    integer(c_int64_t) :: offset_base = 0
    type(c_view) :: at
  end type

  type, bind(c) :: c_find_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, when = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), at, limit
  end type

  type, bind(c) :: c_reduce_by_key_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, map = c_null_ptr, op = c_null_ptr, equal = c_null_ptr
    type(c_view) :: keys(STRAKE_MAX_KEYS), in(STRAKE_MAX_INPUTS), init
    type(c_view) :: out_keys(STRAKE_MAX_KEYS), out, starts
    integer(c_int32_t) :: accumulator = 0
    type(c_view) :: count
    integer(c_size_t) :: capacity = 0
    logical(c_bool) :: has_capacity = .false.
    type(c_view) :: limit
  end type

  type, bind(c) :: c_copy_if_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, when = c_null_ptr, fn = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out(STRAKE_MAX_OUTPUTS)
    integer(c_size_t) :: capacity = 0
    type(c_view) :: count
    logical(c_bool) :: has_capacity = .false.
    type(c_view) :: limit
  end type

  type, bind(c) :: c_unique_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, equal = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_KEYS), out(STRAKE_MAX_OUTPUTS)
    integer(c_size_t) :: key_inputs = 0
    type(c_view) :: count
    integer(c_size_t) :: capacity = 0
    logical(c_bool) :: has_capacity = .false.
    type(c_view) :: limit
  end type

  type, bind(c) :: c_partition_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, when = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), out(STRAKE_MAX_OUTPUTS), rest(STRAKE_MAX_OUTPUTS)
    type(c_view) :: count, limit
  end type

  type, bind(c) :: c_sort_args
    integer(c_size_t) :: n = 0
    type(c_view) :: keys, values, sorted_keys, sorted_values
    logical(c_bool) :: descending = .false.
    type(c_view) :: limit
    integer(c_int32_t) :: low_bit = 0, bits = 0
    logical(c_bool) :: nans_greatest = .false.
    type(c_ptr) :: source = c_null_ptr, less = c_null_ptr
    type(c_view) :: context(STRAKE_MAX_CONTEXT)
    type(c_segments) :: segments
  end type

  type, bind(c) :: c_sort_columns_args
    integer(c_size_t) :: n = 0
    type(c_view) :: in(STRAKE_MAX_COLUMNS), out(STRAKE_MAX_COLUMNS)
    integer(c_size_t) :: key_inputs = 0
    logical(c_bool) :: descending(STRAKE_MAX_COLUMNS) = .false., nans_greatest = .false.
    type(c_view) :: limit
  end type

  type, bind(c) :: c_top_k_args
    integer(c_size_t) :: n = 0, k = 0
    type(c_view) :: keys, values, top_keys, top_values
    logical(c_bool) :: smallest = .false., nans_greatest = .false., unsorted = .false.
    type(c_view) :: limit
    type(c_segments) :: segments
  end type

  ! The last five fields of a merge and a search.
  type, bind(c) :: c_order
    logical(c_bool) :: descending = .false., nans_greatest = .false.
    type(c_ptr) :: source = c_null_ptr, less = c_null_ptr
    type(c_view) :: context(STRAKE_MAX_CONTEXT)
  end type

  type, bind(c) :: c_merge_args
    integer(c_size_t) :: a_n = 0, b_n = 0
    type(c_view) :: a_keys, a_values, b_keys, b_values, keys, values
    integer(c_int32_t) :: keep = 0
    type(c_view) :: count
    type(c_order) :: order
  end type

  type, bind(c) :: c_search_args
    integer(c_size_t) :: n = 0
    type(c_view) :: needles
    integer(c_size_t) :: sorted_n = 0
    type(c_view) :: sorted, sorted_limit, lower, upper, limit
    type(c_order) :: order
  end type

  type, bind(c) :: c_adjacent_difference_args
    integer(c_size_t) :: n = 0
    type(c_ptr) :: source = c_null_ptr, op = c_null_ptr
    type(c_view) :: in, out, limit
  end type

  type, bind(c) :: c_histogram_args
    integer(c_size_t) :: n = 0, bins = 0
    type(c_ptr) :: source = c_null_ptr, bin = c_null_ptr
    type(c_view) :: in(STRAKE_MAX_INPUTS), edges
    real(c_double) :: low = 0, high = 0
    type(c_view) :: weights, out, limit
  end type
end module
