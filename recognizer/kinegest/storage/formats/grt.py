"""The labelled time series of Nicholas Gillian's Gesture Recognition Toolkit (GRT)."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from urllib.parse import quote, unquote

import numpy as np

from kinegest.errors import FileError
from kinegest.limits import MAX_GESTURES, MAX_TAKE_FRAMES, MAX_TAKES
from kinegest.rig import UNSTATED, Rig
from kinegest.skeleton import N_JOINTS, Floats, Joint, Take
from kinegest.storage.files import write_atomically
from kinegest.storage.formats.text import WordReader

FILE_MARK = "GRT_LABELLED_TIME_SERIES_CLASSIFICATION_DATA_FILE_V1.0"
_SERIES_MARK = "************TIME_SERIES************"
_MAX_CLASS_ID = 2**32 - 1
_MAX_NOTE_WORDS = 100_000
# A joint at exactly zero counts as untracked, but a drawing may well pass through its origin.
_PLANE_Z = 1.0
_HANDS = [Joint.HAND_RIGHT, Joint.HAND_LEFT]
_USUAL_JOINTS = {2: _HANDS[:1], 3: _HANDS[:1], 6: _HANDS, 3 * N_JOINTS: list(Joint)}

# GRT has no place for names, so ours go in its free text as `class1=wave` and `joint=head`.
_NAME_NOTE = re.compile(r"class([0-9]{1,10})=(.+)")
_JOINT_NOTES = {f"joint={joint.name.lower()}": joint for joint in Joint}


def read_grt(content: bytes, name: str) -> Iterator[tuple[str, Take]]:
    """Each series' label and take, in the file's own units."""
    words = WordReader(content, name)
    words.expect(FILE_MARK)
    notes = words.expect("NumDimensions:", within=_MAX_NOTE_WORDS)
    labels = {int(note[1]): unquote(note[2]) for note in map(_NAME_NOTE.fullmatch, notes) if note}
    n_dimensions = words.whole_number("a number of dimensions", most=10**6)
    joints = _joints(notes, n_dimensions, words)
    rig = Rig.of_numbers(2) if n_dimensions == 2 else UNSTATED
    words.expect("TotalNumTrainingExamples:")
    n_takes = words.whole_number("a number of examples", most=MAX_TAKES)
    words.expect("NumberOfClasses:")
    words.whole_number("a number of classes", most=MAX_GESTURES)
    words.expect("LabelledTimeSeriesTrainingData:", within=_MAX_NOTE_WORDS)
    for _ in range(n_takes):
        words.expect(_SERIES_MARK)
        words.expect("ClassID:")
        class_id = words.whole_number("a class", most=_MAX_CLASS_ID)
        words.expect("TimeSeriesLength:")
        n_frames = words.whole_number("a number of frames", least=1, most=MAX_TAKE_FRAMES)
        words.expect("TimeSeriesData:")
        values = np.array([words.numbers(n_dimensions) for _ in range(n_frames)])
        if n_dimensions == 2:
            values = np.column_stack([values, np.full(n_frames, _PLANE_Z)])
        # GRT keeps class 0 for "no gesture".
        if class_id:
            take = Take.of_joints(joints, values.reshape(n_frames, len(joints), 3))
            yield labels.get(class_id, str(class_id)), replace(take, rig=rig)
    words.expect_end()


def _joints(notes: list[str], n_dimensions: int, words: WordReader) -> list[Joint]:
    noted = list(dict.fromkeys(_JOINT_NOTES[note] for note in notes if note in _JOINT_NOTES))
    if noted and 3 * len(noted) == n_dimensions:
        return noted
    if n_dimensions in _USUAL_JOINTS:
        return _USUAL_JOINTS[n_dimensions]
    raise words.fault(
        f"{n_dimensions} dimensions are not one point (2 or 3), two hands (6) or a skeleton (75). "
        "Name the joint of each x, y, z in InfoText, as in joint=head joint=hand_left."
    )


def write_grt(path: Path, takes: Mapping[str, Sequence[Take]]) -> None:
    """Write the joints that every take has. Classes are numbered from 1, in order."""
    every_take = [take for group in takes.values() for take in group]
    joints = sorted(set(Joint).intersection(*(take.joints for take in every_take)))
    if not joints:
        raise FileError(f"{path}: the takes have no joint in common. Convert them apart.")
    classes = dict(enumerate(takes, 1))
    notes = [f"class{class_id}={quote(label, safe='')}" for class_id, label in classes.items()]
    notes += [f"joint={joint.name.lower()}" for joint in joints]
    lines = [
        FILE_MARK,
        "DatasetName: Kinegest",
        f"InfoText: {' '.join(notes)}",
        f"NumDimensions: {3 * len(joints)}",
        f"TotalNumTrainingExamples: {len(every_take)}",
        f"NumberOfClasses: {len(classes)}",
        "ClassIDsAndCounters: ",
        *(f"{class_id}\t{len(takes[label])}" for class_id, label in classes.items()),
        "UseExternalRanges: 0",
        "LabelledTimeSeriesTrainingData:",
    ]
    for class_id, label in classes.items():
        for take in takes[label]:
            lines += [_SERIES_MARK, f"ClassID: {class_id}", f"TimeSeriesLength: {len(take)}"]
            lines.append("TimeSeriesData: ")
            lines += ["\t".join(map(repr, row)) for row in _without_gaps(take, joints).tolist()]
    write_atomically(path, "".join(f"{line}\n" for line in lines).encode())


def _without_gaps(take: Take, joints: list[Joint]) -> Floats:
    """A row a frame. GRT cannot mark a joint as untracked, so gaps are bridged in a line."""
    values = take.points[:, joints].reshape(len(take), -1)
    frames = np.arange(len(take))
    for column in values.T:
        gaps = np.isnan(column)
        column[gaps] = np.interp(frames[gaps], frames[~gaps], column[~gaps])
    return values
