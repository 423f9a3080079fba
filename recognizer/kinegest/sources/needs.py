"""What a source is asked to track. Tracking in pictures is slow, so a camera does no more."""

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
        Those without which some gesture or value cannot work. What either hand can do adds none.
    teaching : bool
        Something is being taught or recorded, and it may be made with any part of the body.
    """

    person: bool = True
    fingers: bool = False
    joints: frozenset[Joint] = frozenset()
    teaching: bool = False

    def __or__(self, other: Needs) -> Needs:
        return Needs(
            self.person or other.person,
            self.fingers or other.fingers,
            self.joints | other.joints,
            self.teaching or other.teaching,
        )


NOTHING = Needs(person=False)
ALL_IN_VIEW = Needs(fingers=True, teaching=True)


def ask_for(source: Source | None, needs: Needs) -> None:
    """Any thread may call this, on every frame. A source with no `track` method ignores it."""
    if track := getattr(source, "track", None):
        track(needs)
