"""The last source and its settings, which the window and `kinegest run` share."""

from contextlib import suppress
from typing import Any, cast

from kinegest.errors import KinegestError
from kinegest.limits import MAX_PEOPLE
from kinegest.orientation import AS_GIVEN, Orientation
from kinegest.session.front_door import SourceSettings
from kinegest.sources.opening import BY_NAME, available_source, path_in
from kinegest.storage.places import DEMO_SESSION
from kinegest.tracker import Zone
from kinegest_app.state.preferences import Preferences

DEMO = "demo"


def is_replay(spec: str) -> bool:
    kind, _, detail = tidy_spec(spec).partition(":")
    is_camera = not detail or detail.isdecimal() or detail.startswith(BY_NAME)
    return kind in (DEMO, "replay") or (kind == "webcam" and not is_camera)


def usual_source(preferences: Preferences) -> str:
    """The source last chosen, else a sensor that is set up here, else the demo."""
    return preferences.get("source", "") or available_source() or DEMO


def tidy_spec(spec: str) -> str:
    """One spelling for a source, however it was typed."""
    kind, colon, detail = spec.strip().partition(":")
    return f"{kind.lower()}{colon}{detail}" if detail else kind.lower()


def usual_settings(preferences: Preferences, spec: str) -> SourceSettings:
    """What was last chosen in the window. `kinegest run` starts from the same."""
    zone = None
    with suppress(KinegestError):
        zone = Zone.parse(preferences.get("zone", ""))
    return SourceSettings(
        usual_orientation(preferences, spec),
        zone,
        preferences.get("raise_hand", False),
        min(max(preferences.get("people", 1), 1), MAX_PEOPLE),
    )


def usual_orientation(preferences: Preferences, spec: str) -> Orientation:
    """Each source and each recording has its own settings: one camera is mirrored, another not."""
    usual: Any = AS_GIVEN.copy()
    for name, as_given in usual.items():
        usual[name] = preferences.get(_key(name, spec), as_given)
    return cast(Orientation, usual)


def remember_changes(
    preferences: Preferences, spec: str, before: SourceSettings, after: SourceSettings
) -> None:
    """What has not changed may have come from a flag, which is for one run alone."""
    earlier = _stored(before, spec)
    for key, value in _stored(after, spec).items():
        if value != earlier[key]:
            preferences.set(key, value)


def _stored(settings: SourceSettings, spec: str) -> dict[str, Any]:
    return {_key(name, spec): value for name, value in settings.orientation.items()} | {
        "zone": str(settings.zone or ""),
        "raise_hand": settings.raise_hand,
        "people": settings.people,
    }


def same_source(spec: str) -> str:
    """One name for a source, whatever the folder that Kinegest was started in."""
    kind, _, detail = tidy_spec(spec).partition(":")
    if kind != "replay":
        return f"{kind}:{detail}"
    path = path_in(detail).absolute()
    return f"{DEMO}:" if path == DEMO_SESSION else f"{kind}:{path}"


def _key(setting: str, spec: str) -> str:
    return f"{setting} {same_source(spec)}"
