"""Each job beside its peer, as a ratio measured in one run. These are never tests."""
