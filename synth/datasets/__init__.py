"""Tables and Python values as the learner's examples, and its results as their cells."""
