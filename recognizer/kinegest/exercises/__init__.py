"""Exercising to a plan, and the history of the repetitions that were made."""
