"""Turns physics, as a Python function or as C text, into the statements that run at a quadrature point."""

import inspect
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, TypeAlias

import numpy as np
import sympy

from .printing import assignments, symbols

#: A function of named values at a point that gives the integrand, or C statements that set `f0` and `f1`.
Form: TypeAlias = Callable[..., Any] | str
#: The shape of each value that a form may name.
Shapes: TypeAlias = Mapping[str, tuple[int, ...]]

#: The factor of each test value in the integrand, as C names it.
FACTORS = {"v": "f0", "grad_v": "f1"}


@dataclass(frozen=True)
class Integrand:
    """C statements that set the factors of `v` and `grad_v`."""

    statements: str
    #: The C identifier of each value that is read.
    inputs: dict[str, str]
    #: Which of `v` and `grad_v` have a factor.
    outputs: list[str]
    #: Every value that the form names, also if it then has no effect.
    named: frozenset[str]
    #: If the integrand is known to be affine in `u`: its part that is linear.
    linear_part: "Integrand | None" = None

    def reads(self, field: str) -> bool:
        return field in self.inputs or f"grad_{field}" in self.inputs


def parse(form: Form, shapes: Shapes) -> Integrand:
    """Without `v` among the shapes, the form is a plain function to integrate, which becomes `f0`."""
    if isinstance(form, str):
        return _from_text(form, shapes)
    if not callable(form):
        raise TypeError(f"The form is a {type(form).__name__}; it must be a function or C text")
    return _from_function(form, shapes)


def _from_text(text: str, shapes: Shapes) -> Integrand:
    code = re.sub(r"//[^\n]*|/\*.*?\*/", " ", text, flags=re.DOTALL)
    words = frozenset(re.findall(r"\b[A-Za-z_]\w*", code, flags=re.ASCII))
    outputs = [test for test, factor in FACTORS.items() if factor in words]
    if not outputs:
        raise ValueError("The C text sets neither f0, the factor of v, nor f1, the factor of grad_v")
    inputs = {name: name for name in shapes if name in words and name not in FACTORS}
    return Integrand(f'#line 1 "form"\n{text}', inputs, outputs, words)


def _from_function(function: Callable[..., Any], shapes: Shapes) -> Integrand:
    # Python's names need not be C's, so each value gets one by its place.
    identifiers = {name: f"value{i}" for i, name in enumerate(shapes)}
    entries = {name: symbols(identifiers[name], shape) for name, shape in shapes.items()}
    named = _parameters(function, shapes)
    result = _scalar(function, function(**{name: _argument(entries[name]) for name in named}))
    if "v" in shapes:
        factors = _factors(function, result, {test: entries[test] for test in FACTORS})
    else:
        factors = {"v": {sympy.Symbol("f0"): result}}

    def integrand(factors: _Factors, linear_part: Integrand | None = None) -> Integrand:
        factors = {test: values for test, values in factors.items() if any(v != 0 for v in values.values())}
        values = {target: value for part in factors.values() for target, value in part.items()}
        used = sympy.Tuple(*values.values()).free_symbols
        inputs = {name: identifiers[name] for name in named if used.intersection(entries[name].flat)}
        return Integrand(assignments(values, "shared"), inputs, list(factors), frozenset(named), linear_part)

    linear = _linear_part(factors, [s for name in ("u", "grad_u") if name in named for s in entries[name].flat])
    return integrand(factors, None if linear is None else integrand(linear))


_Factors: TypeAlias = dict[str, dict[sympy.Symbol, sympy.Expr]]


def _name(function: Callable[..., Any]) -> str:
    return f"The form {getattr(function, '__name__', function)}"


def _parameters(function: Callable[..., Any], shapes: Shapes) -> list[str]:
    parameters = inspect.signature(function).parameters
    for name, parameter in parameters.items():
        if name not in shapes and parameter.default is parameter.empty:
            raise TypeError(f"{_name(function)} takes {name}, which has no value; here there are {', '.join(shapes)}")
    return [name for name in parameters if name in shapes]


def _argument(entries: np.ndarray) -> sympy.Expr | sympy.Matrix:
    return sympy.Matrix(entries) if entries.ndim else entries.item()


def _scalar(function: Callable[..., Any], result: Any) -> sympy.Expr:
    if getattr(result, "shape", None) == (1, 1):
        result = result[0, 0]
    if not isinstance(result, int | float | sympy.Expr) or getattr(result, "is_Matrix", False):
        raise TypeError(f"{_name(function)} gave a {type(result).__name__}; it must give one scalar, the integrand")
    return sympy.sympify(result)


def _factors(function: Callable[..., Any], result: sympy.Expr, tests: dict[str, np.ndarray]) -> _Factors:
    factors = {
        test: {f: result.diff(v) for f, v in zip(symbols(FACTORS[test], entries.shape).flat, entries.flat, strict=True)}
        for test, entries in tests.items()
    }
    zeros = {v: sympy.S.Zero for entries in tests.values() for v in entries.flat}
    if result.xreplace(zeros) != 0 or any(f.has(*zeros) for part in factors.values() for f in part.values()):
        raise ValueError(f"{_name(function)} must be linear in v and grad_v: each term needs exactly one such factor")
    return factors


def _linear_part(factors: _Factors, unknowns: list[sympy.Symbol]) -> _Factors | None:
    linear: _Factors = {test: {} for test in factors}
    for test, values in factors.items():
        for target, value in values.items():
            linear[test][target] = sympy.S.Zero
            for unknown in unknowns:
                slope = value.diff(unknown)
                if slope.has(*unknowns):
                    return None
                linear[test][target] += slope * unknown
    return linear
