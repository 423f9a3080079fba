"""Reading and writing takes and recordings."""

from kinegest.formats.csv_writer import take_to_csv, write_recording, write_take
from kinegest.formats.folders import write_takes
from kinegest.formats.reading import read_recording, read_take, read_takes, take_from_csv
