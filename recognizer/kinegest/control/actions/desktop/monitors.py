"""The screens, as Windows, macOS and X11 list them."""

import mss

from kinegest.control.actions.base import ActionError
from kinegest.control.actions.desktop.base import Rectangle


def monitors() -> list[Rectangle]:
    try:
        with mss.MSS() as desktop:
            whole, *each = desktop.monitors
    except (mss.ScreenShotError, OSError) as error:
        raise ActionError(f"The screens cannot be listed ({error}). Check the display.") from error
    return [(one["left"], one["top"], one["width"], one["height"]) for one in each or [whole]]
