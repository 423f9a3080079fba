"""Cameras by name, against stand-ins for the lister and for OpenCV."""

import sys
from types import SimpleNamespace

import pytest

from kinegest.sources.cameras import list_cameras, plugged_in_cameras
from kinegest.sources.webcam import shots


@pytest.fixture
def plugged(monkeypatch):
    """The names of the cameras, in the order of their numbers."""
    names = []

    def listed(_):
        return [SimpleNamespace(index=index, name=name) for index, name in enumerate(names)][::-1]

    lister = SimpleNamespace(enumerate_cameras=listed)
    monkeypatch.setitem(sys.modules, "cv2_enumerate_cameras", lister)
    monkeypatch.setattr(shots, "RETRY_S", 0)
    return names


def test_cameras_of_one_make_get_names_of_their_own(plugged):
    plugged += ["Cam", "Lid\ncamera", "Cam"]
    assert [each.name for each in plugged_in_cameras()] == ["Cam", "Lid camera", "Cam (2)"]


def test_a_camera_is_found_again_by_name_and_each_fault_is_told_apart(plugged, monkeypatch):
    busy = []

    def opened(number):
        name = plugged[number % 100]
        return SimpleNamespace(
            grab=lambda: name in plugged and not busy,
            retrieve=lambda: (True, name),
            release=lambda: None,
        )

    monkeypatch.setattr(shots, "_open_camera", opened)
    taken, seen = shots.camera_shots("name=USB"), []
    for plugged[:], busy[:] in [
        (["Lid"], []),
        (["Lid", "USB"], ["a call"]),
        (["Lid", "USB"], []),
        (["Lid"], []),
        (["USB", "Lid"], []),
    ]:
        shot = next(taken)
        seen.append(shot.decode() if isinstance(shot, shots.Shot) else f"{shot.state} {shot.code}")
    absent, blocked = "no sensor camera-absent", "no sensor camera-busy"
    assert seen == [absent, blocked, "USB", "lost camera-absent", "USB"]


def test_listing_keeps_opencv_out_of_this_process():
    assert all(camera.spec.startswith("webcam:name=") for camera in list_cameras())
    assert "cv2" not in sys.modules
