"""Bindings as they are exported: without comments, tokens or passwords."""

import subprocess
import tomllib
from typing import Any, NamedTuple
from urllib.parse import urlsplit

import tomlkit

from kinegest.control.actions.chords import MODIFIERS, parse_keys
from kinegest.control.bindings.file import HEADING, BindingsFile
from kinegest.errors import FileError


class SharedBindings(NamedTuple):
    """The text to export, if any. `left_out` and `included` are lines for the user to read."""

    text: str | None
    left_out: list[str]
    included: list[str]


def without_secrets(file: BindingsFile) -> SharedBindings:
    if not file.path.exists():
        return SharedBindings(None, [], [])
    try:
        file.load()
        text = file.text()
    except FileError as error:
        return SharedBindings(None, [f"All bindings, as they cannot be read. {error}"], [])
    document = tomllib.loads(text)
    left_out, included = [], []
    for table in document.get("binding", []):
        subject = table.get("gesture") or f"someone {table.get('when')}"
        if "http" in table and (parts := _strip_request(table)):
            table["enabled"] = False
            left_out.append(
                f"{subject}: {' and '.join(parts)} of its request to {table['http']}. "
                "The binding is switched off in the copy."
            )
        elif "http" in table:
            # Some webhooks keep their secret in the host's name.
            included.append(f"{subject}: sends a request to {table['http']}")
        included += [f"{subject}: {line}" for line in _free_text(table)]
    # Written afresh from the settings, since a comment may hold a key or an earlier setting.
    exported = tomlkit.dumps(document)
    if _has_own_comments(text, exported):
        left_out.append("The comments in the bindings file.")
    return SharedBindings(exported, left_out, included)


def _has_own_comments(text: str, settings: str) -> bool:
    """A # that is not part of a setting starts a comment."""
    return text.replace(HEADING, "").count("#") > settings.count("#")


def _strip_request(table: dict[str, Any]) -> list[str]:
    """Leave the host and the headers' names, and say what went."""
    url, gone = urlsplit(table["http"].strip()), []
    if url.path.strip("/") or url.query or url.fragment or "@" in url.netloc:
        table["http"] = f"{url.scheme}://{url.netloc.rpartition('@')[2]}/"
        gone.append("the path and query")
    headers = _listed(table.get("headers", []))
    if any(line.partition(":")[2].strip() for line in headers):
        table["headers"] = [f"{line.partition(':')[0]}:" for line in headers]
        gone.append("the header values")
    return gone


def _free_text(table: dict[str, Any]) -> list[str]:
    """Free text is listed for the user, since only they can tell whether it is secret."""
    lines = [f"runs {subprocess.list2cmdline(_listed(table['run']))}"] if "run" in table else []
    if "keys" in table and _may_spell(table["keys"]):
        lines.append(f"presses {table['keys']!r}")
    verbs = {"text": "types", "body": "sends the body", "arguments": "sends by OSC"}
    return lines + [f"{verb} {table[name]!r}" for name, verb in verbs.items() if table.get(name)]


def _may_spell(keys: str) -> bool:
    """Several keys, in a sequence or in one chord, can type a password."""
    return sum(key not in MODIFIERS for chord in parse_keys(keys) for key in chord) > 1


def _listed(value: Any) -> list[str]:
    return [str(each) for each in (value if isinstance(value, list) else [value])]
