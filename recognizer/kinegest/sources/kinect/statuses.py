"""What can be the matter with any Kinect. Each model adds advice of its own."""

from kinegest.sources.base import SourceState, SourceStatus

STREAMING = SourceStatus(SourceState.STREAMING)
STARTING = SourceStatus(SourceState.WAITING, "Starting the Kinect. This takes a few seconds.")
SLOW_START = SourceStatus(
    SourceState.WAITING,
    "Still waiting for the Kinect. Check its power supply, and its cable to a USB 3.0 port.",
)
UNPLUGGED = SourceStatus(
    SourceState.LOST,
    "The Kinect was unplugged, lost power or is restarting. Capture resumes when it is back.",
    "unplugged",
)
NO_RUNTIME = SourceStatus(
    SourceState.NO_RUNTIME,
    "No Kinect runtime is installed. Install Microsoft's Kinect for Windows SDK 1.8 for the "
    "Xbox 360 model, Runtime 2.2 for the Xbox One model, or Body Tracking SDK 1.1 for an Azure "
    "Kinect or a Femto.",
)
NOT_WINDOWS = (
    "The Kinect v2 works only on Windows: send its skeletons from there to --source osc:PORT, or "
    "use --source webcam. Here a Kinect v1 needs libfreenect, and on Linux an Azure Kinect needs "
    "Microsoft's Body Tracking SDK 1.1."
)
