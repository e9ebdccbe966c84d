"""Prints SymPy's expressions as C."""

from collections.abc import Mapping

import numpy as np
import sympy
from sympy.printing.c import C99CodePrinter


class _Printer(C99CodePrinter):  # type: ignore[misc]
    """Avoids `pow` where products will do, and the constants that `math.h` has only as extensions."""

    math_macros: Mapping[sympy.Expr, str] = {}

    def _print_Pow(self, power: sympy.Pow) -> str:
        doubled = 2 * power.exp
        if not doubled.is_number or not doubled.is_real or doubled != int(doubled) or abs(doubled) > 16:
            return f"pow({self._print(power.base)}, {self._print(power.exp)})"
        base = f"({self._print(power.base)})"
        whole, half = divmod(abs(int(doubled)), 2)
        product = " * ".join([base] * whole + [f"sqrt{base}"] * half)
        return f"({product})" if doubled > 0 else f"(1.0 / ({product}))"

    def _print_Float(self, number: sympy.Expr) -> str:
        return repr(float(number))

    _print_Integer = _print_Rational = _print_NumberSymbol = _print_Float


def symbols(name: str, shape: tuple[int, ...]) -> np.ndarray:
    """A symbol for each entry of a C array, which prints as that entry."""
    names = (name + "".join(f"[{i}]" for i in index) for index in np.ndindex(shape))
    return np.array([sympy.Symbol(entry, real=True) for entry in names], object).reshape(shape)


def assignments(values: Mapping[sympy.Symbol, sympy.Expr], prefix: str) -> str:
    """Statements that set each symbol, after those that compute what the values share."""
    shared, reduced = sympy.cse(list(values.values()), sympy.numbered_symbols(prefix, real=True))
    printer = _Printer({"strict": True})
    lines = [f"const CeedScalar {name} = {printer.doprint(value)};" for name, value in shared]
    lines += [f"{name} = {printer.doprint(value)};" for name, value in zip(values, reduced, strict=True)]
    return "\n".join(lines)
