"""The Kinect v1, the Kinect v2 and the Azure Kinect, behind one source."""

from kinegest.sources.kinect.source import KinectSource, runtime_installed, survey
