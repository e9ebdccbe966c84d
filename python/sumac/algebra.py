"""Small matrices in forms. SymPy's own `inv` and `det` expand their results, which costs operations at every point."""

import sympy


def inner(a: sympy.Matrix, b: sympy.Matrix) -> sympy.Expr:
    """The sum of the products of matching entries, of two numbers, vectors or matrices."""
    a, b = (sympy.Matrix([x] if isinstance(x, int | float) or getattr(x, "is_scalar", False) else x) for x in (a, b))
    if a.shape != b.shape:
        raise ValueError(f"The shapes {a.shape} and {b.shape} have no inner product")
    return sympy.Add(*(x * y for x, y in zip(a, b, strict=True)))


def cofactors(m: sympy.Matrix) -> sympy.Matrix:
    def cofactor(i: int, j: int) -> sympy.Expr:
        minor = m.minor_submatrix(i, j)
        if (i + j) % 2 and minor.rows > 1:  # A swap gives the sign, so that equal minors stay equal expressions.
            return det(minor.permute_rows([[0, 1]]))
        return (-1) ** int(i + j) * det(minor)

    return sympy.Matrix(m.rows, m.cols, cofactor)


def det(m: sympy.Matrix) -> sympy.Expr:
    """The determinant."""
    if not m.is_square:
        raise ValueError(f"A matrix of shape {m.shape} has no determinant or inverse")
    return inner(m[0, :], cofactors(m)[0, :]) if m.rows else sympy.S.One


def inv(m: sympy.Matrix) -> sympy.Matrix:
    """The inverse."""
    return (1 / det(m)) * cofactors(m).T
