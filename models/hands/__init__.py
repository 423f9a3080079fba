"""A generator of whole hands at a desk, and the two networks that learn from it."""
