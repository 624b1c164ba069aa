! Strake for Fortran 2018. Compile this one file, and `use strake`.
!
! Procedures are recursive so that -fno-automatic does not keep their variables between calls.
! Those in operators.inc that build a string are not, since gfortran would then leave it undefined.
! They must set each variable before they read it.
#include "constants.inc"
#include "c_structs.inc"
#include "c_interface.inc"
#include "policies.inc"
#include "kernels.inc"
#include "scalars.inc"
#include "types.inc"
#include "views.inc"
#include "literals.inc"
#include "descriptors.inc"
#include "calls.inc"
#include "operators.inc"
#include "indices.inc"
#include "memory.inc"
#include "transforms.inc"
#include "scans.inc"
#include "selection.inc"
#include "ordering.inc"

! The generic functions of these modules merge in `strake`.
module strake_arrays_i8
#define ITEM integer(c_int8_t)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_i16
#define ITEM integer(c_int16_t)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_i32
#define ITEM integer(c_int32_t)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_i64
#define ITEM integer(c_int64_t)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_f32
#define ITEM real(c_float)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_f64
#define ITEM real(c_double)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_c32
#define ITEM complex(c_float)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_c64
#define ITEM complex(c_double)
#define SAMPLE 0
#include "arrays.inc"
end module

module strake_arrays_l8
#define ITEM logical(1)
#define SAMPLE .false.
#include "arrays.inc"
end module

module strake_arrays_l16
#define ITEM logical(2)
#define SAMPLE .false.
#include "arrays.inc"
end module

module strake_arrays_l32
#define ITEM logical(4)
#define SAMPLE .false.
#include "arrays.inc"
end module

module strake_arrays_l64
#define ITEM logical(8)
#define SAMPLE .false.
#include "arrays.inc"
end module

module strake
  use strake_constants
  use strake_policies
  use strake_kernels
  use strake_types, only: strake_type_define
  use strake_views, only: strake_view, strake_index, strake_segment, strake_position, strake_discard
  use strake_literals, only: strake_constant, strake_type_of
  use strake_transforms, only: strake_histogram
  use strake_scans, only: strake_reduce_by_key
  use strake_ordering, only: strake_sort_columns, strake_search
  use strake_arrays_i8
  use strake_arrays_i16
  use strake_arrays_i32
  use strake_arrays_i64
  use strake_arrays_f32
  use strake_arrays_f64
  use strake_arrays_c32
  use strake_arrays_c64
  use strake_arrays_l8
  use strake_arrays_l16
  use strake_arrays_l32
  use strake_arrays_l64
  implicit none
end module
