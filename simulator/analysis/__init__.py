"""Questions about a trace: where, why, what if, and how it ended."""
