"""How to make a gesture, in words and as a take for a figure to play."""

from kinegest.gesture import Gesture
from kinegest.skeleton import Take
from kinegest.synthetic import Script
from kinegest.synthetic.desk import desk_take
from kinegest.teaching.playback import first_example

STROKES = {
    "swipe_left": "sweep it to your left",
    "swipe_right": "sweep it to your right",
    "swipe_up": "sweep it up",
    "swipe_down": "sweep it down",
    "push": "push it towards the sensor",
}


def instruction_for(gesture: Gesture, at_desk: bool) -> str:
    if (stroke := STROKES.get(gesture.settings.ready or "")) is None:
        return "Make it as the figure does, three times."
    start = "Hold up an open hand until it turns green" if at_desk else "Raise a hand to your chest"
    return f"{start}, and {stroke}. Do it three times."


def example_of(gesture: Gesture | None, at_desk: bool) -> Take:
    """At a desk it is a hand alone. With no gesture, it shows how the pointer is taken."""
    ready = gesture.settings.ready if gesture else None
    if at_desk and (gesture is None or ready):
        return desk_take(ready or "open_palm")
    if gesture is None:
        return Script().stand(0.5).path([(0.05, 0.0), (0.06, 0.02)], lower=False).stand(1).take()
    return first_example(gesture) or Take.of_bodies(())
