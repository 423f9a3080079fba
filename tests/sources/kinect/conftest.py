from stand_ins.fixtures import azure_feed, freenect_feed, kinect, stand_ins, v1_feed  # noqa: F401
