"""What a lesson is about: a new gesture, or one that a profile has already."""

from kinegest.errors import KinegestError
from kinegest.gesture import Gesture, GestureSettings
from kinegest.profile import Profile


def subject_in(
    profile: Profile,
    name: str,
    *,
    pose: bool = False,
    dwell_s: float = GestureSettings().dwell_s,
    either_hand: bool = False,
) -> Gesture:
    """The profile's gesture of that name with its own settings, or a new one with no takes."""
    if name not in profile:
        return Gesture(
            name, (), GestureSettings(pose=pose, dwell_s=dwell_s, either_hand=either_hand)
        )
    gesture = profile.gesture(name)
    if pose and not gesture.settings.pose:
        raise KinegestError(f"{name!r} is a movement already. Give the pose another name.")
    return gesture
