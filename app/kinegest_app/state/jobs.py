"""The jobs that the welcome sets up, and the bindings that each needs."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from msgspec import structs

from kinegest.control.bindings.binding import Binding, Bindings
from kinegest.control.bindings.file import BindingsFile
from kinegest.control.bindings.ready_sets import MOUSE_SET, READY_SETS, Role, suggest_gestures
from kinegest.control.following.follow import Follow

SLIDES = "Slides"
MEDIA = "Media"
MOUSE = "Mouse"


@dataclass(frozen=True)
class Plan:
    """What a job would bind. Nothing is written until it is applied, so it can be walked away from.

    Attributes
    ----------
    gestures : dict of Role to str
        The gesture for each role that has one.
    pointer : Follow or None
        The hand mouse, for the job that has it.
    """

    job: str
    gestures: dict[Role, str] = field(default_factory=dict)
    pointer: Follow | None = None

    @classmethod
    def of(cls, job: str, names: Sequence[str], present: Bindings) -> "Plan":
        """What is bound already stays as it is. Other roles get the likeliest of `names`."""
        if job == MOUSE:
            pointers = (each for each in present.live_follows if each.is_pointer)
            return cls(job, pointer=next(pointers, None) or Follow.of_table(MOUSE_SET))
        roles = READY_SETS[job]
        kept = {
            role: each.gesture
            for role in roles
            for each in present
            if each.rules.enabled and each.gesture in names and _does(each, role)
        }
        free = [name for name in names if name not in kept.values()]
        chosen = kept | suggest_gestures([role for role in roles if role not in kept], free)
        return cls(job, {role: chosen[role] for role in roles if role in chosen})

    @property
    def follows(self) -> list[Follow]:
        return [self.pointer] if self.pointer else []

    def displaced(self, present: Bindings) -> list[Binding]:
        """The bindings that would make one of its gestures do two things."""
        return [
            each
            for role, name in self.gestures.items()
            for each in present
            if each.rules.enabled and each.gesture == name and not _does(each, role)
        ]

    def apply(self, file: BindingsFile) -> None:
        """Add what is missing. What it displaces is switched off, and kept."""
        present = file.load()
        for each in self.displaced(present):
            file.replace(each, _switched(each, False))
        missing: list[Binding | Follow] = []
        for role, name in self.gestures.items():
            there = [each for each in present if each.gesture == name and _does(each, role)]
            if not there:
                missing.append(role.binding(name))
            elif not any(each.rules.enabled for each in there):
                file.replace(there[0], _switched(there[0], True))
        missing += [each for each in self.follows if each not in present.follows]
        file.add(missing)


def _switched(binding: Binding, on: bool) -> Binding:
    return replace(binding, rules=structs.replace(binding.rules, enabled=on))


def _does(binding: Binding, role: Role) -> bool:
    return binding.action == role.binding(binding.subject).action
