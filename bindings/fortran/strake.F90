! Strake for Fortran 2008. Compile this one file, and `use strake`.
#include "c_interface.inc"
#include "policies.inc"
#include "views.inc"
#include "algorithms.inc"

! The generic functions of these modules merge in `strake`.
module strake_arrays_i8
#define ITEM integer(c_int8_t)
#define ITEM_TYPE STRAKE_I8
#include "arrays.inc"
end module

module strake_arrays_i16
#define ITEM integer(c_int16_t)
#define ITEM_TYPE STRAKE_I16
#include "arrays.inc"
end module

module strake_arrays_i32
#define ITEM integer(c_int32_t)
#define ITEM_TYPE STRAKE_I32
#include "arrays.inc"
end module

module strake_arrays_i64
#define ITEM integer(c_int64_t)
#define ITEM_TYPE STRAKE_I64
#include "arrays.inc"
end module

module strake_arrays_f32
#define ITEM real(c_float)
#define ITEM_TYPE STRAKE_F32
#include "arrays.inc"
end module

module strake_arrays_f64
#define ITEM real(c_double)
#define ITEM_TYPE STRAKE_F64
#include "arrays.inc"
end module

module strake
  use strake_constants
  use strake_policies
  use strake_views
  use strake_algorithms
  use strake_arrays_i8
  use strake_arrays_i16
  use strake_arrays_i32
  use strake_arrays_i64
  use strake_arrays_f32
  use strake_arrays_f64
  implicit none
end module
