"""A take of your own never harms: checked on the real people of UTD-MHAD."""

from dataclasses import replace

import pytest

from kinegest import read_take, train
from kinegest.recognition.preprocessing.phases import stroke_of
from kinegest.recognition.starter import ready_movements
from kinegest.teaching.playback import between_rests
from movements import fired

COMMANDS = ["swipe_left", "swipe_right", "wave", "circle_clockwise", "circle_counterclockwise"]


@pytest.mark.parametrize("person", range(4))
def test_takes_of_a_ready_gesture_spoil_no_command_that_was_right(starters, real_data, person):
    folder = sorted((real_data / "people" / "utd").iterdir())[person]
    takes = {name: [*map(read_take, sorted((folder / name).iterdir()))] for name in COMMANDS}
    streams = [(name, between_rests(take)) for name in COMMANDS for take in takes[name]]
    right = [(name, stream) for name, stream in streams if fired(starters, stream) == [name]]
    assert len(right) > 15
    harm = []
    for taught in COMMANDS:
        for own in ([stroke_of(takes[taught][0])], takes[taught][:2]):
            model = train(
                [replace(g, takes=own) if g.name == taught else g for g in ready_movements()]
            )
            results = ((name, fired(model, stream)) for name, stream in right)
            harm += [(taught, name, found) for name, found in results if found != [name]]
    assert harm == []
