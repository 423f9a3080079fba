import itertools

import pytest

from kinegest import Gesture, GestureSettings, KinegestError
from kinegest.profile import Profile
from kinegest.profile.catalogue import add_starter_gestures
from kinegest.synthetic import Script, gesture_take
from kinegest.synthetic.hand import hand_take
from kinegest.teaching import corrections
from kinegest.teaching.corrections import find_remedy
from kinegest.teaching.playback import Movement
from movements import fired, gesture

WIPE = [(0.3, 0.05), (0.0, 0.12), (-0.22, -0.05)]
ZED = [(-0.15, 0.2), (0.2, 0.2), (-0.15, -0.15), (0.2, -0.15)]


@pytest.fixture
def profile(tmp_path):
    with Profile(tmp_path, write=True) as profile:
        for name in ("swipe_left", "push"):
            profile.add_takes(name, gesture(name).takes)
        yield profile


def made(profile, act, seed=20):
    """A movement in its stream, with the label that it fires."""
    script = act(Script(seed=seed).stand(1)).stand(1)
    stream = script.take()
    for each in profile.train().spot(stream):
        return Movement(stream, each.start, each.end, each.label)
    return Movement(stream, *script.strokes[0])


def wipes(profile):
    """Look-alikes that fire the swipe."""
    tries = (made(profile, lambda s: s.path(WIPE), seed) for seed in range(20, 60))
    return (each for each in tries if each.label == "swipe_left")


def swipes(profile, count=8):
    return [made(profile, lambda s: s.gesture("swipe_left"), 30 + seed) for seed in range(count)]


def test_that_was_nothing_silences_it_and_spares_the_gesture(profile):
    wipe, unseen = next(wipes(profile)), swipes(profile)
    find_remedy(profile.snapshot(), wipe, None).save(profile)
    model = profile.train()
    assert fired(model, wipe.stream) == []
    assert [fired(model, each.stream) for each in unseen] == [["swipe_left"]] * len(unseen)
    profile.undo()
    assert fired(profile.train(), wipe.stream) == ["swipe_left"]


def test_earlier_events_of_the_same_mistake_do_not_bar_its_correction(profile):
    *earlier, wipe = itertools.islice(wipes(profile), 4)
    assert find_remedy(profile.snapshot(), wipe, None, [*earlier, *swipes(profile, 2), wipe])


def test_a_near_miss_fires_once_it_is_made_a_take(profile):
    tries = (
        made(profile, lambda s, k=k: s.gesture("swipe_left", size=k)) for k in (0.35, 0.25, 0.2)
    )
    small = next(each for each in tries if each.label is None)
    remedy = find_remedy(profile.snapshot(), small, profile.gesture("swipe_left"))
    remedy.save(profile)
    assert remedy.news.startswith("Kept as a take of “swipe left”.")
    assert fired(profile.train(), small.stream) == ["swipe_left"]


def test_a_movement_becomes_a_new_gesture(profile):
    zed = made(profile, lambda s: s.path(ZED))
    find_remedy(profile.snapshot(), zed, Gesture("zed", ())).save(profile)
    assert fired(profile.train(), zed.stream) == ["zed"]


@pytest.mark.parametrize("meant", [None, "push"])
def test_the_very_take_of_a_gesture_cannot_be_anything_else(profile, meant):
    take = Movement.of_take(profile.gesture("swipe_left").takes[0], "swipe_left")
    with pytest.raises(KinegestError, match=r"Nothing was changed.*too like “swipe left”"):
        find_remedy(profile.snapshot(), take, meant and profile.gesture(meant))


def test_what_the_user_has_confirmed_is_not_given_up(profile):
    wipe = next(wipes(profile))
    with pytest.raises(KinegestError, match="recent “swipe left” would no longer fire"):
        find_remedy(profile.snapshot(), wipe, None, confirmed=[wipe])


def test_a_remedy_that_changes_nothing_is_not_kept(profile, monkeypatch):
    wipe = next(wipes(profile))
    monkeypatch.setattr(corrections.Remedy, "applied_to", lambda _, taught: taught)
    with pytest.raises(KinegestError, match="Nothing was changed"):
        find_remedy(profile.snapshot(), wipe, None)


def test_a_still_stretch_is_no_take(profile):
    still = Movement.of_take(gesture_take("push", jitter=0)[:4])
    with pytest.raises(KinegestError, match="nothing moves"):
        find_remedy(profile.snapshot(), still, profile.gesture("push"))


def test_a_gesture_of_the_fingers_is_corrected_too(tmp_path):
    def shown(*shapes, seed):
        keys = [(0.6 + 0.3 * place, shape) for place, shape in enumerate(shapes)]
        return hand_take([(0, shapes[0]), *keys, (keys[-1][0] + 1, shapes[-1])], seed=seed)

    with Profile(tmp_path, write=True) as profile:
        profile.add_takes("grab", [shown("open", "fist", seed=seed) for seed in (1, 2)])
        grab = Movement.of_take(shown("open", "fist", seed=2), "grab")
        release = Movement.of_take(shown("fist", "open", seed=4))
        find_remedy(profile.snapshot(), release, Gesture("let go", ()), [grab]).save(profile)
        assert fired(profile.train(), release.stream) == ["let go"]
        with pytest.raises(KinegestError, match="too like “grab”"):
            find_remedy(profile.snapshot(), grab, None, [grab])


def test_a_short_jab_is_silenced_and_the_ready_push_still_fires(tmp_path):
    with Profile(tmp_path, write=True) as profile:
        add_starter_gestures(profile)
        jabs = (
            made(profile, lambda s: s.gesture("push", size=0.6, speed=1.5), n) for n in range(9)
        )
        jab = next(each for each in jabs if each.label == "push")
        find_remedy(profile.snapshot(), jab, None).save(profile)
        assert fired(profile.train(), jab.stream) == []
        pushes = [made(profile, lambda s: s.gesture("push"), seed) for seed in range(30, 36)]
        assert [each.label for each in pushes] == ["push"] * 6


def test_a_missed_movement_can_always_be_a_take_of_its_own_gesture(profile):
    # Its least size bars the small one even as a take, so no remedy is seen to help.
    profile.add_takes("zed", gesture("zed", ZED).takes, GestureSettings(least_size=1.0))
    script = Script(seed=3).stand(1).path(ZED, size=0.4).stand(1)
    missed = Movement(script.take(), *script.strokes[0])
    taught = profile.snapshot()
    assert missed.fired(taught.train()) == []
    remedy = find_remedy(taught, missed, taught.gestures[-1])
    assert (remedy.gesture.name, len(remedy.take)) == ("zed", len(missed.take))
