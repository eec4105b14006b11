"""What pyproject.toml cannot say: grammars/ ships in the package, and the C code is optional."""

import compileall
from pathlib import Path

from setuptools import Extension, find_packages, setup
from setuptools.command.build_py import build_py


def extension(name: str, folder: str) -> Extension:
    return Extension(
        name,
        sources=sorted(path.as_posix() for path in Path(folder).glob("*.c")),
        depends=[path.as_posix() for path in Path(folder).glob("*.h")],
        extra_compile_args=["-O3", "-g0", "-fvisibility=hidden"],
        optional=True,  # without a C compiler the bank runs on NumPy, and columns are lists
    )


class BuildWithBytecode(build_py):
    """pip compiles what it installs, but not an editable checkout: that would double start-up."""

    def run(self) -> None:
        super().run()
        if self.editable_mode:
            compileall.compile_dir("synth", quiet=1)


setup(
    cmdclass={"build_py": BuildWithBytecode},
    packages=[*find_packages(include=["synth", "synth.*"]), "synth.grammars"],
    package_dir={"synth": "synth", "synth.grammars": "grammars"},
    ext_modules=[
        extension("synth.search.bank._kernel", "synth/search/bank/kernel"),
        extension("synth.language._packed", "synth/language/packing"),
    ],
)
