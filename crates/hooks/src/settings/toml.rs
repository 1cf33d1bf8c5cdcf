//! A list of MCP servers in TOML, edited so that the user's comments and layout stay.

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::paths::is_nexus;

pub fn add_server(text: &str, program: &str, args: &[&str]) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
    if let Some(entry) = server_entry(&document)
        && (!is_ours(entry) || program_of(entry) == Some(program))
    {
        return Ok(text.to_owned());
    }
    let members = [("command", Value::from(program)), ("args", Value::from_iter(args.iter().copied()))];
    servers(&mut document)?.insert("nexus", Table::from_iter(members).into());
    Ok(with_line_ends_of(text, &document))
}

pub fn remove_server(text: &str) -> Result<String> {
    let mut document: DocumentMut = text.parse().context("it is not valid TOML")?;
    if !server_entry(&document).is_some_and(is_ours) {
        return Ok(text.to_owned());
    }
    servers(&mut document)?.remove("nexus");
    Ok(with_line_ends_of(text, &document))
}

fn server_entry(document: &DocumentMut) -> Option<&Item> {
    document.get("mcp_servers")?.get("nexus")
}

fn program_of(entry: &Item) -> Option<&str> {
    entry.get("command")?.as_str()
}

/// An entry that the user has made or added to is theirs.
fn is_ours(entry: &Item) -> bool {
    program_of(entry).is_some_and(is_nexus) && entry.as_table_like().is_some_and(|members| members.len() == 2)
}

fn servers(document: &mut DocumentMut) -> Result<&mut dyn TableLike> {
    // An implicit table gets no `[mcp_servers]` line of its own.
    let mut new = Table::new();
    new.set_implicit(true);
    document.entry("mcp_servers").or_insert(new.into()).as_table_like_mut().context("its `mcp_servers` is not a table")
}

/// The library writes Unix line ends.
fn with_line_ends_of(original: &str, document: &DocumentMut) -> String {
    let text = document.to_string();
    if original.contains("\r\n") { text.replace("\r\n", "\n").replace('\n', "\r\n") } else { text }
}
