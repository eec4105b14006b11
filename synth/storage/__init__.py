"""Saved models: what is written, and how each older format is read."""
