"""Ranking the programs that fit typed examples. No bound relies on it."""
