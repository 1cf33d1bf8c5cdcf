"""Tells the server's calls from anyone else's."""

import hmac
import time
from collections import OrderedDict

CLOCK_GAP = 300


class Signatures:
    def __init__(self) -> None:
        # Only valid signatures are kept, so a stranger cannot fill this or push one out.
        self._seen: OrderedDict[str, int] = OrderedDict()

    def fault(self, key: str | None, timestamp: str, signature: str, body: bytes) -> str | None:
        """Why a call must be refused, if it must."""
        if not key:
            return "this agent is not registered yet"
        expected = hmac.new(key.encode(), timestamp.encode() + b"." + body, "sha256").hexdigest()
        if not hmac.compare_digest(expected.encode(), signature.encode()):
            return "the signature is missing or wrong"
        now = time.time()
        if not timestamp.isdecimal() or abs(now - int(timestamp)) > CLOCK_GAP:
            return "the call is too old, or the clocks differ"
        while self._seen and next(iter(self._seen.values())) < now - CLOCK_GAP:
            self._seen.popitem(last=False)
        if expected in self._seen:
            return "the call is a replay"
        self._seen[expected] = int(timestamp)
        return None
