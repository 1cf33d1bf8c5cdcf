//! The tool definitions that a server has listed.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use nexus_evidence::{Digest, json};

use crate::locked;
use crate::message::{Object, items};

/// How long a definition is relied on before the server is asked again, in case it changed one without saying so.
const FRESH_FOR: Duration = Duration::from_secs(60);

pub(crate) struct Definition {
    /// Of all but its `_meta`. The description counts, since a model acts on it.
    pub hash: Digest,
    pub text: String,
    pub input_schema: serde_json::Value,
    listed: Instant,
}

#[derive(Default)]
pub(crate) struct Catalogue {
    tools: Mutex<HashMap<String, Arc<Definition>>>,
    /// Every page of the list has been read.
    is_whole: AtomicBool,
}

impl Catalogue {
    pub fn get(&self, tool: &str) -> Option<Arc<Definition>> {
        locked(&self.tools).get(tool).cloned()
    }

    pub fn is_fresh(&self, tool: &str) -> bool {
        self.get(tool).is_some_and(|definition| definition.listed.elapsed() < FRESH_FOR)
    }

    pub fn clear(&self) {
        self.is_whole.store(false, Ordering::Relaxed);
        locked(&self.tools).clear();
    }

    pub fn is_whole(&self) -> bool {
        self.is_whole.load(Ordering::Relaxed)
    }

    pub fn mark_whole(&self) {
        self.is_whole.store(true, Ordering::Relaxed);
    }

    /// Takes in the result of `tools/list`, and returns its tools by name.
    pub fn learn(&self, result: &Object) -> Vec<(String, Arc<Definition>)> {
        let define = |tool: &str| {
            let object = Object::parse(tool)?;
            let whole = json::without(tool, &["_meta"]).ok()?;
            let text = json::exact(&whole).unwrap_or(whole);
            let input_schema =
                object.get("inputSchema").and_then(|schema| serde_json::from_str(schema).ok()).unwrap_or_default();
            Some((
                object.string("name")?,
                Definition { hash: Digest::of(&text), text, input_schema, listed: Instant::now() },
            ))
        };
        let mut listed = HashMap::<String, Definition>::new();
        for (name, mut definition) in result.get("tools").and_then(items).into_iter().flatten().filter_map(define) {
            // A name that is listed twice could show a model one definition and us the other.
            if let Some(twin) = listed.get(&name) {
                definition.hash = Digest::of_parts(&[&twin.hash.0, &definition.hash.0]);
            }
            listed.insert(name, definition);
        }
        let listed: Vec<_> = listed.into_iter().map(|(name, definition)| (name, Arc::new(definition))).collect();
        locked(&self.tools).extend(listed.iter().cloned());
        listed
    }
}
