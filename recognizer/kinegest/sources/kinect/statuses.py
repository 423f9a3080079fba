"""What can be the matter with a Kinect, and what the user can do about it."""

from kinegest.sources.base import SourceState, SourceStatus

STREAMING = SourceStatus(SourceState.STREAMING)
STARTING = SourceStatus(SourceState.WAITING, "Starting the Kinect. This takes a few seconds.")
NO_RUNTIME = SourceStatus(
    SourceState.NO_RUNTIME,
    "The Kinect runtime is not installed. Install Microsoft's Kinect for Windows Runtime 2.0.",
)
NO_SENSOR = SourceStatus(
    SourceState.NO_SENSOR,
    "No Kinect is plugged in. Connect its power supply, and its cable to a USB 3.0 port.",
)
UNPLUGGED = SourceStatus(
    SourceState.LOST,
    "The Kinect was unplugged or lost power. Plug it in again, and capture resumes by itself.",
)
SILENT = SourceStatus(
    SourceState.LOST,
    "The Kinect is plugged in but sends no frames. Try another USB 3.0 port, with no hub.",
)


def refused(cause: object) -> SourceStatus:
    return SourceStatus(
        SourceState.LOST,
        f"The Kinect runtime does not answer ({cause}). If this lasts, restart the Kinect "
        "Monitor service or the computer.",
    )
