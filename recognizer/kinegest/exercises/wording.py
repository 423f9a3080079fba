"""A repetition's figures in words."""

from kinegest.events import Detection

LEAST_HOLD_S = 0.5
"""A shorter stay at the far end is only the turn."""


def joint_name(joint: str) -> str:
    """Such as "left knee"."""
    part, _, side = joint.rpartition("_")
    return f"{side} {part}".replace("_", " ").strip()


def figures_in_words(found: Detection) -> str:
    """Such as "3.1 s, depth 95%, left knee 104°". Empty unless it is an exercise."""
    if found.depth is None:
        return ""
    parts = [f"{found.duration_s:.1f} s", f"depth {found.depth:.0%}"]
    if found.hold_s is not None and found.hold_s >= LEAST_HOLD_S:
        parts.append(f"held {found.hold_s:.1f} s")
    parts += [f"{joint_name(joint)} {deg:.0f}°" for joint, deg in (found.range_deg or {}).items()]
    return ", ".join(parts)
