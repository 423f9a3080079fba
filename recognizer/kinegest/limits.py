"""Bounds on input, set well above real use. Past one, Kinegest refuses at once."""

MAX_FILE_BYTES = 512 * 2**20
MAX_ARCHIVE_BYTES = 512 * 2**20
"""What a model or an exported profile may expand to."""
MAX_ARCHIVE_MEMBERS = 20_000
MAX_TAKE_FRAMES = 18_000
MAX_GESTURES = 500
MAX_TAKES = 10_000
MAX_NAME_LENGTH = 200
MAX_COORDINATE = 1e6
"""A joint further out than this, in any unit, counts as untracked."""
MAX_PACKETS_PER_S = 20_000
