"""The `.skeleton` files of the NTU RGB+D data sets."""

import re
from pathlib import Path

import numpy as np

from kinegest.limits import MAX_BODIES, MAX_RECORDING_ROWS
from kinegest.skeleton import DEFAULT_FPS, N_JOINTS, Body, Frame, HandState, Joint
from kinegest.storage.formats.csv_columns import Tracking
from kinegest.storage.formats.text import WordReader
from kinegest.storage.recording import Recording

SUFFIX = ".skeleton"

_N_JOINT_VALUES = 12
_FILE_NAME = re.compile(r"S\d{3}C\d{3}P\d{3}R\d{3}(A\d{3})", re.IGNORECASE)


def action_of(path: Path) -> str | None:
    """The action in a file's name, such as A023."""
    match = _FILE_NAME.match(path.stem)
    return match[1].upper() if match else None


def read_ntu(content: bytes, name: str) -> Recording:
    words = WordReader(content, name)
    n_frames = words.whole_number("a number of frames", least=1, most=MAX_RECORDING_ROWS)
    frames = []
    for index in range(n_frames):
        n_bodies = words.whole_number("a number of bodies", most=MAX_BODIES)
        frames.append(Frame(index / DEFAULT_FPS, tuple(_body(words) for _ in range(n_bodies))))
    words.expect_end()
    return Recording.of_frames(frames)


def _body(words: WordReader) -> Body:
    body_id = words.whole_number("a body id", most=2**64 - 1)
    words.take("the clipped edges")
    hands = _hand(words), _hand(words)
    words.numbers(4)  # restricted, lean x and y, and the state of the lean
    words.whole_number("the number of joints", least=N_JOINTS, most=N_JOINTS)
    values = np.array([words.numbers(_N_JOINT_VALUES) for _ in Joint])
    points, states = values[:, :3], values[:, -1]
    points[states == Tracking.NOT_TRACKED] = np.nan
    inferred = frozenset(joint for joint in Joint if states[joint] == Tracking.INFERRED)
    return Body(points, body_id, hands, inferred)


def _hand(words: WordReader) -> HandState:
    words.take("a hand's confidence")
    return HandState(words.whole_number("a hand state", most=HandState.LASSO))
