"""Asking a user about movements, for the terminal and the window alike."""

from collections.abc import Sequence

from kinegest.lab.labelling.labeller import Labeller
from kinegest.lab.labelling.movements import UnlabelledTake
from kinegest.lab.labelling.review import Review
from kinegest.recognition.preprocessing.distance import take_distances


class Interview:
    """Making one, answering and skipping all compute, so a window calls them on a thread.

    Attributes
    ----------
    question : UnlabelledTake or None
        The movement to ask about; None when none is left.
    guess : str or None
        The gesture that the answers so far suggest for it, where they leave little doubt.
    """

    def __init__(self, movements: Sequence[UnlabelledTake]) -> None:
        self.movements = tuple(movements)
        self._states: list[Labeller] = []
        self._corrections: dict[int, str | None] = {}
        self._enter(Labeller.of(take_distances([each.take for each in movements])))

    @property
    def n_answers(self) -> int:
        return len(self._states[-1].answers)

    @property
    def names(self) -> list[str]:
        """The gestures named so far, in the order of their first answer."""
        return [name for name in dict.fromkeys(self._states[-1].answers.values()) if name]

    @property
    def settled(self) -> bool:
        """Whether the latest answers were all predicted, so that more would change little."""
        return self._states[-1].settled

    @property
    def can_undo(self) -> bool:
        return len(self._states) > 1

    def answer(self, label: str | None) -> None:
        """Say which gesture the question shows, or None for none."""
        if (state := self._states[-1]).question is not None:
            self._enter(state.answer(state.question, label))
            self._corrections.pop(state.question, None)

    def skip(self) -> None:
        if (state := self._states[-1]).question is not None:
            self._enter(state.skip(state.question))

    def undo(self) -> None:
        if self.can_undo:
            self._states.pop()
            self._enter(self._states.pop())

    def review(self) -> Review:
        return Review(self.movements, self._states[-1].groups, self._corrections)

    def _enter(self, state: Labeller) -> None:
        index = state.question
        self._states.append(state)
        self.question = None if index is None else self.movements[index]
        sure = (group for group in state.groups if not group.doubtful)
        self.guess = next((group.label for group in sure if index in group.members), None)
