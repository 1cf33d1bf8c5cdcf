//! HTML as a reader sees it: no comments, scripts, or hidden or struck-out text, and tables as records.

use html5gum::{DefaultEmitter, StartTag, Token, Tokenizer};
use nexus_claims::Span;

use super::records::{self, Cell};
use super::rendering::Rendering;
use super::style_sheet::{HIDING, Hidden};
use super::words::{Pattern, WordList};

static MARKUP: Pattern = Pattern::new(r"(?i)<!--|<!doctype html|</(?:html|body|p|div|table|ul|ol|li|h[1-6]|span|b|a)>");
static UNSEEN: WordList = WordList::new("script style template noscript title svg del s strike");
static WITHOUT_END: WordList = WordList::new("area base br col embed hr img input link meta source track wbr");
static BLOCKS: WordList = WordList::new(
    "p div section article header footer main nav aside blockquote pre ul ol li dl dt hr br h1 h2 h3 h4 h5 h6 \
     table caption figure figcaption form details summary",
);

/// Markdown shows its HTML inside code as it is written, so a text with a code fence is not taken for HTML.
pub(crate) fn is_html(raw: &str) -> bool {
    raw.contains('<') && MARKUP.is_match(raw) && (raw.trim_start().starts_with('<') || !raw.contains('`'))
}

pub(crate) fn render(raw: &str) -> Rendering {
    let mut emitter = DefaultEmitter::<usize>::new_with_span();
    emitter.naively_switch_states(true);
    let mut page =
        Page { keeps_lines: !raw.trim_start().starts_with('<'), styled_away: Hidden::read(raw), ..Page::default() };
    for Ok(token) in Tokenizer::new_with_emitter(raw, emitter) {
        match token {
            Token::StartTag(tag) => page.open(&tag),
            Token::EndTag(tag) => page.close(&String::from_utf8_lossy(&tag.name)),
            Token::String(text) => page.text(&String::from_utf8_lossy(&text.value), text.span.start..text.span.end),
            _ => {}
        }
    }
    page.end_table();
    page.rendering
}

#[derive(Default)]
struct Page {
    rendering: Rendering,
    /// The text is prose with some tags in it, so its line breaks mean something.
    keeps_lines: bool,
    /// The element that hides what is being read, and how many of its name are open.
    hidden: Option<(String, usize)>,
    styled_away: Hidden,
    lists_are_numbered: Vec<bool>,
    /// The marker of a heading or item, which is written before its first word.
    marker: String,
    rows: Vec<Vec<Cell>>,
    is_in_cell: bool,
}

impl Page {
    fn open(&mut self, tag: &StartTag<usize>) {
        let name = String::from_utf8_lossy(&tag.name);
        if let Some((hiding, depth)) = &mut self.hidden {
            *depth += usize::from(*hiding == name);
            return;
        }
        let attribute = |name: &str| tag.attributes.get(name.as_bytes()).map(|value| String::from_utf8_lossy(value));
        let [style, classes, id] = ["style", "class", "id"].map(|name| attribute(name).unwrap_or_default());
        let is_hidden =
            attribute("hidden").is_some() || HIDING.is_match(&style) || self.styled_away.has(&name, &classes, &id);
        if (UNSEEN.has(&name) || is_hidden) && !WITHOUT_END.has(&name) && !tag.self_closing {
            self.hidden = Some((name.into_owned(), 1));
            return;
        }
        match &*name {
            "tr" => self.rows.push(Vec::new()),
            "td" | "th" => {
                if let Some(row) = self.rows.last_mut() {
                    row.push(Cell { text: String::new(), span: tag.span.end..tag.span.end });
                    self.is_in_cell = true;
                }
            }
            "ul" | "ol" => self.lists_are_numbered.push(name == "ol"),
            "li" => self.marker = if self.lists_are_numbered.last() == Some(&true) { "1. " } else { "- " }.to_owned(),
            "h1" | "h2" | "h3" | "h4" | "h5" | "h6" => self.marker = "#".repeat(name[1..].parse().unwrap_or(1)) + " ",
            "dt" => self.marker = "###### ".to_owned(),
            _ => {}
        }
        self.break_block(&name);
    }

    fn close(&mut self, name: &str) {
        if let Some((hiding, depth)) = &mut self.hidden {
            *depth -= usize::from(hiding == name);
            if *depth == 0 {
                self.hidden = None;
            }
            return;
        }
        match name {
            "td" | "th" | "tr" => self.is_in_cell = false,
            "table" => self.end_table(),
            "ul" | "ol" => drop(self.lists_are_numbered.pop()),
            _ => {}
        }
        self.break_block(name);
    }

    fn break_block(&mut self, name: &str) {
        if !BLOCKS.has(name) {
            return;
        }
        match self.open_cell() {
            Some(cell) => cell.text.push(' '),
            None => self.rendering.end_paragraph(),
        }
    }

    fn open_cell(&mut self) -> Option<&mut Cell> {
        self.rows.last_mut().filter(|_| self.is_in_cell)?.last_mut()
    }

    fn text(&mut self, text: &str, origin: Span) {
        if self.hidden.is_some() {
            return;
        }
        if let Some(cell) = self.open_cell() {
            cell.text.push_str(text);
            cell.span.end = origin.end;
            return;
        }
        let opens_block = self.rendering.text.is_empty() || self.rendering.text.ends_with("\n\n");
        let shown = if opens_block { text.trim_start() } else { text };
        if shown.is_empty() {
            return;
        }
        self.rendering.write(&std::mem::take(&mut self.marker));
        let origin = origin.end.min(origin.start + text.len() - shown.len())..origin.end;
        if self.keeps_lines {
            self.rendering.push(shown, &origin);
        } else {
            self.rendering.push(&shown.replace(['\n', '\r', '\t'], " "), &origin);
        }
    }

    fn end_table(&mut self) {
        self.is_in_cell = false;
        records::write_table(&std::mem::take(&mut self.rows), &mut self.rendering);
    }
}
