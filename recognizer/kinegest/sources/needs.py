"""What a source is asked to track. Tracking in pictures is dear, so a camera does no more."""

from __future__ import annotations

from dataclasses import dataclass

from kinegest.skeleton import Joint
from kinegest.sources.base import Source


@dataclass(frozen=True)
class Needs:
    """What the gestures, bindings and pages that are in use need to see.

    Attributes
    ----------
    person : bool
        Whether anyone is followed at all: by their hands at a desk, by their body further back.
    fingers : bool
        Fingers across a room too. At a desk they are always tracked.
    joints : frozenset of Joint
        Those beyond the hands without which some gesture cannot fire.
    """

    person: bool = True
    fingers: bool = False
    joints: frozenset[Joint] = frozenset()

    def __or__(self, other: Needs) -> Needs:
        return Needs(
            self.person or other.person, self.fingers or other.fingers, self.joints | other.joints
        )


NOTHING = Needs(person=False)
ALL_IN_VIEW = Needs(fingers=True, joints=frozenset({Joint.HEAD}))
"""For a lesson or a recording, which may be of anything. The head brings the shoulders with it."""


def ask_for(source: Source | None, needs: Needs) -> None:
    """Any thread may call this, on every frame. A source that tracks for free is left alone."""
    if track := getattr(source, "track", None):
        track(needs)
