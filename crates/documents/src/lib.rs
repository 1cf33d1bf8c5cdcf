//! The text of PDF and Word files as Markdown, with where each page starts.
//!
//! Headings and tables are kept, since the verifier binds a figure to its heading, its row and its column.

mod docx;
mod docx_styles;
mod markdown;
mod pdf;

pub use docx::read_docx;
pub use pdf::read_pdf;

/// The most bytes that one part of a file may unpack to.
const UNPACKED_BYTES: usize = 256 << 20;

/// What a file says.
#[derive(Debug, Default)]
pub struct Document {
    /// Markdown.
    pub text: String,
    /// The offset in the text at which each page starts, with its number from 1. Empty if the file marks no pages.
    /// The number is 0 for a Word file's notes, whose pages are not known.
    pub pages: Vec<(usize, u32)>,
    /// The pages that are pictures, or whose text could not all be read.
    pub unread_pages: Vec<u32>,
}
