"""Whatever was done, undoing it all gives back the profile and every binding."""

import itertools
from contextlib import suppress

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from kinegest.control.bindings.binding import Binding
from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import KinegestError
from kinegest.profile import (
    Profile,
    create_profile,
    default_folder,
    delete_profile,
    list_profiles,
    rename_profile,
    restore_profile,
)
from kinegest.profile.catalogue import add_starter_gestures
from kinegest.synthetic import gesture_take

TAKE = gesture_take("push", fps=5)
BINDINGS = """\
version = 2

[[binding]]
gesture = 'push'  # closes it
keys = "alt+f4"

[[binding]]
gesture = "wave"
keys = "page_down"

[[binding]]
gesture = "gone"
profile = "games"

[[follow]]
value = "wave"
scroll = "up"

[[follow]]
value = "head.x"
scroll = "down"
"""


def bind(profile, name, _):
    binding = Binding.of_table({"gesture": name, "keys": "space"})
    profile.edit_bindings("bind", lambda file: file.add([binding]))


def unbind(profile, name, _):
    named = [e for e in BindingsFile(profile.bindings_path).load().entries if e.subject == name]
    profile.edit_bindings("unbind", lambda file: [file.remove(each) for each in named[:1]])


EDITS = {
    "teach": lambda profile, name, _: profile.add_takes(name, [TAKE]),
    "delete": lambda profile, name, _: profile.remove_gesture(name),
    "rename": Profile.rename,
    "switch off": lambda profile, name, _: profile.switch(name, False),
    "configure": lambda profile, name, _: profile.configure(name, sensitivity=0.5),
    "negative": lambda profile, *_: profile.add_negative(TAKE),
    "bind": bind,
    "unbind": unbind,
    "rename the profile": lambda profile, name, _: rename_profile(profile, name),
    "undo": lambda profile, *_: profile.undo(),
    "redo": lambda profile, *_: profile.redo(),
    "discard": lambda profile, *_: profile.discard_latest("discard"),
}
NAMES = st.sampled_from(["push", "wave", "push", "wave", "gone", "head.x", "games", "*"])
RUNS = st.lists(st.tuples(st.sampled_from([*EDITS, "rename", "delete"]), NAMES, NAMES), max_size=8)
HOMES = itertools.count()


@pytest.fixture
def fresh(tmp_path, monkeypatch):
    """A default profile in a home of its own."""

    def make():
        monkeypatch.setenv("KINEGEST_HOME", str(tmp_path / str(next(HOMES))))
        with Profile(default_folder(), write=True) as profile:
            for name in ("push", "wave"):
                profile.add_takes(name, [TAKE])
            profile.bindings_path.write_text(BINDINGS, encoding="utf-8")
        return Profile(default_folder(), write=True)

    return make


def undo_all(profile):
    while profile.undo_description:
        with suppress(KinegestError):
            profile.undo()


def live(profile):
    entries = BindingsFile(profile.bindings_path).load().entries
    return [(each.subject, each.action.summary) for each in entries if each.rules.enabled]


@given(run=RUNS)
@example(run=[("delete", "push", ""), ("rename", "wave", "push")])
@example(run=[("rename", "wave", "head.x")])
@example(run=[("rename the profile", "games", "")])
def test_any_run_of_edits_all_undone_restores_the_profile_and_its_bindings(fresh, content, run):
    def state():
        return content(Profile(profile.folder)), list_profiles()

    with fresh() as profile:
        before = state()
        for edit, first, second in run:
            with suppress(KinegestError):
                EDITS[edit](profile, first, second)
        after, n_undone = state(), 0
        while profile.undo_description:
            profile.undo()
            n_undone += 1
        assert state() == before
        for _ in range(n_undone):
            profile.redo()
        assert state() == after


@given(run=RUNS)
@example(run=[("rename the profile", "games", "")])
def test_the_default_profile_is_the_default_again_whatever_was_done_to_it(fresh, content, run):
    with fresh() as profile:
        for edit, first, second in run:
            with suppress(KinegestError):
                EDITS[edit](profile, first, second)
        before = content(profile), list_profiles()
    deleted = delete_profile(default_folder())
    if len(run) % 2:
        Profile(default_folder(), write=True).close()
    assert (content(Profile(restore_profile(deleted))), list_profiles()) == before


def test_a_new_default_that_holds_anything_is_not_replaced(fresh):
    fresh().close()
    deleted = delete_profile(default_folder())
    with Profile(default_folder(), write=True) as profile:
        profile.add_takes("new", [TAKE])
    assert Profile(restore_profile(deleted)).name == "default (2)"
    assert "new" in Profile(default_folder())


@pytest.mark.parametrize(("sensitivity", "name"), [(1.0, "default"), (1.3, "default (2)")])
def test_a_new_default_is_replaced_only_if_its_ready_gestures_are_as_they_came(
    fresh, sensitivity, name
):
    fresh().close()
    deleted = delete_profile(default_folder())
    with Profile(default_folder(), write=True) as profile:
        add_starter_gestures(profile)
        profile.configure("wave", sensitivity=sensitivity)
    assert Profile(restore_profile(deleted)).name == name


def test_a_renamed_gesture_does_what_it_did_and_no_more(fresh):
    with fresh() as profile:
        did = [summary for name, summary in live(profile) if name == "wave"]
        profile.remove_gesture("push")
        assert profile.rename("wave", "push") == 1
        assert [summary for name, summary in live(profile) if name == "push"] == did
        with pytest.raises(KinegestError, match="body's own"):
            profile.rename("push", "head.x")


def test_a_gesture_with_no_bindings_takes_over_those_of_its_new_name_until_undone(fresh):
    with fresh() as profile:
        profile.add_takes("better", [TAKE])
        profile.remove_gesture("push")
        before = live(profile)
        assert profile.rename("better", "push") == 0
        profile.bindings_path.write_text(f"{BINDINGS}# by hand", encoding="utf-8")
        profile.undo()
        assert live(profile) == before


def test_an_undo_past_a_refused_rename_leaves_no_two_profiles_of_one_name():
    with Profile(create_profile("talk"), write=True) as profile:
        profile.set_sensitivity(1.5)
        rename_profile(profile, "lecture")
        create_profile("talk")
        undo_all(profile)
        assert (profile.sensitivity, [*list_profiles().values()]) == (1, ["lecture", "talk"])
