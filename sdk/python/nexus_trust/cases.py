"""Python's objects as the JSON that the verifier reads."""

import json
import math
from collections.abc import Iterable, Mapping
from typing import Any

Answers = str | Iterable[str] | Mapping[str, str]
"""One answer, several, or each agent's by its name."""

Contexts = str | Iterable[Any] | None
"""Texts, or LangChain's or LlamaIndex's documents. An empty list backs nothing. With `None`, answers are compared."""


def case_of(question: str, answer: Answers, contexts: Contexts, schema: Mapping[str, Any] | None) -> dict[str, Any]:
    # One text is never searched for a list, as a table's cell would be.
    answers = [answer] if isinstance(answer, str) else answer
    sources = [contexts] if isinstance(contexts, str) else contexts
    return {"query": question, "answers": answers, "sources": sources, "schema": schema}


def rows_of(cases: Iterable[Any]) -> Iterable[Any]:
    """Iterating over a data frame would give the names of its columns."""
    frame: Any = cases
    return frame.to_dict("records") if hasattr(frame, "columns") and hasattr(frame, "to_dict") else cases


def encode(case: Any) -> bytes:
    members = case if isinstance(case, Mapping) else dict(case)
    # pandas has NaN for a missing cell.
    members = {
        name: None if isinstance(value, float) and math.isnan(value) else value for name, value in members.items()
    }
    return json.dumps(members, default=as_json).encode()


def as_json(value: Any) -> Any:
    """For a value that `json` cannot write by itself."""
    if hasattr(value, "page_content"):
        return {"page_content": value.page_content, "metadata": origin(value)}
    if hasattr(value, "get_content"):
        return {"text": value.get_content(), "metadata": origin(value)}
    if hasattr(value, "tolist"):
        return value.tolist()
    if hasattr(value, "model_dump"):
        return {name: member for name, member in value if member is not None}
    if isinstance(value, Mapping):
        return dict(value)
    if isinstance(value, bytes):
        return value.decode()
    if isinstance(value, Iterable):
        return list(value)
    return str(value)


def origin(document: Any) -> dict[str, str]:
    """Metadata may hold anything, and only its plain values say where a document is from."""
    metadata = getattr(document, "metadata", None) or {}
    return {str(name): str(value) for name, value in metadata.items() if isinstance(value, str | int)}
