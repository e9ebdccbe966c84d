"""What a kernel needs of the map from the reference cell, as formulas in that map's Jacobian."""

import functools

import numpy as np
import sympy

from .algebra import det, inner, inv
from .printing import symbols


class Geometry:
    """For cells of `own_dim` dimensions in a space of `dim`. On facets, gradients are tangential."""

    def __init__(self, dim: int, own_dim: int) -> None:
        #: The derivatives of the coordinates, as `[reference direction][axis]`.
        self.tangents = symbols("sumac_tangent", (own_dim, dim))
        jacobian = sympy.Matrix(self.tangents).T
        if dim == own_dim:
            measure, inverse, normal = det(jacobian), inv(jacobian), {}
        else:
            first, last = jacobian[:, 0], jacobian[:, -1]
            area = first.cross(last) if dim == 3 else sympy.Matrix([first[1], -first[0]])
            measure, inverse = sympy.sqrt(inner(area, area)), inv(jacobian.T * jacobian) * jacobian.T
            normal = {"sumac_normal": np.array(area / measure).ravel()}
        #: The value of each C variable.
        self.formulas = {"sumac_measure": np.array(measure), "sumac_inverse": np.array(inverse), **normal}
        self.entries = {
            entry: value
            for name, values in self.formulas.items()
            for entry, value in zip(symbols(name, values.shape).flat, values.flat, strict=True)
        }

    def of_simplices(self, corners: np.ndarray) -> np.ndarray:
        """The values of `entries` for straight simplices, from `[cell][vertex][axis]`, as `[cell][entry]`."""
        function = sympy.lambdify(list(self.tangents.flat), list(self.entries.values()), "numpy", cse=True)
        tangents = (corners[:, 1:] - corners[:, :1]).reshape(len(corners), -1)
        return np.stack(function(*np.ascontiguousarray(tangents.T)), axis=1)


geometry = functools.cache(Geometry)
