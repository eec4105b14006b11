"""SyGuS by-example problems: a .sl file becomes a question for the one search.

terms → theory → expressions → task → language → solving
"""

from synth.sygus.solving import Answer, pose, solve_sygus
from synth.sygus.task import Task, parse_task, read_task

__all__ = ["Answer", "Task", "parse_task", "pose", "read_task", "solve_sygus"]
