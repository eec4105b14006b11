"""What a run found, put into words, tables and plots."""
