! Calls every subroutine from Fortran, so that the order and width of its arguments are checked by a real compiler.
! The mesh is [0, 4] in two linear elements, each the same as the reference element.
module checks
  implicit none
  include 'ceed/fortran.h'
  integer, parameter :: wp = CEED_SCALAR_BYTES, host = ceed_mem_host, copy = ceed_copy_values
  integer, parameter :: minor = 1, dimension_error = 2, incompatible = 4, access_error = 5, backend_error = -2
  integer, parameter :: offsets(4) = [0, 1, 1, 2]
  integer :: ceed, err, num_failures = 0
contains
  subroutine expect(holds, what)
    logical, intent(in) :: holds
    character(*), intent(in) :: what

    if (holds) return
    print '(3a, i0)', 'Failed: ', what, '; err is ', err
    num_failures = num_failures + 1
  end subroutine

  subroutine expect_close(actual, expected, what)
    real(wp), intent(in) :: actual(:), expected(:)
    character(*), intent(in) :: what

    call expect(err == 0 .and. all(abs(actual - expected) < 200 * epsilon(actual)), what)
  end subroutine

  ! Also destroys the vector.
  subroutine expect_vector(vec, expected, what)
    integer, intent(inout) :: vec
    real(wp), intent(in) :: expected(:)
    character(*), intent(in) :: what
    real(wp), target :: anchor(1)
    integer(8) :: offset

    call expect(err == 0, what)
    call ceedvectorgetarrayread(vec, host, anchor, offset, err)
    call expect_close(values_at(anchor, offset, size(expected)), expected, what)
    call ceedvectorrestorearrayread(vec, anchor, offset, err)
    call ceedvectordestroy(vec, err)
  end subroutine

  ! Indexing past an anchor is the interface's idiom, but undefined: an optimiser that sees its size may drop it.
  function values_at(anchor, offset, count) result(values)
    use, intrinsic :: iso_c_binding
    real(wp), intent(in), target :: anchor(1)
    integer(8), intent(in) :: offset
    integer, intent(in) :: count
    real(wp), pointer :: values(:)

    call c_f_pointer(transfer(transfer(c_loc(anchor), 0_c_intptr_t) + offset * wp, c_null_ptr), values, [count])
  end function

  integer function vector_of(values) result(vec)
    real(wp), intent(in) :: values(:)

    call ceedvectorcreate(ceed, size(values), vec, err)
    call ceedvectorsetarray(vec, host, copy, values, 0_8, err)
  end function

  integer function zeros(length) result(vec)
    integer, intent(in) :: length

    call ceedvectorcreate(ceed, length, vec, err)
    call ceedvectorsetvalue(vec, 0.0_wp, err)
  end function
end module

! v = ctx(1) * weight * u, or a failure if ctx(2) is positive.
subroutine scaled_mass(ctx, q, u, weight, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                       v, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
  implicit none
  integer :: q, err
  real(CEED_SCALAR_BYTES) :: ctx(2), u(q), weight(q), v(q)
  real(CEED_SCALAR_BYTES), dimension(*) :: u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                                           v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16

  v = ctx(1) * weight * u
  if (ctx(2) > 0) err = 1
end subroutine

program main
  use checks
  implicit none
  external :: scaled_mass
  character(2000) :: resource

  call get_command_argument(1, resource)
  call ceedinit(resource, ceed, err)
  if (err /= 0) error stop 'A resource with trailing blanks does not open'
  call test_ceed
  call test_handles
  call test_vector
  call test_restrictions
  call test_bases
  call test_qfunctions
  call test_operators
  call test_multigrid
  call ceeddestroy(ceed, err)
  if (num_failures > 0) error stop
contains
  subroutine test_ceed
    integer :: answer, other

    answer = -1
    call ceedisdeterministic(ceed, answer, err)
    call expect(answer == 1, 'a flag fills its whole integer')
    call ceedgetpreferredmemtype(ceed, answer, err)
    call expect(answer == host, 'preferred memory')
    call ceedinit('/cpu/self' // char(0) // 'ignored', other, err)
    call expect(err == 0 .and. other == ceed + 1, 'a string ends at its NUL')
    call ceedsetnumviewtabs(other, 1, err)
    call ceedview(other, err)
    call expect(err == 0, 'view of a Ceed')
    call ceeddestroy(other, err)
    call ceedinit('/no/such', other, err)
    call expect(err == -1 .and. other == ceed_null, 'a failed creation leaves the handle alone')
  end subroutine

  subroutine test_handles
    integer :: vecs(40), stale, i
    real(wp) :: norm

    do i = 1, size(vecs)
      vecs(i) = vector_of([real(i, wp)])
    end do
    stale = vecs(7)
    call ceedvectordestroy(vecs(7), err)
    call expect(vecs(7) == ceed_null, 'destroy stores ceed_null')
    call ceedvectornorm(stale, ceed_norm_1, norm, err)
    call expect(err == incompatible, 'a stale handle is refused')
    call ceedvectornorm(ceed_basis_none, ceed_norm_1, norm, err)
    call expect(err == incompatible, 'a sentinel of another type is refused')
    call ceedvectornorm(huge(0), ceed_norm_1, norm, err)
    call expect(err == incompatible, 'a handle out of range is refused')
    call ceedvectordestroy(ceed_null, err)
    call expect(err == 0, 'destroying ceed_null succeeds')
    vecs(7) = vector_of([7.0_wp])
    call expect(vecs(7) == stale, 'handles are used again')
    do i = 1, size(vecs)
      call expect_vector(vecs(i), [real(i, wp)], 'each handle keeps its vector')
    end do
  end subroutine

  subroutine test_vector
    real(wp), target :: lent(4), anchor(1)
    real(wp) :: norm
    integer(8) :: offset
    integer :: vec

    lent = [9, 1, 2, 4]
    call ceedvectorcreate(ceed, 3, vec, err)
    call ceedvectorsetarray(vec, host, ceed_use_pointer, lent, 1_8, err)
    call ceedvectornorm(vec, ceed_norm_1, norm, err)
    call expect_close([norm], [7.0_wp], 'a lent array starts at its offset')
    call ceedvectorreciprocal(vec, err)
    call ceedvectorsyncarray(vec, host, err)
    call ceedvectortakearray(vec, host, lent, offset, err)
    call expect(offset == 1, 'taking an array gives its offset back')
    call expect_close(values_at(lent, offset, 3), [1.0_wp, 0.5_wp, 0.25_wp], 'reciprocal')

    call ceedvectorgetarraywrite(vec, host, anchor, offset, err)
    values_at(anchor, offset, 3) = [1, 2, 3]
    call ceedvectordestroy(vec, err)
    call expect(err == access_error .and. vec >= 0, 'a refused destroy keeps the handle')
    call ceedvectorrestorearray(vec, anchor, offset, err)
    call expect(offset == 0, 'restoring zeroes the offset')
    call ceedvectorgetarray(vec, host, anchor, offset, err)
    values_at(anchor, offset, 1) = 5
    call ceedvectorrestorearray(vec, anchor, offset, err)
    call ceedvectorsetnumviewtabs(vec, 1, err)
    call ceedvectorview(vec, err)
    call expect_vector(vec, [real(wp) :: 5, 2, 3], 'writes through an offset')
  end subroutine

  ! Applies the restriction to 1, 2, 3, 4, and destroys it.
  subroutine expect_gather(rstr, expected, what)
    integer, intent(inout) :: rstr
    integer, intent(in) :: expected(4)
    character(*), intent(in) :: what
    integer :: u, ru, request

    u = vector_of([real(wp) :: 1, 2, 3, 4])
    ru = zeros(4)
    request = 99
    call ceedelemrestrictionapply(rstr, ceed_notranspose, u, ru, request, err)
    call expect_vector(ru, real(expected, wp), what)
    err = 1
    call ceedrequestwait(request, err)
    call expect(err == 0 .and. request /= 99, 'a request is written, and waiting for it succeeds')
    call ceedvectordestroy(u, err)
    call ceedelemrestrictiondestroy(rstr, err)
  end subroutine

  subroutine test_restrictions
    logical(1), parameter :: flips(4) = [.false., .true., .false., .false.]
    integer(1), parameter :: rows(12) = int([0, 1, 0, 1, 1, 0, 0, -1, 0, 0, 1, 0], 1)
    integer :: rstr, u, vec, layout(3)

    call ceedelemrestrictioncreate(ceed, 2, 2, 1, 1, 4, host, copy, offsets, rstr, err)
    vec = zeros(4)
    call ceedelemrestrictiongetmultiplicity(rstr, vec, err)
    call expect_vector(vec, [real(wp) :: 1, 2, 1, 0], 'multiplicity')
    call ceedelemrestrictiongetelayout(rstr, layout, err)
    call expect(layout(1) == 1 .and. layout(3) == 2, 'layout')
    call ceedelemrestrictionsetnumviewtabs(rstr, 1, err)
    call ceedelemrestrictionview(rstr, err)
    call expect(err == 0, 'view of a restriction')
    call expect_gather(rstr, [1, 2, 2, 3], 'offsets')
    call ceedelemrestrictioncreateoriented(ceed, 2, 2, 1, 1, 4, host, copy, offsets, flips, rstr, err)
    call expect_gather(rstr, [1, -2, 2, 3], 'oriented')
    call ceedelemrestrictioncreatecurloriented(ceed, 2, 2, 1, 1, 4, host, copy, offsets, rows, rstr, err)
    call expect_gather(rstr, [1, 3, -2, 3], 'curl-oriented')
    call ceedelemrestrictioncreatestrided(ceed, 2, 2, 1, 4, [2, 1, 1], rstr, err)
    call expect_gather(rstr, [1, 3, 2, 4], 'strided')

    ! A block interleaves its elements.
    call ceedelemrestrictioncreateblocked(ceed, 2, 2, 2, 1, 1, 4, host, copy, [0, 1, 2, 3], rstr, err)
    u = vector_of([real(wp) :: 5, 6, 7, 8])
    vec = zeros(4)
    call ceedelemrestrictionapplyblock(rstr, 0, ceed_notranspose, u, vec, ceed_request_ordered, err)
    call expect_vector(vec, [real(wp) :: 5, 7, 6, 8], 'one block')
    call ceedvectordestroy(u, err)
    call expect_gather(rstr, [1, 3, 2, 4], 'blocked')
    call ceedelemrestrictioncreateblockedoriented(ceed, 2, 2, 2, 1, 1, 4, host, copy, offsets, flips, rstr, err)
    call expect_gather(rstr, [1, 2, -2, 3], 'blocked and oriented')
    call ceedelemrestrictioncreateblockedcurloriented(ceed, 2, 2, 2, 1, 1, 4, host, copy, offsets, rows, rstr, err)
    call expect_gather(rstr, [1, -2, 3, 3], 'blocked and curl-oriented')
    call ceedelemrestrictioncreateblockedstrided(ceed, 2, 2, 2, 1, 4, [ceed_strides_backend], rstr, err)
    call expect_gather(rstr, [1, 3, 2, 4], 'blocked, with the strides of the backend')
  end subroutine

  ! Applies a basis with two nodes and one point to 3, 5, and destroys it.
  subroutine expect_at_point(basis, mode, expected, what)
    integer, intent(inout) :: basis
    integer, intent(in) :: mode, expected
    character(*), intent(in) :: what
    integer :: u, v

    u = vector_of([3.0_wp, 5.0_wp])
    v = zeros(1)
    call ceedbasisapply(basis, 1, ceed_notranspose, mode, u, v, err)
    call expect_vector(v, [real(expected, wp)], what)
    call ceedvectordestroy(u, err)
    call ceedbasisdestroy(basis, err)
  end subroutine

  subroutine test_bases
    real(wp), parameter :: mean(4) = 0.5_wp, slope(2) = [-0.5_wp, 0.5_wp], origin(2) = 0, two(1) = 2
    real(wp), target :: anchor(1)
    real(wp) :: points(3), weights(3), matrix(9)
    integer(8) :: offset
    integer :: basis, vec, p, q

    call ceedgaussquadrature(3, points, weights, err)
    call expect_close([points(3), weights(2)], [sqrt(0.6_wp), 8 / 9.0_wp], 'Gauss rule')
    call ceedlobattoquadrature(3, points, weights, err)
    call expect_close([points(3), weights(2)], [1.0_wp, 4 / 3.0_wp], 'Lobatto rule')

    call ceedbasiscreatetensorh1lagrange(ceed, 1, 1, 2, 3, ceed_gauss_lobatto, basis, err)
    call ceedbasisgetnumnodes(basis, p, err)
    call ceedbasisgetnumquadraturepoints(basis, q, err)
    call expect(p == 2 .and. q == 3, 'sizes of a basis')
    call ceedbasisgetqref(basis, anchor, offset, err)
    call expect_close(values_at(anchor, offset, 3), points, 'points of a basis')
    call ceedbasisgetinterp1d(basis, anchor, offset, err)
    call expect_close(values_at(anchor, offset, 6), [2, 0, 1, 1, 0, 2] / 2.0_wp, 'values, in the order of C')
    call ceedbasisgetgrad1d(basis, anchor, offset, err)
    call expect_close(values_at(anchor, offset, 2), slope, 'derivatives')
    call ceedbasisgetcollocatedgrad(basis, matrix, err)
    call expect_close([dot_product(matrix(1:3), points)], [1.0_wp], 'collocated derivative of x')
    vec = zeros(3)
    call ceedbasisapply(basis, 1, ceed_notranspose, ceed_eval_weight, ceed_vector_none, vec, err)
    call expect_vector(vec, weights, 'weights')
    call ceedbasissetnumviewtabs(basis, 1, err)
    call ceedbasisview(basis, err)
    call expect(err == 0, 'view of a basis')
    call ceedbasisdestroy(basis, err)

    call ceedbasiscreatetensorh1(ceed, 1, 1, 2, 1, mean, slope, origin, two, basis, err)
    call expect_at_point(basis, ceed_eval_interp, 4, 'tensor basis')
    call ceedbasiscreateh1(ceed, ceed_line, 1, 2, 1, mean, slope, origin, two, basis, err)
    call expect_at_point(basis, ceed_eval_grad, 1, 'H1 basis')
    call ceedbasiscreatehdiv(ceed, ceed_triangle, 1, 2, 1, mean, slope, origin, two, basis, err)
    call expect_at_point(basis, ceed_eval_div, 1, 'H(div) basis')
    call ceedbasiscreatehcurl(ceed, ceed_triangle, 1, 2, 1, mean, slope, origin, two, basis, err)
    call expect_at_point(basis, ceed_eval_curl, 1, 'H(curl) basis')
    call expect(ceed_pyramid == ceed_pryamid, 'both spellings of the pyramid')
  end subroutine

  ! The QFunction keeps its context alive, unless the caller asks for it.
  integer function create_mass(scale, kept_ctx) result(qf)
    real(wp), intent(in) :: scale
    integer, intent(out), optional :: kept_ctx
    integer :: ctx

    call ceedqfunctioncreateinterior(ceed, 1, scaled_mass, 'unused.h:ScaledMass', qf, err)
    call ceedqfunctionaddinput(qf, 'u', 1, ceed_eval_interp, err)
    call ceedqfunctionaddinput(qf, 'weight', 1, ceed_eval_weight, err)
    call ceedqfunctionaddoutput(qf, 'v', 1, ceed_eval_interp, err)
    call ceedqfunctioncontextcreate(ceed, ctx, err)
    call ceedqfunctioncontextsetdata(ctx, host, copy, 2, [-1.0_wp, scale, 0.0_wp], 1_8, err)
    call ceedqfunctionsetcontext(qf, ctx, err)
    if (present(kept_ctx)) kept_ctx = ctx
    if (.not. present(kept_ctx)) call ceedqfunctioncontextdestroy(ctx, err)
  end function

  subroutine apply_qfunction(qf, u1, u2, v)
    integer, intent(in) :: qf, u1, u2, v
    integer, parameter :: n = ceed_null

    call ceedqfunctionapply(qf, 2, u1, u2, n, n, n, n, n, n, n, n, n, n, n, n, n, n, &
                            v, n, n, n, n, n, n, n, n, n, n, n, n, n, n, n, err)
  end subroutine

  subroutine test_qfunctions
    character(20), parameter :: padded_name = 'MassApply'
    real(wp), target :: anchor(1)
    integer(8) :: offset
    integer :: qf, ctx, u, v, i

    u = vector_of([2.0_wp, 3.0_wp])
    v = zeros(2)
    qf = create_mass(10.0_wp, ctx)
    call apply_qfunction(qf, u, u, v)
    call expect_vector(v, [40.0_wp, 90.0_wp], 'a Fortran QFunction with a context')
    call ceedqfunctionsetnumviewtabs(qf, 1, err)
    call ceedqfunctionview(qf, err)
    call expect(err == 0, 'view of a QFunction')
    call ceedqfunctioncontextsetnumviewtabs(ctx, 1, err)
    call ceedqfunctioncontextview(ctx, err)
    call expect(err == 0, 'view of a context')
    call ceedqfunctioncontextsetdata(ctx, host, copy, -1, anchor, 0_8, err)
    call expect(err == dimension_error, 'a negative context size is refused')
    call ceedqfunctioncontextgetdata(ctx, host, anchor, offset, err)
    values_at(anchor, offset + 1, 1) = 1
    call ceedqfunctioncontextrestoredata(ctx, anchor, offset, err)
    v = zeros(2)
    call apply_qfunction(qf, u, u, v)
    call expect(err == backend_error, 'the failure of a QFunction is reported')
    call ceedqfunctiondestroy(qf, err)

    call ceedqfunctioncreateinteriorbyname(ceed, padded_name, qf, err)
    call ceedqfunctionsetcontext(qf, ctx, err)
    call ceedqfunctioncontextdestroy(ctx, err)
    call apply_qfunction(qf, u, u, v)
    call expect_vector(v, [4.0_wp, 9.0_wp], 'a gallery QFunction with a padded name and a context')
    call ceedqfunctiondestroy(qf, err)

    call ceedqfunctioncreateidentity(ceed, 1, ceed_eval_none, ceed_eval_none, qf, err)
    v = zeros(2)
    call apply_qfunction(qf, u, ceed_null, v)
    call expect_vector(v, [2.0_wp, 3.0_wp], 'identity')
    call ceedqfunctiondestroy(qf, err)
    call ceedvectordestroy(u, err)

    call ceedqfunctioncreateinterior(ceed, 1, scaled_mass, repeat('long/', 400) // 'name.h:Name', qf, err)
    do i = 1, 17
      call ceedqfunctionaddinput(qf, repeat('u', i), 1, ceed_eval_none, err)
      call expect(err == merge(0, minor, i <= 16), 'a QFunction takes 16 inputs')
      call ceedqfunctionaddoutput(qf, repeat('v', i), 1, ceed_eval_none, err)
      call expect(err == merge(0, minor, i <= 16), 'a QFunction takes 16 outputs')
    end do
    call ceedqfunctiondestroy(qf, err)
  end subroutine

  ! Three times the mass matrix, whose element matrices are [2 1; 1 2]. It also gives its restriction and basis.
  subroutine create_operator(op, rstr, basis, input)
    integer, intent(out) :: op, rstr, basis
    integer, intent(in) :: input
    integer :: qf

    qf = create_mass(3.0_wp)
    call ceedelemrestrictioncreate(ceed, 2, 2, 1, 1, 3, host, copy, offsets, rstr, err)
    call ceedbasiscreatetensorh1lagrange(ceed, 1, 1, 2, 2, ceed_gauss, basis, err)
    call ceedoperatorcreate(ceed, qf, ceed_null, ceed_qfunction_none, op, err)
    call ceedoperatorsetfield(op, 'u', rstr, basis, input, err)
    call ceedoperatorsetfield(op, 'weight', ceed_elemrestriction_none, basis, ceed_vector_none, err)
    call ceedoperatorsetfield(op, 'v', rstr, basis, ceed_vector_active, err)
    call ceedqfunctiondestroy(qf, err)
  end subroutine

  ! Applies the operator to 1, 0, 0, and destroys it.
  subroutine expect_column(op, expected, what)
    integer, intent(inout) :: op
    integer, intent(in) :: expected(3)
    character(*), intent(in) :: what
    integer :: u, v

    u = vector_of([real(wp) :: 1, 0, 0])
    v = zeros(3)
    call ceedoperatorapply(op, u, v, ceed_request_immediate, err)
    call expect_vector(v, real(expected, wp), what)
    call ceedvectordestroy(u, err)
    call ceedoperatordestroy(op, err)
  end subroutine

  subroutine destroy_parts(rstr, basis)
    integer, intent(inout) :: rstr, basis

    call ceedelemrestrictiondestroy(rstr, err)
    call ceedbasisdestroy(basis, err)
  end subroutine

  subroutine test_operators
    integer :: op, other, rstr, basis, u, v

    u = vector_of([real(wp) :: 1, 1, 1])
    call create_operator(op, rstr, basis, u)
    call destroy_parts(rstr, basis)
    v = vector_of([real(wp) :: 1, 2, 3])
    call ceedoperatorapplyadd(op, ceed_null, v, ceed_request_immediate, err)
    call expect_vector(v, [real(wp) :: 4, 8, 6], 'adding, with no active input')
    call ceedoperatordestroy(op, err)
    call ceedvectordestroy(u, err)

    call create_operator(op, rstr, basis, ceed_vector_active)
    call destroy_parts(rstr, basis)
    v = zeros(3)
    call ceedoperatorlinearassemblediagonal(op, v, ceed_request_immediate, err)
    call expect_vector(v, [real(wp) :: 2, 4, 2], 'diagonal')
    call ceedoperatorlinearassembleqfunction(op, v, rstr, ceed_request_immediate, err)
    call expect_vector(v, [real(wp) :: 3, 3, 3, 3], 'assembled QFunction')
    call ceedelemrestrictiondestroy(rstr, err)
    call expect(err == 0, 'restriction of the assembled QFunction')
    call ceedoperatorcreatefdmelementinverse(op, other, ceed_request_immediate, err)
    call expect(err == 0 .and. other == op + 1, 'element inverse')
    call ceedoperatordestroy(other, err)

    call ceedoperatorcreatecomposite(ceed, other, err)
    call ceedoperatorcompositeaddsub(other, op, err)
    call ceedoperatorcompositeaddsub(other, op, err)
    call ceedoperatorsetname(other, 'twice', err)
    call ceedoperatorsetnumviewtabs(other, 1, err)
    call ceedoperatorview(other, err)
    call expect(err == 0, 'view of an operator')
    call expect_column(other, [4, 2, 0], 'composite')
    call expect_column(op, [2, 1, 0], 'mass operator')
  end subroutine

  ! The coarse space is the fine one, so the transfers are multiples of the identity.
  subroutine test_multigrid
    real(wp), parameter :: twice_identity(4) = [2, 0, 0, 2]
    integer :: op, rstr, basis, ones, coarse, up, down, way

    ones = vector_of([real(wp) :: 1, 1, 1])
    call create_operator(op, rstr, basis, ceed_vector_active)
    do way = 1, 3
      select case (way)
      case (1)
        call ceedoperatormultigridlevelcreate(op, ones, rstr, basis, coarse, up, down, err)
      case (2)
        call ceedoperatormultigridlevelcreatetensorh1(op, ones, rstr, basis, twice_identity, coarse, up, down, err)
      case (3)
        call ceedoperatormultigridlevelcreateh1(op, ones, rstr, basis, twice_identity, coarse, up, down, err)
      end select
      call expect_column(coarse, [2, 1, 0], 'coarse operator')
      call expect_column(up, [min(way, 2), 0, 0], 'prolongation')
      call expect_column(down, [min(way, 2), 0, 0], 'restriction to the coarse level')
    end do
    call destroy_parts(rstr, basis)
    call ceedoperatordestroy(op, err)
    call ceedvectordestroy(ones, err)
  end subroutine
end program
