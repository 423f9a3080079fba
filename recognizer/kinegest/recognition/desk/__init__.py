"""The ready gestures of a hand with no body, and the ready hand signs."""
