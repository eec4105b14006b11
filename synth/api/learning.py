"""`synth.learn`."""

import warnings
from collections.abc import Callable
from inspect import signature
from typing import Any, ParamSpec

from synth.api.model import Model
from synth.api.session import Session
from synth.errors import SynthWarning

Options = ParamSpec("Options")


def _taking_options_of(
    session: Callable[Options, Session],
) -> Callable[[Callable[..., Model]], Callable[Options, Model]]:
    def declare(function: Callable[..., Model]) -> Callable[Options, Model]:
        vars(function)["__signature__"] = signature(session).replace(return_annotation=Model)
        return function

    return declare


@_taking_options_of(Session)
def learn(data: Any, **options: Any) -> Model:
    """Learn the `target` column or columns, by default the last, from the others.

    `data` is a file's path, a DataFrame, a list of dicts, or a list of tuples that end with the
    output. Rows whose output is missing are unlabelled. The options are those of `Session`.

    Raises `InputError` for bad input, and `NoProgramError` where nothing explains the labels.
    The warnings of `synth learn` come as `SynthWarning`.
    """
    messages: list[str] = []
    try:
        session = Session(data, **{"warn": messages.append, **options})
        model = session.learn()
        if any(model[target].summary.get("corrections") for target in model.targets):
            messages += (f"in {session.name}, {account}" for account in session.corrections())
        return model
    finally:
        for message in messages:
            warnings.warn(message, SynthWarning, stacklevel=2)
