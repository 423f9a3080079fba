"""Advice to a person whom the sensor sees badly."""

import math

import numpy as np

from kinegest.axes import upward
from kinegest.rig import SIDES
from kinegest.skeleton import BUST, OF_HANDS, PALMS, SHOULDERS, Body, Joint
from kinegest.sources.needs import ALL_IN_VIEW, Needs
from kinegest.tracker import floor_place

NEAR_M = 1.0
FAR_M = 4.0
SIDE_ANGLE = math.radians(26)
"""The Kinect v2 sees 35 degrees to either side, and an outstretched arm needs some of that."""

UPSIDE_DOWN = "Switch the upside-down setting"
MOVE_BACK = "Move back"

_IN_VIEW_AT_A_DESK = frozenset({*BUST, *OF_HANDS[0], *OF_HANDS[1]})


def hints(body: Body | None, needs: Needs = ALL_IN_VIEW) -> tuple[str, ...]:
    """What the person should change, most urgent first; nothing if what is needed is in view."""
    place = None if body is None else floor_place(body)
    if body is None or place is None:
        return ("Come into view",)
    limbs = needs.joints - _IN_VIEW_AT_A_DESK
    if body.at_desk:
        return (MOVE_BACK,) if limbs else ()
    up = upward(body.points[np.newaxis])
    if up is not None and up[1] < 0:
        return (UPSIDE_DOWN,)
    if not any(_is_tracked(body, shoulder) for shoulder in SHOULDERS):
        return ()
    x, z = place
    hidden_hands = _hidden_hands(body, needs)
    is_cut_off = not all(_is_tracked(body, joint) for joint in limbs)
    if is_cut_off or (z < NEAR_M and (hidden_hands or needs.teaching)):
        return (MOVE_BACK, *hidden_hands)
    advice = ["Move closer"] if z > FAR_M else []
    if z >= NEAR_M and abs(math.atan2(x, z)) > SIDE_ANGLE:
        advice.append("Move to your left" if x > 0 else "Move to your right")
    return (*advice, *hidden_hands)


def _hidden_hands(body: Body, needs: Needs) -> list[str]:
    hidden = [
        (side, hand)
        for side, shoulder, hand in zip(SIDES, SHOULDERS, PALMS, strict=True)
        if _is_tracked(body, shoulder) and (hand in body.inferred or not _is_tracked(body, hand))
    ]
    needed = [side for side, hand in hidden if needs.teaching or hand in needs.joints]
    if not needed and len(hidden) == len(SIDES) and not needs.joints:
        return ["Hands out of view"]
    return [f"{side.capitalize()} hand out of view" for side in needed]


def _is_tracked(body: Body, joint: Joint) -> bool:
    return not math.isnan(body.points[joint, 0])
