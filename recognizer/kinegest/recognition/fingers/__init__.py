"""Taught movements and shapes of the hand, for sources that track fingers."""
