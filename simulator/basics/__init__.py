"""Small things that every other part uses: numbers, errors, limits, files and randomness."""
