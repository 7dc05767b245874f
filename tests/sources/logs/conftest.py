import pytest

from tests.sources.logs.hosts import Desk


@pytest.fixture
def desk(home, monkeypatch):
    for name in ("CLAUDE_CONFIG_DIR", "CODEX_HOME", "COPILOT_HOME", "GEMINI_CLI_HOME", "OPENCODE_DB"):
        monkeypatch.delenv(name, raising=False)
    desk = Desk(home)
    yield desk
    desk.close()
