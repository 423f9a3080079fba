"""A patch, played by a real OSC sender and receiver on loopback."""

import math
import socket
import threading
from contextlib import closing, contextmanager, suppress

import psutil
import pytest
from pythonosc.udp_client import SimpleUDPClient

from control.actions.receivers import PATIENCE_S
from kinegest.control.bindings.switch_command import send_switch_command
from kinegest.profile import Profile, deleted_profiles, restore_profile
from kinegest.recognition.model import train
from kinegest.recognition.model_file import save_model
from kinegest.session.session import Session
from kinegest.session.wekinator import inbox
from kinegest.session.wekinator.bridge import Wekinator
from kinegest.session.wekinator.outputs import output_numbers, recordable_profile
from kinegest.skeleton import Joint
from kinegest.sources.osc import OscSource
from kinegest.synthetic import gesture_take
from senders import drawn
from session.rig import gesture, make_profile, running, session, started


class SteppedSource(OscSource):
    """Its clock moves a frame for each packet, so that the test need not keep time."""

    live = False

    def __init__(self):
        self.now, self.received = 0.0, threading.Semaphore(0)
        super().__init__(0, clock=lambda: self.now)
        self.read(0)

    def _receive_clump(self, listener, timeout_s):
        listener.settimeout(0.05)
        with suppress(TimeoutError):
            self._receive(listener.recv(2**16))

    def _receive(self, packet):
        self.now += 1 / 30
        super()._receive(packet)
        self.received.release()


class Patch:
    def __init__(self, source, client, log):
        self._source, self._client, self.log = source, client, log

    def send(self, address, *values):
        self._client.send_message(address, list(values))
        assert self._source.received.acquire(timeout=PATIENCE_S)

    def control(self, name, *values):
        self.send(f"/wekinator/control/{name}", *values)

    def wait(self, seconds):
        self._source.now += seconds

    def move(self, take):
        for point in take.points[:, Joint.HAND_RIGHT].tolist():
            self.send("/wek/inputs", *point)

    def record(self, number, movement, seed=0):
        self.control("startDtwRecording", number)
        self.move(gesture_take(movement, seed=seed))
        self.control("stopDtwRecording")


@contextmanager
def patch_on(profile, osc, model=None):
    source = SteppedSource()
    with (
        running(source, profile, model=model, wekinator=Wekinator("127.0.0.1", osc.port)) as log,
        SimpleUDPClient("127.0.0.1", source.port) as client,
    ):
        log.expect("Source:")
        yield Patch(source, client, log)


def outputs(messages):
    return [message for message in messages if message[0] != "/wek/outputs"]


def test_a_patch_records_runs_and_gets_each_gesture_once_repeats_included(osc):
    with patch_on(recordable_profile(None), osc) as patch:
        for seed in range(3):
            patch.record(1, "circle_clockwise", seed)
        patch.record(3, "wave")
        patch.log.expect("gestures 2")
        assert outputs(osc.everything()) == []
        patch.control("startRunning")
        patch.move(session("circle_clockwise", "circle_clockwise", "wave"))
    messages = osc.everything()
    assert outputs(messages) == [("/output_1",), ("/output_1",), ("/output_3",)]
    first, unused, third = zip(*(each[1:] for each in messages if each[1:]), strict=True)
    assert min(first) < 1 < max(first) < math.inf
    assert min(third) < 1
    assert set(unused) == {math.inf}


def test_disarming_silences_the_outputs_until_it_is_armed_again(osc, tmp_path):
    with patch_on(make_profile(tmp_path / "p", [gesture("circle_clockwise")]), osc) as patch:
        send_switch_command(armed=False)
        patch.log.expect("Disarmed")
        patch.move(session("circle_clockwise"))
        patch.log.expect("circle_clockwise")
        assert osc.everything() == []
        send_switch_command(armed=True)
        patch.log.expect("Armed")
        patch.move(session("circle_clockwise"))
    assert outputs(osc.everything()) == [("/output_1",)]


def test_wekinators_mouse_examples_work_unchanged(osc):
    """They send two pixels while the button is down, and a control each time that it is pressed."""

    def drag(shape, seed, *control):
        patch.control(*control)
        for place in drawn(shape, seed).tolist():
            patch.send("/wek/inputs", *place)

    with patch_on(recordable_profile(None), osc) as patch:
        patch.control("setInputNames", "mouseX", "mouseY")
        for number, shape in enumerate(["right", "vee"], 1):
            for seed in range(3):
                drag(shape, seed, "startDtwRecording", number)
                patch.control("stopDtwRecording")
                patch.wait(1)
        drag("circle", 0, "startDtwRecording", 3)
        patch.control("stopDtwRecording")
        patch.log.expect("gestures 3")
        for seed, (number, shape) in enumerate([(2, "vee"), (1, "right"), (1, "right")], 5):
            drag(shape, seed, "startRunning")
            patch.wait(0.5)
            while (message := osc.next())[0] == "/wek/outputs":
                pass
            assert message == (f"/output_{number}",)
    assert outputs(osc.everything()) == []


def test_nothing_is_sent_while_stopped(osc):
    with patch_on(recordable_profile(None), osc) as patch:
        patch.record(1, "circle_clockwise")
        patch.log.expect("gestures 1")
        patch.control("startRunning")
        patch.control("stopRunning")
        patch.move(session("circle_clockwise"))
    assert outputs(osc.everything()) == []


def test_a_patch_deletes_its_own_gestures_and_only_switches_off_the_users(tmp_path, osc):
    own = [gesture("wave", "output_2"), gesture("swipe_up", "output_3")]
    folder = make_profile(tmp_path / "p", [gesture("push"), *own])
    with patch_on(folder, osc) as patch:
        patch.control("deleteExamplesForOutput", 2)
        assert "1 'push', 3 'output_3'" in patch.log.expect("Wekinator outputs")
        patch.control("deleteAllExamples")
    profile = Profile(folder)
    assert [(each.name, len(each.takes)) for each in profile.gestures] == [("push", 3)]
    assert not profile.is_on("push")
    copies = [Profile(restore_profile(each)) for each in deleted_profiles()]
    assert [[(each.name, len(each.takes)) for each in copy.gestures] for copy in copies] == [
        [("push", 3), ("output_2", 3), ("output_3", 3)],
        [("push", 3), ("output_3", 3)],
    ]


def test_changes_wait_in_order_while_the_profile_is_locked_even_past_the_end(osc):
    folder = recordable_profile(None)
    with Profile(folder, write=True), patch_on(folder, osc) as patch:
        patch.record(1, "wave")
        patch.control("deleteAllExamples")
        patch.record(2, "push")
        patch.record(2, "push", seed=1)
    assert not Profile(folder).gestures
    inbox.take_in_if_free(folder)
    assert [(each.name, len(each.takes)) for each in Profile(folder).gestures] == [("output_2", 2)]
    assert not inbox.waiting(folder)


def test_a_control_may_have_its_number_in_its_address_as_from_max(osc):
    with patch_on(recordable_profile(None), osc) as patch:
        patch.control("startDtwRecording 2")
        patch.move(gesture_take("wave"))
        patch.control("stopDtwRecording")
        assert "2 'output_2'" in patch.log.expect("Wekinator outputs")
        patch.control("train")
        patch.log.expect("'train' is ignored")


def test_mistakes_of_a_patch_are_named(tmp_path, osc):
    save_model(train([gesture("push")]), tmp_path / "model")
    with patch_on(None, osc, tmp_path / "model") as patch:
        patch.send("/wek/inputs", *[0.5] * 100)
        patch.log.expect("1 to 75 numbers, not 100")
        patch.control("startDtwRecording", 0)
        patch.log.expect("one whole number from 1")
        patch.record(1, "wave")
        patch.log.expect("cannot change a model file")


@pytest.mark.parametrize(
    ("names", "numbers"),
    [
        (["a", "b"], [1, 2]),
        (["output_3", "a", "output_1"], [3, 2, 1]),
        (["a", "b", "output_1"], [3, 2, 1]),
        (["output_999"], [1]),
    ],
)
def test_gestures_are_numbered(names, numbers):
    assert [output_numbers(names)[name] for name in names] == numbers


def test_the_command_answers_on_the_ports_it_is_given(tmp_path, osc):
    folder = make_profile(tmp_path / "p", [gesture("push")])
    with socket.socket(type=socket.SOCK_DGRAM) as probe:
        probe.bind(("127.0.0.1", 0))
        port = probe.getsockname()[1]
        if not listens_on(psutil.Process(), port):
            pytest.skip("this system does not tell whose a port is")
    ports = ("--source", f"osc:{port}", "--wekinator-out", osc.port)
    with started("--wekinator", "--profile", folder, *ports) as (runner, lines):
        lines.expect("Source: waiting")
        # Send only once the port is the runner's own.
        while not listens_on(psutil.Process(runner.pid), port):
            assert runner.poll() is None
        with SimpleUDPClient("127.0.0.1", port) as client:
            client.send_message("/wek/inputs", [0.1, 0.2, 2.0])
        address, distance = osc.next()
    assert address == "/wek/outputs"
    assert distance > 1


def listens_on(process, port):
    family = [process, *process.children()]
    return any(each.laddr.port == port for one in family for each in one.net_connections("udp"))


def test_a_window_that_holds_the_profile_takes_in_what_a_patch_records(osc):
    folder = recordable_profile(None)
    with closing(Session(lambda _: None, write=True, threads=False)) as window:
        window.open_profile(folder)
        with patch_on(folder, osc) as patch:
            patch.record(1, "wave")
        window.poll()
        assert window.model.labels == ("output_1",)
