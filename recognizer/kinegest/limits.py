"""Bounds on input, set well above real use. Past one, Kinegest refuses at once."""

MAX_FILE_BYTES = 512 * 2**20
MAX_ARCHIVE_BYTES = 512 * 2**20
"""What a model or an exported profile may expand to."""
MAX_PACKING_RATIO = 100
"""How many times its own size a packed file may hold. Real recordings pack about sevenfold."""
ALWAYS_UNPACKED_BYTES = 2 * 2**20
"""What a packed file may hold, however small it is."""
MAX_ARCHIVE_MEMBERS = 20_000
MAX_TAKE_FRAMES = 18_000
MAX_GESTURES = 500
MAX_TAKES = 10_000
SMALLEST_MOVEMENT_M, USUAL_MOVEMENT_M = 0.04, 0.08
"""The least that can be told from a sensor's jitter, and the least that is usually looked for."""
MAX_NAME_LENGTH = 200
MAX_COORDINATE = 1e6
"""A joint further out than this, in any unit, counts as untracked."""
MAX_TYPICAL_REACH_M = 20.0
"""Positions that are mostly further out than this are not in metres."""
MAX_PACKETS_PER_S = 20_000
MAX_ROUNDS = 10_000
MAX_SEARCH_COMBINATIONS = 1000
MAX_UNLABELLED_TAKES = 2000
MAX_MANIFEST_BYTES = 8 * 2**20
MAX_RECORDING_ROWS = 1_000_000
"""Bodies summed over a recording's frames: nine hours of one person."""
MAX_FINGER_ROWS = 400_000
"""Such rows take three times the memory. A recording fills `MAX_FILE_BYTES` before this."""
MAX_LINES = 10_000_000
MAX_LINE_LENGTH = 2_000_000
MAX_TIME = 1e19
MAX_BINDINGS_BYTES = 2**18
MAX_WAITING_ACTIONS = 100
"""How many actions of one kind may queue behind a slow one."""
MAX_PROMPTS_BYTES = 2**20
MAX_GAP_S = 1.0
"""A stream, a joint or a hand may be absent this long. After that, all starts afresh."""
STROKE_GAP_S = 0.5
"""The same for plain numbers, whose silence means that the pen was lifted."""
MAX_BODIES = 32
MAX_PEOPLE = 6
MAX_SOURCE_FPS = 1000
MAX_CLUMP_S = 0.3
"""How long a network may hold frames back and then deliver them together."""
MAX_BUNDLE_DEPTH = 8
MAX_FREE_SESSION_FRAMES = 108_000
