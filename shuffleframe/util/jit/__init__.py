"""Every use of Numba's internals."""
