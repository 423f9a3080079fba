"""All that decides whether the hand can click, and how to put it back."""

from functools import partial
from pathlib import Path
from typing import Any

import msgspec

from kinegest.control.bindings.binding import ANY_GESTURE, Binding, Wake
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.following.follow import Follow
from kinegest.profile import is_profile
from kinegest.session.front_door import SourceSettings
from kinegest_app.gui.workspace import Workspace

Table = dict[str, Any]


class Setup(msgspec.Struct, frozen=True):
    """It is plain data, so that it can be kept in the preferences.

    Attributes
    ----------
    pointers, clicks : list of dict
        The tables that move the pointer, and those of the gestures that click.
    missing : list of str
        The gestures that those and `wake` need, but that are deleted or switched off.
    """

    source: str
    settings: SourceSettings
    profile: str
    pointers: list[Table]
    clicks: list[Table]
    wake: Wake | None
    missing: list[str]


def present_setup(workspace: Workspace) -> Setup:
    profile, bindings = workspace.profile, workspace.control.bindings
    live = [each for each in bindings.entries if each.allowed and each.rules.enabled]
    pointers = [each for each in live if isinstance(each, Follow) and each.is_pointer]
    clicks = [each for each in live if isinstance(each, Binding) and "click" in each.table()]
    needed = {each.rules.pose for each in pointers} | {each.gesture for each in clicks}
    needed |= {bindings.wake.gesture} if bindings.wake else set()
    return Setup(
        workspace.sources.spec,
        workspace.settings,
        str(profile.folder) if profile else "",
        [each.table() for each in pointers],
        [each.table() for each in clicks],
        bindings.wake,
        [
            name
            for name in sorted(needed - {"", ANY_GESTURE})
            if not (profile and name in profile and profile.is_on(name))
        ],
    )


def restore(workspace: Workspace, working: Setup) -> None:
    """Go back to a setup in which the hand could click."""
    _restore_profile(workspace, working)
    now = present_setup(workspace)
    if (now.pointers, now.clicks, now.wake) != (working.pointers, working.clicks, working.wake):
        workspace.edit_bindings(partial(_write, working.pointers, working.clicks, working.wake))
    if set(present_setup(workspace).missing) - set(working.missing):
        # The gestures that it relied on are gone, so it gets a pointer that needs none.
        plain = [
            table | {"pose": "", "click": "dwell" if table.get("click") == "dwell" else "auto"}
            for table in working.pointers
        ]
        workspace.edit_bindings(partial(_write, plain, [], None))
    if now.source == working.source:
        workspace.sources.configure(working.settings)
    else:
        workspace.sources.configure(working.settings.changed(orientation=now.settings.orientation))
        # The source opens in the background, and the window may close before it has.
        workspace.preferences.set("source", working.source)
        workspace.sources.choose(working.source)


def _restore_profile(workspace: Workspace, working: Setup) -> None:
    """A profile that only lacks a hand mouse stays open, and is given one."""
    now, folder = present_setup(workspace), Path(working.profile)
    is_editable = not (workspace.read_only or workspace.control.error)
    can_stay = now.profile == working.profile or (is_editable and not (now.pointers or now.wake))
    if not can_stay and is_profile(folder):
        workspace.attempt(partial(workspace.open_profile, folder))
        workspace.preferences.set("profile", working.profile)


def _write(
    pointers: list[Table], clicks: list[Table], wake: Wake | None, file: BindingsFile
) -> None:
    """Make these the only live pointers, and see that these clicks are on."""
    bindings = file.load()
    wanted: list[Binding | Follow] = [*map(Follow.of_table, pointers)]
    wanted += map(Binding.of_table, clicks)
    for entry in bindings.entries:
        if entry in wanted:
            wanted.remove(entry)
        elif (switched_on := entry.of_table(entry.table() | {"enabled": True})) in wanted:
            file.allow([switched_on])
            file.replace(entry, switched_on)
            wanted.remove(switched_on)
        elif entry in bindings.live_follows and entry.is_pointer:
            file.remove(entry)
    file.add(wanted)
    file.set_wake(wake)
