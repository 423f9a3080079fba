"""The Exercises page: the plan, the workout that follows it, and the progress made."""
