! Measures the unit circle with curved elements of degree 5, and compares the result with 2 pi.
! Usage: arc-length [RESOURCE]
!
! The build defines CEED_SCALAR_BYTES and SOURCE_DIR. Errors abort the program, so `err` needs no checks.

! Every QFunction receives a context, the point count, 16 inputs, 16 outputs and an error code.
subroutine arc_length(ctx, q, dx, weight, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                      ds, v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16, err)
  implicit none
  integer :: q, err
  real(CEED_SCALAR_BYTES) :: dx(q, 2), weight(q), ds(q)
  real(CEED_SCALAR_BYTES), dimension(*) :: ctx, u3, u4, u5, u6, u7, u8, u9, u10, u11, u12, u13, u14, u15, u16, &
                                           v2, v3, v4, v5, v6, v7, v8, v9, v10, v11, v12, v13, v14, v15, v16

  ds = weight * hypot(dx(:, 1), dx(:, 2))
  err = 0
end subroutine

program main
  implicit none
  include 'ceed/fortran.h'
  external :: arc_length
  integer, parameter :: wp = CEED_SCALAR_BYTES
  integer, parameter :: num_elem = 32, p = 6, q = 8, num_nodes = num_elem * (p - 1)
  real(wp), parameter :: pi = 4 * atan(1.0_wp)
  character(256) :: resource = '/cpu/self'
  integer :: ceed, rstr_x, rstr_v, basis_x, basis_v, qf, op, x, v, offsets(p, num_elem), e, i, err
  real(wp) :: reference_nodes(p), reference_weights(p), coordinates(num_nodes, 2), angle, length

  if (command_argument_count() > 0) call get_command_argument(1, resource)
  call ceedinit(resource, ceed, err)
  if (err /= 0) stop 77  ! Reached with CEED_ERROR_HANDLER=return, if the resource is not available.

  ! Neighbours share their end nodes, and the last element closes the ring. Offsets count from 0.
  call ceedlobattoquadrature(p, reference_nodes, reference_weights, err)
  do e = 1, num_elem
    do i = 1, p
      offsets(i, e) = mod((e - 1) * (p - 1) + i - 1, num_nodes)
      angle = 2 * pi * (e - 1 + (reference_nodes(i) + 1) / 2) / num_elem
      coordinates(offsets(i, e) + 1, :) = [cos(angle), sin(angle)]
    end do
  end do
  call ceedvectorcreate(ceed, 2 * num_nodes, x, err)
  call ceedvectorsetarray(x, ceed_mem_host, ceed_copy_values, coordinates, 0_8, err)
  call ceedvectorcreate(ceed, num_nodes, v, err)

  call ceedelemrestrictioncreate(ceed, num_elem, p, 2, num_nodes, 2 * num_nodes, ceed_mem_host, ceed_copy_values, &
                                 offsets, rstr_x, err)
  call ceedelemrestrictioncreate(ceed, num_elem, p, 1, 1, num_nodes, ceed_mem_host, ceed_copy_values, &
                                 offsets, rstr_v, err)
  call ceedbasiscreatetensorh1lagrange(ceed, 1, 2, p, q, ceed_gauss, basis_x, err)
  call ceedbasiscreatetensorh1lagrange(ceed, 1, 1, p, q, ceed_gauss, basis_v, err)

  call ceedqfunctioncreateinterior(ceed, 1, arc_length, SOURCE_DIR // '/arc-length.h:ArcLength', qf, err)
  call ceedqfunctionaddinput(qf, 'dx', 2, ceed_eval_grad, err)
  call ceedqfunctionaddinput(qf, 'weight', 1, ceed_eval_weight, err)
  call ceedqfunctionaddoutput(qf, 'ds', 1, ceed_eval_interp, err)

  call ceedoperatorcreate(ceed, qf, ceed_qfunction_none, ceed_qfunction_none, op, err)
  call ceedoperatorsetfield(op, 'dx', rstr_x, basis_x, ceed_vector_active, err)
  call ceedoperatorsetfield(op, 'weight', ceed_elemrestriction_none, basis_x, ceed_vector_none, err)
  call ceedoperatorsetfield(op, 'ds', rstr_v, basis_v, ceed_vector_active, err)

  ! Entry i of v is the integral of basis function i. These are positive, and the functions sum to one.
  call ceedoperatorapply(op, x, v, ceed_request_immediate, err)
  call ceedvectornorm(v, ceed_norm_1, length, err)
  print '(a, f17.15, a, es8.1)', 'Length ', length, ', error ', length - 2 * pi

  call ceedoperatordestroy(op, err)
  call ceedqfunctiondestroy(qf, err)
  call ceedbasisdestroy(basis_x, err)
  call ceedbasisdestroy(basis_v, err)
  call ceedelemrestrictiondestroy(rstr_x, err)
  call ceedelemrestrictiondestroy(rstr_v, err)
  call ceedvectordestroy(x, err)
  call ceedvectordestroy(v, err)
  call ceeddestroy(ceed, err)
  if (.not. abs(length - 2 * pi) < 1000 * epsilon(pi)) error stop 'The length is wrong'
end program
