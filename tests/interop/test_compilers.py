"""A quick slice of `scripts/compilers.py`."""

import compilers
import pytest


# Each share is what the guard reaches, less a margin. The first package leans on generics.
@pytest.mark.parametrize(
    ("prepare", "package", "share"),
    [(compilers.npm_releases, compilers.NPM[0], 0.8), (compilers.pypi_releases, compilers.PYPI[0], 0.9)],
    ids=["tsc", "mypy"],
)
def test_the_guard_agrees_with_the_compiler(tmp_path, prepare, package, share):
    counts = compilers.play(*prepare(tmp_path, *package), sample=100, is_verbose=True)
    assert counts["broken"] >= 20
    assert counts["stopped"] >= share * counts["broken"]
    assert counts["blocked"] <= 0.01 * counts["sound"]
