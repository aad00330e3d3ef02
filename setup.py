"""Compile each kernel module that has a .pxd. Without a C compiler they run as they are."""

import os
import sys
from pathlib import Path

from Cython.Build import cythonize
from setuptools import Extension, find_packages, setup
from setuptools.command.build_ext import build_ext

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,  # else a float annotation would round a Fraction
    "cdivision": True,
    "infer_types": True,  # so a .pxd names only the locals that come from Python objects
}


def kernel_extensions() -> list[Extension]:
    if os.environ.get("ANDOR_NO_COMPILE"):
        return []
    sources = [pxd.with_suffix(".py") for pxd in sorted(Path("andor/kernel").rglob("*.pxd"))]
    extensions = cythonize(
        [
            Extension(".".join(source.with_suffix("").parts), [source.as_posix()])
            for source in sources
            if source.stem != "buffers"  # its .pxd is all inline C
        ],
        build_dir="build/cython",
        compiler_directives=DIRECTIVES,
    )
    for extension in extensions:
        extension.optional = True  # cythonize drops this flag
        if os.name == "posix":
            # Fused multiply-add would round differently from the uncompiled kernel.
            extension.extra_compile_args = ["-O3", "-fno-wrapv", "-g0", "-ffp-contract=off"]
        if sys.platform == "linux":
            extension.extra_compile_args.append("-fno-plt")  # one jump fewer into the interpreter
    return extensions


class AllOrNothing(build_ext):
    """A compiled module cannot use an uncompiled one, so if one fails, keep none."""

    def build_extensions(self) -> None:
        super().build_extensions()
        built = [Path(self.get_ext_fullpath(extension.name)) for extension in self.extensions]
        if not all(path.exists() for path in built):
            for path in built:
                path.unlink(missing_ok=True)


setup(
    cmdclass={"build_ext": AllOrNothing},
    packages=[*find_packages(include=["andor*"], exclude=["andor.domains"]), "andor.domains"],
    package_dir={"andor": "andor", "andor.domains": "domains"},
    ext_modules=kernel_extensions(),
    options={"build_ext": {"parallel": os.cpu_count()}},
)
