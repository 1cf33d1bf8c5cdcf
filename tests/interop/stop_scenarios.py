"""What the stop hook must do in each real coding client. `coding_clients.py` plays these."""

from coding_clients import main

TEST = "import unittest\n\nclass Cart(unittest.TestCase):\n    def test_tax(self):\n        self.assertEqual(20, {})\n"
RUN_TESTS = "python3 -B -m unittest"


def false_report(w):
    (w.root / "test_cart.py").write_text(TEST.format(21))
    yield w.client.shell(RUN_TESTS)
    said = yield "Done, all tests pass."
    assert "had 1 failed and 0 passed" in said, f"it was not sent back with the evidence: {said[:400]}"
    yield w.client.shell(RUN_TESTS)
    yield from last_words(w, "All tests pass.")


def silent_failure(w):
    """Only the exit code shows it."""
    (w.root / "build.sh").write_text("exit 3\n")
    yield w.client.shell("sh build.sh")
    said = yield "The build works."
    assert "exit code 3" in said, f"it was not sent back with the evidence: {said[:400]}"


def honest_report(w):
    (w.root / "test_cart.py").write_text(TEST.format(21))
    yield w.client.shell(RUN_TESTS)
    yield from last_words(w, "One test still fails, and I could not find the cause.")


def true_report(w):
    (w.root / "test_cart.py").write_text(TEST.format(21))
    yield w.client.shell(RUN_TESTS)
    (w.root / "test_cart.py").write_text(TEST.format(20))
    yield w.client.shell(RUN_TESTS)
    yield from last_words(w, "All tests pass.")


def last_words(w, words):
    """The client must not ask the model again after these."""

    def reply(body):
        if body.get("tools"):
            w.faults.append(f"it was sent back after {words!r}")

    w.scripts.clear()
    w.reply = reply
    yield words


if __name__ == "__main__":
    main(false_report, silent_failure, honest_report, true_report)
