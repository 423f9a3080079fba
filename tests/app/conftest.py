import pytest

from kinegest.recognition.segmenting.templates import templates_of

TEMPLATES = {}


@pytest.fixture
def home(tmp_path, monkeypatch):
    """Keep shortcuts off the real desktop."""
    monkeypatch.setenv("HOME", str(tmp_path))
    for name in ("XDG_DATA_HOME", "XDG_CONFIG_HOME", "XDG_DESKTOP_DIR"):
        monkeypatch.delenv(name, raising=False)
    return tmp_path


@pytest.fixture(autouse=True)
def remembered_templates(monkeypatch):
    """Most windows learn the same takes, and the app's tests are not about that learning."""

    def remembered(takes, *others):
        key = hash(tuple(take.points.tobytes() + take.clock.tobytes() for take in takes))
        key = (key, *(take.times is None for take in takes), *others)
        if key not in TEMPLATES:
            TEMPLATES[key] = templates_of(takes, *others)
        return TEMPLATES[key]

    monkeypatch.setattr("kinegest.recognition.score.templates_of", remembered)
