"""Our names for a body's points, and the names and numbers that other trackers give them."""

import re
from collections.abc import Collection
from functools import lru_cache

from kinegest.rig import SIDES, Finger
from kinegest.skeleton import Joint

JOINTS = [joint.name.lower() for joint in Joint]
FINGERS = [f"{point.name.lower()}_{side}" for side in SIDES for point in list(Finger)[1:]]
"""Without the wrists, which are joints."""
POINTS = JOINTS + FINGERS


def _pairs(parts: str) -> list[str]:
    """Each part's left point and then its right. A dash is a pair that we lack."""
    return [f"{part}_{side}" * (part != "-") for part in parts.split() for side in SIDES]


_COCO = ["head", *_pairs("- - shoulder elbow wrist hip knee ankle")]
_POSE = ["head", *_pairs("- - - - - shoulder elbow wrist - - thumb hip knee ankle - -")]
_ARMS = [f"{part}_{side}" for side in SIDES[::-1] for part in ("shoulder", "elbow", "wrist")]
_LEGS = [f"{part}_{side}" for side in SIDES[::-1] for part in ("hip", "knee", "ankle")]
ORDERS = {
    25: ("a Kinect v2, in the order of its SDK", JOINTS),
    20: ("a Kinect v1, in the order of its SDK", [*JOINTS[:2], "spine_shoulder", *JOINTS[3:20]]),
    33: ("MediaPipe Pose", _POSE),
    21: ("MediaPipe Hands", ["wrist_right", *FINGERS[20:]]),
}
"""Whose points they are and what they are, by how many are numbered. "" is one that we lack."""
FLAT_ORDERS = ORDERS | {
    17: ("COCO, as from YOLO and MoveNet", _COCO),
    26: ("Halpe, as from AlphaPose", [*_COCO, *[""] * 9]),
    18: ("OpenPose", ["head", "spine_shoulder", *_ARMS, *_LEGS, *[""] * 4]),
    25: ("OpenPose", ["head", "spine_shoulder", *_ARMS, "spine_base", *_LEGS, *[""] * 10]),
}
"""The same for points with no depth."""

# The names of other sensors and of marker sets. Of several in one file, the earliest counts.
_OTHER_NAMES = {
    "spine_base": "hipcenter pelvis waist midhip chip hips hip",
    "spine_mid": "spine spinenavel torso",
    "spine_shoulder": "shouldercenter spinechest",
    "neck": "c7",
    "head": "nose tophead headtop",
    "shoulder": "sjc sho acromion acromium acr",
    "elbow": "ejc elb elbowlat latelbow lelbow forearm",
    "wrist": "handwrist wjc wri wra wrb wristlat wristmed lwrist",
    "hand": "palm fin",
    "hip": "hjc asis asi upleg",
    "knee": "kjc kne kneelat latknee",
    "ankle": "ajc ank anklelat latankle",
    "foot": "toe bigtoe toetip",
}
_SPELLINGS = [(point.replace("_", ""), point) for point in POINTS] + [
    (name + side, point)
    for part, names in _OTHER_NAMES.items()
    for side in ("", *SIDES)
    if (point := f"{part}_{side}".rstrip("_")) in JOINTS
    for name in names.split()
]
_SPELLINGS += [(point[:-6].replace("_", ""), point) for point in ORDERS[21][1]]
_POINT_OF = dict(_SPELLINGS)
_RANKS = {spelling: rank for rank, spelling in enumerate(_POINT_OF)}
_PREFIX = r"(?:jointtype|(?:pose|hand)?landmarks?|(?:k4abt)?joint|keypoints?|kpt?|lm|body|pose|\d)*"
_NUMBERED = re.compile(r"(left|right|)[a-z]*?([0-9]{1,4})")


def letters_of(title: str) -> str:
    return re.sub(r"[\W_]", "", title.casefold())


def numbered_order(count: int, has_depth: bool) -> tuple[str, list[str]]:
    return (ORDERS if has_depth else FLAT_ORDERS).get(count, ("", []))


def points_named(names: Collection[str], has_depth: bool = True) -> tuple[dict[str, str], str]:
    """The point of each name that is one, such as `JointType.Head`, `RIGHT_WRIST` or `L15`.

    Also whose order was assumed, if the names are only numbers.
    """
    spelled = {name: spelling for name in names if (spelling := _spelling(name)) in _POINT_OF}
    best = {_POINT_OF[s]: s for s in sorted(spelled.values(), key=_RANKS.__getitem__, reverse=True)}
    if best:
        return {name: _POINT_OF[s] for name, s in spelled.items() if s in best.values()}, ""
    wholes = {name: letters_of(re.sub("[.,]0+$", "", name)) for name in names}
    numbered = {name: match for name in names if (match := _NUMBERED.fullmatch(wholes[name]))}
    numbers = sorted({int(match[2]) for match in numbered.values()})
    whose, points = numbered_order(len(numbers), has_depth)
    if not points or numbers[0] > 1 or numbers[-1] - numbers[0] >= len(numbers):
        return {}, ""
    found = {
        name: point.replace("right", match[1] or "right")
        for name, match in numbered.items()
        if (point := points[int(match[2]) - numbers[0]])
    }
    return found, f"the {len(points)} points of {whose}"


@lru_cache(maxsize=1024)
def _spelling(name: str) -> str:
    """A name's letters in our order: `JOINT_RIGHT_INDEX_FINGER_TIP` gives `indextipright`."""
    letters = letters_of(name.rpartition(":")[2][:200])
    side = next((side for side in SIDES if side in letters), "")
    letters = re.sub(f"^{_PREFIX}|finger|study$", "", letters.replace(side, "", 1))
    letters = re.sub(f"^hand{_PREFIX}(?=.*(cmc|mcp|[^t]ip|.tip)$)", "", letters) + side
    # The side may be one letter, as in `RWrist` or `wrist_r`.
    sided = [letters[1:] + side for side in SIDES if letters.startswith(side[0])]
    sided += [letters[:-1] + side for side in SIDES if letters.endswith(side[0])]
    return next((each for each in (letters, *sided) if each in _POINT_OF), letters)
