//! How our own form of a case is described to programs and models.

use serde_json::{Value, json};

/// A JSON Schema. The reader takes more than it describes.
pub fn case_schema() -> Value {
    let answer = json!({
        "type": "object",
        "properties": {
            "agent": { "type": "string", "description": "Who answered." },
            "text": { "type": "string", "description": "The answer." },
        },
        "required": ["agent", "text"],
    });
    json!({
        "type": "object",
        "properties": {
            "query": { "type": "string", "description": "The question." },
            "answers": { "type": "array", "items": answer },
            "sources": {
                "type": "array",
                "items": { "type": "string" },
                "description": "Documents that outrank any majority. Leave this out to compare the answers with each \
                    other: an empty list says that a search found nothing, and backs no answer.",
            },
            "schema": { "type": "object", "description": "A JSON Schema that every answer must meet." },
        },
        "required": ["query", "answers"],
    })
}
