//! Prints a PDF or Word file as the verifier reads it: `cargo run -p nexus-documents --example text FILE`.

use anyhow::{Context, Result};

fn main() -> Result<()> {
    let bytes = std::fs::read(std::env::args_os().nth(1).context("name a file")?)?;
    let read = if bytes.starts_with(b"PK") { nexus_documents::read_docx } else { nexus_documents::read_pdf };
    let document = read(&bytes)?;
    print!("{}", document.text);
    eprintln!("{} pages, of which these were not read: {:?}", document.pages.len(), document.unread_pages);
    Ok(())
}
