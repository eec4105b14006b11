"""The public names, which join the parts. Import them from `synth`."""

from synth.api.auditing import Audit
from synth.api.grammar import Grammar, Program
from synth.api.learning import learn
from synth.api.model import Model, load
from synth.api.session import Session
from synth.api.table import Table
from synth.learning.certification.certificate import Certificate
from synth.operators.user import operator

__all__ = [
    "Audit",
    "Certificate",
    "Grammar",
    "Model",
    "Program",
    "Session",
    "Table",
    "learn",
    "load",
    "operator",
]
