import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def english(monkeypatch):
    monkeypatch.setenv("WORDLE_LANG", "en")
