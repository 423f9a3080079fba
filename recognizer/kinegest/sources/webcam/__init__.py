"""Skeletons from the pictures of a camera or a video file. Nothing leaves the machine.

`source` starts `worker` as a process of its own, and the two exchange `messages`. In that process,
`serving` gives each picture to `person`, which decides what `networks` to run on it.
"""
