"""Values from frames to real receivers, through a session."""

import threading
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import mido
import pytest
import tomlkit

from control.actions.receivers import PATIENCE_S, OtherApplication
from kinegest import Gesture, GestureSettings, open_source
from kinegest.control.actions import midi
from kinegest.control.actions.mouse import shared_mouse
from kinegest.control.bindings.binding import Binding
from kinegest.control.bindings.dispatcher import Release
from kinegest.control.bindings.outcome import Outcome
from kinegest.control.following import mouse_pointer, outputs, sender
from kinegest.control.following.clicker import Area, clicker
from kinegest.control.following.follow import Follow, Route
from kinegest.control.following.gauge import Gauge, PersonInFrame
from kinegest.control.following.mouse_pointer import find_screens, pixel_of
from kinegest.session.session import Session
from kinegest.storage.formats.csv_writer import write_recording
from kinegest.storage.recording import Recording
from kinegest.values.aim import Aim
from puppet import CLOSED, HANGING, OPEN, Puppet, aiming, apart, together
from session.rig import make_profile

MOUSE = {"value": "hand", "pointer": "all screens"}
ARMS_UP = {"left": (-0.2, 0.5, 0), "right": (0.2, 0.5, 0)}
POSE = Gesture(
    "arms up", [Puppet(**ARMS_UP).wait(1).take()], GestureSettings(pose=True, dwell_s=0.3)
)


def profile_with(folder, *tables, gestures=()):
    make_profile(folder, gestures)
    (folder / "bindings.toml").write_text(tomlkit.dumps({"follow": tables}), encoding="utf-8")
    return folder


class Rig:
    def __init__(self, folder):
        self.reports, self._n_played = [], 0
        self.session = Session(self.reports.append, threads=False)
        self.session.open_profile(folder)
        self.session.poll()
        self.board, self.dispatcher = self.session.switchboard, self.session.switchboard.dispatcher
        self.board.set_armed(True)

    def play(self, puppet):
        """The frames that it has gained since the last call."""
        for frame in puppet.frames[self._n_played :]:
            self.session.step(frame)
            assert self.dispatcher.wait(PATIENCE_S, unfinished=1)
        self._n_played = len(puppet.frames)
        self.session.poll()


@pytest.fixture
def following(tmp_path, monkeypatch):
    monkeypatch.setattr(sender, "SILENCE_S", PATIENCE_S)
    rigs = []

    def start(*tables, gestures=()):
        rigs.append(Rig(profile_with(tmp_path / "profile", *tables, gestures=gestures)))
        return rigs[0]

    yield start
    for rig in rigs:
        rig.session.close()


@pytest.fixture
def box(virtual_display):
    with closing(OtherApplication(Path(__file__).with_name("dragged_application.py"))) as box:
        yield box


def at(x):
    """A right hand whose `hand_right.x` is this."""
    return 1.08 * (x - 0.5), -0.1, -0.2


def grabbing():
    return Puppet().move(0.7, right=aiming(0.25, 0.5)).wait(1.4).hand(CLOSED, 0.9)


def test_osc_gets_the_part_used_in_the_range_while_the_hand_is_closed(following, osc):
    table = {"value": "hand_right.x", "osc": f"127.0.0.1:{osc.port}/x", "hand": "closed"}
    rig = following(table | {"part": [0.25, 0.75], "range": [100, 200]})
    rig.play(puppet := Puppet(right=at(0.2)).hand(CLOSED, side="left"))
    assert osc.everything() == []
    rig.play(puppet.hand(CLOSED).move(1, right=at(0.6)).hand(OPEN))
    numbers = [number for _, number in osc.everything()]
    assert (numbers[0], numbers[-1]) == pytest.approx((100, 170), abs=2)
    rig.play(puppet.move(1, right=at(0.3)))
    assert osc.everything() == []


def test_midi_gets_each_number_once(following, monkeypatch):
    sent = []
    monkeypatch.setattr(midi, "_open_port", lambda _: SimpleNamespace(send=sent.append))
    rig = following({"value": "hand_right.x", "midi": "cc 7", "part": [0.3, 0.7], "channel": 2})
    rig.play(Puppet(right=at(0.2)).wait(1).move(1, right=at(0.8)).wait(1))
    numbers = [message.value for message in sent]
    assert numbers == sorted({0, *numbers, 127})
    assert sent[0] == mido.Message("control_change", channel=1, control=7, value=0)


def test_scrolling_and_keys_step_with_the_value_but_not_between_people(
    following, other_application, monkeypatch
):
    monkeypatch.setattr(outputs, "TAP_S", 0)
    shared = {"value": "hand_right.x", "steps": 10}
    rig = following(shared | {"scroll": "down"}, shared | {"keys": "right"})
    puppet = Puppet(right=at(0.3)).wait(0.5).move(1, right=at(0.7)).move(1, right=at(0.6)).wait(1)
    rig.play(puppet)
    puppet.frames += Puppet(id=1, right=at(0.2)).wait(4.5).frames[len(puppet.frames) :]
    rig.play(puppet)
    lines = other_application.everything()
    assert [line for line in lines if "button" in line] == ["button 5"] * 4 + ["button 4"]
    assert [line for line in lines if "down" in line] == ["down Right"] * 4 + ["down Left"]
    assert not other_application.any_key_down()


def test_a_key_is_down_for_as_long_as_a_pose_is_held(following, other_application):
    rig = following({"value": "arms up", "hold": "w"}, gestures=[POSE])
    rig.play(puppet := Puppet().wait(0.3).move(0.5, **ARMS_UP).wait(3))
    assert other_application.everything() == ["down w"]
    rig.play(puppet.move(0.5, left=HANGING, right=HANGING))
    assert other_application.everything() == ["up w"]


def test_steps_and_held_keys_are_kept_from_kinegests_window_and_work_once_it_is_left(
    following, other_application, monkeypatch
):
    monkeypatch.setattr(outputs, "TAP_S", 0)
    monkeypatch.setattr(sender, "RETRY_S", 1e6)
    steps = {"value": "hand_right.x", "steps": 10, "keys": "right"}
    rig = following(steps, {"value": "hand_right.x", "hold": "w", "part": [0.4, 0.5]})
    other_application.rename_class("Kinegest")
    rig.play(puppet := Puppet(right=at(0.3)).wait(0.5).move(1, right=at(0.7)).wait(1))
    assert other_application.everything() == []
    assert [each.is_withheld for each in rig.reports if isinstance(each, Outcome)] == [True, True]
    other_application.rename_class("Slides")
    rig.play(puppet.wait(0.5))
    assert other_application.everything() == ["down w"]


def test_a_replayed_person_drags_a_box_in_another_application(box, kinegest, tmp_path, qapp):
    puppet = grabbing().move(1, right=aiming(0.7, 0.8)).wait(0.4).hand(OPEN)
    puppet.move(0.6, right=HANGING)
    write_recording(recording := tmp_path / "drag.csv", Recording.of_frames(puppet.frames))
    profile = profile_with(tmp_path / "profile", MOUSE)
    result = kinegest(
        "run", "--profile", profile, "--source", f"replay:{recording}", "--speed", 100
    )
    assert result.exit_code == 0, result.output
    grabbed, dropped = box.everything()
    assert grabbed == "grabbed"
    assert [*map(float, dropped.split()[1:])] == pytest.approx([0.7, 0.2], abs=0.02)


def fall_silent(rig, puppet):
    sender.SILENCE_S = 0.05
    rig.play(puppet.wait(0.04))
    for thread in threading.enumerate():
        if thread.name == "kinegest-values":
            thread.join(PATIENCE_S)


ENDINGS = {
    "disarming": lambda rig, puppet: rig.board.set_armed(False),
    "a lost person": lambda rig, puppet: rig.play(puppet.vanish(0.04)),
    "a lost sensor": lambda rig, puppet: rig.dispatcher.release(Release.SENSOR_LOST),
    "a frozen sensor": fall_silent,
    "the end of a replay": lambda rig, puppet: rig.dispatcher.release(Release.ENDED),
    "an error": lambda rig, puppet: rig.dispatcher.release(Release.ERROR),
    "exit": lambda rig, puppet: rig.session.close(),
    "deleting the tables": lambda rig, puppet: (rig.board.file.write(""), rig.session.poll()),
}


@pytest.mark.parametrize("ending", ENDINGS)
def test_the_button_and_keys_are_released_by(ending, following, box):
    rig = following(MOUSE, {"value": "hand_right.y", "hold": "w", "part": [0.1, 0.2]})
    rig.play(puppet := grabbing())
    assert (box.everything(), box.any_key_down()) == (["grabbed"], True)
    ENDINGS[ending](rig, puppet)
    assert ([line[:7] for line in box.everything()], box.any_key_down()) == (["dropped"], False)


def clicking():
    return grabbing().hand(OPEN, 0.3)


def follows_the_hand(rig, puppet, x):
    rig.play(puppet.move(0.6, right=aiming(x, 0.5)).wait(0.6))
    return abs(shared_mouse().position[0] - pixel_of(Aim(x, 0.5), find_screens())[0]) < 30


@pytest.mark.parametrize("how", ["pause", "rehearse"])
def test_the_values_but_not_the_pointer_stop_for(how, following, box, osc):
    held = {"value": "hand_right.y", "hold": "w", "part": [0.1, 0.2]}
    rig = following(MOUSE, held, {"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.play(puppet := clicking())
    getattr(rig.board, how)("dialog", True)
    assert osc.everything() and not box.any_key_down()
    assert follows_the_hand(rig, puppet, 0.8)
    assert not (osc.everything() or box.any_key_down())


def test_the_hand_keeps_the_pointer_when_it_disarms_until_the_disarm_key(following, box, osc):
    rig = following(MOUSE, {"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.play(puppet := clicking())
    rig.board.set_armed(False)
    assert osc.everything() and not rig.dispatcher.armed
    assert follows_the_hand(rig, puppet, 0.8) and not osc.everything()
    rig.play(puppet.hand(CLOSED).hand(OPEN, 0.3))
    rig.dispatcher.set_armed(False, by_key=True)
    assert not follows_the_hand(rig, puppet, 0.3)


def test_disarming_by_other_means_than_the_hand_stops_the_pointer(following, box):
    rig = following(MOUSE)
    rig.play(puppet := clicking().wait(1.5))
    rig.board.set_armed(False)
    assert not follows_the_hand(rig, puppet, 0.8)


@pytest.mark.parametrize(("control", "stays"), [("disarm", True), ("toggle", False)])
def test_a_gesture_stops_the_pointer_only_if_one_can_start_it(following, box, control, stays):
    rig = following(MOUSE)
    rig.board.file.add([binding := Binding.of_table({"gesture": "wave", "control": control})])
    rig.play(puppet := clicking())
    rig.dispatcher.test(binding)
    assert follows_the_hand(rig, puppet, 0.8) is stays


def test_changing_other_tables_does_not_disturb_the_pointer(following, box, osc):
    rig = following(MOUSE)
    rig.play(puppet := grabbing())
    rig.board.file.add([Follow.of_table({"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})])
    rig.session.poll()
    rig.play(puppet.wait(0.3))
    assert osc.everything() and box.everything() == ["grabbed"]


@pytest.mark.parametrize("switch_off", ["disarming", "deleting its table"])
def test_after_switching_itself_off_the_hand_clicks_only_there_until_it_resumes(
    switch_off, following, box
):
    rig = following(MOUSE)
    rig.play(puppet := clicking())
    ENDINGS[switch_off.replace("its table", "the tables")](rig, puppet)
    assert clicker.resting and follows_the_hand(rig, puppet, 0.8)
    assert clicker.click(shared_mouse().position) is None
    box.everything()
    assert follows_the_hand(rig, puppet, 0.25)
    rig.play(puppet.hand(CLOSED).hand(OPEN))
    assert box.everything()[0] == "grabbed"
    rig.dispatcher.set_armed(False, by_key=True)
    assert not (clicker.resting or follows_the_hand(rig, puppet, 0.8))


@pytest.mark.parametrize(
    ("pointing", "side", "job"),
    [("hand", "left", "scroll"), ("hand", "right", "pointer"), ("hand_left", "left", "pointer")],
)
def test_one_closing_scrolls_or_drags_but_never_both(pointing, side, job):
    scroll = {"value": "hand_left.y", "scroll": "up", "hand": "closed"}
    gauge = Gauge(map(Follow.of_table, (MOUSE | {"value": pointing}, scroll)))
    puppet = Puppet().move(0.7, **{side: aiming(0.5, 0.5)}).wait(1.4).hand(CLOSED, 1, side)
    for frame in puppet.frames:
        readings = gauge.read(frame.time, {1: PersonInFrame(frame.bodies[0])})
    assert [job in route.follow.table() for route in readings] == [True]


def stranger(id, away_s):
    def come(rig, puppet):
        puppet.vanish(away_s)
        puppet.frames += Puppet(id=id).wait(20).frames[len(puppet.frames) :][:30]

    return come


AFRESH = {
    "a stranger": stranger(1, 0.1),
    "a stranger with the same id": stranger(0, 2),
    "arming": lambda rig, _: [rig.board.set_armed(on) for on in (False, True)],
    "the end of a pause": lambda rig, _: [rig.board.pause("lesson", on) for on in (True, False)],
}


@pytest.mark.parametrize("others", [(), (MOUSE,)])
@pytest.mark.parametrize("event", AFRESH)
def test_a_dial_starts_afresh_for(event, others, following, other_application):
    spreading = Puppet(**apart(0)).wait(0.3).move(1.5, **apart(1)).wait(0.3)
    dial = Gesture("spread", [spreading.take()], GestureSettings(dial=True))
    rig = following({"value": "spread", "hold": "w", "part": [0, 0.8]}, *others, gestures=[dial])
    rig.play(spreading.move(0.3, left=HANGING, right=HANGING).wait(0.5))
    assert other_application.any_key_down()
    AFRESH[event](rig, spreading)
    rig.play(spreading if "stranger" in event else spreading.wait(1))
    assert not other_application.any_key_down()


def test_nothing_is_sent_while_disarmed_and_a_closed_hand_does_not_press_again(following, box, osc):
    rig = following(MOUSE, {"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.play(puppet := grabbing())
    rig.board.set_armed(False)
    assert osc.everything() and len(box.everything()) == 2
    rig.play(puppet.wait(0.5))
    assert osc.everything() == []
    rig.board.set_armed(True)
    rig.play(puppet.wait(2))
    assert osc.everything() and box.everything() == []


def test_the_real_mouse_wins(following, box, monkeypatch):
    now = [0.0]
    monkeypatch.setattr(mouse_pointer, "time", SimpleNamespace(monotonic=lambda: now[0]))
    rig = following(MOUSE)
    rig.play(puppet := grabbing())
    shared_mouse().position = (30, 40)
    rig.play(puppet.move(0.5, right=aiming(0.6, 0.5)))
    assert (shared_mouse().position, len(box.everything())) == ((30, 40), 2)
    now[0] += mouse_pointer.GIVE_WAY_S
    rig.play(puppet.wait(0.2))
    assert shared_mouse().position[0] > 500 and box.everything() == []


def test_the_demo_shows_its_values_and_sends_none(following, box, osc):
    held = {"value": "hand_right.y", "hold": "w", "part": [0.1, 0.2]}
    rig = following(MOUSE, held, {"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.session.use_source(open_source("demo"), armed=True)
    shared_mouse().position = (30, 40)
    rig.play(grabbing())
    aim, *values = rig.dispatcher.readings.values()
    assert aim.pressed and len(values) == 2
    assert (shared_mouse().position, box.everything()) == ((30, 40), [])
    assert not (osc.everything() or box.any_key_down())


def test_a_failing_output_is_reported_once_and_spares_the_others(following, osc, monkeypatch):
    monkeypatch.setattr(sender, "RETRY_S", 0)
    monkeypatch.setattr(mido, "get_output_names", list)
    monkeypatch.setattr(midi, "_has_own_port", lambda: False)
    table = {"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"}
    rig = following({"value": "room.z", "midi": "cc 1"}, table)
    rig.play(Puppet().wait(0.5))
    (outcome,) = [report for report in rig.reports if isinstance(report, Outcome)]
    assert "room.z: MIDI controller 1 failed. There is no MIDI port" in outcome.message
    assert len(osc.everything()) == 15


def test_a_wrong_table_leaves_the_earlier_ones_in_use(following, osc):
    rig = following({"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.board.file.path.write_text('[[follow]]\nvalue = "room.x"\nosc = 9000', encoding="utf-8")
    rig.session.poll()
    rig.play(Puppet().wait(0.5))
    assert "line 3, follow 1" in rig.board.error and osc.everything()


def test_behind_a_slow_output_only_the_latest_value_and_each_turn_are_sent(monkeypatch):
    sent, ready = [], threading.Event()
    channel = outputs.Channel()
    channel.send = sent.append
    monkeypatch.setattr(outputs.HeldKey, "open", lambda *_: ready.wait(PATIENCE_S) and channel)
    route, out = (
        Route(Follow.of_table({"value": "room.x", "hold": "w"}), 0),
        sender.ValueSender(print),
    )
    for value in (0.1, 0.2, 0.3, 1.0, 1.0, 1.0, 0.9, 0.8, 0.7, 0.6):
        out.put({route: value})
    ready.set()
    assert out.wait(PATIENCE_S)
    out.stop()
    assert sent == [0.1, 0.3, 1.0, 1.0, 0.9, 0.6]


def test_each_player_has_values_of_their_own():
    tables = [
        {"osc": "localhost:9/first"},
        {"osc": "localhost:9/{player}"},
        {"hold": "w", "player": 4},
    ]
    gauge = Gauge(Follow.of_table({"value": "hand_right.x"} | table) for table in tables)
    for frame in together(Puppet(right=at(0.3)).wait(1), Puppet(id=1, right=at(0.8)).wait(1)):
        readings = gauge.read(
            frame.time, dict(zip((2, 4), map(PersonInFrame, frame.bodies), strict=True))
        )
    found = [(route.player, round(value, 1)) for route, value in readings.items()]
    assert found == [(0, 0.3), (2, 0.3), (4, 0.8), (4, 0.8)]


def test_only_the_first_players_pointer_is_followed_until_the_next_takes_over():
    gauge = Gauge(
        Follow.of_table({"value": value, "osc": f"localhost:9/{address}"})
        for value, address in (("pointer.x", "first"), ("room.x", "{player}"))
    )
    first, second = (Puppet(id=n, right=aiming(x, 0.6)).wait(4) for n, x in enumerate((0.2, 0.8)))
    pointed = []
    for frame in together(first, second):
        players = {body.id + 1: PersonInFrame(body) for body in frame.bodies[frame.time > 2 :]}
        readings = gauge.read(frame.time, players)
        pointed += [round(value, 1) for route, value in readings.items() if route.player == 0]
    assert list(dict.fromkeys(pointed)) == [0.2, 0.8]


def test_a_value_does_not_pass_to_the_next_player_while_the_first_is_hidden(following, osc):
    rig = following({"value": "room.x", "osc": f"127.0.0.1:{osc.port}/x"})
    rig.session.stream.tracker.people = 2
    first = Puppet(id=1, place=(-1, 0.4, 2)).wait(0.5).vanish(0.4).wait(0.5)
    second = Puppet(id=2, place=(1, 0.4, 3)).vanish(0.2).wait(1.2)
    rig.play(SimpleNamespace(frames=[*together(first, second)]))
    assert {round(x, 2) for _, x in osc.everything()} == {0.25}


@pytest.mark.parametrize(
    ("aim", "pixel"),
    [((0, 1), (-1280, 0)), ((1, 0), (1919, 1079)), ((0.4, 0.5), (0, 540)), ((0.1, 0), (-960, 719))],
)
def test_the_range_covers_several_screens_and_stays_on_them(aim, pixel):
    assert pixel_of(Aim(*aim), [Area(-1280, 0, 1280, 720), Area(0, 0, 1920, 1080)]) == pixel
