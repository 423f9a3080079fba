"""Fingers and the rig in files, in our layout and in MediaPipe's."""

import re

import numpy as np
import pytest

from kinegest.errors import FileError
from kinegest.rig import BODY, BODY_WITH_FINGERS, HANDS, SIDES, UNSTATED, Finger, Rig
from kinegest.skeleton import Body, Frame, Joint, Take
from kinegest.storage.formats import read_recording, read_take, take_from_csv, take_to_csv
from kinegest.storage.formats.csv_stream import RecordingWriter
from storage.samples import CLEAN_CSV, person

FINGERS = np.random.default_rng(0).uniform(0.1, 0.3, (8, 2, 21, 3)).round(4)
TIMES = np.arange(8) / 25
NOBODY = np.full((8, 25, 3), np.nan)
OURS = [point.name.lower() for point in Finger]
MEDIAPIPES = [re.sub("(INDEX|MIDDLE|RING)", r"\1_FINGER", point.name) for point in Finger]


def table(titles, rows):
    return "".join(f"{','.join(map(str, row))}\n" for row in [titles, *rows])


def both_hands(title, names):
    titles = [title.format(side=s, name=n, axis=a) for s in SIDES for n in names for a in "xyz"]
    return table(["time", *titles], ([t, *f.flat] for t, f in zip(TIMES, FINGERS, strict=True)))


def a_row_a_hand(title, names):
    titles = [title.format(name=name, axis=axis) for name in names for axis in "xyz"]
    rows = ([TIMES[f], SIDES[s].title(), *FINGERS[f, s].flat] for f, s in np.ndindex(8, 2))
    return table(["time", "handedness", *titles], rows)


def a_row_a_point(names):
    rows = ([TIMES[f], SIDES[s], names[p], *FINGERS[f, s, p]] for f, s, p in np.ndindex(8, 2, 21))
    return table(["time", "hand", "landmark", *"xyz"], rows)


LAYOUTS = {
    "ours": both_hands("{name}_{side}_{axis}", OURS),
    "the side first": both_hands("{side}_{name}.{axis}", MEDIAPIPES),
    "as Holistic names them": both_hands("{side}_hand_{name}_{axis}", MEDIAPIPES),
    "numbered": both_hands("{side}_hand_{name}_{axis}", range(21)),
    "a row a hand": a_row_a_hand("{name}_{axis}", MEDIAPIPES),
    "a row a hand, numbered": a_row_a_hand("{axis}{name}", range(21)),
    "a row a point": a_row_a_point([f"HandLandmark.{name}" for name in MEDIAPIPES]),
    "a row a point, numbered": a_row_a_point(range(21)),
    "a row a point, as pandas numbers them": a_row_a_point(np.arange(21.0)),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_hands_alone_are_a_person(saved, layout):
    take = read_take(saved(LAYOUTS[layout]))
    np.testing.assert_array_equal(take.fingers, FINGERS)
    np.testing.assert_array_equal(take.times, TIMES)
    assert take.rig == HANDS
    assert set(take.joints) == {j for j in Joint if re.fullmatch("(WRIST|HAND)_[A-Z]+", j.name)}


def test_a_hand_with_no_side_is_the_right_one_with_a_header_or_the_advised_line(saved):
    titles = [f"{name}_{axis}" for name in MEDIAPIPES for axis in "xyz"]
    text = table(["time", *titles], ([t, *f[1].flat] for t, f in zip(TIMES, FINGERS, strict=True)))
    rows = text.split("\n", 1)[1]
    with pytest.raises(FileError) as refusal:
        read_take(saved(rows))
    for mended in (text, f"{re.search('# .*', str(refusal.value))[0]}\n{rows}"):
        fingers = read_take(saved(mended)).fingers
        np.testing.assert_array_equal(fingers[:, 1], FINGERS[:, 1])
        assert np.isnan(fingers[:, 0]).all()


def test_a_hand_that_is_neither_left_nor_right_is_refused(saved):
    with pytest.raises(FileError, match="line 2: 'Links' is no hand"):
        read_take(saved(LAYOUTS["a row a hand"].replace("Left", "Links")))


STANDING = np.array([person().points] * 8)
TAKES = {
    "unstated": Take(STANDING, TIMES),
    "body": Take(STANDING, TIMES, rig=BODY),
    "numbers": Take(STANDING, TIMES, rig=Rig.of_numbers(75)),
    "hands": Take(NOBODY, TIMES, FINGERS),
    "body with fingers": Take(STANDING, TIMES, FINGERS),
    "no hand in view": Take(STANDING, TIMES, rig=BODY_WITH_FINGERS),
}


def streamed(path, frames):
    writer = RecordingWriter(path)
    for frame in frames:
        writer.add(frame)
    writer.close()
    return read_recording(path)


@pytest.mark.parametrize("kind", TAKES)
def test_both_writers_keep_the_fingers_and_the_rig(tmp_path, caplog, kind):
    take = TAKES[kind]
    recording = streamed(tmp_path / "s.csv", take.frames())
    replayed = Take.of_bodies((frame.time, *frame.bodies) for frame in recording.frames())
    for read in (take_from_csv(take_to_csv(take), "take"), recording.take(), replayed):
        assert read.rig == take.rig
        np.testing.assert_array_equal(read.points, take.points)
        np.testing.assert_array_equal(read.fingers, take.fingers)
    assert not caplog.messages


def test_fingers_that_come_late_are_recorded(tmp_path):
    late = Body(STANDING[0], fingers=FINGERS[0])
    frames = [Frame(0.0, (Body(STANDING[0], rig=BODY),)), Frame(0.1, (late,))]
    recording = streamed(tmp_path / "s.csv", frames)
    assert recording.rig == BODY_WITH_FINGERS
    np.testing.assert_array_equal(recording.fingers[1], late.fingers)


def test_an_older_comment_on_a_rig_is_skipped(saved, caplog):
    assert read_take(saved(f"# rig: tripod by the door\n{CLEAN_CSV}")).rig == UNSTATED
    assert "line 1: skipped" in caplog.text


def test_the_mirror_swaps_the_hands(saved):
    take = read_take(saved(LAYOUTS["ours"]), mirror=True)
    np.testing.assert_array_equal(take.fingers, FINGERS[:, ::-1] * (-1, 1, 1))


@pytest.mark.parametrize("layout", ["a row a hand", "a row a point, numbered"])
def test_a_frame_with_two_left_hands_is_left_out(saved, caplog, layout):
    text = re.sub(r"(?m)^0\.04,right", "0.04,left", LAYOUTS[layout].lower())
    fingers = read_take(saved(text)).fingers
    assert np.isnan(fingers[1]).all()
    np.testing.assert_array_equal(np.delete(fingers, 1, 0), np.delete(FINGERS, 1, 0))
    assert "'left' has two rows in one frame" in caplog.text


def test_rows_with_fingers_have_a_limit_of_their_own(saved, monkeypatch):
    monkeypatch.setattr("kinegest.storage.formats.csv_reader.MAX_FINGER_ROWS", 7)
    with pytest.raises(FileError, match="limit of 7 rows with fingers"):
        read_recording(saved(LAYOUTS["ours"]))
