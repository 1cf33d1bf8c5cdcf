//! Lines to paragraphs, headings and tables. A PDF marks none of these, so they are told from where the lines stand.

use std::collections::{HashMap, HashSet};

use super::content::{Line, Page};
use super::hyphens::Hyphens;
use crate::Document;
use crate::markdown::{Passage, Writer};

/// A header or a footer has at most a left, a middle and a right part.
const MARGIN_LINES: usize = 3;
/// A shorter line ended because its text did, and was not wrapped.
const WRAPPED_LETTERS: usize = 25;
/// The line that is widest among this many on each side shows where the margin is.
const NEAR_LINES: usize = 8;
const HEADING_BYTES: usize = 120;
const COLUMNS: usize = 64;

/// A paragraph, a heading or a table's cell, and the box around its lines on its last page.
struct Block {
    passage: Passage,
    page: u32,
    left: f32,
    right: f32,
    top: f32,
    bottom: f32,
    size: f32,
    /// Its last line reaches the margin, so the next word would not have fitted.
    is_wrapped: bool,
    /// It stands to the right of the block before it.
    is_in_row: bool,
}

pub(super) fn write(mut pages: Vec<Page>) -> Document {
    let running = take_running_lines(&mut pages);
    let body_size = usual_size(&pages);
    let blocks = blocks(&pages);

    let mut rows: Vec<Vec<Block>> = Vec::new();
    for block in blocks {
        match rows.last_mut().filter(|row| block.is_in_row && row.len() < COLUMNS) {
            Some(row) => row.push(block),
            None => rows.push(vec![block]),
        }
    }
    let mut writer = Writer::default();
    let mut table: Vec<Vec<Block>> = Vec::new();
    for row in rows {
        if row.len() == 1 || table.last().is_some_and(|above| !is_next_row(above, &row)) {
            writer.table(&aligned(std::mem::take(&mut table)));
        }
        match &row[..] {
            [block] => writer.paragraph(marker(block, body_size), &block.passage),
            _ => table.push(row),
        }
    }
    writer.table(&aligned(table));
    for passage in &running {
        writer.paragraph("", passage);
    }
    writer.finish()
}

/// Takes out headers, footers and page numbers, which would stand in the middle of a sentence that runs over the page.
///
/// Returns each header and footer once.
fn take_running_lines(pages: &mut [Page]) -> Vec<Passage> {
    let key = |line: &Line| (line.text.clone(), line.baseline.round() as i32);
    let margins: Vec<Vec<usize>> = pages.iter().map(|page| in_margins(&page.lines)).collect();
    let mut counts = HashMap::<_, usize>::new();
    // After a title page or a preface, the printed numbers run behind the file's own.
    let lag = |line: &Line, number: u32| Some(i64::from(number) - i64::from(line.text.parse::<u16>().ok()?));
    let mut lags = HashMap::<i64, usize>::new();
    for ((page, margin), number) in pages.iter().zip(&margins).zip(1..) {
        for &at in margin {
            *counts.entry(key(&page.lines[at])).or_default() += 1;
            if let Some(lag) = lag(&page.lines[at], number) {
                *lags.entry(lag).or_default() += 1;
            }
        }
    }
    let mut seen = HashSet::new();
    let mut running = Vec::new();
    for ((page, margin), number) in pages.iter_mut().zip(&margins).zip(1..) {
        for &at in margin.iter().rev() {
            let is_in_sequence = lag(&page.lines[at], number).is_some_and(|lag| lags[&lag] > 2);
            if is_in_sequence || is_page_number(&page.lines[at].text, number) {
                page.lines.remove(at);
            } else if counts[&key(&page.lines[at])] > 1 {
                let line = page.lines.remove(at);
                if seen.insert(line.text.clone()) {
                    running.push_mut(Passage::default()).push(&line.text, number);
                }
            }
        }
    }
    running
}

/// The indexes of the few lines at the very top and the very bottom that stand apart from all the rest.
fn in_margins(lines: &[Line]) -> Vec<usize> {
    let by_height = |a: &&Line, b: &&Line| a.baseline.total_cmp(&b.baseline);
    let mut found = Vec::new();
    for edge in [lines.iter().min_by(by_height), lines.iter().max_by(by_height)].into_iter().flatten() {
        let distance = |at: &usize| (lines[*at].baseline - edge.baseline).abs() / edge.size;
        let near: Vec<usize> = (0..lines.len()).filter(|at| distance(at) < 2.0).collect();
        if near.len() <= MARGIN_LINES && near.len() < lines.len() && near.iter().all(|at| distance(at) < 0.5) {
            found.extend(near);
        }
    }
    found.sort_unstable();
    found.dedup();
    found
}

/// A table may go on at the top of the next page.
fn is_next_row(above: &[Block], row: &[Block]) -> bool {
    let (last, first) = (&above[above.len() - 1], &row[0]);
    if last.page != first.page {
        return above.len() == row.len();
    }
    let bottom = above.iter().map(|cell| cell.bottom).fold(f32::MAX, f32::min);
    (0.0..4.0 * first.size).contains(&(bottom - first.top))
}

/// "3", "- 3 -", "Page 3 of 9".
fn is_page_number(text: &str, page: u32) -> bool {
    let words: Vec<&str> = text.split([' ', '-', '–', '/']).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.parse::<u32>().is_ok();
    match words[..] {
        [number] => number.parse() == Ok(page),
        [number, total] | [number, "of", total] if is_number(number) => number.parse() == Ok(page) && is_number(total),
        [label, number] | [label, number, "of", _] | [label, number, _] => {
            label.eq_ignore_ascii_case("page") && is_number(number)
        }
        _ => false,
    }
}

/// The size that most of the text has.
fn usual_size(pages: &[Page]) -> f32 {
    let mut letters = HashMap::<i32, usize>::new();
    for line in pages.iter().flat_map(|page| &page.lines) {
        *letters.entry((line.size * 10.0).round() as i32).or_default() += line.text.len();
    }
    letters.into_iter().max_by_key(|&(size, letters)| (letters, size)).map_or(0.0, |(size, _)| size as f32 / 10.0)
}

fn blocks(pages: &[Page]) -> Vec<Block> {
    let hyphens = Hyphens::of(pages);
    let mut blocks: Vec<Block> = Vec::new();
    for (page, number) in pages.iter().zip(1..) {
        for (at, line) in page.lines.iter().enumerate() {
            let is_wrapped = is_wrapped(&page.lines, at);
            let opens_row = page
                .lines
                .get(at + 1)
                .is_some_and(|next| (next.baseline - line.baseline).abs() < 0.6 * line.size && next.left > line.right);
            let row_edge = blocks.len().checked_sub(2).map_or(0.0, |before| blocks[before].right);
            match blocks.last_mut() {
                Some(block) if block.is_beside(line, number) && is_list_marker(&block.passage.text) => {
                    block.extend(line, number, is_wrapped, &hyphens);
                }
                Some(block) if block.runs_on_to(line, number, row_edge, opens_row) => {
                    block.extend(line, number, is_wrapped, &hyphens);
                }
                last => {
                    let is_in_row = last.is_some_and(|block| block.is_beside(line, number));
                    blocks.push(Block::new(line, number, is_wrapped, is_in_row));
                }
            }
        }
    }
    blocks
}

/// Whether the first word of the next line would not have fitted at the end of this one.
fn is_wrapped(lines: &[Line], at: usize) -> bool {
    let line = &lines[at];
    let letters = line.text.chars().count();
    let near = &lines[at.saturating_sub(NEAR_LINES)..lines.len().min(at + NEAR_LINES)];
    let in_column = near.iter().filter(|other| other.left < line.right && other.right > line.left);
    let margin = in_column.map(|other| other.right).fold(line.right, f32::max);
    // The next page's first word is not at hand, so a long one is assumed.
    let next_word = lines.get(at + 1).map_or(12, |next| next.text.chars().take_while(|&c| c != ' ').count());
    let letter_width = (line.right - line.left) / letters.max(1) as f32;
    letters >= WRAPPED_LETTERS && line.right + (next_word + 4) as f32 * letter_width > margin
}

/// "•", "3.", "2.1", "(a)".
fn is_list_marker(text: &str) -> bool {
    let inside = text.trim_start_matches('(').trim_end_matches([')', '.']);
    let is_numbering = inside.len() <= 3 && inside.len() < text.len() && inside.chars().all(char::is_alphanumeric);
    let is_clause = inside.len() <= 8 && inside.contains('.') && inside.chars().all(|c| c == '.' || c.is_ascii_digit());
    ["•", "◦", "▪", "●", "-", "–", "*"].contains(&text) || is_numbering || is_clause
}

impl Block {
    fn new(line: &Line, page: u32, is_wrapped: bool, is_in_row: bool) -> Self {
        let mut passage = Passage::default();
        passage.push(&line.text, page);
        let Line { left, right, baseline, size, .. } = *line;
        Self { passage, page, left, right, top: baseline, bottom: baseline, size, is_wrapped, is_in_row }
    }

    /// A cell of several lines may start above the one before it, or in its middle.
    fn is_beside(&self, line: &Line, page: u32) -> bool {
        let is_level = line.baseline > self.bottom - 0.6 * self.size && line.baseline < self.top + 3.0 * self.size;
        page == self.page && line.left > self.right && is_level && self.top - self.bottom < 8.0 * self.size
    }

    /// `row_edge` is where the block before this one ends, and `opens_row` says that the line has another to its right.
    fn runs_on_to(&self, line: &Line, page: u32, row_edge: f32, opens_row: bool) -> bool {
        let drop = self.bottom - line.baseline;
        let is_under = page == self.page && drop > 0.5 * self.size && line.left < self.right && line.right > self.left;
        let is_same_size = (line.size - self.size).abs() < 0.1 * self.size;
        if self.is_in_row {
            return is_under && drop < 1.6 * self.size && line.left > row_edge;
        }
        let opens_item = line.text.starts_with(['•', '◦', '▪', '●']) || is_list_marker(&line.text);
        if !is_same_size || opens_item || self.is_beside(line, page) {
            return false;
        }
        let has_ended = self.passage.text.ends_with(['.', '!', '?', ':']);
        if is_under && drop < 1.6 * self.size {
            let is_mid_sentence = !has_ended && line.text.starts_with(char::is_lowercase);
            return is_mid_sentence || self.is_wrapped && !(opens_row && has_ended);
        }
        // Text with double spacing, or the top of the next column or page.
        let comes_next = page != self.page || drop < 0.0 || is_under && drop < 2.6 * self.size;
        comes_next && self.is_wrapped && !has_ended && !opens_row
    }

    fn extend(&mut self, line: &Line, page: u32, is_wrapped: bool, hyphens: &Hyphens) {
        let text = &mut self.passage.text;
        // "non-" goes on with "refundable", and "30–" with "60 days".
        let ends_in_joint = text.strip_suffix(['-', '–']).is_some_and(|rest| rest.ends_with(char::is_alphanumeric));
        let is_one_run = text.ends_with(is_unspaced) && line.text.starts_with(is_unspaced);
        if hyphens.breaks_word(text, &line.text) {
            text.pop();
        } else if !ends_in_joint && !is_one_run {
            text.push(' ');
        }
        self.passage.push(&line.text, page);
        if page != self.page || line.baseline > self.top + self.size {
            (self.left, self.right, self.top) = (line.left, line.right, line.baseline);
        }
        self.left = self.left.min(line.left);
        self.right = self.right.max(line.right);
        self.bottom = line.baseline;
        self.size = line.size;
        self.page = page;
        self.is_wrapped = is_wrapped;
    }
}

/// Chinese and Japanese have no spaces between their words.
fn is_unspaced(letter: char) -> bool {
    ('\u{3000}'..='\u{9fff}').contains(&letter)
}

fn marker(block: &Block, body_size: f32) -> &'static str {
    let is_short = block.passage.text.len() <= HEADING_BYTES && !block.passage.text.ends_with('.');
    match block.size / body_size {
        _ if !is_short => "",
        1.7.. => "# ",
        1.35.. => "## ",
        1.12.. => "### ",
        _ => "",
    }
}

/// Puts each cell under the column that it stands in, since an empty cell leaves no trace.
fn aligned(rows: Vec<Vec<Block>>) -> Vec<Vec<Passage>> {
    let widest = rows.iter().rev().max_by_key(|row| row.len());
    let columns: Vec<(f32, f32)> = widest.into_iter().flatten().map(|cell| (cell.left, cell.right)).collect();
    let mut table = Vec::new();
    for row in rows {
        let mut cells: Vec<Passage> = Vec::new();
        let count = row.len();
        for (at, cell) in row.into_iter().enumerate() {
            let distance = |column: usize| (columns[column].0 - cell.right).max(cell.left - columns[column].1);
            // The cells after this one need a column each.
            let free = cells.len()..=columns.len() - (count - at);
            let column = free.min_by(|&a, &b| distance(a).total_cmp(&distance(b))).unwrap_or(cells.len());
            cells.resize_with(column, Passage::default);
            cells.push(cell.passage);
        }
        cells.resize_with(columns.len(), Passage::default);
        table.push(cells);
    }
    table
}
