"""The public names, which join the parts. Import them from `synth`."""

from synth.api.grammar import Grammar, Program
from synth.api.learning import learn
from synth.api.model import Model, load
from synth.learning.certification.certificate import Certificate
from synth.operators.user import operator

__all__ = ["Certificate", "Grammar", "Model", "Program", "learn", "load", "operator"]
