! Part of ordering.inc: the function NAME, which is strake_sort_columns for a `descending` of
! FLAG_KIND. One class(*) array cannot serve, since gfortran 12 gives it the wrong items of a%x.
  recursive integer function NAME(policy, in, out, key_inputs, descending, nans_greatest, limit, &
                                  index_base) result(status)
    type(strake_policy), intent(in) :: policy
    type(strake_view), intent(in), target :: in(:)
    type(strake_view), intent(in), target, optional :: out(:), limit
    logical(FLAG_KIND), intent(in) :: descending(:)
    class(*), intent(in), optional :: key_inputs, nans_greatest, index_base
    status = sort_columns_views(policy, in, out, key_inputs, logical(descending), nans_greatest, &
                                limit, index_base)
  end function

#undef NAME
#undef FLAG_KIND
