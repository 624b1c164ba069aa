! Part of arrays.inc: the algorithms on arrays of one type, which need no target. Where `out` is
! optional, the work is otherwise in place.
!
! The dummies must be assumed-rank. For x(:), gfortran drops the stride of a pointer to a component.
! In return it gives x(2:0) the descriptor of an assumed-size array, so both are refused.

  recursive type(strake_view) function host_total(total) result(view)
    ITEM, target, optional :: total
    if (present(total)) view = as_kind(VIEW_RESULT, items(total))
  end function

  recursive type(strake_view) function out_or(x, out) result(view)
    ITEM, intent(in), target :: x(..)
    ITEM, intent(in), target, optional :: out(..)
    if (present(out)) then
      view = items(out)
    else
      view = items(x)
    end if
  end function

  recursive integer function transform_array(policy, x, out, source, fn, when) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(..)
    ITEM, intent(inout), target, optional :: out(..)
    character(*), intent(in) :: source, fn
    character(*), intent(in), optional :: when
    status = strake_transform(policy, [items(x)], [out_or(x, out)], source, fn, when)
  end function

  recursive integer function scan_array(policy, x, out, source, op, init, total, exclusive, &
                                        row_length) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(..)
    ITEM, intent(inout), target, optional :: out(..), total
    character(*), intent(in), optional :: source, op
    class(*), intent(in), target, optional :: init
    class(*), intent(in), optional :: exclusive, row_length
    status = strake_scan(policy, [items(x)], out_or(x, out), source=source, op=op, init=init, &
                         total=host_total(total), exclusive=exclusive, row_length=row_length)
  end function

  recursive integer function reduce_array(policy, x, total, source, map, op, init, at, index_base) &
      result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(..)
    ITEM, intent(inout), target, optional :: total
    character(*), intent(in), optional :: source, map, op
    class(*), intent(in), target, optional :: init
    class(*), intent(inout), target, optional :: at
    class(*), intent(in), optional :: index_base
    status = strake_reduce(policy, [items(x)], host_total(total), source, map, op, init, &
                           at=scalar_result(at), index_base=index_base)
  end function

  recursive integer function copy_if_array(policy, x, out, count, source, when) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(..)
    ITEM, intent(inout), target :: out(..)
    class(*), intent(inout), target :: count
    character(*), intent(in), optional :: source, when
    status = strake_copy_if(policy, [items(x)], [items(out)], scalar_result(count), source, when)
  end function

  recursive integer function find_array(policy, x, at, source, when, index_base) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(..)
    class(*), intent(inout), target :: at
    character(*), intent(in), optional :: source, when
    class(*), intent(in), optional :: index_base
    status = strake_find(policy, [items(x)], scalar_result(at), source, when, index_base=index_base)
  end function

  recursive integer function sort_array(policy, x, values, descending, nans_greatest, source, &
                                        less, row_length) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(inout), target :: x(..)
    type(strake_view), intent(in), target, optional :: values
    class(*), intent(in), optional :: descending, nans_greatest, row_length
    character(*), intent(in), optional :: source, less
    status = strake_sort(policy, items(x), values, descending=descending, source=source, &
                         less=less, nans_greatest=nans_greatest, row_length=row_length)
  end function

  recursive integer function adjacent_difference_array(policy, x, out, source, op) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(..)
    ITEM, intent(inout), target, optional :: out(..)
    character(*), intent(in), optional :: source, op
    status = strake_adjacent_difference(policy, items(x), out_or(x, out), source, op)
  end function

  recursive integer function unique_array(policy, x, out, count, source, equal) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(..)
    ITEM, intent(inout), target, optional :: out(..)
    class(*), intent(inout), target :: count
    character(*), intent(in), optional :: source, equal
    status = strake_unique(policy, [items(x)], [out_or(x, out)], scalar_result(count), source, &
                           equal)
  end function

  recursive integer function partition_array(policy, x, out, count, source, when) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, target :: x(..)
    ITEM, intent(inout), target, optional :: out(..)
    class(*), intent(inout), target, optional :: count
    character(*), intent(in), optional :: source, when
    status = strake_partition(policy, [items(x)], [out_or(x, out)], scalar_result(count), source, &
                              when)
  end function

  ! k is the size of `out`.
  recursive integer function top_k_array(policy, x, out, smallest, nans_greatest) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: x(..)
    ITEM, intent(inout), target :: out(..)
    class(*), intent(in), optional :: smallest, nans_greatest
    type(strake_view) :: top
    top = items(out)
    status = strake_top_k(policy, items(x), top%n, top, smallest=smallest, &
                          nans_greatest=nans_greatest)
  end function

  recursive integer function merge_array(policy, a, b, out, keep, count, descending) result(status)
    type(strake_policy), intent(in) :: policy
    ITEM, intent(in), target :: a(..), b(..)
    ITEM, intent(inout), target :: out(..)
    class(*), intent(in), optional :: keep, descending
    class(*), intent(inout), target, optional :: count
    status = strake_merge(policy, items(a), items(b), items(out), keep=keep, &
                          count=scalar_result(count), descending=descending)
  end function
