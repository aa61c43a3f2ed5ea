"""The learning rules, and the machinery that runs them and keeps checkpoints."""
