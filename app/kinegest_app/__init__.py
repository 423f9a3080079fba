"""The Kinegest command line and window."""
