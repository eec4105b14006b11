"""Each operator in Excel. One with no form here is refused."""

import pkgutil
from collections.abc import Mapping
from functools import cache
from importlib import import_module

from synth.export.excel.forms.declaration import DECLARED, Form


@cache
def excel_forms() -> Mapping[str, Form]:
    for module in pkgutil.iter_modules(__path__, f"{__name__}."):
        import_module(module.name)
    return DECLARED
