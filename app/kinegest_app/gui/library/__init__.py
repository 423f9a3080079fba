"""The page on which taught gestures are looked at, changed and deleted."""
