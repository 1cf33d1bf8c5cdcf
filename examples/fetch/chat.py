"""The Chat Protocol's signed envelopes."""

import json
import time
from uuid import UUID

from uagents_core.contrib.protocols.chat import ChatMessage, chat_protocol_spec
from uagents_core.envelope import Envelope
from uagents_core.identity import Identity
from uagents_core.models import Model
from uagents_core.utils.messages import generate_message_envelope


def seal(sender: Identity, target: str, message: Model, session: UUID | None = None) -> Envelope:
    body, schema = json.loads(message.model_dump_json()), Model.build_schema_digest(message)
    return generate_message_envelope(
        target, schema, body, sender, session_id=session, protocol_digest=chat_protocol_spec.digest
    )


def opened(envelope: Envelope, receiver: Identity) -> ChatMessage | None:
    """The message, or None for an acknowledgement. Raises unless it is signed, current and for this receiver."""
    try:
        is_signed = envelope.verify()
    except Exception as cause:
        raise ValueError("the envelope's signature does not hold") from cause
    if not is_signed or envelope.target != receiver.address or (envelope.expires or float("inf")) < time.time():
        raise ValueError("the envelope is unsigned, expired or for another agent")
    is_message = envelope.schema_digest == Model.build_schema_digest(ChatMessage)
    return ChatMessage.parse_raw(envelope.decode_payload()) if is_message else None
