"""The page on which gestures are taught and rehearsed."""
