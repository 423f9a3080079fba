"""Checking the spread labels, and keeping the result."""

from collections import ChainMap
from collections.abc import Iterable, Sequence

from kinegest.errors import KinegestError
from kinegest.gesture import check_name
from kinegest.lab.labelling.labeller import Group
from kinegest.lab.labelling.movements import UnlabelledTake
from kinegest.profile import Profile
from kinegest.skeleton import Take


class Review:
    """The groups, the least certain first. A correction changes only the takes it names.

    Corrections are noted in `corrections`, so that they outlast further questions.
    """

    def __init__(
        self,
        movements: Sequence[UnlabelledTake],
        groups: Sequence[Group],
        corrections: dict[int, str | None],
    ) -> None:
        self.movements, self.groups = movements, groups
        spread = {member: group.label for group in groups for member in group.members}
        self.labels = ChainMap(corrections, spread)

    def relabel(self, members: Iterable[int], label: str | None) -> None:
        """Give some movements another label, or None to leave them out."""
        if label is not None:
            check_name(label)
        self.labels.update(dict.fromkeys(members, label))

    def name_of(self, member: int) -> str:
        return self.labels[member] or "no gesture"

    def title_of(self, group: Group) -> str:
        """The labels that a group's movements have now, and how many there are."""
        names = dict.fromkeys(map(self.name_of, group.members))
        return f"{', '.join(names)} ×{len(group.members)}"

    def takes_by_label(self) -> dict[str, list[Take]]:
        """The takes to keep. Raises KinegestError if there is none."""
        takes: dict[str, list[Take]] = {}
        for index, movement in enumerate(self.movements):
            if label := self.labels[index]:
                takes.setdefault(label, []).append(movement.take)
        if not takes:
            raise KinegestError("No movement has a gesture's name, so nothing was kept. Name one.")
        return takes

    @property
    def summary(self) -> str:
        named = [label for label in self.labels.values() if label]
        gestures, left_out = len(set(named)), len(self.labels) - len(named)
        return (
            f"{len(named)} take{'s' * (len(named) != 1)} of {gestures} "
            f"gesture{'s' * (gestures != 1)}, {left_out} left out"
        )

    def add_to(self, profile: Profile) -> None:
        """Add the takes to a profile, as one change that can be undone."""
        with profile.one_change("add labelled takes"):
            for label, takes in self.takes_by_label().items():
                profile.add_takes(label, takes)
