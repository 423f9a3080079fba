"""The checks behind `kinegest doctor`."""
