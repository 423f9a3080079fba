"""Exercises: stretches that go out and come back, and their figures.

A `course`, made from the takes by `learning`, tells how far along an exercise a pose is: its level.
`excursion` finds a way out and back in the levels, and `proposer` asks the model's scorer which
exercise that is.
"""

from kinegest.recognition.repetitions.learning import as_scored, figures_of, why_no_exercise
from kinegest.recognition.repetitions.proposer import Exercises, RepetitionProposer
