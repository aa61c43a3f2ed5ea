"""What to learn and how: the scenario, its file, and the rows that it trains on."""
