"""The live page: the skeleton, what was recognised, and corrections."""
