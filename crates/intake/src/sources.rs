//! The sources of a case: texts, or the documents of a retrieval library, which also say where they came from.

use std::fmt;

use anyhow::Result;
use nexus_verify::{Origin, Quote};
use serde::Serialize;

use crate::literal;
use crate::members::{Json, Members};

/// How far documents are unwrapped: a scored node holds a node, which holds a resource.
const DEPTH: usize = 6;
const WRAPPERS: [&str; 4] = ["kwargs", "node", "text_resource", "document"];
const TEXT_NAMES: [&str; 5] = ["page_content", "pageContent", "text", "content", "context"];
const METADATA: [&str; 3] = ["metadata", "meta", "extra_info"];
const FILE_NAMES: [&str; 6] = ["file_name", "filename", "file_path", "source", "file", "url"];
const PAGE_NAMES: [&str; 3] = ["page_label", "page_number", "page"];
/// With these and the names above, an object has nothing to say but its text. With another member and no
/// metadata, it is a record.
const BOOKKEEPING: [&str; 8] = ["id", "id_", "doc_id", "chunk_id", "score", "type", "title", "embedding"];

/// Where a source came from, if that is known.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct SourceName {
    /// A path or a URL.
    pub file: Option<String>,
    /// The offset in the text at which each page starts, with its number, in order. 0 is for text on no page.
    pub pages: Vec<(usize, u32)>,
}

/// The names of a case's own sources, and of the shared ones that follow them.
#[derive(Clone, Copy)]
pub struct SourceNames<'a> {
    /// One for each of the case's own sources.
    pub own: &'a [SourceName],
    /// One for each shared source.
    pub shared: &'a [SourceName],
}

/// The file and page of a quote.
#[derive(Serialize)]
pub struct Location<'a> {
    #[serde(skip)]
    source: usize,
    #[serde(skip_serializing_if = "Option::is_none")]
    file: Option<&'a str>,
    /// For a source that has pages.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub page: Option<u32>,
    /// Where that page starts in the source's text.
    #[serde(skip)]
    pub page_start: usize,
}

impl<'a> SourceNames<'a> {
    /// `None` for the words of an agent.
    pub fn locate(&self, quote: &Quote) -> Option<Location<'a>> {
        match quote.origin {
            Origin::Source(source) => Some(self.at(source, quote.span.start)),
            Origin::Agent(_) => None,
        }
    }

    /// Where the byte at `offset` of a source is.
    pub fn at(&self, source: usize, offset: usize) -> Location<'a> {
        let name = self.own.get(source).or_else(|| self.shared.get(source - self.own.len()));
        let pages = name.map_or(&[][..], |name| &name.pages);
        let page = pages[..pages.partition_point(|&(start, _)| start <= offset)].last();
        Location {
            source,
            file: name.and_then(|name| name.file.as_deref()),
            page: page.map(|&(_, number)| number).filter(|&number| number > 0),
            page_start: page.map_or(0, |&(start, _)| start),
        }
    }

    pub(crate) fn are_unknown(&self) -> bool {
        self.shared.is_empty() && self.own.iter().all(|name| *name == SourceName::default())
    }
}

impl fmt::Display for Location<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.file {
            Some(file) => f.write_str(file)?,
            None => write!(f, "source {}", self.source + 1)?,
        }
        self.page.map_or(Ok(()), |page| write!(f, ", page {page}"))
    }
}

pub(crate) type Named = (String, SourceName);

/// `is_joined` says that a text may be several, with bars between them.
pub(crate) fn read(value: Json, is_joined: bool) -> Result<Vec<Named>> {
    if let Some(items) = value.items() {
        return items.into_iter().filter(|item| !item.is_null()).map(of_item).collect();
    }
    if !value.is_string() {
        return Ok(vec![of_item(value)?]);
    }
    let text = value.text()?;
    match literal::list(&text)? {
        Some(list) => read(Json(&list), false),
        None if text.trim().is_empty() => Ok(Vec::new()),
        None if is_joined => Ok(split_at_bars(&text).into_iter().map(|part| of_text(part.to_owned())).collect()),
        None => Ok(vec![of_text(text)]),
    }
}

fn of_item(item: Json) -> Result<Named> {
    match document(item, DEPTH)? {
        Some(document) => Ok(document),
        None => Ok(of_text(item.text()?)),
    }
}

/// deepeval writes a passage's origin in front of it.
fn of_text(text: String) -> Named {
    match text.strip_prefix("deepeval_source=").and_then(|rest| rest.split_once(",deepeval_context=")) {
        Some((file, text)) => (text.to_owned(), SourceName { file: Some(file.to_owned()), pages: Vec::new() }),
        None => (text, SourceName::default()),
    }
}

/// `None` for any other value, which is a source as it is written.
fn document(value: Json, depth: usize) -> Result<Option<Named>> {
    let Some(depth) = depth.checked_sub(1) else { return Ok(None) };
    if let Some([found, score]) = value.items().as_deref()
        && score.0.parse::<f64>().is_ok()
    {
        return document(*found, depth);
    }
    let Some(members) = value.members() else { return Ok(None) };
    let metadata = members.first_of(&METADATA).and_then(Json::members);
    let about = |names: &[&str]| {
        let value = metadata.as_ref().and_then(|metadata| metadata.first_of(names)).or(members.first_of(names))?;
        value.text().ok()
    };
    let (text, inner) = match members.first_of(&TEXT_NAMES).filter(|text| text.is_string()) {
        Some(text) if is_document(&members) => (text.text()?, SourceName::default()),
        Some(_) => return Ok(None),
        None => match members.first_of(&WRAPPERS).map(|inner| document(inner, depth)).transpose()?.flatten() {
            Some(inner) => inner,
            None => return Ok(None),
        },
    };
    // A title says what its passage is about.
    let text = match members.get("title").filter(|title| title.is_string()) {
        Some(title) => format!("# {}\n\n{text}", title.text()?),
        None => text,
    };
    let number = |name: &str| about(&[name])?.parse::<u32>().ok();
    // LangChain's loaders count `page` from 0.
    let first_page = if members.get("page_content").is_some() { 0 } else { 1 };
    let counted = number("page").map(|page| page.saturating_add(1 - first_page));
    let page = number("page_label").or(number("page_number")).or(counted);
    let pages = page.map_or(inner.pages, |page| vec![(0, page)]);
    Ok(Some((text, SourceName { file: about(&FILE_NAMES).or(inner.file), pages })))
}

fn is_document(members: &Members) -> bool {
    let known = [&TEXT_NAMES[..], &METADATA, &FILE_NAMES, &PAGE_NAMES, &BOOKKEEPING];
    let is_plain = |(name, value): &(String, Json)| {
        value.is_null() || name == "mimetype" || known.iter().any(|names| names.contains(&name.as_str()))
    };
    let texts = TEXT_NAMES.iter().filter(|name| members.get(name).is_some()).count();
    let is_from_library = members.first_of(&["page_content", "pageContent", "id_"]).is_some();
    let has_metadata = members.first_of(&METADATA).is_some();
    is_from_library || texts == 1 && (has_metadata || members.0.iter().all(is_plain))
}

/// deepeval joins passages with `|` in CSV and JSON Lines, and does not escape the bars of a Markdown table.
fn split_at_bars(text: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    let mut line_start = 0;
    for line in text.split_inclusive('\n') {
        let row = line.trim();
        let is_table_row = row.len() > 1 && row.starts_with('|') && row.ends_with('|');
        for (offset, _) in line.match_indices('|').filter(|_| !is_table_row) {
            let at = line_start + offset;
            let is_set_off_before = text[part_start..at].chars().next_back().is_none_or(char::is_whitespace);
            let is_set_off_after = text[at + 1..].chars().next().is_none_or(|next| next == '|' || next.is_whitespace());
            if !(is_set_off_before && is_set_off_after) {
                parts.push(&text[part_start..at]);
                part_start = at + 1;
            }
        }
        line_start += line.len();
    }
    parts.push(&text[part_start..]);
    parts
}
