"""The small networks that see a body. `models/README.md` says how they were trained."""
