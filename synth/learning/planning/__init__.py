"""What a class of programs calls for, before any example is drawn."""
