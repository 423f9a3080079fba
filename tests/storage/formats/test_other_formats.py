import numpy as np
import pytest

from kinegest.errors import FileError
from kinegest.skeleton import HandState, Joint, Take
from kinegest.storage.formats import read_recording, read_take, read_takes
from kinegest.storage.formats.grt import write_grt
from storage.samples import GRT, KINECT_ID, LNHG, NTU, same_points

NTU_NAME = "S001C002P003R001A023.skeleton"


@pytest.mark.parametrize(
    "text",
    [
        LNHG,
        LNHG.replace(",", ";").replace(".", ","),
        LNHG.replace(",0,1,", ",0.0,1.0,"),
        "\ufeffLetters,,\r\n\r\n" + LNHG.replace("2.1\n", "2.1,,,\r\n"),
    ],
    ids=["clean", "decimal commas", "codes with a point", "title and padding"],
)
def test_lnhg_rows_are_takes_of_the_left_hand(saved, text):
    takes = read_takes(saved(text))
    assert {label: list(map(len, group)) for label, group in takes.items()} == {
        "a": [2, 2],
        "nm": [3],
    }
    assert takes["a"][1].points[:, Joint.HAND_LEFT].tolist() == [[-0.1, 0.2, 2], [-0.3, 0.4, 2.1]]


def test_labelled_takes_stream_with_a_gap_between_them(saved):
    steps = np.diff(read_recording(saved(LNHG)).clock)
    assert (steps > 1).tolist() == [False, True, False, False, True, False]


def test_one_take_is_not_picked_from_several(saved):
    with pytest.raises(FileError, match="holds 3 takes"):
        read_take(saved(LNHG))
    assert len(read_take(saved(LNHG.splitlines()[1]))) == 3


@pytest.mark.parametrize("name", ["mouse.grt", "mouse.txt"])
def test_grt_keeps_its_units_and_its_origin(saved, name):
    takes = read_takes(saved(GRT, name))
    assert list(takes) == ["1", "7"]
    assert takes["1"][0].points[:, Joint.HAND_RIGHT, :2].tolist() == [[0, 0], [300, 20], [600, 40]]


def test_grt_ranges_and_its_class_of_no_gesture_are_passed_over(saved):
    text = GRT.replace("Ranges: 0", "Ranges: 1\n0 800\n0 600").replace("ClassID: 1", "ClassID: 0")
    assert list(read_takes(saved(text, "mouse.grt"))) == ["7"]


def test_grt_written_by_us_keeps_labels_and_joints_and_bridges_gaps(tmp_path):
    joints = [Joint.HEAD, Joint.FOOT_LEFT]
    points = np.arange(1.0, 19.0).reshape(3, 2, 3) / 4
    gapped = points.copy()
    gapped[1, 0] = np.nan
    labels = ["NumDimensions: 9", "é\n100%", "0"]
    write_grt(tmp_path / "t.grt", {label: [Take.of_joints(joints, gapped)] for label in labels})
    takes = read_takes(tmp_path / "t.grt")
    assert list(takes) == labels
    assert same_points(takes["0"][0], Take.of_joints(joints, points))


def test_grt_needs_a_joint_that_all_takes_have(tmp_path):
    takes = [Take.of_joints([joint], np.ones((2, 1, 3))) for joint in (Joint.HEAD, Joint.NECK)]
    with pytest.raises(FileError, match="no joint in common"):
        write_grt(tmp_path / "t.grt", {"nod": takes})


def test_ntu_keeps_bodies_ids_and_states(saved):
    first, empty, crowd = read_recording(saved(NTU, NTU_NAME)).frames()
    (body,) = first.bodies
    assert (body.id, body.hands) == (KINECT_ID, (HandState.OPEN, HandState.CLOSED))
    assert body.inferred == {Joint.SPINE_MID}
    assert np.isnan(body.points[Joint.SPINE_BASE]).all()
    assert body.points[Joint.HEAD].tolist() == [0.04, 0.5, 3]
    assert empty.bodies == ()
    assert (crowd.time, [body.id for body in crowd.bodies]) == (2 / 30, [5, KINECT_ID])


def test_ntu_takes_are_labelled_by_their_action_and_follow_one_person(saved):
    (take,) = read_takes(saved(NTU, NTU_NAME).parent)["A023"]
    assert take.points[2, Joint.HEAD, 2] == 3.1


REFUSALS = {
    "line 2: 8 values are not x, y and z": ("t.csv", LNHG.replace(",2.4", "")),
    "line 2: 'x' is not a plain number": ("t.csv", LNHG.replace("0.9", "x")),
    "line 4: a take must begin with a name": ("t.csv", LNHG + "Total,13,3,1,1,6,1,1,6\n"),
    "may be millimetres": ("t.csv", "a,0,1,100,200,2000,300,400,2100\n"),
    "is not UTF-8 text": ("t.csv", LNHG.replace("nm", "ñ").encode("cp1252")),
    "line 23: the file ends": ("t.grt", GRT.removesuffix("500\t400\n")),
    "line 17: expected 2 numbers": ("t.grt", GRT.replace("300", "3OO")),
    "follows all that was announced": ("t.grt", GRT.replace("Examples: 2", "Examples: 1")),
    "line 3: expected NumDimensions:": ("t.grt", GRT.replace("Two", "and " * 200_000)),
    "line 4: 5 dimensions": ("t.grt", GRT.replace("Dimensions: 2", "Dimensions: 5")),
    "frames, from 1 to 18,000": ("t.grt", GRT.replace("Length: 3", "Length: 99999999999")),
    "expected GRT_LABELLED_TIME_SERIES": ("t.grt", GRT.replace("TIME_SERIES_CLASS", "CLASS")),
    "where a number of bodies should be": (NTU_NAME, "4" + NTU[1:]),
    "line 4: expected the number of joints": (NTU_NAME, NTU.replace("\n25\n", "\n20\n")),
    "a take with no label": ("wave.skeleton", NTU),
}


@pytest.mark.parametrize("cause", REFUSALS)
def test_a_bad_file_is_refused_by_place_and_cause(saved, cause):
    name, content = REFUSALS[cause]
    with pytest.raises(FileError, match=name) as refusal:
        read_takes(saved(content, name))
    assert cause in str(refusal.value)


@pytest.mark.parametrize(("folder", "n_gestures", "n_takes"), [("lnhg", 36, 620), ("grt", 3, 45)])
def test_the_published_files_are_read_whole(real_data, folder, n_gestures, n_takes):
    takes = read_takes(real_data / folder)
    assert (len(takes), sum(map(len, takes.values()))) == (n_gestures, n_takes)
