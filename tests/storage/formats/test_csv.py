import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays

from kinegest.errors import FileError
from kinegest.limits import MAX_LINE_LENGTH, MAX_TAKE_FRAMES
from kinegest.skeleton import Frame, HandState, Joint, Take
from kinegest.storage.formats import (
    read_recording,
    read_take,
    take_from_csv,
    take_to_csv,
    write_recording,
    write_take,
)
from kinegest.storage.recording import Recording
from storage.samples import CLEAN_CSV, CSV_POINTS, CSV_TIMES, KINECT_ID, person, same_points

HEADER, ROWS = CLEAN_CSV.split("\n", 1)
MILLI_ROWS = "0,-125,250,2000\n40,500,375,2250\n80,625,500,2500\n"


def each_line(change):
    return "".join(f"{change(line)}\n" for line in CLEAN_CSV.splitlines())


SAME_AS_CLEAN = {
    "clean": CLEAN_CSV,
    "semicolons and decimal commas": CLEAN_CSV.replace(",", ";").replace(".", ","),
    "quoted decimal commas": each_line(
        lambda line: ",".join(f'"{cell.replace(".", ",")}"' for cell in line.split(","))
    ),
    "tabs": CLEAN_CSV.replace(",", "\t"),
    "spaces": CLEAN_CSV.replace(",", "  "),
    "spaces after commas": CLEAN_CSV.replace(",", ", "),
    "byte-order mark": f"\ufeff{CLEAN_CSV}",
    "Windows line ends": CLEAN_CSV.replace("\n", "\r\n"),
    "old Mac line ends": CLEAN_CSV.replace("\n", "\r"),
    "title": f"sep=,\nWave, x and y, by Zoë,,\n\n{CLEAN_CSV}",
    "title in another encoding": f"Zoë\n{CLEAN_CSV}".encode("cp1252"),
    "comments": f"# columns: time, hand_left_x, hand_left_y\n{CLEAN_CSV}# the end\n",
    "header as NumPy writes it": f"# {CLEAN_CSV}",
    "version": f"# version: 1\n{CLEAN_CSV}",
    "empty rows": each_line(lambda line: f"{line}\n,,,\n  \n-,-,-,-"),
    "trailing separators": each_line(lambda line: f"{line},"),
    "extra columns": each_line(lambda line: f'"a, note",{line},more'),
    "another order": each_line(lambda line: ",".join(reversed(line.split(",")))),
    "typeset minus": CLEAN_CSV.replace("-", "\N{MINUS SIGN}"),
    "SDK names": f"Time,HandRight.X,HandRight.Y,HandRight.Z\n{ROWS}",
    "words": f"Timestamp (s),Right Hand X (m),Right Hand Y (m),Right Hand Z (m)\n{ROWS}",
    "one bare point": f"t,x,y,z\n{ROWS}",
    "units in titles": f"time_ms,hand_right_x_mm,hand_right_y_mm,HandRight.Z [mm]\n{MILLI_ROWS}",
    "units on a line": f"# units: mm, ms\n{HEADER}\n{MILLI_ROWS}",
    "units in a row": f"{HEADER}\n(ms),mm,mm,mm\n{MILLI_ROWS}",
}


@pytest.mark.parametrize("variant", SAME_AS_CLEAN)
def test_a_file_as_people_save_it_reads_like_a_clean_one(saved, variant):
    take = read_take(saved(SAME_AS_CLEAN[variant]))
    assert take.joints == (Joint.HAND_RIGHT,)
    assert take.points[:, Joint.HAND_RIGHT].tolist() == CSV_POINTS
    assert take.times.tolist() == CSV_TIMES


REFUSALS = {
    "the file is empty": " \n",
    "no rows below the header": HEADER,
    "no header names a joint": ROWS,
    "Save it as CSV UTF-8": CLEAN_CSV.encode("utf-16"),
    "line 1: no column hand_right_z": CLEAN_CSV.replace("hand_right_z", "hand_rihgt_z"),
    "are both hand_right_x": CLEAN_CSV.replace("time", "HandRight.X"),
    "line 3: 'about 1' under 'hand_right_y'": CLEAN_CSV.replace("0.375", "about 1"),
    "line 4: expected 4 values, found 3": CLEAN_CSV.removesuffix(",2.5\n"),
    "line 2: expected 4 values, found 8": CLEAN_CSV.replace(".", ","),
    "line 3: no usable time": CLEAN_CSV.replace("0.04", ""),
    "'hand_right_z' is empty": f"{HEADER}\n0,1,1,\n0.1,2,2,\n",
    "may be millimetres": f"{HEADER.replace('time', 'time_ms')}\n{MILLI_ROWS}",
    "may be milliseconds": f"# units: mm\n{HEADER}\n{MILLI_ROWS}",
    "may mark thousands": '# units: mm\nx,y,z\n-125,250,"2,000"\n',
    "the unit of 'time (min)' is unknown": CLEAN_CSV.replace("time", "time (min)"),
    "Sort the rows by time": "\n".join([HEADER, *reversed(ROWS.splitlines())]),
    "time runs backwards after 0.08 s": CLEAN_CSV + ROWS,
    "every row has the same time": CLEAN_CSV.replace("0.04", "0").replace("0.08", "0"),
    "no joint is tracked": f"{HEADER}\n0,,,\n0.1,0,0,0\n",
    "Update Kinegest": f"# version: 2\n{CLEAN_CSV}",
    "line 2: '-1' is no body id": "body_id,x,y,z\n-1,1,1,1\n",
    "line 3: two bodies have the id": "time,body_id,x,y,z\n0,7.2E+16,1,1,1\n0,7.2E+16,2,1,1\n",
    "line 2: 9 is no hand_left_state": "x,y,z,hand_left_state\n1,1,1,9\n",
    "unclosed quote": f'{CLEAN_CSV}"' + ROWS * 5000,
    "longer than the limit": CLEAN_CSV + "1" * MAX_LINE_LENGTH,
    "limit of 18,000 frames in a take": "x,y,z\n" + "1,1,1\n" * (MAX_TAKE_FRAMES + 1),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_bad_file_is_refused_in_one_line_that_names_the_cause(saved, cause):
    with pytest.raises(FileError) as refusal:
        read_take(saved(REFUSALS[cause]))
    assert cause in str(refusal.value)
    assert "take.csv" in str(refusal.value)
    assert "\n" not in str(refusal.value)


@pytest.mark.parametrize(
    ("times", "cause"), [("000", "the same time"), ("210", "backwards after 2 s")]
)
def test_a_recording_with_ids_needs_times_in_order_too(saved, times, cause):
    text = "time_s,body_id,x,y,z\n" + "".join(f"{time},5,1,1,1\n" for time in times)
    with pytest.raises(FileError, match=cause):
        read_recording(saved(text))


def test_too_many_rows_are_refused(saved, monkeypatch):
    monkeypatch.setattr("kinegest.storage.formats.csv_table.MAX_RECORDING_ROWS", 2)
    with pytest.raises(FileError, match="line 4: past the limit of 2 rows"):
        read_recording(saved(CLEAN_CSV))


def test_a_missing_file_and_a_folder_are_told_apart(tmp_path):
    with pytest.raises(FileError, match="cannot be read"):
        read_take(tmp_path / "absent.csv")
    with pytest.raises(FileError, match="is a folder"):
        read_take(tmp_path)


@pytest.mark.parametrize("cells", [",,", "NaN,1,1", "inf,1,1", "0,0,0", "#N/A,n/a,NA", "1,,1"])
def test_a_joint_with_no_position_is_untracked(saved, cells):
    take = read_take(saved(CLEAN_CSV.replace("0.5,0.375,2.25", cells)))
    assert take.tracked[:, Joint.HAND_RIGHT].tolist() == [True, False, True]


def test_states_may_be_words(saved):
    header = "Head.X,Head.Y,Head.Z,Head.State,HandLeft.State"
    text = f"{header}\n1,1,1,Inferred,Tracked\n2,1,1,NotTracked,\n"
    first, second = read_recording(saved(text)).frames()
    assert first.bodies[0].inferred == {Joint.HEAD}
    assert first.bodies[0].hands[0] == HandState.UNKNOWN
    assert second.bodies == ()


def test_a_recording_keeps_every_body_with_its_id_and_states(tmp_path):
    user = person(KINECT_ID, hands=(HandState.OPEN, HandState.LASSO))
    other = person(KINECT_ID + 1, x=1, inferred=frozenset({Joint.FOOT_LEFT}))
    crowds = [(user,), (), (other, user), (other, user), (), (person(2**64 - 1),), (person(0),)]
    frames = list(map(Frame, [0.1, 0.2, 0.3, 0.3, 0.3, 0.4, 0.05], crowds))
    write_recording(tmp_path / "session.csv", Recording.of_frames(frames))
    recording = read_recording(tmp_path / "session.csv")

    assert recording.duration_s == pytest.approx(0.3)
    assert recording.joints == tuple(Joint)
    for written, read in zip(frames, recording.frames(), strict=True):
        assert read.time == written.time
        for before, after in zip(written.bodies, read.bodies, strict=True):
            assert (after.id, after.hands) == (before.id, before.hands)
            assert after.inferred == before.inferred
            assert same_points(before, after)


def test_the_take_of_a_recording_follows_the_person_in_control():
    user, nearer = person(1), person(2, z=1.5)
    take = Recording.of_frames(
        map(Frame, [0, 0.1, 0.2], [(user,), (nearer, user), (nearer,)])
    ).take()
    assert np.array_equal(take.points[1], user.points)
    assert not take.tracked[2].any()


@given(
    points=arrays(np.float64, (4, 2, 3), elements=st.floats()),
    steps=st.none() | arrays(np.float64, 4, elements=st.floats(-1e3, 1e3)),
    comment=st.text(),
)
def test_any_take_reads_back_exactly(points, steps, comment):
    times = None if steps is None else steps.cumsum()
    take = Take.of_joints([Joint.HEAD, Joint.HAND_LEFT], points, times)
    read = take_from_csv(take_to_csv(take, comment), "take")
    assert same_points(read, take)
    assert np.array_equal(read.times, times)


def test_a_comment_cannot_become_a_formula(saved, tmp_path):
    write_take(tmp_path / "out.csv", read_take(saved(CLEAN_CSV)), comment="a,=1\n=2;=3")
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == f"# a =1\n# =2 =3\n{CLEAN_CSV}"


def test_a_real_session_reads_as_numpy_reads_it(real_data):
    path = real_data / "stories" / "a1.csv"
    table = np.genfromtxt(path, delimiter=",", names=True, encoding="utf-8")
    take = read_recording(path).take()
    assert np.array_equal(take.times, table["time"])
    assert np.array_equal(take.points[:, Joint.HEAD, 1], table["head_y"], equal_nan=True)
