"""Points are known by name in any tracker's spelling, and by number only if they have no name."""

import numpy as np
import pytest

from kinegest.errors import FileError
from kinegest.skeleton import Joint
from kinegest.storage.formats import read_take, read_takes

ARM = [Joint.SHOULDER_LEFT, Joint.SHOULDER_RIGHT, Joint.ELBOW_RIGHT, Joint.WRIST_RIGHT]
PLACES = np.array([[-200, 400, 2500], [200, 400, 2500], [250, 150, 2500], [250, 100, 2250]])
SPELLINGS = [
    "LShoulder RShoulder RElbow RWrist",
    "LSHO RSHO RELB RWRA RWRB",
    "Ann:LSHO Ann:RSHO Ann:RELB Ann:RWRB",
    "L.Acromium R.Acromium R.Elbow R.Wrist.Lat R.Wrist.Med",
    "shoulder_l shoulder_r elbow_r wrist_r",
    "L_shoulder_study r_shoulder_study r_lelbow_study r_lwrist_study r_melbow_study",
    "body_left_shoulder body_right_shoulder body_right_elbow body_right_wrist right_hand_wrist",
    "kp5_left_shoulder kp6_right_shoulder kp8_right_elbow kp10_right_wrist",
]


def rows(n_markers):
    cells = [*PLACES.flat, *[7] * 3 * (n_markers - len(PLACES))]
    return [[frame + 1, frame / 50, *cells] for frame in range(3)]


def trc(markers):
    """With markers of no use added, it has as many as a hand has points."""
    markers = [*markers, *(f"Extra{letter}" for letter in "ABCDEFGHIJKLMNOPQRSTU")][:21]
    lines = [
        ["PathFileType", 4, "(X/Y/Z)", "take.trc"],
        ["DataRate", "CameraRate", "NumFrames", "NumMarkers", "Units"],
        [50, 50, 3, 21, "mm"],
        ["Frame#", "Time", *(f"{marker}\t\t" for marker in markers)],
        ["", "", *(f"{axis}{n + 1}" for n in range(21) for axis in "XYZ")],
        [],
        *([*row, ""] for row in rows(21)),
    ]
    return "".join("\t".join(map(str, line)) + "\n" for line in lines)


def assert_arm(take):
    assert take.joints == tuple(ARM)
    np.testing.assert_array_equal(take.points[0, ARM], PLACES / 1000)
    assert take.times.tolist() == [0, 0.02, 0.04]


@pytest.mark.parametrize("names", SPELLINGS)
def test_names_are_known_in_a_trc_file_and_in_a_csv(saved, caplog, names):
    assert_arm(read_take(saved(trc(names.split()), "take.trc")))
    titles = ["frame", "time", *(f"{name}_{axis}" for name in names.split() for axis in "xyz")]
    lines = [",".join(map(str, row)) for row in [titles, *rows(len(names.split()))]]
    assert_arm(read_take(saved("\n".join(["# units: mm", *lines]))))
    assert not caplog.messages


def test_a_folder_may_hold_trc_files(saved, tmp_path):
    saved(trc(SPELLINGS[0].split()), "takes/wave/1.trc")
    assert_arm(read_takes(tmp_path / "takes")["wave"][0])


@pytest.mark.parametrize("markers", [[], [f"M{n}" for n in range(21)]], ids=["names", "numbers"])
def test_markers_that_are_unknown_are_not_guessed_from_their_count(saved, markers):
    with pytest.raises(FileError, match=r"line 4: no marker, from .* is a joint"):
        read_take(saved(trc(markers), "take.trc"))


def test_markers_with_no_known_wrist_get_a_warning(saved, caplog):
    read_take(saved(trc(["Head", "RadStyloid"]), "take.trc"))
    assert "no marker is known as a wrist" in caplog.text


@pytest.mark.parametrize("titles", ["landmark_id,landmark_name", "id,name"])
def test_a_name_beside_a_number_is_what_counts(saved, titles):
    names = [*(f"extra_{letter}" for letter in "abcdefghijklmnopq"), *SPELLINGS[0].split()]
    places = [*[[7, 7, 7]] * 17, *(PLACES / 1000)]
    lines = [
        ",".join(map(str, [frame / 50, n, name, *places[n]]))
        for frame in range(3)
        for n, name in enumerate(names)
    ]
    assert_arm(read_take(saved("\n".join([f"time,{titles},x,y,z", *lines]))))
