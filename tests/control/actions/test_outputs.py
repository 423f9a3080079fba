"""Programs, OSC, HTTP and MIDI."""

import json
import sys
from types import SimpleNamespace

import mido
import numpy as np
import psutil
import pytest

from kinegest.control.actions import midi
from kinegest.control.actions.base import ActionError, Trigger
from kinegest.control.actions.midi import Midi
from kinegest.control.actions.osc import Osc
from kinegest.control.actions.registry import ACTIONS
from kinegest.control.actions.request import Request
from kinegest.control.actions.run import Run
from kinegest.settings import settings_of

AWKWARD_NAMES = ["; rm x", "$(x)", "%PATH% & `x`", '"你好"']


def perform(action, label="push"):
    action.perform(Trigger(label, np.float32(0.75).item(), 60))


@pytest.mark.parametrize("word", ACTIONS)
def test_every_action_describes_itself_for_the_form(word):
    settings = list(settings_of(ACTIONS[word]).values())
    assert ACTIONS[word].title
    assert settings[0].name == word
    assert all(setting.title and setting.description for setting in settings)


@pytest.mark.parametrize("name", AWKWARD_NAMES)
def test_a_program_gets_the_name_and_its_arguments_as_text(tmp_path, name):
    program = (
        "import json, os, pathlib, sys; pathlib.Path(sys.argv[1]).write_bytes(json.dumps(["
        "os.environ['KINEGEST_GESTURE'], os.environ['KINEGEST_CONFIDENCE'], sys.argv[2]]).encode())"
    )
    perform(Run((sys.executable, "-c", program, str(tmp_path / "out"), name)), name)
    assert json.loads((tmp_path / "out").read_bytes()) == [name, "0.750", name]


def test_a_failing_program_is_reported_with_its_last_words():
    with pytest.raises(ActionError, match=r"status 1\.\nno player$"):
        perform(Run((sys.executable, "-c", "import sys; sys.exit('hm\\nno player')")))


def test_a_missing_program_is_named(tmp_path):
    with pytest.raises(ActionError, match="cannot be started"):
        perform(Run((str(tmp_path / "absent"),)))


@pytest.mark.parametrize("wait", [True, False])
def test_cancelling_ends_a_program_only_if_it_is_waited_for(wait):
    trigger = Trigger("push", 1, 60)
    trigger.cancelled.set()
    before = set(psutil.Process().children())
    Run((sys.executable, "-c", "import time; time.sleep(600)"), wait=wait).perform(trigger)
    left = set(psutil.Process().children()) - before
    for process in left:
        process.kill()
    assert len(left) == (0 if wait else 1)


def test_osc_carries_the_name_and_confidence_or_the_given_arguments(osc):
    perform(Osc(f"127.0.0.1:{osc.port}/gesture"), "$(x) 你好")
    perform(Osc(f"localhost:{osc.port}/cue/1", (3, 0.5, "go", True)))
    perform(Osc(f"127.0.0.1:{osc.port}/go", ()))
    assert osc.everything() == [
        *(("/gesture", "$(x) 你好", 0.75), ("/cue/1", 3, 0.5, "go", True), ("/go",))
    ]


def test_a_number_too_large_for_osc_is_refused(osc):
    with pytest.raises(ActionError, match="cannot carry"):
        perform(Osc(f"127.0.0.1:{osc.port}/x", (2**70,)))


def test_a_request_posts_the_gesture_as_json(web):
    perform(Request(f"{web.url}/lamp é?on=1%20"), '"; x')
    request = web.next()
    assert (request.method, request.path) == ("POST", "/lamp%20%C3%A9?on=1%20")
    assert json.loads(request.body) == {"gesture": '"; x', "confidence": 0.75}


def test_a_request_takes_a_method_a_body_and_headers(web):
    perform(Request(web.url, "PUT", "ON", ("content-type: text/plain", "Authorization: Bearer 1")))
    request = web.next()
    assert (request.method, request.body) == ("PUT", "ON")
    assert request.headers.get_all("Content-Type") == ["text/plain"]
    assert request.headers["Authorization"] == "Bearer 1"


@pytest.mark.parametrize("status", [301, 404, 500])
def test_a_refused_request_fails_and_no_redirect_is_followed(web, status):
    with pytest.raises(ActionError, match=f"answered {status}"):
        perform(Request(f"{web.url}/status/{status}"))
    assert len(web.so_far()) == 1


@pytest.fixture
def midi_messages(monkeypatch):
    """A stand-in port: a build machine has no MIDI driver."""
    messages = []
    monkeypatch.setattr(mido, "get_output_names", lambda: ["Synth 1", "loopMIDI Port"])
    opened = []

    def open_output(name, virtual):
        assert name not in opened, "Windows refuses to open a device twice"
        assert virtual == (name not in mido.get_output_names())
        opened.append(name)
        return SimpleNamespace(name=name, send=lambda sent: messages.append((name, sent.bytes())))

    monkeypatch.setattr(mido, "open_output", open_output)
    yield messages
    midi.close_ports()


def test_midi_sends_a_note_on_and_off_and_a_controller(midi_messages):
    perform(Midi("note 60", value=100, channel=2))
    perform(Midi("Controller 7", port="loopmidi"))
    assert midi_messages == [
        ("Synth 1", [0x91, 60, 100]),
        ("Synth 1", [0x81, 60, 64]),
        ("loopMIDI Port", [0xB0, 7, 127]),
    ]


def test_windowss_own_synthesizer_is_the_last_choice_and_gets_no_controller(
    midi_messages, monkeypatch
):
    monkeypatch.setattr(midi, "_has_own_port", lambda: False)
    names = ["Microsoft GS Wavetable Synth 0"]
    monkeypatch.setattr(mido, "get_output_names", lambda: names)
    perform(Midi("note 60"))
    with pytest.raises(ActionError, match="loopMIDI"):
        Midi("controller 7").prepare()
    names.append("loopMIDI Port 1")
    perform(Midi("controller 7"))
    assert [name for name, _ in midi_messages] == [names[0], names[0], names[1]]


def test_a_device_that_is_named_in_two_ways_is_opened_once(midi_messages):
    for port in "", "synth", "Synth 1":
        perform(Midi("controller 7", port=port))
    assert [name for name, _ in midi_messages] == ["Synth 1"] * 3


@pytest.mark.parametrize(("devices", "chosen"), [([], "Kinegest"), (["Synth 1"], "Synth 1")])
def test_linuxs_silent_port_is_used_only_by_name(midi_messages, monkeypatch, devices, chosen):
    monkeypatch.setattr(midi, "_has_own_port", lambda: True)
    monkeypatch.setattr(mido, "get_output_names", lambda: ["Midi Through 14:0", *devices])
    for port in "", "through":
        perform(Midi("controller 7", port=port))
    assert [name for name, _ in midi_messages] == [chosen, "Midi Through 14:0"]


def test_an_unknown_midi_port_is_answered_with_the_nearest(midi_messages):
    with pytest.raises(ActionError, match="Did you mean 'Synth 1'"):
        perform(Midi("note 60", port="Sinth 1"))


def test_midi_without_its_extra_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "mido", None)
    with pytest.raises(ActionError, match="--extra midi"):
        Midi("note 60").prepare()
