"""How each state of arming is worded and coloured."""

from kinegest.control.bindings.arming import ArmState
from kinegest_app.gui.theme import colours

CAPTIONS = {
    ArmState.DISARMED: "Disarmed",
    ArmState.STANDING_BY: "Standby",
    ArmState.RESTING: "Disarmed",
    ArmState.PAUSED: "Paused",
    ArmState.WAITING: "Asleep",
    ArmState.REHEARSING: "Rehearsal",
    ArmState.ARMED: "Armed",
}
EXPLANATIONS = {
    ArmState.DISARMED: "Disarmed: gestures are recognised, but do nothing.",
    ArmState.STANDING_BY: "Standing by: another Kinegest acts on these bindings.",
    ArmState.RESTING: "Disarmed by a gesture: only a gesture that arms does anything.",
    ArmState.PAUSED: "Paused: nothing fires while you teach or edit.",
    ArmState.WAITING: "Asleep: make the wake gesture first.",
    ArmState.REHEARSING: "Rehearsal: it shows what gestures would do, and sends nothing.",
    ArmState.ARMED: "Armed: gestures fire. Keys go to the application in front.",
}


def state_colour(state: ArmState) -> str:
    if state is ArmState.ARMED:
        return colours().good
    if state is ArmState.REHEARSING:
        return colours().accent
    return colours().warning if state in (ArmState.PAUSED, ArmState.WAITING) else colours().muted
