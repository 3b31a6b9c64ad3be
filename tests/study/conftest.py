from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture(scope="session")
def demo():
    return EXAMPLES / "corpus" / "demo.data.xml"


@pytest.fixture
def settings():
    """A study of generated problems that takes a moment."""
    return {
        "seeds": 2,
        "budget": {"evaluations": 600},
        "generated": {"variables": 7, "candidates": 3, "count": 6},
        "optimizer": [{"name": "drso", "population": 10}, "random"],
    }


@pytest.fixture(scope="session")
def untimed():
    """A study's runs without the columns that depend on the machine."""
    return lambda results: results.runs.drop(columns=["seconds", "cpu_seconds", "memory_mb"])
