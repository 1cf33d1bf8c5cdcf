//! Word files, as they read with all tracked changes accepted and without hidden or struck-out text.

use std::io::Read;

use anyhow::{Context, Result, ensure};
use flate2::bufread::DeflateDecoder;
use quick_xml::escape::resolve_predefined_entity;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};
use rawzip::{CompressionMethod, ZipArchive};

use crate::docx_styles::{Hiding, Styles};
use crate::markdown::{Passage, Writer, raised};
use crate::{Document, UNPACKED_BYTES};

/// What was deleted or moved away, a second copy for older programs, and formatting that has since changed.
const UNREAD: [&str; 5] = ["del", "moveFrom", "Fallback", "pPrChange", "rPrChange"];
/// The most columns that Word allows.
const COLUMNS: usize = 63;

/// Reads the body, and then the footnotes and endnotes.
pub fn read_docx(bytes: &[u8]) -> Result<Document> {
    let mut body = Body { page: 1, ..Body::default() };
    let main = part(bytes, "word/document").context("it is not a readable Word file")?;
    let main = main.context("it is not a Word file. Save a workbook as CSV, and slides as PDF")?;
    if let Some(styles) = part(bytes, "word/styles")? {
        body.styles = Styles::read(&styles).context("its styles are damaged")?;
    }
    body.read(&main).context("its text is damaged")?;
    let has_pages = body.page > 1;
    for name in ["word/footnotes", "word/endnotes"] {
        if let Some(notes) = part(bytes, name)? {
            body.page = 0;
            body.read(&notes).context("its notes are damaged")?;
        }
    }
    let mut document = body.writer.finish();
    ensure!(!document.text.is_empty(), "it has no text. If it holds a scan, run OCR on it first");
    if !has_pages {
        document.pages.clear();
    }
    Ok(document)
}

/// The XML file of this name. Word for the web puts a number after it.
fn part(bytes: &[u8], stem: &str) -> Result<Option<String>> {
    let archive = ZipArchive::from_slice(bytes)?;
    let mut entries = archive.entries();
    while let Some(header) = entries.next_entry()? {
        let path = String::from_utf8_lossy(header.file_path().as_ref()).into_owned();
        if path.strip_suffix(".xml").is_none_or(|name| name.trim_end_matches(|c: char| c.is_ascii_digit()) != stem) {
            continue;
        }
        let entry = archive.get_entry(header.wayfinder())?;
        let unpacked: Box<dyn Read> = match header.compression_method() {
            CompressionMethod::STORE => Box::new(entry.data()),
            _ => Box::new(DeflateDecoder::new(entry.data())),
        };
        let mut xml = String::new();
        entry.verifying_reader(unpacked).take(UNPACKED_BYTES as u64).read_to_string(&mut xml)?;
        ensure!(xml.len() < UNPACKED_BYTES, "it unpacks to more than the limit of {} MiB", UNPACKED_BYTES >> 20);
        return Ok(Some(xml));
    }
    Ok(None)
}

#[derive(Default)]
struct Body {
    writer: Writer,
    /// From 1, or 0 in the notes, whose pages are not known.
    page: u32,
    page_has_text: bool,
    paragraph: Passage,
    marker: String,
    styles: Styles,
    /// What the style of the open paragraph hides.
    paragraph_hiding: Hiding,
    run: Run,
    /// A table inside another is part of that one's cell.
    open_tables: usize,
    rows: Vec<Vec<Passage>>,
    /// How many more columns the open cell covers.
    spanned: usize,
}

/// A stretch of text with one formatting.
#[derive(Default)]
struct Run {
    is_open: bool,
    is_in_text: bool,
    hiding: Hiding,
    is_raised: bool,
}

impl Body {
    fn read(&mut self, xml: &str) -> Result<()> {
        let mut reader = Reader::from_str(xml);
        reader.config_mut().expand_empty_elements = true;
        loop {
            match reader.read_event()? {
                Event::Start(tag) if UNREAD.contains(&tag.local_name().as_ref()) => {
                    reader.read_to_end(tag.name())?;
                }
                Event::Start(tag) => self.open(&tag),
                Event::End(tag) => self.close(tag.local_name().as_ref()),
                Event::Text(text) if self.run.is_in_text => self.write(&text.xml10_content()),
                Event::GeneralRef(entity) if self.run.is_in_text => match entity.resolve_char_ref()? {
                    Some(letter) => self.write(&letter.to_string()),
                    None => self.write(resolve_predefined_entity(&entity.xml10_content()).unwrap_or_default()),
                },
                Event::Eof => return Ok(()),
                _ => {}
            }
        }
    }

    fn open(&mut self, tag: &BytesStart) {
        let value = || attribute(tag, "val");
        match tag.local_name().as_ref() {
            // A text box has paragraphs inside another.
            "p" => self.end_paragraph(),
            "pStyle" => {
                self.marker = marker_of_style(&value());
                self.paragraph_hiding = self.styles.hiding(&value());
            }
            "rStyle" => self.run.hiding = self.run.hiding.over(self.styles.hiding(&value())),
            "numPr" if self.marker.is_empty() => self.marker = "- ".to_owned(),
            "r" => self.run = Run { is_open: true, ..Run::default() },
            "t" => self.run.is_in_text = true,
            "vanish" | "strike" | "dstrike" => self.run.hiding.read(tag),
            "vertAlign" => self.run.is_raised = value() == "superscript",
            "noBreakHyphen" => self.write("-"),
            "tab" | "ptab" if self.run.is_open => self.write(" "),
            "br" if attribute(tag, "type") == "page" => self.turn_page(),
            "br" | "cr" => self.write("\n"),
            "lastRenderedPageBreak" => self.turn_page(),
            "tbl" => self.open_tables += 1,
            "tr" if self.open_tables == 1 => self.rows.push(Vec::new()),
            "tc" if self.open_tables == 1 => self.add_cells(1),
            "gridBefore" if self.open_tables == 1 => self.add_cells(value().parse().unwrap_or(0)),
            "gridSpan" if self.open_tables == 1 => self.spanned = value().parse().unwrap_or(1usize).saturating_sub(1),
            "vMerge" if self.open_tables == 1 && value() != "restart" => self.repeat_cell_above(),
            _ => {}
        }
    }

    fn close(&mut self, name: &str) {
        match name {
            "t" => self.run.is_in_text = false,
            "r" => self.run = Run::default(),
            "p" => self.end_paragraph(),
            "tc" if self.open_tables == 1 => {
                let spanned = std::mem::take(&mut self.spanned);
                self.add_cells(spanned);
            }
            "tbl" => {
                self.open_tables = self.open_tables.saturating_sub(1);
                if self.open_tables == 0 {
                    self.writer.table(&std::mem::take(&mut self.rows));
                }
            }
            _ => {}
        }
    }

    fn write(&mut self, text: &str) {
        let text = if self.paragraph.text.is_empty() { text.trim_start() } else { text };
        if self.run.hiding.over(self.paragraph_hiding).hides() || text.is_empty() {
            return;
        }
        self.page_has_text = true;
        if self.run.is_raised {
            self.paragraph.push(&raised(text), self.page);
        } else {
            self.paragraph.push(text, self.page);
        }
    }

    /// Word marks a break that the author made twice: as made, and as last shown.
    fn turn_page(&mut self) {
        if self.page > 0 && std::mem::take(&mut self.page_has_text) {
            self.page += 1;
        }
    }

    fn add_cells(&mut self, count: usize) {
        if let Some(row) = self.rows.last_mut() {
            row.resize_with(row.len().saturating_add(count).min(COLUMNS), Passage::default);
        }
    }

    fn repeat_cell_above(&mut self) {
        if let [.., above, row] = &mut self.rows[..]
            && let Some(merged) = above.get(row.len().saturating_sub(1))
            && let Some(cell) = row.last_mut()
        {
            // A label is short. Repeating more would let a small file grow without bound.
            cell.push(&merged.text[..merged.text.floor_char_boundary(200)], self.page);
        }
    }

    fn end_paragraph(&mut self) {
        let paragraph = std::mem::take(&mut self.paragraph);
        let marker = std::mem::take(&mut self.marker);
        self.paragraph_hiding = Hiding::default();
        match self.rows.last_mut().and_then(|row| row.last_mut()) {
            Some(cell) if !paragraph.is_blank() => {
                cell.text.push_str(if cell.text.is_empty() { "" } else { " " });
                cell.append(&paragraph);
            }
            _ => self.writer.paragraph(&marker, &paragraph),
        }
    }
}

pub(crate) fn attribute(tag: &BytesStart, name: &str) -> String {
    let found = tag.attributes().flatten().find(|attribute| attribute.key.local_name().as_ref() == name);
    found.and_then(|found| Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())).unwrap_or_default()
}

fn marker_of_style(style: &str) -> String {
    match style.strip_prefix("Heading").and_then(|level| level.parse::<usize>().ok()) {
        Some(level) => "#".repeat(level.clamp(1, 5) + 1) + " ",
        None if style == "Title" => "# ".to_owned(),
        None if style.starts_with("ListNumber") => "1. ".to_owned(),
        None if style.starts_with("ListBullet") => "- ".to_owned(),
        None => String::new(),
    }
}
