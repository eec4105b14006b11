"""The page of `synth open`: a thin user of the API, with no learning logic of its own.

`journal` keeps what a person has done, and `sheet` holds their table. A `round` learns from both,
and `workspace` starts a new one after each step. `views` and `server` bring that to `static/`.
"""
