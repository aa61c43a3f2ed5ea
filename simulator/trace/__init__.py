"""A recording as an immutable sequence of events, and its file."""
