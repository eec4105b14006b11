"""Each operator in SQL. One with no form here is refused."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from synth.export.sql.forms.declaration import DECLARED, Form


@cache
def sql_forms(dialect: str) -> Mapping[str, Form]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(module.name)
    return {name: form for name, form in DECLARED.items() if form.dialect in (None, dialect)}
