"""The settings of an orientation give back the frames of a clean file or feed."""

from dataclasses import replace
from itertools import permutations, product

import numpy as np
import pytest

from kinegest import (
    load_model,
    open_source,
    read_take,
    read_takes,
    save_model,
    train,
)
from kinegest.orientation import AS_GIVEN, OPPOSITES, AxesWatch, Reorienter, warn_of_axes
from kinegest.skeleton import Body, Frame, HandState, Joint, Take
from kinegest.sources import opening
from kinegest.sources.capture import Capture
from kinegest.sources.hints import UPSIDE_DOWN, hints
from kinegest.sources.replay import ReplaySource
from kinegest.storage.formats import read_recording, write_recording, write_take, write_takes
from kinegest.storage.recording import Recording
from kinegest.synthetic import gesture_take
from kinegest_app.cli import COMMANDS
from movements import gesture
from storage.samples import person, read_frames, same_points

N_FRAMES = 90
BODY = person(5, x=0.4, hand_up=True, hands=(HandState.OPEN, HandState.CLOSED))
BODY = replace(BODY, inferred=frozenset({Joint.FOOT_LEFT}))


def scaled(body, *signs):
    return replace(body, points=body.points * signs)


def turned(body, order, signs):
    return replace(body, points=body.points[:, order] * signs)


def mirrored(body):
    inferred = frozenset(joint.opposite for joint in body.inferred)
    return Body(body.points[OPPOSITES] * (-1, 1, 1), body.id, body.hands[::-1], inferred)


FAULTS = {
    "a mirrored camera": (mirrored(BODY), {"mirror": True}),
    "x alone reversed": (scaled(BODY, -1, 1, 1), {"mirror": True}),
    "a picture's axes": (scaled(BODY, -1, -1, 1), {"upside_down": True}),
    "y alone reversed": (scaled(BODY, 1, -1, 1), {"upside_down": True}),
    "a sensor on its side": (turned(BODY, [1, 0, 2], (-1, 1, 1)), {"axes": "down-right-away"}),
    "z up, in any spelling": (turned(BODY, [0, 2, 1], (1, 1, 1)), {"axes": "Right, away, up"}),
    "a mirrored picture": (
        scaled(mirrored(BODY), -1, -1, 1),
        {"mirror": True, "upside_down": True},
    ),
}


def recording_of(body):
    return Recording.of_frames(Frame(index / 30, (body,)) for index in range(N_FRAMES))


def assert_mended(frames):
    assert len(frames) == N_FRAMES
    for (body,) in (frame.bodies for frame in frames):
        assert same_points(body, BODY)
        assert (body.id, body.hands, body.inferred) == (BODY.id, BODY.hands, BODY.inferred)


@pytest.fixture
def feed(monkeypatch):
    """Register a live source, as a new driver would be, that shows one body."""

    def register(body):
        source = ReplaySource(recording_of(body), speed=np.inf)
        source.live = True
        monkeypatch.setattr("kinegest.sources.replay.Feed", lambda: source, raising=False)
        monkeypatch.setitem(opening.SOURCES, "feed", opening.SourceKind("replay:Feed", "Feed"))
        return "feed"

    return register


@pytest.mark.parametrize("fault", FAULTS)
def test_the_settings_mend_a_file_a_replay_and_a_feed(tmp_path, caplog, feed, fault):
    body, settings = FAULTS[fault]
    path = tmp_path / "wave" / "1.csv"
    write_recording(path, recording_of(body))
    assert_mended(list(read_recording(path, **settings).frames()))
    assert_mended(read_frames(open_source(f"replay:{path}", speed=np.inf, **settings)))
    assert_mended(read_frames(open_source(feed(body), **settings)))
    for take in (read_take(path, **settings), *read_takes(tmp_path, **settings)["wave"]):
        assert np.array_equal(take.points[0], BODY.points)
    assert not caplog.messages


def test_a_lone_point_keeps_its_name_and_both_settings_reverse_its_y():
    points = Take.of_joints([Joint.HAND_RIGHT], [[[1, 2, 3]]]).points
    mended = Reorienter(mirror=True, upside_down=True, axes="").points(points)
    assert mended[0, Joint.HAND_RIGHT].tolist() == [1, -2, 3]


def test_someone_who_turns_their_back_for_a_moment_does_not_jump():
    reorienter = Reorienter(mirror=False, upside_down=True, axes="")
    facing = scaled(BODY, -1, -1, 1).points
    for points in (facing, facing, facing, facing[OPPOSITES]):
        head = reorienter.points(points[np.newaxis])[0, Joint.HEAD]
        assert head.tolist() == BODY.points[Joint.HEAD].tolist()


def test_takes_that_are_upside_down_get_one_warning_that_names_the_setting(tmp_path, caplog):
    write_takes(tmp_path, {"a": [recording_of(scaled(BODY, -1, -1, 1)).take()] * 3})
    read_takes(tmp_path)
    (warning,) = caplog.messages
    assert "y axis runs down" in warning
    assert "--upside-down" in warning


def test_a_setting_that_turns_a_file_over_is_named_too(caplog):
    open_source("demo", upside_down=True)
    assert "Switch it off" in caplog.text


def test_a_feed_that_is_upside_down_gets_a_warning_and_a_hint(caplog, feed):
    body = scaled(BODY, -1, -1, 1)
    with Capture(open_source(feed(body))) as capture:
        read_frames(capture)
    (warning,) = caplog.messages
    assert "--upside-down" in warning
    assert hints(body) == (UPSIDE_DOWN,)


def advised(caplog, body, orientation=AS_GIVEN):
    """The settings that a warning offers for a body that has been turned by `orientation`."""
    caplog.clear()
    warn_of_axes([Reorienter(**orientation).points(body.points[np.newaxis])], "file", orientation)
    return caplog.records[0].mend.orientation if caplog.records else None


@pytest.mark.parametrize("mirror", [False, True])
def test_the_advice_mends_axes_that_are_reversed_swapped_or_turned_in_any_way(caplog, mirror):
    every = list(product(map(list, permutations(range(3))), product((1, -1), repeat=3)))
    given = AS_GIVEN | {"mirror": mirror}
    for order, signs in every[1:]:
        body = turned(BODY, order, signs)
        mend = advised(caplog, body, given) or given
        if not mirror:
            assert (f"--axes {mend['axes']}" if mend["axes"] else "--upside-down") in caplog.text
            assert same_points(Reorienter(**mend).frame(Frame(0, (body,))).bodies[0], BODY)
        assert advised(caplog, body, mend) is None


def test_a_wrong_setting_is_taken_back_by_the_advice(caplog):
    assert advised(caplog, BODY, AS_GIVEN | {"axes": "down-right-away"}) == AS_GIVEN
    assert "Leave out --axes" in caplog.text


@pytest.mark.parametrize("degrees", [60, 90, 180])
def test_someone_who_turns_away_gets_no_advice(caplog, degrees):
    points = gesture_take("push", seed=0).points
    middle = points[0, Joint.SPINE_BASE]
    cos, sin = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    turn = np.array([[cos, 0, sin], [0, 1, 0], [-sin, 0, cos]])
    warn_of_axes([(points - middle) @ turn + middle], "file", AS_GIVEN)
    assert not caplog.messages


def test_someone_who_lies_down_after_standing_gets_no_advice(caplog):
    watch, lying = AxesWatch(AS_GIVEN), turned(BODY, [1, 0, 2], (-1, 1, 1))
    for body in [lying] * 45 + [BODY] * 180 + [lying] * 900:
        watch.see(Frame(0, (body,)))
    assert not caplog.messages


def test_real_people_get_no_advice_until_their_sensor_is_turned(real_data, caplog):
    for path in sorted(real_data.glob("people/utd/*/*/1.csv.gz"))[::5]:
        points = read_take(path).points
        assert not caplog.messages
        warn_of_axes([points[..., [1, 0, 2]] * (-1, 1, 1)], "file", AS_GIVEN)
        assert caplog.text.endswith("--axes down-right-away\n")
        caplog.clear()


def test_axes_that_cannot_be_are_refused_with_the_words_to_use(kinegest, saved):
    result = kinegest("convert", saved("x,y,z\n1,1,1"), "--out", "a.csv", "--axes", "up-down-away")
    assert result.exit_code == 2
    assert "right-up-away" in result.stderr


def test_someone_lying_down_is_not_upside_down():
    assert UPSIDE_DOWN not in hints(Body(BODY.points[:, [1, 0, 2]] * (1, 0.2, 1)))


def test_mediapipes_names_and_axes_are_read(saved, caplog):
    joints = {"NOSE": Joint.HEAD} | {
        f"{side}_{part}": Joint[f"{part}_{side}"]
        for side in ("LEFT", "RIGHT")
        for part in ("SHOULDER", "WRIST", "HIP")
    }
    points = BODY.points[list(joints.values())]
    titles = ",".join(f"{name}_{axis}" for name in joints for axis in "xyz")
    path = saved(f"{titles}\n{','.join(map(str, (points * (-1, -1, 1)).flat))}\n")
    read_take(path)
    assert "--upside-down" in caplog.text
    assert np.array_equal(
        read_take(path, upside_down=True, axes="").points[0, [*joints.values()]], points
    )


@pytest.fixture
def model(tmp_path):
    """Two gestures that a mirror turns into each other."""
    save_model(train([gesture("swipe_left"), gesture("swipe_right")]), tmp_path / "swipes.kgm")
    return tmp_path / "swipes.kgm"


def test_the_file_commands_take_the_flags(kinegest, model, tmp_path):
    take = gesture_take("swipe_left", seed=0)
    write_take(clean := tmp_path / "clean.csv", take)
    write_take(
        path := tmp_path / "in.csv", Take(take.points[:, OPPOSITES] * (1, -1, 1), take.times)
    )
    flags = "--mirror", "--upside-down"
    kinegest("convert", path, "--out", tmp_path / "out.csv", *flags)
    assert same_points(read_take(tmp_path / "out.csv"), take)
    for words in (["spot", "--explain"], ["classify"]):
        expected = kinegest(*words, model, clean, "--json").output
        mended = kinegest(*words, model, path, "--json", *flags).output
        assert mended == expected.replace("clean.csv", "in.csv")
    assert "swipe_left" in expected


@pytest.mark.parametrize("command", ["", *sorted(set(COMMANDS) - {"shortcut", "arm", "disarm"})])
def test_every_command_that_reads_skeletons_has_the_flags(kinegest, command):
    assert {"--axes", "--mirror", "--upside-down"} <= set(
        kinegest(*command.split(), "--help").output.split()
    )


def test_record_and_train_keep_what_the_flags_have_mended(kinegest, model, tmp_path):
    take = gesture_take("swipe_left", seed=0)
    write_take(path := tmp_path / "in/a/1.csv", Take(take.points * (-1, -1, 1), take.times))
    replay = "--source", f"replay:{path}", "--speed", "inf"
    kinegest("record", *replay, "--out", tmp_path / "out.csv", "--upside-down")
    assert same_points(read_take(tmp_path / "out.csv"), take)
    kinegest("train", tmp_path / "in", "--out", tmp_path / "m.kgm", "--upside-down")
    assert same_points(load_model(tmp_path / "m.kgm").gestures[0].takes[0], take)
    for flags, is_warned in (([], True), (["--upside-down"], False)):
        result = kinegest("run", "--model", model, *replay, *flags)
        assert ("is upside down" in result.stderr) == is_warned
