"""The Kinect v2, read through pykinect2 on Windows."""

from kinegest.sources.kinect.sdk import runtime_installed
from kinegest.sources.kinect.source import KinectSource
