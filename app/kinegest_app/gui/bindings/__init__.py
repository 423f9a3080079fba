"""The Armed switch and the page on which gestures are bound to actions."""
