"""Finds the rows of a design matrix that earlier rows already determine."""

import numpy as np

from ..arrays import Floats, Mask

# A row is aliased when the rows before it leave less than this share of its length.
_ALIASED = 1e-7
# Below this share of its squared length, the Gram matrix is too coarse to say how much is left.
NEARLY_DEPENDENT = 1e-6


def independent_basis(matrix: Floats) -> tuple[Floats, Mask]:
    """A map from the rows to well-conditioned combinations with the same span, and the rows it uses."""
    size = len(matrix)
    gram = matrix @ matrix.T
    orthonormal, basis, kept = np.zeros((size, size)), np.eye(size), np.ones(size, dtype=bool)
    # Each orthonormal combination's inner products with the rows.
    products = np.zeros((size, size))
    for row in range(size):
        combination = basis[row] - products[:, row] @ orthonormal
        inner = gram[row] - products[:, row] @ products
        left = inner[row]
        if left <= NEARLY_DEPENDENT * gram[row, row]:
            combination -= (orthonormal @ (matrix @ (combination @ matrix))) @ orthonormal
            residual = combination @ matrix
            left = residual @ residual
            if left <= _ALIASED**2 * gram[row, row]:
                kept[row] = False
                continue
            inner = matrix @ residual
            basis[row] = combination * np.sqrt(gram[row, row] / left)
        orthonormal[row], products[row] = combination / np.sqrt(left), inner / np.sqrt(left)
    return basis[kept], kept
