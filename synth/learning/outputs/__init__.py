"""Several output columns of one table: each has its own program, and none is another's input."""
