"""A program that uses all that the third release added to the API. It must never need an edit.

python program_v3.py MODEL INPUTS_FOLDER TAKES_FOLDER
"""

import sys
from pathlib import Path

import numpy as np

from kinegest import (
    Body,
    Engine,
    Finger,
    Frame,
    Gesture,
    GestureSettings,
    HandState,
    Joint,
    Rig,
    Take,
    detect,
    load_model,
    open_source,
    read_take,
    read_takes,
    train,
)

model, inputs = load_model(sys.argv[1]), Path(sys.argv[2])
settings = {each.name: each.settings for each in model.gestures}
assert model.needs_fingers and settings["volume"].follows
assert (settings["zed"].limbs, settings["zed"].least_size) == (("right_arm",), 0.5)
assert (settings["back"].ready, settings["zed"].ready) == ("swipe_left", None)

session = read_take(path=inputs / "session.csv", axes="")
assert read_takes(path=sys.argv[3], axes="")
assert session.fingers is None and not session.rig.has_fingers and not session.rig.n_numbers

ready = GestureSettings(ready="push", limbs=("right_arm",), least_size=0.3, follows=False)
untaught = train([Gesture(name="select", takes=[], settings=ready)])
source = open_source(spec=f"replay:{inputs / 'session.csv'}", speed=float("inf"), axes="")
assert [each.label for each in detect(untaught, source)] == ["select"]
assert not untaught.needs_fingers

hand = read_take(inputs / "hand.csv")
assert isinstance(hand.rig, Rig) and hand.rig.kind == "hands" and hand.rig.has_fingers
assert hand.fingers.shape == (len(hand), 2, 21, 3) and Finger.INDEX_TIP == 8
assert np.isnan(hand.fingers[:, 0]).all() and not np.isnan(hand.fingers[:, 1]).any()
again = Take(points=hand.points, times=hand.times, fingers=hand.fingers, rig=hand.rig)
assert [each.label for each in model.spot(again)] == ["grab", "victory"]

engine, fired, states = Engine(model), [], set()
for time, fingers in zip(hand.times, hand.fingers, strict=True):
    body = Body(np.full((25, 3), np.nan), fingers=fingers)
    assert body.rig.kind == "hands"
    assert np.allclose(body.points[Joint.WRIST_RIGHT], body.fingers[1, Finger.WRIST])
    states.add(body.hands[1])
    fired += engine.step(Frame(time, (body,))).detections
assert [(each.label, each.hand) for each in fired] == [("grab", "right"), ("victory", "right")]
assert {HandState.OPEN, HandState.CLOSED} <= states
print("done")
