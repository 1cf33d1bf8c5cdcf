//! The JSON Schemas of a capability.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use jsonschema::Validator;
use serde_json::Value;

use super::Capability;
use crate::requests::Request;

const CACHED: usize = 1_024;

/// Compiling a schema costs far more than checking against it.
static COMPILED: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> = LazyLock::new(Mutex::default);

pub(super) fn compile(schema: &Value) -> Result<Arc<Validator>, String> {
    let (key, cache) = (schema.to_string(), || COMPILED.lock().unwrap_or_else(PoisonError::into_inner));
    if let Some(known) = cache().get(&key) {
        return Ok(known.clone());
    }
    let compiled = Arc::new(nexus_verify::compile_schema(schema).map_err(|cause| cause.to_string())?);
    let mut cache = cache();
    if cache.len() >= CACHED {
        cache.clear();
    }
    cache.insert(key, compiled.clone());
    Ok(compiled)
}

/// Text may be meant as it is or as JSON, so it passes if any of its readings does. The fault is that of the first.
fn check(schema: &Value, readings: impl Iterator<Item = Value>) -> Result<(), String> {
    let (validator, mut first) = (compile(schema)?, None);
    for reading in readings {
        match validator.validate(&reading) {
            Ok(()) => return Ok(()),
            Err(fault) => _ = first.get_or_insert_with(|| format!("{} at `{}`", fault.masked(), fault.instance_path())),
        }
    }
    first.map_or(Ok(()), Err)
}

impl Capability {
    /// A request is its query as JSON, its constraints overlaid with its context (and its `query`), or its query as text.
    pub(crate) fn check_input(&self, request: &Request) -> Result<(), String> {
        let Some(schema) = &self.input_schema else { return Ok(()) };
        let mut given = request.constraints.clone();
        given.extend(request.context.clone());
        let mut with_query = given.clone();
        with_query.entry("query").or_insert(request.query.clone().into());
        let parsed = serde_json::from_str(&request.query).ok();
        let is_object = schema.get("properties").is_some() || schema.get("required").is_some();
        let others = [
            Some(with_query.into()),
            (!given.is_empty()).then(|| given.into()),
            (!is_object).then(|| request.query.clone().into()),
        ];
        check(
            schema,
            parsed
                .filter(|parsed: &Value| parsed.is_object() || !is_object)
                .into_iter()
                .chain(others.into_iter().flatten()),
        )
    }

    pub fn check_output(&self, answer: &str) -> Result<(), String> {
        if self.promises_json() && serde_json::from_str::<serde::de::IgnoredAny>(answer).is_err() {
            return Err("it is not JSON".to_owned());
        }
        let Some(schema) = &self.output_schema else { return Ok(()) };
        let parsed = serde_json::from_str::<Value>(answer).ok();
        let as_text = parsed.as_ref().is_none_or(|_| schema["type"] == "string").then(|| answer.into());
        check(schema, parsed.into_iter().chain(as_text))
    }
}
