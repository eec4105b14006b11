"""What else a person should know of a run: why it failed, its rivals, and suspect data."""
