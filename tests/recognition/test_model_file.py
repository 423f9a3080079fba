import json
from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kinegest import Gesture, KinegestError, load_model, save_model, train
from kinegest.storage.archive import read_archive, write_archive
from kinegest.synthetic import gesture_take
from movements import gesture, joined

NAMES = ["a", "A", "../x", "<b>挥手"]


@pytest.fixture(scope="module")
def model():
    sources = [gesture("push", n_takes=1, either_hand=True), gesture("wave", n_takes=1)]
    sources += [gesture("hands_up", n_takes=1, pose=True, dwell_s=2.0), gesture("swipe_up")]
    gestures = [Gesture(name, g.takes, g.settings) for name, g in zip(NAMES, sources, strict=True)]
    negatives = [gesture_take("swipe_up", seed=8)]
    return train(
        gestures,
        classifier="cnc",
        options={"nets": 2},
        negatives=negatives,
        sensitivity=1.2,
        seed=3,
    )


@pytest.fixture(scope="module")
def saved(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("model") / "m.kgm"
    save_model(model, path)
    return path


def with_manifest(saved, path, change):
    members = read_archive(saved)
    manifest = json.loads(members["model.json"])
    change(manifest)
    write_archive(path, {**members, "model.json": json.dumps(manifest).encode()})
    return path


def test_a_loaded_model_is_the_saved_one(model, saved):
    loaded = load_model(str(saved))
    assert loaded.labels == tuple(NAMES)
    assert [g.settings for g in loaded.gestures] == [g.settings for g in model.gestures]
    assert (loaded.options, loaded.sensitivity, loaded.seed) == ({"nets": 2}, 1.2, 3)
    stream = joined(gesture_take("wave", seed=9), model.negatives[0])
    assert loaded.spot(stream) == model.spot(stream) != []


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda m: m.update(version=99, gestures=None), "newer"),
        (lambda m: m.pop("gestures"), "damaged.*gestures"),
        (lambda m: m.update(sensitivity=99), "damaged.*sensitivity"),
        (lambda m: m.update(classifier="os:system"), "No classifier"),
        (lambda m: m.update(options={"nets": 10**9}), "nets must be"),
        (lambda m: m["gestures"][0].update(takes=["gone.csv"]), "gone.csv"),
    ],
)
def test_a_wrong_manifest_is_explained(saved, tmp_path, change, message):
    with pytest.raises(KinegestError, match=f"bad.kgm: .*{message}"):
        load_model(with_manifest(saved, tmp_path / "bad.kgm", change))


values = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.text(max_size=5), inner),
    max_leaves=4,
)


@given(data=st.data(), value=values)
def test_any_value_in_the_manifest_gives_a_model_or_our_error(saved, tmp_path, data, value):
    def change(manifest):
        first = manifest["gestures"][0]
        table = data.draw(st.sampled_from([manifest, first, first["settings"]]))
        table[data.draw(st.sampled_from(sorted(table)))] = value

    with suppress(KinegestError):
        assert load_model(with_manifest(saved, tmp_path / "m", change)).labels


@given(place=st.floats(0, 1), junk=st.binary(max_size=8), cut=st.booleans())
def test_any_damage_gives_the_whole_model_or_our_error(saved, tmp_path, place, junk, cut):
    content = saved.read_bytes()
    at = int(place * len(content))
    (tmp_path / "m").write_bytes(content[:at] + junk + (b"" if cut else content[at + len(junk) :]))
    with suppress(KinegestError):
        assert load_model(tmp_path / "m").labels == tuple(NAMES)
