"""Coverage-guided fuzzing, with atheris, of the parsers that are synth's own.

    python fuzz/run.py TARGET [-max_total_time=60] [any other libFuzzer option]

Any input may be refused with an InputError. Another exception, or a hang, is a finding: libFuzzer
saves the input, and `python fuzz/run.py TARGET FILE` replays it.
"""

import sys
import tempfile
from contextlib import suppress
from pathlib import Path

import atheris

sys.path.insert(0, str(Path(__file__).parents[1] / "benchmarks"))
with atheris.instrument_imports(include=["synth"]):
    from targets import TARGETS

    from synth.errors import InputError


def main(name: str, *options: str) -> None:
    target, seeds = TARGETS[name]
    with tempfile.TemporaryDirectory() as folder:
        (corpus := Path(folder, "corpus")).mkdir()
        for number, seed in enumerate(seeds):
            (corpus / str(number)).write_text(seed)

        def attempt(data: bytes) -> None:
            with suppress(InputError):
                target(data, Path(folder))

        is_replay = any(not option.startswith("-") for option in options)
        arguments = [*[str(corpus)] * (not is_replay), "-timeout=20", "-max_len=2000", *options]
        atheris.Setup([sys.argv[0], *arguments], attempt)
        atheris.Fuzz()


if __name__ == "__main__":
    if len(sys.argv) < 2 or sys.argv[1] not in TARGETS:
        sys.exit(f"{__doc__}\nTARGET is one of: {', '.join(TARGETS)}")
    main(*sys.argv[1:])
