//! Settings in JSON. They are edited as a syntax tree, which keeps the user's comments and layout.

use anyhow::{Context, Result};
use jsonc_parser::ParseOptions;
use jsonc_parser::cst::{CstArray, CstInputValue, CstNode, CstObject, CstRootNode};
use serde_json::{Map, Value, json};

use crate::clients::{Adapter, Client};
use crate::paths::is_nexus;

/// The text after `change` has worked on its top object.
pub fn edit(text: &str, change: impl FnOnce(&CstObject) -> Result<()>) -> Result<String> {
    let root = CstRootNode::parse(text, &ParseOptions::default()).context("it is not valid JSON")?;
    let top = root.object_value_or_create().context("it does not hold an object")?;
    change(&top)?;
    Ok(root.to_string())
}

pub fn add_hooks(top: &CstObject, client: Client, adapter: &Adapter, command: &str) -> Result<()> {
    if let Some(version) = adapter.hooks_version
        && top.get("version").is_none()
    {
        top.insert(0, "version", to_syntax(version.into()));
    }
    let hooks = top.object_value_or_create("hooks").context("its `hooks` is not an object")?;
    for (event, tools) in adapter.events {
        let entries =
            hooks.array_value_or_create(event).with_context(|| format!("its `hooks.{event}` is not a list"))?;
        let wanted = hook_entry(adapter, tools, command);
        let is_there = entries.elements().iter().any(|entry| entry.to_serde_value().as_ref() == Some(&wanted));
        if !is_there {
            remove_our_hooks(&entries, client);
            entries.append(to_syntax(wanted));
        }
    }
    Ok(())
}

/// Also removes the lists and the object that this leaves empty.
pub fn remove_hooks(top: &CstObject, client: Client, adapter: &Adapter) {
    let Some(hooks) = top.object_value("hooks") else { return };
    let had_events = !hooks.properties().is_empty();
    for (event, _) in adapter.events {
        let Some(entries) = hooks.array_value(event) else { continue };
        let had_entries = !entries.elements().is_empty();
        remove_our_hooks(&entries, client);
        if had_entries && entries.elements().is_empty() {
            remove_member(&hooks, event);
        }
    }
    if had_events && hooks.properties().is_empty() {
        remove_member(top, "hooks");
    }
}

fn hook_entry(adapter: &Adapter, tools: &str, command: &str) -> Value {
    let mut entry = Map::new();
    if !tools.is_empty() {
        entry.insert("matcher".to_owned(), tools.into());
    }
    if let Value::Object(members) = (adapter.hook_entry)(command) {
        entry.extend(members);
    }
    Value::Object(entry)
}

/// An entry is one hook, or a group that may have the user's hooks beside ours.
fn remove_our_hooks(entries: &CstArray, client: Client) {
    for entry in entries.elements() {
        let group = entry.as_object().and_then(|entry| entry.array_value("hooks"));
        let hooks = group.map(|group| group.elements()).unwrap_or_default();
        let is_our_group = !hooks.is_empty() && hooks.iter().all(|hook| is_our_hook(hook, client));
        if is_our_group || is_our_hook(&entry, client) {
            entry.remove();
            continue;
        }
        for hook in hooks {
            if is_our_hook(&hook, client) {
                hook.remove();
            }
        }
    }
}

fn is_our_hook(hook: &CstNode, client: Client) -> bool {
    let hook = hook.to_serde_value().unwrap_or_default();
    let words = hook["command"].as_str().and_then(shlex::split).unwrap_or_default();
    matches!(&words[..], [program, verb, name, ..] if is_nexus(program) && verb == "hook" && name == client.name())
}

pub fn add_server(top: &CstObject, program: &str, args: &[&str]) -> Result<()> {
    let servers = top.object_value_or_create("mcpServers").context("its `mcpServers` is not an object")?;
    let wanted = server_entry(program, args);
    let Some(member) = servers.get("nexus") else {
        servers.append("nexus", to_syntax(wanted));
        return Ok(());
    };
    let current = member.to_serde_value().unwrap_or_default();
    if current != wanted && is_our_server(&current, args) {
        member.set_value(to_syntax(wanted));
    }
    Ok(())
}

pub fn remove_server(top: &CstObject, args: &[&str]) {
    let Some(servers) = top.object_value("mcpServers") else { return };
    let Some(member) = servers.get("nexus") else { return };
    if is_our_server(&member.to_serde_value().unwrap_or_default(), args) {
        member.remove();
        if servers.properties().is_empty() {
            remove_member(top, "mcpServers");
        }
    }
}

fn server_entry(program: &str, args: &[&str]) -> Value {
    json!({ "command": program, "args": args })
}

/// An entry that the user has made or changed is theirs.
fn is_our_server(entry: &Value, args: &[&str]) -> bool {
    entry["command"].as_str().is_some_and(|program| is_nexus(program) && *entry == server_entry(program, args))
}

fn remove_member(object: &CstObject, name: &str) {
    if let Some(member) = object.get(name) {
        member.remove();
    }
}

fn to_syntax(value: Value) -> CstInputValue {
    match value {
        Value::Null => CstInputValue::Null,
        Value::Bool(value) => value.into(),
        Value::Number(number) => CstInputValue::Number(number.to_string()),
        Value::String(text) => text.into(),
        Value::Array(items) => CstInputValue::Array(items.into_iter().map(to_syntax).collect()),
        Value::Object(members) => {
            CstInputValue::Object(members.into_iter().map(|(name, value)| (name, to_syntax(value))).collect())
        }
    }
}
