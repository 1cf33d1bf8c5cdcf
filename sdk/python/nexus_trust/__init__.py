"""Verify answers against their sources, and provide and ask for answers on a Nexus network."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .process import VerifyError
from .results import AgentResult, Finding, Quote, Result, Statement
from .verifier import Verifier, averify, averify_batch, verify, verify_batch

if TYPE_CHECKING:
    from .adapter import Answer, NexusAdapter
    from .client import NexusClient, NexusError, Response, Verification

__all__ = [
    "AgentResult",
    "Answer",
    "Finding",
    "NexusAdapter",
    "NexusClient",
    "NexusError",
    "Quote",
    "Response",
    "Result",
    "Statement",
    "Verification",
    "Verifier",
    "VerifyError",
    "averify",
    "averify_batch",
    "verify",
    "verify_batch",
]


def __getattr__(name: str) -> Any:
    # The network's classes import FastAPI and HTTPX, which takes longer than most verdicts do.
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    module = ".adapter" if name in ("Answer", "NexusAdapter") else ".client"
    return getattr(import_module(module, __name__), name)
