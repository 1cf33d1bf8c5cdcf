"""A provider: `NEXUS_TOKEN=… python provider.py NAME PORT ANSWER`."""

import sys
from typing import Any

import uvicorn
from fastapi import FastAPI
from nexus_trust import Answer, NexusAdapter

name, port, text = sys.argv[1:]
app = FastAPI()
adapter = NexusAdapter(app, name, f"http://127.0.0.1:{port}")


@adapter.handle("general", price=1)
def answer(query: str, params: dict[str, Any]) -> Answer:
    return Answer(text, confidence=0.9)


uvicorn.run(app, port=int(port))
