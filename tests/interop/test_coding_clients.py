"""The guard in the real coding clients. `python tests/interop/guard_scenarios.py CLIENT` plays all scenarios."""

import coding_clients
import pytest
from conftest import HERE


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_a_stale_edit_is_stopped_wherever_the_client_starts(client):
    coding_clients.play(HERE / "guard_scenarios.py", client, "shell", "subfolder", "fresh_worktree")
