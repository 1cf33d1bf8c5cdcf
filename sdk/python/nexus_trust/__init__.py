"""Provide and ask for answers on a Nexus network."""

from .adapter import Answer, NexusAdapter
from .client import NexusClient, NexusError, Response, Verification

__all__ = ["Answer", "NexusAdapter", "NexusClient", "NexusError", "Response", "Verification"]
