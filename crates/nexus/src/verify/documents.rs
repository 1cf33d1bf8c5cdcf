//! `--source`: files and folders to texts, each with its name and its pages.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use nexus_documents::{Document, read_docx, read_pdf};
use nexus_intake::SourceName;
use nexus_verify::SharedSources;
use nexus_verify::limits::{SOURCE_BYTES, SOURCES};
use rayon::prelude::*;
use walkdir::{DirEntry, WalkDir};

use super::files::Files;
use super::markup::GENERATOR;
use crate::input;
use crate::terminal::{self, count};

/// In a folder, a file of one of these kinds must be readable. One of any other kind is read if it is text.
const DOCUMENTS: [&str; 16] = [
    "pdf", "docx", "html", "htm", "md", "markdown", "mdx", "rst", "txt", "csv", "tsv", "json", "jsonl", "yaml", "yml",
    "xml",
];
/// What a site has beside its pages. It holds no statements, so nothing is missing without it.
const ASSETS: [&str; 10] = ["css", "js", "map", "ico", "svg", "woff", "woff2", "ttf", "eot", "otf"];
const RTF: &[u8] = b"{\\rtf";
/// How many names a warning lists.
const LISTED: usize = 5;
/// How many files are read before their size is held against the limit.
const FILES_AT_ONCE: usize = 64;

/// The sources that every case of a run is held against.
pub struct Documents {
    pub sources: SharedSources,
    pub names: Vec<SourceName>,
}

impl Documents {
    pub fn read(files: &Files) -> Result<Self> {
        let (texts, names) = read_all(files)?;
        Ok(Self { sources: SharedSources::new(texts), names })
    }
}

/// The text of each file, and of each file in a folder, for a request to the network.
pub fn texts(paths: Vec<PathBuf>) -> Result<Vec<String>> {
    let (texts, _) = read_all(&Files::of_sources(paths))?;
    Ok(texts)
}

fn read_all(files: &Files) -> Result<(Vec<String>, Vec<SourceName>)> {
    let (paths, passed_over) = list(files)?;
    let mut is_complete = passed_over.is_empty();
    if !is_complete {
        let names: Vec<String> = passed_over.iter().map(|path| input::name(path)).collect();
        terminal::warning(&format!("not read, as neither text, PDF nor DOCX: {}", first_few(&names)));
    }
    let mut texts = Vec::new();
    let mut names = Vec::new();
    for paths in paths.chunks(FILES_AT_ONCE) {
        let documents: Vec<Result<Document>> = paths.par_iter().map(|path| read_file(path)).collect();
        for (path, document) in paths.iter().zip(documents) {
            let Document { text, pages, unread_pages } = document?;
            if !unread_pages.is_empty() {
                is_complete = false;
                let numbers: Vec<String> = unread_pages.iter().map(u32::to_string).collect();
                let (name, pages) = (input::name(path), count(numbers.len(), "page"));
                terminal::warning(&format!("{name} has {pages} whose text cannot be read: {}", first_few(&numbers)));
            }
            texts.push(text);
            names.push(SourceName { file: Some(input::name(path)), pages });
        }
        let bytes: usize = texts.iter().map(String::len).sum();
        ensure!(bytes <= SOURCE_BYTES, "the sources have more text than the limit of {} MiB", SOURCE_BYTES >> 20);
    }
    // What was not read may hold the answer. An empty source keeps "the documents do not say" from passing.
    if !is_complete {
        texts.push(String::new());
        names.push(SourceName::default());
    }
    Ok((texts, names))
}

/// The files to read, each once, and those in the folders that cannot be read.
fn list(files: &Files) -> Result<(Vec<PathBuf>, Vec<PathBuf>)> {
    let mut paths = Vec::new();
    let mut passed_over = Vec::new();
    for source in &files.sources {
        if !source.is_dir() {
            paths.push(source.clone());
            continue;
        }
        let before = paths.len();
        let walk = WalkDir::new(source).follow_links(true).sort_by_file_name().into_iter();
        for entry in walk.filter_entry(|entry| entry.depth() == 0 || !is_hidden(entry)) {
            let entry = match entry {
                Ok(entry) => entry,
                // A link to a folder that is being read already.
                Err(fault) if fault.loop_ancestor().is_some() => continue,
                Err(fault) => {
                    let path = fault.path().unwrap_or(source).to_owned();
                    if !path.is_symlink() {
                        return Err(io::Error::from(fault))
                            .with_context(|| format!("cannot read {}", input::name(&path)));
                    }
                    passed_over.push(path);
                    continue;
                }
            };
            let path = entry.path();
            if !entry.file_type().is_file() || has_kind(path, &ASSETS) || !files.may_be_source(path) {
                continue;
            }
            let start = start_of(path)?;
            if is_our_report(&start) {
                continue;
            }
            if has_kind(path, &DOCUMENTS) || looks_like_text(&start) {
                paths.push(entry.into_path());
            } else {
                passed_over.push(entry.into_path());
            }
            ensure!(paths.len() < SOURCES, "{} has more files than the limit of {}", input::name(source), SOURCES - 1);
        }
        ensure!(paths.len() > before, "{} has no text, PDF or DOCX file to use as a source", input::name(source));
    }
    let mut seen = HashSet::new();
    paths.retain(|path| seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())));
    Ok((paths, passed_over))
}

/// Word keeps a file that starts with `~$` beside each one that is open.
fn is_hidden(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with('.') || name.starts_with("~$")
}

fn has_kind(path: &Path, kinds: &[&str]) -> bool {
    path.extension().and_then(OsStr::to_str).is_some_and(|own| kinds.iter().any(|kind| own.eq_ignore_ascii_case(kind)))
}

fn start_of(path: &Path) -> Result<Vec<u8>> {
    let mut start = Vec::new();
    let read = File::open(path).and_then(|file| file.take(8 << 10).read_to_end(&mut start));
    read.with_context(|| format!("cannot read {}", input::name(path)))?;
    Ok(start)
}

/// A report quotes the answers, which would then back themselves.
fn is_our_report(start: &[u8]) -> bool {
    start.starts_with(b"<") && String::from_utf8_lossy(&start[..start.len().min(128)]).contains(GENERATOR)
}

fn looks_like_text(start: &[u8]) -> bool {
    // The sample may end inside a letter.
    let is_utf8 = str::from_utf8(start).err().is_none_or(|cause| cause.error_len().is_none());
    is_utf8 && !start.contains(&0) && !start.starts_with(RTF)
}

fn read_file(path: &Path) -> Result<Document> {
    let bytes = input::bytes(path)?;
    let document = if bytes.starts_with(b"%PDF-") || has_kind(path, &["pdf"]) {
        read_pdf(&bytes)
    } else if bytes.starts_with(b"PK\x03\x04") || has_kind(path, &["docx"]) {
        read_docx(&bytes)
    } else if bytes.starts_with(RTF) {
        Err(anyhow!("RTF is not read. Save it as DOCX"))
    } else {
        let Ok(text) = String::from_utf8(bytes) else {
            bail!("{} is not UTF-8 text, a PDF or a DOCX file", input::name(path));
        };
        Ok(Document { text, ..Document::default() })
    };
    document.with_context(|| format!("cannot use {} as a source", input::name(path)))
}

fn first_few(names: &[String]) -> String {
    let listed = names[..names.len().min(LISTED)].join(", ");
    match names.len().saturating_sub(LISTED) {
        0 => listed,
        more => format!("{listed} and {more} more"),
    }
}
