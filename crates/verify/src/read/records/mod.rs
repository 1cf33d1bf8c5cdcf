//! Records in sources, whatever their layout. Each format is read into a tree or a table, and each value is written
//! out as one line: "Bob, paid: 80."

mod csv;
mod lines;
mod units;
mod yaml;

use nexus_claims::Span;
use pulldown_cmark::{Event, Tag, TagEnd};

pub(crate) use self::lines::write_table;
use super::rendering::Rendering;
use super::words::blank;
use super::{json, markdown};

/// One cell of a table, and where it is written.
pub(crate) struct Cell {
    pub text: String,
    pub span: Span,
}

/// The source as records, if all of it is in one format.
pub(crate) fn render_whole(raw: &str) -> Option<Rendering> {
    let start = if raw.starts_with('\u{feff}') { '\u{feff}'.len_utf8() } else { 0 };
    let mut rendering = Rendering::default();
    write_records(raw, start..raw.len(), &mut rendering).then_some(rendering)
}

/// Writes the part `span` of `raw` as records, and says whether it is any.
fn write_records(raw: &str, span: Span, rendering: &mut Rendering) -> bool {
    if raw[span.clone()].trim().is_empty() {
        return false;
    }
    if let Some(documents) = json::documents(raw, span.clone()).or_else(|| yaml::documents(raw, span.clone())) {
        lines::write_documents(&documents, rendering);
    } else if let Some((title, rows)) = csv::table(raw, span) {
        rendering.end_paragraph();
        rendering.push(&raw[title.clone()], &title);
        write_table(&rows, rendering);
    } else {
        return false;
    }
    true
}

/// The source as Markdown, with the tables and the blocks of data in it as records.
pub(crate) fn render_prose(raw: &str) -> Rendering {
    let mut visible = raw.to_owned();
    for span in markdown::unread(raw) {
        blank(&mut visible, span);
    }
    let mut rendering = Rendering::default();
    let mut copied = 0;
    let mut rows: Vec<Vec<Cell>> = Vec::new();
    for (event, span) in markdown::parser(raw) {
        if span.start < copied {
            continue;
        }
        let mut block = Rendering::default();
        match event {
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::Start(Tag::TableCell) => {
                if let Some(row) = rows.last_mut() {
                    row.push(Cell { text: visible[span.clone()].replace(['*', '`'], ""), span: span.clone() });
                }
            }
            Event::End(TagEnd::Table) => write_table(&std::mem::take(&mut rows), &mut block),
            Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => {
                write_records(raw, inside_fence(raw, &span), &mut block);
            }
            Event::Start(Tag::Paragraph) if span.len() + 2 < raw.len() => {
                write_records(raw, span.clone(), &mut block);
            }
            _ => {}
        }
        if !block.text.is_empty() {
            rendering.push(&visible[copied..span.start], &(copied..span.start));
            rendering.append(block);
            copied = span.end;
        }
    }
    rendering.push(&visible[copied..], &(copied..raw.len()));
    rendering
}

fn inside_fence(raw: &str, block: &Span) -> Span {
    let text = raw[block.clone()].trim_end().trim_end_matches(['`', '~']);
    block.start + text.find('\n').unwrap_or(text.len())..block.start + text.len()
}
