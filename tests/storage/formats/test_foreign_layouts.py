"""Tables as other tools write them give the clean file's frames, at once or after our advice."""

import gzip
import re

import numpy as np
import pytest

from kinegest.errors import FileError
from kinegest.skeleton import Joint
from kinegest.storage.formats import read_recording, read_take, read_takes
from kinegest.storage.formats.csv_header import STREAMED_NOTE
from kinegest.storage.formats.point_names import ORDERS
from storage.samples import CLEAN_CSV, CSV_POINTS, person

TIMES_MS = np.arange(30) * 40
POINTS = np.array([person(x=ms / 4000 + 0.3).points for ms in TIMES_MS]).round(3)
POINTS[POINTS == 0] = 0.001
NAMES = [joint.name.title().replace("_", "") for joint in Joint]
TITLES = [f"{name}_{axis}" for name in NAMES for axis in "XYZ"]
V1 = [Joint[name.upper()] for name in ORDERS[20][1]]


def table(*rows, separator=","):
    return "".join(f"{separator.join(map(str, row))}\n" for row in rows)


def wide(title="time", time=lambda ms: ms / 1000, separator=","):
    rows = ([time(ms), *points.flat] for ms, points in zip(TIMES_MS, POINTS, strict=True))
    return table([title, *TITLES], *rows, separator=separator)


def retitled(title):
    titles = [title(joint, axis) for joint in Joint for axis in "xyz"]
    return table(["time", *titles]) + wide().split("\n", 1)[1]


def side_first(joint):
    return re.sub("(.*)_(LEFT|RIGHT)", r"\2_\1", joint.name)


def long(header, cells, order=None):
    """A row for each joint, which begins with `cells(frame, joint)`."""
    pairs = sorted(((frame, joint) for frame in range(len(POINTS)) for joint in Joint), key=order)
    return f"{header}\n" + table(*([*cells(*pair), *POINTS[pair]] for pair in pairs))


def timed(frame, joint):
    return TIMES_MS[frame], NAMES[joint]


def clock(ms, start_s=43199):
    whole_s, ms = divmod(start_s * 1000 + ms, 1000)
    return f"{whole_s // 3600 % 24:02}:{whole_s // 60 % 60:02}:{whole_s % 60:02}.{ms:03}"


def two_rows(upper, lower, separator=","):
    rows = wide(separator=separator).split("\n", 1)[1]
    return table(upper, lower, separator=separator) + rows


def headerless(cells, separator=","):
    return table(*map(cells, TIMES_MS, POINTS), separator=separator)


def with_fourth(points, value):
    return [cell for point in points for cell in (*point, value)]


def in_millimetres(mark):
    rows = [
        [ms, *(f"{round(value * 1000):,}".replace(",", mark) for value in points.flat)]
        for ms, points in zip(TIMES_MS, POINTS, strict=True)
    ]
    return table(["time_ms", *(f"{title} (mm)" for title in TITLES)], *rows, separator=";")


def assert_clean(path, joints=tuple(Joint), has_times=True):
    take = read_take(path)
    assert set(take.joints) == set(joints)
    np.testing.assert_allclose(take.points[:, joints], POINTS[:, joints], atol=1e-12)
    if has_times:
        np.testing.assert_allclose(take.times - take.times[0], TIMES_MS / 1000, atol=1e-6)
    else:
        assert take.times is None


def refusal(path):
    with pytest.raises(FileError) as raised:
        read_recording(path)
    assert path.name in str(raised.value)
    return str(raised.value)


def with_advised_line(saved, text):
    advised = re.search("at the top of the file: (# .*)$", refusal(saved(text)))[1]
    return saved(f"{advised}\n{text}")


SPREAD = [cell for name in NAMES for cell in (name, "", "")]
AXES = [*"XYZ"] * len(NAMES)
SAME_AS_CLEAN = {
    "a row a joint": long("time_ms,JointType,X,Y,Z", timed),
    "joints under any title": long("time_ms,what,Position.X,Position.Y,Position.Z", timed),
    "sorted by joint": long("time_ms,joint,x,y,z", timed, order=lambda pair: pair[::-1]),
    "names in any case": long(
        "time_ms,joint,x,y,z", lambda f, j: (TIMES_MS[f], (NAMES[j], j.name, j.name.lower())[f % 3])
    ),
    "rows with frame and id": long(
        "frame,TrackingId,time_ms,joint,x,y,z", lambda f, j: (f, 7, *timed(f, j))
    ),
    "a time for each row": long(
        "time_ms,joint,x,y,z", lambda f, j: (TIMES_MS[f] + j / 100, f"JointType.{NAMES[j]}")
    ),
    "rows with clock times": long("When,joint,x,y,z", lambda f, j: (clock(TIMES_MS[f]), NAMES[j])),
    "rows set apart by spaces": long("time_ms,joint,x,y,z", timed).replace(",", " "),
    "another title, in seconds": wide("TimeSpan"),
    "another title, with a unit": wide("Zeit (ms)", int),
    "a unit in a word": wide("CaptureTimeMs", int),
    "a unit as the title": wide("Ticks", lambda ms: 638 * 10**15 // 10**6 + ms * 10**4),
    "a time of day": wide("time", clock),
    "a time of day under any title": wide("Hora", clock),
    "its form in the title": wide("Time (hh:mm:ss.fff)", clock),
    "past midnight": wide("time", lambda ms: clock(ms, 86399)),
    "a date": wide("timestamp", lambda ms: f"2030-01-01 {clock(ms)}000"),
    "ISO 8601": wide("timestamp", lambda ms: f"2030-01-01T{clock(ms)}+02:00"),
    "a date past midnight": wide(
        "time", lambda ms: f"{'31.12.2029' if ms < 1000 else '01.01.2030'} {clock(ms, 86399)}"
    ),
    "twelve hours": wide("time", lambda ms: f"1/2/2030 {clock(ms)} {'AM' if ms < 1000 else 'PM'}"),
    "minutes past the hour": wide("time", lambda ms: clock(ms)[3:]),
    "a colon before milliseconds": wide("time", lambda ms: clock(ms).replace(".", ":")),
    "a clock with a comma": wide("time", clock, ";").replace(".", ","),
    "two header rows": two_rows(["Time", *SPREAD], ["", *AXES], ";"),
    "the time in the lower row": two_rows(["", *SPREAD[:-2]], ["Time", *AXES]),
    "names repeated above": two_rows(["time", *np.repeat(NAMES, 3)], ["s", *AXES]),
    "names centred above": two_rows(["", "", *SPREAD[:-1]], ["Timestamp", *AXES], "\t"),
    "millimetres": in_millimetres(""),
    "the axis in brackets": retitled(lambda joint, axis: f"{joint.name} ({axis})"),
    "the axis first": retitled(lambda joint, axis: f"{axis}_{joint.name}"),
    "a prefix": retitled(lambda joint, axis: f"JOINT_{side_first(joint)}.{axis}"),
    "an Azure Kinect's names": wide().replace("SpineBase", "PELVIS").replace("Mid", "_NAVEL"),
    "a Nuitrack's names": wide().replace("SpineBase", "WAIST").replace("SpineMid", "TORSO"),
    "spaces and other columns": "".join(
        f"note {line}\n" for line in wide(separator=" ").splitlines()
    ),
}


@pytest.mark.parametrize("layout", SAME_AS_CLEAN)
def test_it_reads_as_the_clean_file_with_no_warning(saved, caplog, layout):
    assert_clean(saved(SAME_AS_CLEAN[layout]))
    assert not caplog.messages


def test_rows_of_joints_need_no_time(saved):
    assert_clean(saved(long("joint,x,y,z", lambda _, j: [NAMES[j]])), has_times=False)


def test_rows_of_joints_keep_people_and_states_apart(saved, caplog):
    rows = ["0,1,Head,1,1,1,Inferred", "0,2,Head,2,2,2,2", "0,1,Ear,9,9,9,2", "0,2,Neck,3,3,3,0"]
    text = "\n".join(["time,body_id,joint,x,y,z,state", *rows])
    (frame,) = read_recording(saved(text)).frames()
    assert [(b.id, b.inferred) for b in frame.bodies] == [(1, {Joint.HEAD}), (2, set())]
    assert [np.nansum(body.points) for body in frame.bodies] == [3, 6]
    assert "the rows of 'Ear' are skipped" in caplog.text


def test_a_nose_is_the_head_only_where_there_is_no_head(saved):
    rows = ["0,nose,1,1,1", "0,head,2,2,2", "0.04,nose,1,1,1", "0.04,head,3,3,3"]
    take = read_take(saved("\n".join(["time,joint,x,y,z", *rows])))
    assert take.points[:, Joint.HEAD, 0].tolist() == [2, 3]
    take = read_take(saved("\n".join(["time,joint,x,y,z", *rows[::2]])))
    assert take.points[:, Joint.HEAD, 0].tolist() == [1, 1]


def test_rows_of_joints_are_limited_by_their_bodies(saved, monkeypatch):
    for module in ("csv_table", "joint_rows"):
        monkeypatch.setattr(f"kinegest.storage.formats.{module}.MAX_RECORDING_ROWS", len(POINTS))
    text = SAME_AS_CLEAN["a row a joint"]
    assert_clean(saved(text))
    assert "limit of 30 bodies" in refusal(saved(f"{text}9999,Head,1,1,1\n"))


def two_people(title, first, second):
    rows = [
        [f, who, *(p + far).flat]
        for f, p in enumerate(POINTS)
        for who, far in ((first, 0), (second, 1))
    ]
    return table(["Frame", title, *TITLES], *rows)


@pytest.mark.parametrize("title", ["BodyIndex", "body_idx", "person", "User ID", "id"])
def test_people_are_kept_apart_under_any_usual_title(saved, caplog, title):
    assert_clean(path := saved(two_people(title, 0, 1)), has_times=False)
    assert {len(frame.bodies) for frame in read_recording(path).frames()} == {2}
    assert not caplog.messages


def test_people_under_another_title_get_a_warning_whose_advice_works(saved, caplog):
    read_recording(saved(text := two_people("Wer", 0, 1)))
    advised = re.search(r"repeat the number under 'Frame'.* named (\w+)", caplog.text)[1]
    assert_clean(saved(text.replace("Wer", advised)), has_times=False)


def test_an_id_that_counts_the_rows_is_no_person(saved):
    assert_clean(saved(wide("id", lambda ms: ms // 40)), has_times=False)


@pytest.mark.parametrize("title", ["L{n}_{axis}", "{axis}{m}", "landmark[{n}].{axis}"])
def test_numbered_landmarks_are_mediapipes_with_a_warning(saved, caplog, title):
    titles = [title.format(n=n, m=n + 1, axis=axis) for n in range(33) for axis in "xyzv"]
    take = read_take(saved(table(titles, np.repeat(np.arange(1, 34) / 10, 4))))
    found = take.points[0, [Joint.HEAD, Joint.SHOULDER_LEFT, Joint.WRIST_RIGHT, Joint.ANKLE_RIGHT]]
    assert found[:, 0].tolist() == [0.1, 1.2, 1.7, 2.9]
    assert "33 points of MediaPipe Pose" in caplog.text


def labelled(titles, cells, between=""):
    takes = [
        table(*([*cells(n, label, f), *p.flat] for f, p in enumerate(POINTS)))
        for n, label in enumerate(["wave", "wave", "", "push"])
    ]
    return table([*titles, *TITLES]) + between.join(takes)


def with_empty_row(text, after):
    lines = text.splitlines(keepends=True)
    return "".join([*lines[:after], "\n", *lines[after:]])


LABELLED = {
    "empty rows": labelled(["label"], lambda n, label, f: [label], "\n"),
    "numbered takes": labelled(["Trial", "Gesture"], lambda n, label, f: [n, label]),
    "a stray empty row": with_empty_row(labelled(["label"], lambda n, label, f: [label], "\n"), 2),
    "an empty row in a numbered take": with_empty_row(
        labelled(["take", "label"], lambda n, label, f: [n, label]), 3
    ),
    "the time starts again": labelled(["class", "time"], lambda n, label, f: [label, f / 30]),
    "the frames start again": labelled(["frame", "label"], lambda n, label, f: [f, label]),
    "a row a joint": "frame,label,joint,x,y,z\n"
    + "".join(
        long("", lambda f, j, label=label: (f, label, NAMES[j]))[1:]
        for label in ("wave", "wave", "push")
    ),
}


@pytest.mark.parametrize("layout", LABELLED)
def test_takes_in_one_file_are_split_by_their_labels(saved, layout):
    takes = read_takes(saved(LABELLED[layout]))
    assert {label: len(group) for label, group in takes.items()} == {"wave": 2, "push": 1}
    for take in (*takes["wave"], *takes["push"]):
        np.testing.assert_array_equal(take.points, POINTS)


def test_a_label_is_one_however_its_accents_are_stored(saved):
    text = LABELLED["numbered takes"].replace("wave", "lev\u00e9").replace("\u00e9", "e\u0301", 1)
    assert [len(group) for group in read_takes(saved(text)).values()] == [2, 1]


def test_one_mistyped_label_makes_no_gesture_of_its_own(saved):
    with pytest.raises(FileError, match="line 2: this row alone would be a take of 'wvae'"):
        read_takes(saved(LABELLED["numbered takes"].replace("wave", "wvae", 1)))
    poses = "label,x,y,z\nup,1,2,1\ndown,1,1,1\n"
    assert list(read_takes(saved(poses))) == ["up", "down"]


def test_too_many_takes_are_refused_before_any_is_made(saved, monkeypatch):
    monkeypatch.delattr("kinegest.storage.formats.csv_reader._recording")
    with pytest.raises(FileError, match="limit of 10,000 takes"):
        read_takes(saved("label,x,y,z\n" + "a,1,1,1\nb,1,1,1\n" * 5001))


def test_a_packed_file_reads_as_the_clean_one_within_the_limit(saved, monkeypatch):
    packed = gzip.compress(wide().encode())
    assert_clean(path := saved(packed, "take.csv.gz"))
    assert "cannot be unpacked" in refusal(saved(packed[:-20], "cut.csv.gz"))
    monkeypatch.setattr("kinegest.storage.files.MAX_FILE_BYTES", len(packed))
    assert "unpacks to more than the limit" in refusal(path)


@pytest.mark.parametrize("row", ["\n", "1,1,1\n"])
def test_a_small_packed_file_cannot_hold_millions_of_rows(saved, row):
    text = "index_tip_x,index_tip_y,index_tip_z\n" + row * 3_000_000
    assert "for a file of its size" in refusal(saved(gzip.compress(text.encode()), "take.csv.gz"))


def test_blank_lines_count_towards_a_limit(saved):
    assert "limit of 10,000,000 lines" in refusal(saved(CLEAN_CSV + "\n" * 10**7))


def test_one_pasted_line_names_both_units(saved):
    text = in_millimetres("").replace(" (mm)", "").replace("time_ms", "timestamp")
    assert_clean(with_advised_line(saved, text))


def test_real_files_of_an_azure_kinect_read_after_one_pasted_line(saved, real_data):
    for path, n_frames in zip(sorted(real_data.glob("azure/*.gz")), (386, 444, 686), strict=True):
        text = gzip.decompress(path.read_bytes()).decode()
        take = read_take(with_advised_line(saved, text), upside_down=True)
        assert (len(take), take.joints) == (n_frames, tuple(Joint))
        assert np.median(np.diff(take.times)) == pytest.approx(1 / 30, rel=0.01)
        assert 1.5 < np.median(take.points[..., 2]) < 3.5


@pytest.mark.parametrize("first", [0, 1])
def test_numbered_joints_are_the_sdks_with_a_warning(saved, caplog, first):
    assert_clean(saved(long("time_ms,joint_id,x,y,z", lambda f, j: (TIMES_MS[f], j + first))))
    assert "order of its SDK" in caplog.text


@pytest.mark.parametrize("text", ["HandLeft,,\nX,Y,Z\n1,2,3\n", "hand,x,y,z\nLeft,1,2,3\n"])
def test_one_named_joint_is_not_taken_for_the_right_hand(saved, text):
    assert read_take(saved(text)).joints == (Joint.HAND_LEFT,)


@pytest.mark.parametrize(
    ("text", "title"),
    [
        (wide("TimeSpan", lambda ms: 17 * 10**11 + ms), "TimeSpan"),
        (wide("RecordedTime", lambda ms: ms * 1000), "RecordedTime"),
        (wide("RelativeTime", lambda ms: ms * 10**4), "RelativeTime"),
        (long("Time,JointType,X,Y,Z", timed), "Time"),
    ],
    ids=["since 1970", "microseconds", "ticks", "a row a joint"],
)
def test_naming_the_time_as_advised_works(saved, text, title):
    message = refusal(saved(text))
    assert repr(title) in message
    assert_clean(with_advised_line(saved, text))


def test_frame_numbers_under_time_are_renamed_as_advised(saved):
    text = wide("time", lambda ms: ms // 40)
    assert "Name that column frame" in refusal(saved(text))
    assert_clean(saved(text.replace("time", "frame")), has_times=False)


@pytest.mark.parametrize(("title", "time"), [("T0", int), ("StartTime", lambda ms: "noon")])
def test_a_column_that_may_be_the_time_is_named(saved, caplog, title, time):
    assert_clean(saved(wide(title, time)), has_times=False)
    assert f"{title!r} may be the time" in caplog.text
    assert_clean(saved(wide(re.search(r"or (time_\w+)", caplog.text)[1], int)))


@pytest.mark.parametrize(
    ("text", "doubt"),
    [
        (wide("time", lambda ms: clock(ms)[:8]), "most rows repeat the time under 'time'"),
        (wide("time", lambda ms: 47484.5 + ms / 864e5), "no sensor's pace"),
        (wide("time_ms", lambda ms: ms * 10**4), "no sensor's pace"),
    ],
    ids=["whole seconds", "a spreadsheet's days", "the wrong unit"],
)
def test_times_that_are_no_sensors_get_a_warning(saved, caplog, text, doubt):
    read_recording(saved(text))
    assert doubt in caplog.text


HEADERLESS = {
    "ticks and states": headerless(lambda ms, p: [5 * 10**10 + ms * 10**4, *with_fourth(p, 2)]),
    "confidences": headerless(lambda ms, p: [ms, *with_fourth(p, 1)], "\t"),
    "a count first": headerless(lambda ms, p: [ms // 40, ms / 1000, *p.flat], " "),
    "the time last": headerless(lambda ms, p: [*p.flat, ms, ""], ";").replace(".", ","),
    "clock times": headerless(lambda ms, p: [clock(ms), *p.flat]),
    "titles of no use": "Take 3\n\n" + wide().replace("_", "_q"),
}


@pytest.mark.parametrize("layout", HEADERLESS)
def test_the_line_advised_for_a_table_with_no_header_works(saved, layout):
    assert_clean(with_advised_line(saved, HEADERLESS[layout]))


def test_the_advised_line_fits_a_kinect_v1_and_one_point(saved):
    text = headerless(lambda ms, p: p[V1].flat)
    assert_clean(with_advised_line(saved, text), V1, has_times=False)
    text = headerless(lambda ms, p: [ms, *p[Joint.HAND_RIGHT]])
    assert_clean(with_advised_line(saved, text), [Joint.HAND_RIGHT])


def test_the_advice_for_a_table_of_no_known_width_works(saved):
    text = headerless(lambda ms, p: [ms / 1000, *p[Joint.HAND_RIGHT], 5, 6])
    message = refusal(saved(text))
    assert "table of 6 columns" in message
    example = re.search(r"as in (\S+)\.", message)[1]
    assert "give each column one title" in refusal(saved(f"{example}\n{text}"))
    assert_clean(saved(f"{example},a,b\n{text}"), [Joint.HAND_RIGHT])


MENDED_BY_ADVICE = {
    "in a column named joint": (
        long("time_ms,x,y,z", lambda f, j: [TIMES_MS[f]]),
        SAME_AS_CLEAN["a row a joint"],
    ),
    "nothing says which joint a row is": (
        long("frame,x,y,z", lambda f, j: [f]),
        long("frame,time_ms,joint,x,y,z", lambda f, j: (f, *timed(f, j))),
    ),
    "Write names such as hand_right": (
        long("time_ms,joint,x,y,z", lambda f, j: (TIMES_MS[f], f"j{j + 40}")),
        long("time_ms,joint,x,y,z", lambda f, j: (TIMES_MS[f], j.name.lower())),
    ),
    "each frame a time of its own": (
        long("time_ms,joint,x,y,z", lambda f, j: timed(f // 2 * 2, j)),
        SAME_AS_CLEAN["a row a joint"],
    ),
    "in a column named frame": (
        long("joint,x,y,z", lambda f, j: [NAMES[j]], lambda pair: pair[::-1]),
        long("frame,time_ms,joint,x,y,z", lambda f, j: (f, *timed(f, j)), lambda p: p[::-1]),
    ),
    "above its x": (
        two_rows([], ["time", *AXES]),
        two_rows(["", *SPREAD], ["time", *AXES]),
    ),
    "the dot in '2.5": (in_millimetres("."), in_millimetres("")),
    "the comma in '2,5": (in_millimetres(","), in_millimetres("")),
    "has a thousands separator": (in_millimetres(" "), in_millimetres("")),
    "the dot in '1.000' ms": (
        wide("time_ms", lambda ms: f"{ms:_}".replace("_", ".")),
        wide("time_ms", int),
    ),
    "save the file with semicolons": (
        wide().replace(".", ","),
        wide(separator=";").replace(".", ","),
    ),
    "or clock times such as": (wide("time", lambda ms: f"PT{ms}S"), wide("time", clock)),
    "this is JSON": ('\ufeff[\n {"joints": [{"x": 1, "y": 2, "z": 3}]}]', wide()),
    "this is XML": ('<?xml version="1.0"?>\n<frames/>', wide()),
    "UTF-16": (wide().encode("utf-16"), wide().encode("utf-8-sig")),
}


@pytest.mark.parametrize("advice", MENDED_BY_ADVICE)
def test_a_refusal_names_the_layout_and_its_advice_works(saved, advice):
    refused, mended = MENDED_BY_ADVICE[advice]
    assert advice in refusal(saved(refused))
    assert_clean(saved(mended))


def test_millimetres_with_three_decimals_are_no_thousands(saved):
    take = read_take(saved("# units: mm\nx;y;z\n2,506;250,125;2000,5\n"))
    assert take.points[0, Joint.HAND_RIGHT] == pytest.approx([0.002506, 0.250125, 2.0005])


def test_one_point_delivered_twice_is_still_the_right_hand(saved):
    rows = [row for row in CLEAN_CSV.splitlines()[1:] for _ in range(2)]
    take = read_take(saved("\n".join(["t,x,y,z", *rows])))
    assert take.points[::2, Joint.HAND_RIGHT].tolist() == CSV_POINTS


@pytest.mark.parametrize("torn", ["0.12,0.5", "0.12,0.5,0.5,2.5", "-", "\0" * 2000])
def test_the_torn_last_row_of_a_recorder_is_left_out_with_a_warning(saved, caplog, torn):
    recording = read_recording(saved(f"# {STREAMED_NOTE}\n# {'-' * 1000}\n{CLEAN_CSV}{torn}"))
    assert recording.points[:, Joint.HAND_RIGHT].tolist() == CSV_POINTS
    (warning,) = caplog.messages
    assert "take.csv, line 7: the recording was cut off" in warning


def test_other_files_keep_a_last_row_with_no_line_end(saved, caplog):
    assert len(read_recording(saved(CLEAN_CSV.rstrip()))) == 3
    assert len(read_recording(saved(f"# {STREAMED_NOTE}\n{CLEAN_CSV}"))) == 3
    assert not caplog.messages
