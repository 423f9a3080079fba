"""The window. Its widgets show the state classes and call the library; they hold no logic."""
