//! Writes paragraphs and tables as Markdown, and notes where each page starts.

use crate::Document;

/// Text that may run over the end of a page.
#[derive(Default)]
pub(crate) struct Passage {
    pub text: String,
    /// The offset at which each of its pages starts.
    pages: Vec<(usize, u32)>,
}

impl Passage {
    pub fn push(&mut self, text: &str, page: u32) {
        if self.pages.last().is_none_or(|&(_, last)| last != page) {
            self.pages.push((self.text.len(), page));
        }
        self.text.push_str(text);
    }

    pub fn append(&mut self, other: &Self) {
        for (text, page) in other.by_page() {
            self.push(text, page);
        }
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }

    fn by_page(&self) -> impl Iterator<Item = (&str, u32)> {
        let ends = self.pages.iter().skip(1).map(|&(start, _)| start).chain([self.text.len()]);
        self.pages.iter().zip(ends).map(|(&(start, page), end)| (self.text.get(start..end).unwrap_or_default(), page))
    }
}

#[derive(Default)]
pub(crate) struct Writer(Passage);

impl Writer {
    /// `marker` is a heading's or a list item's.
    pub fn paragraph(&mut self, marker: &str, passage: &Passage) {
        if passage.is_blank() {
            return;
        }
        self.0.text.push_str(marker);
        self.0.append(passage);
        self.0.text.push_str("\n\n");
    }

    /// A first row of values must not name the columns, so such a table is written row by row.
    pub fn table(&mut self, rows: &[Vec<Passage>]) {
        if !has_header(rows) {
            for row in rows {
                self.row_as_text(row);
            }
            return;
        }
        let width = rows.iter().map(Vec::len).max().unwrap_or_default();
        for (index, row) in rows.iter().enumerate() {
            for column in 0..width {
                self.0.text.push_str("| ");
                for (text, page) in row.get(column).iter().flat_map(|cell| cell.by_page()) {
                    self.0.push(&text.replace('|', "/").replace('\n', " "), page);
                }
                self.0.text.push(' ');
            }
            self.0.text.push_str("|\n");
            if index == 0 {
                self.0.text.push_str(&"|---".repeat(width));
                self.0.text.push_str("|\n");
            }
        }
        self.0.text.push('\n');
    }

    fn row_as_text(&mut self, row: &[Passage]) {
        let mut line = Passage::default();
        for (index, cell) in row.iter().filter(|cell| !cell.is_blank()).enumerate() {
            let separator = match index {
                0 => "",
                _ if line.text.ends_with([':', '.', ',', ';']) => " ",
                1 => ": ",
                _ => "; ",
            };
            line.text.push_str(separator);
            line.append(cell);
        }
        self.paragraph("", &line);
    }

    pub fn finish(self) -> Document {
        Document { text: self.0.text, pages: self.0.pages, unread_pages: Vec::new() }
    }
}

fn has_header(rows: &[Vec<Passage>]) -> bool {
    const NAME_BYTES: usize = 60;
    let [first, body @ ..] = rows else { return false };
    let is_year = |text: &str| text.parse().is_ok_and(|year: u32| (1900..2100).contains(&year));
    let is_name = |cell: &Passage| {
        let text = cell.text.trim();
        text.len() <= NAME_BYTES && (text.starts_with(char::is_alphabetic) || is_year(text))
    };
    if first.len() < 2 || body.is_empty() || !first[1..].iter().all(is_name) {
        return false;
    }
    // Two columns of words are labels beside their values: "Landlord, Acme" and "Tenant, Bob".
    let has_figure =
        |row: &Vec<Passage>| row.get(1).is_some_and(|cell| cell.text.contains(|c: char| c.is_ascii_digit()));
    first.len() > 2 || 2 * body.iter().filter(|row| has_figure(row)).count() > body.len()
}

/// Raised digits as such, so that a footnote's mark does not become part of the figure before it.
pub(crate) fn raised(text: &str) -> String {
    const DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
    text.chars().map(|letter| letter.to_digit(10).map_or(letter, |digit| DIGITS[digit as usize])).collect()
}
