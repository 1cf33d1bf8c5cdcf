//! PDF files. `lopdf` opens them and decodes their fonts, `content` finds where each text stands on its page, `paint`
//! which of it a reader sees, and `layout` puts those into paragraphs and tables.

mod content;
mod font;
mod hyphens;
mod layout;
mod paint;

use anyhow::{Context, Result, ensure};
use lopdf::{LoadOptions, ObjectId};
use rayon::prelude::*;

use self::content::{Page, PageReader};
use crate::{Document, UNPACKED_BYTES};

const PAGES: usize = 20_000;
/// Pages that are read together share their decoded fonts.
const PAGES_AT_ONCE: usize = 64;

/// Reads the text that the file holds. A scan holds none, and is an error.
pub fn read_pdf(bytes: &[u8]) -> Result<Document> {
    let options = LoadOptions::with_max_decompressed_size(UNPACKED_BYTES);
    let file = lopdf::Document::load_mem_with_options(bytes, options).context("it is not a readable PDF")?;
    ensure!(!file.is_encrypted(), "it needs a password. Save a copy without one");
    let ids: Vec<ObjectId> = file.page_iter().take(PAGES + 1).collect();
    ensure!(ids.len() <= PAGES, "it has more than the limit of {PAGES} pages");

    let read = |ids: &[ObjectId]| {
        let mut reader = PageReader::new(&file);
        ids.iter().map(|&id| reader.read(id)).collect::<Result<Vec<Page>>>()
    };
    let chunks: Vec<Vec<Page>> = ids.par_chunks(PAGES_AT_ONCE).map(read).collect::<Result<_>>()?;
    let pages: Vec<Page> = chunks.into_iter().flatten().collect();
    let unread_pages = pages.iter().zip(1..).filter(|(page, _)| page.is_unread()).map(|(_, number)| number).collect();
    let document = Document { unread_pages, ..layout::write(pages) };
    ensure!(
        document.text.contains(char::is_alphabetic),
        "it has no text that can be read. If it is a scan, run OCR on it first"
    );
    Ok(document)
}
