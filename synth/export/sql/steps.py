"""The steps of a query. Each is computed on every row, so none may raise an error."""

import re

from synth.export.steps import Steps


class QuerySteps(Steps):
    _atom = re.compile(r"[a-z_]+[0-9]+|[0-9]+(?:\.[0-9]+)?|true|false|'[^']*'|\(-[0-9.]+\)")
    _longest_inlined = 200

    def give_up(self, test: str) -> None:
        """Where the test holds, the whole output is NULL: a mere failure might pick a branch."""
        limits, name = self.scope_of(test).limits, self.let(test, "beyond")
        if name not in limits:
            limits.append(name)
