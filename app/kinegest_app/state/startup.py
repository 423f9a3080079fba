"""What the command line asked of the window, and what it falls back on."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path

from kinegest.errors import KinegestError, SourceError
from kinegest.profile import Profile, default_folder, is_profile, list_profiles
from kinegest_app.state.preferences import WELCOMED, Preferences


@dataclass(frozen=True)
class Startup:
    source: str | None = None
    model: Path | None = None
    profile: Path | None = None
    speed: float = 1.0
    exported: Path | None = None
    """A .kgp file to import."""
    flags: Mapping[str, object] = field(default_factory=dict)
    """The source's settings that were given, as `SourceSettings.changed` takes them."""

    def needs_welcome(self, preferences: Preferences, profile: Profile | None) -> bool:
        """Only for someone who has asked for nothing, and has taught and bound nothing."""
        if any((self.source, self.model, self.profile, self.exported)):
            return False
        if preferences.get(WELCOMED, False) or profile is None or not profile.writable:
            return False
        is_taught = any(gesture.takes for gesture in profile.gestures)
        return not (is_taught or profile.bindings_path.exists() or len(list_profiles()) > 1)

    def is_fatal(self, error: KinegestError) -> bool:
        """A fault in what was asked for by name ends the program; the window outlives others."""
        return (self.source if isinstance(error, SourceError) else self.model) is not None


def usual_profile(preferences: Preferences) -> Path:
    """The profile last chosen if it is still there, else the default."""
    remembered = preferences.get("profile", "")
    return Path(remembered) if remembered and is_profile(Path(remembered)) else default_folder()
