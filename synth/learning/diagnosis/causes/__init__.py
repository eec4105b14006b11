"""Telling missing logic from wrong labels: whether the misses gather in one region of the table."""
