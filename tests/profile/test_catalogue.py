import json

import pytest

from kinegest.control.bindings.binding import Binding
from kinegest.control.bindings.file import BindingsFile
from kinegest.errors import FileError, KinegestError
from kinegest.profile import (
    Profile,
    ProfileLocked,
    create_profile,
    default_folder,
    delete_profile,
    deleted_profiles,
    export_profile,
    find_profile,
    import_profile,
    list_profiles,
    rename_profile,
    restore_profile,
)
from kinegest.recognition.starter import starter_gestures
from kinegest.storage.archive import read_archive, write_archive


@pytest.fixture
def exported(profile, tmp_path):
    """Of a profile with no comments, which an export would leave out."""
    text = profile.bindings_path.read_text(encoding="utf-8")
    profile.bindings_path.write_text(text.replace("# my slides\n", ""), encoding="utf-8")
    export_profile(profile, tmp_path / "mine.kgp")
    return tmp_path / "mine.kgp"


def awaiting_review(folder):
    bindings = BindingsFile(folder / "bindings.toml").load()
    return [binding.gesture for binding in bindings.awaiting_review]


def test_profiles_are_listed_and_found_by_any_name(user_folder):
    names = ["../up", "CON", "Talk", "演讲", "舞台"]
    folders = [create_profile(name) for name in names]
    Profile(default_folder(), write=True).close()
    assert list(list_profiles().values()) == ["default", *names]
    assert {folder.parent for folder in folders} == {user_folder / "profiles"}
    assert find_profile("talk") == find_profile(str(folders[2])) == folders[2]
    with pytest.raises(KinegestError, match="'Talk'"):
        find_profile("games")


@pytest.mark.parametrize("name", ["TALK", "default", " ", "x" * 201])
def test_a_taken_or_unfit_name_is_refused(name):
    create_profile("Talk")
    with pytest.raises(KinegestError, match="name"):
        create_profile(name)


def test_a_profile_may_begin_with_the_starter_gestures():
    gestures = Profile(create_profile("new", starter=True)).gestures
    assert [(g.name, g.settings, len(g.takes)) for g in gestures] == [
        (g.name, g.settings, len(g.takes)) for g in starter_gestures()
    ]


def test_an_import_is_a_whole_copy_and_replaces_nothing(profile, exported, content):
    first, second = import_profile(exported), import_profile(exported)
    assert content(Profile(first)) == content(Profile(second)) == content(profile)
    assert list_profiles() == {first: "mine", second: "mine (2)"}


SECRETIVE = """\
[[binding]]
gesture = "push"
http = "https://home.example:8123/hook/SECRET?token=SECRET#SECRET"
headers = [
  # "Authorization: Bearer OLD-SECRET",
  "Authorization: Bearer SECRET",
]
body = "ON"

[[binding]]
gesture = "wave"
http = "http://lamp.example"

[[binding]]
when = "comes"
run = ["say", "hello there"]
"""


def test_an_export_leaves_out_secrets_says_so_and_shows_what_it_includes(profile, tmp_path):
    profile.bindings_path.write_text(SECRETIVE, encoding="utf-8")
    report = export_profile(profile, tmp_path / "mine.kgp")
    assert not any(b"SECRET" in member for member in read_archive(tmp_path / "mine.kgp").values())
    assert profile.bindings_path.read_text(encoding="utf-8") == SECRETIVE
    assert "SECRET" not in report and "the path and query and the header values" in report
    assert "push: sends the body 'ON'" in report and 'runs say "hello there"' in report
    assert "wave: sends a request to http://lamp.example" in report
    hook, lamp, _ = BindingsFile(import_profile(tmp_path / "mine.kgp") / "bindings.toml").load()
    assert (hook.action.http, hook.rules.enabled) == ("https://home.example:8123/", False)
    assert hook.action.headers == ("Authorization:",) and lamp.rules.enabled


@pytest.mark.parametrize(
    "text",
    [
        '# http = "https://home.example/SECRET"',
        "# api key: SECRET",
        '[[binding]]\ngesture = "push"\ntext = "#1"  # text = "SECRET"',
        '[[binding]]\ngesture = "push"\nrun = [\n"a", # SECRET\n]',
        '[[binding]]\ngesture = "push"\nhttp = "https://me:SECRET@home.example"',
        'binding = [{gesture = "push", http = "http://a.example", headers = ["X-Key: SECRET"]}]',
        SECRETIVE + "[[",
    ],
)
def test_no_way_of_writing_a_secret_gets_it_exported(profile, tmp_path, text):
    profile.bindings_path.write_text(text, encoding="utf-8")
    assert export_profile(profile, tmp_path / "mine.kgp").startswith("Left out:")
    assert not any(b"SECRET" in member for member in read_archive(tmp_path / "mine.kgp").values())


def test_an_export_lists_keys_that_may_spell_something(profile, tmp_path):
    keys = ["ctrl+shift+s", "h u n t e r 2 enter", "p+i+n"]
    tables = (Binding.of_table({"gesture": "push", "keys": each}) for each in keys)
    profile.bindings_path.unlink(missing_ok=True)
    BindingsFile(profile.bindings_path).add(tables)
    _, *listed = export_profile(profile, tmp_path / "mine.kgp").splitlines()
    assert listed == [f"• push: presses {each!r}" for each in keys[1:]]


def test_an_archive_cannot_carry_trust_in(profile, exported):
    assert awaiting_review(profile.folder) == []
    folder = import_profile(exported)
    assert awaiting_review(folder) == ["wave"]
    bindings = BindingsFile(folder / "bindings.toml")
    bindings.allow(bindings.load().awaiting_review)
    assert awaiting_review(folder) == []
    allowed = {bindings.allowed_path.name: bindings.allowed_path.read_bytes()}
    write_archive(exported, read_archive(exported) | allowed)
    assert awaiting_review(import_profile(exported)) == ["wave"]


def test_only_listed_members_are_unpacked(exported, user_folder):
    strays = ["../../stray", "takes/../../../stray", str(user_folder / "stray"), "takes/stray"]
    write_archive(exported, read_archive(exported) | dict.fromkeys(strays, b"x"))
    assert not Profile(import_profile(exported)).warnings
    assert not list(user_folder.rglob("stray"))


def test_a_manifest_cannot_name_a_path(exported, user_folder):
    members = read_archive(exported)
    manifest = json.loads(members["profile.json"]) | {"negatives": ["../../../stray.csv"]}
    members |= {"profile.json": json.dumps(manifest).encode(), "takes/../../../stray.csv": b"x"}
    write_archive(exported, members)
    with pytest.raises(FileError, match="negatives"):
        import_profile(exported)
    assert not list(user_folder.iterdir())


def test_another_kind_of_archive_is_refused(tmp_path):
    write_archive(tmp_path / "photos.zip", {"cat.jpg": b""})
    with pytest.raises(FileError, match="not an exported profile"):
        import_profile(tmp_path / "photos.zip")


def test_a_renamed_profile_is_followed_by_the_bindings_that_switch_to_it():
    other = BindingsFile(create_profile("media") / "bindings.toml")
    other.write(text := '[[binding]]\ngesture = "wave"\nprofile = "talk" # back\n')
    other.mark_imported()
    other.allow(other.load())
    with Profile(create_profile("talk"), write=True) as profile:
        for taken in ("MEDIA", "default", " "):
            with pytest.raises(KinegestError, match="name"):
                rename_profile(profile, taken)
        rename_profile(profile, "Talks")
        (binding,) = other.load()
        assert find_profile(binding.action.profile) == profile.folder and binding.allowed
        profile.undo()
        assert (find_profile("talk"), other.text()) == (profile.folder, text)


def test_the_default_profile_still_answers_to_default_once_renamed():
    with Profile(default_folder(), write=True) as profile:
        rename_profile(profile, "Mine")
        assert find_profile("default") == find_profile("mine") == default_folder()
        profile.undo()
        assert profile.name == "default"


def test_a_deleted_profile_comes_back_whole_and_replaces_nothing(profile, exported, content):
    deleted = delete_profile(import_profile(exported))
    assert (list_profiles(), deleted_profiles()) == ({}, {deleted: "mine"})
    namesake = create_profile("mine")
    restored = restore_profile(deleted)
    assert list_profiles() == {namesake: "mine", restored: "mine (2)"} and not deleted_profiles()
    assert content(Profile(restored)) == content(profile)
    assert awaiting_review(restored) == ["wave"]


def test_a_profile_in_use_or_in_another_place_is_not_deleted(profile):
    with pytest.raises(KinegestError, match="by hand"):
        delete_profile(profile.folder)
    with Profile(create_profile("talk"), write=True) as busy, pytest.raises(ProfileLocked):
        delete_profile(busy.folder)
