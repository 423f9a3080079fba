"""Whether numba has already compiled the hot loops, which takes a while once after install."""

from pathlib import Path


def is_prepared() -> bool:
    return any((Path(__file__).parent / "__pycache__").glob("matcher.*.nbi"))
