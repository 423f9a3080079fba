"""Teach gestures from a few takes and spot them in a live skeleton stream."""
