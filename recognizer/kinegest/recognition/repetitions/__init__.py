"""Exercises: stretches that go out and come back, and their figures.

`course` learns how far along an exercise a pose is. `excursion` finds the way out and back in that
one number, and `proposer` asks the model's scorer which exercise the stretch is.
"""

from kinegest.recognition.repetitions.course import as_scored, figures_of, why_no_exercise
from kinegest.recognition.repetitions.proposer import Exercises, RepetitionProposer
