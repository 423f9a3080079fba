"""Where frames come from: a sensor, the network or a recording."""

from kinegest.sources.opening import open_source
