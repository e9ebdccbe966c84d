"""The values that a form takes besides the unknown: parameters, which are constant in space, and fields."""

from typing import Any, TypeAlias

import numpy as np

from .ceed import Ceed, Vector
from .ceed.dlpack import Memory
from .ceed.frameworks import to_numpy
from .space import Field, Space

#: A private copy of a coefficient's value, which nothing changes.
Value: TypeAlias = np.ndarray | Vector
Values: TypeAlias = dict[str, Value]


class Parameter:
    """A number, a vector or a matrix, which reaches the kernel in its context."""

    def __init__(self, name: str, value: Any) -> None:
        self.name, self.shape = name, self._numbers(name, value).shape

    def copy(self, value: Any) -> np.ndarray:
        numbers = self._numbers(self.name, value)
        if numbers.shape != self.shape:
            raise ValueError(f"{self.name} has shape {numbers.shape}; it is a parameter of shape {self.shape}")
        return numbers

    @staticmethod
    def _numbers(name: str, value: Any) -> np.ndarray:
        advice = f"For a value that varies in space, give {name}=space.field(...) when adding the form."
        if getattr(value, "requires_grad", False):
            raise TypeError(f"{name} requires a gradient, which only fields have. {advice}")
        numbers = to_numpy(value)
        if numbers.dtype.kind not in "biuf":
            raise TypeError(f"{name} is a {type(value).__name__} of {numbers.dtype}; it must be real numbers. {advice}")
        if numbers.ndim > 2 or not 0 < numbers.size <= 81:
            raise ValueError(f"{name} has shape {numbers.shape}; a parameter is at most a 9 by 9 matrix. {advice}")
        return numbers.astype(float)


class FieldSlot:
    """The vector from which operators read a field. It takes turns holding the values of several evaluations."""

    def __init__(self, name: str, ceed: Ceed, space: Space) -> None:
        self.name, self.space, self.vector = name, space, Vector(ceed, space.size)
        self._held: Value | None = None

    def copy(self, value: Any) -> Vector:
        if isinstance(value, Field) and not self.shares_space(value.space):
            raise ValueError(f"{self.name} is in {value.space}; it must be in {self.space}, on the same mesh")
        array = (value if isinstance(value, Field) else self.space.field(value)).values
        Memory(self.vector.ceed, array, self.space.size, self.name)
        return Vector(self.vector.ceed, array)

    def shares_space(self, other: Space) -> bool:
        space = self.space
        return (other.degree, other.components) == (space.degree, space.components) and space.mesh.matches(other.mesh)

    def load(self, value: Value) -> None:
        if value is not self._held:
            self._held = None
            self.vector.assign(value)
            self._held = value


def bare(coefficient: Any) -> Any:
    """A coefficient's array or numbers, with no `Field` around them."""
    return coefficient.values if isinstance(coefficient, Field) else coefficient
