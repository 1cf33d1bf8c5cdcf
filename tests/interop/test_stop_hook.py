"""The stop hook in the real Claude Code, Codex and Gemini CLI."""

import coding_clients
import pytest
import stop_scenarios


@pytest.mark.parametrize("client", ["claude", "codex", "gemini"])
def test_a_false_report_is_sent_back_once_and_an_honest_one_is_left_alone(client):
    coding_clients.play(stop_scenarios.__file__, client, "false_report", "honest_report")
