import pytest

from kinegest.profile import Profile
from kinegest.synthetic import gesture_take

BINDINGS = """\
# my slides
[[binding]]
gesture = "push"
keys = "right"

[[binding]]
gesture = "wave"
run = ["playerctl", "pause"]
"""


@pytest.fixture
def profile(tmp_path):
    """An open profile: push and wave, with two takes and a binding each."""
    with Profile(tmp_path / "mine", write=True) as profile:
        for name in ("push", "wave"):
            profile.add_takes(name, [gesture_take(name, seed=seed, fps=10) for seed in (0, 1)])
        profile.bindings_path.write_text(BINDINGS, encoding="utf-8")
        yield profile


@pytest.fixture
def content():
    """All that a profile holds, as a value to compare."""

    def of(profile):
        gestures = [
            (g.name, g.settings, profile.is_on(g.name), [take.points.tobytes() for take in g.takes])
            for g in profile.gestures
        ]
        return (
            gestures,
            [take.points.tobytes() for take in profile.negatives],
            (profile.sensitivity, profile.classifier, profile.options),
            profile.bindings_path.read_text(encoding="utf-8"),
            profile.warnings,
        )

    return of
