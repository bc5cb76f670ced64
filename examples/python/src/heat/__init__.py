"""The heat equation on the unit square."""

from heat._solver import diffuse

__all__ = ["diffuse"]
