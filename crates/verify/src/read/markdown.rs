//! The blocks of a text in CommonMark: headings, paragraphs, list items, code and table cells.

use nexus_claims::Span;
use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};

pub(crate) struct Block {
    pub span: Span,
    pub kind: BlockKind,
    /// The list item that it is inside.
    pub parent: Option<usize>,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum BlockKind {
    Heading {
        level: usize,
    },
    Paragraph,
    Item {
        is_numbered: bool,
    },
    Code,
    /// `row` is 0 in the header. The cells of a row are consecutive blocks.
    Cell {
        row: usize,
        column: usize,
        columns: usize,
    },
}

pub(crate) fn parser(text: &str) -> impl Iterator<Item = (Event<'_>, Span)> {
    Parser::new_ext(text, Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH).into_offset_iter()
}

/// The blocks of `text`, in the order in which they start.
pub(crate) fn blocks(text: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut lists_are_numbered = Vec::new();
    let mut open_items: Vec<usize> = Vec::new();
    let (mut row, mut column, mut columns) = (0, 0, 0);
    for (event, span) in parser(text) {
        let kind = match event {
            Event::Start(Tag::Heading { level, .. }) => BlockKind::Heading { level: level as usize },
            Event::Start(Tag::Paragraph) if open_items.is_empty() => BlockKind::Paragraph,
            Event::Start(Tag::CodeBlock(kind)) if kind.is_fenced() => BlockKind::Code,
            Event::Start(Tag::Item) => BlockKind::Item { is_numbered: lists_are_numbered.last() == Some(&true) },
            Event::Start(Tag::TableCell) => {
                column += 1;
                BlockKind::Cell { row, column: column - 1, columns }
            }
            Event::Start(Tag::List(first_number)) => {
                lists_are_numbered.push(first_number.is_some());
                continue;
            }
            Event::End(TagEnd::List(_)) => {
                lists_are_numbered.pop();
                continue;
            }
            Event::End(TagEnd::Item) => {
                open_items.pop();
                continue;
            }
            Event::Start(Tag::Table(alignments)) => {
                (row, column, columns) = (0, 0, alignments.len());
                continue;
            }
            Event::Start(Tag::TableRow) => {
                (row, column) = (row + 1, 0);
                continue;
            }
            _ => continue,
        };
        blocks.push(Block { span, kind, parent: open_items.last().copied() });
        if matches!(kind, BlockKind::Item { .. }) {
            open_items.push(blocks.len() - 1);
        }
    }
    blocks
}

/// The innermost block that holds `offset`.
pub(crate) fn block_at(blocks: &[Block], offset: usize) -> Option<usize> {
    /// Looking further out would make deep nesting cost more than its length.
    const MOST_LEVELS: usize = 8;
    let latest = blocks.partition_point(|block| block.span.start <= offset).checked_sub(1);
    let outwards = std::iter::successors(latest, |&block| blocks[block].parent);
    outwards.take(MOST_LEVELS).find(|&block| offset < blocks[block].span.end)
}

/// The parts of `text` that a reader does not take as its words: links' addresses, images and struck-out text.
pub(crate) fn unread(text: &str) -> Vec<Span> {
    if !text.contains("](") && !text.contains("~~") {
        return Vec::new();
    }
    let mut spans = Vec::new();
    for (event, span) in parser(text) {
        match event {
            Event::Start(Tag::Image { .. }) => spans.push(span),
            // One tilde on each side is more often "about 5, or about 6".
            Event::Start(Tag::Strikethrough) if text[span.clone()].starts_with("~~") => spans.push(span),
            Event::Start(Tag::Link { .. }) => {
                if let Some(address) = text[span.clone()].rfind("](") {
                    spans.extend([span.start..span.start + 1, span.start + address..span.end]);
                }
            }
            _ => {}
        }
    }
    spans
}

/// `text` with ticks and crosses as the words that they stand for, each at its own offset.
pub(crate) fn spell_marks(text: &str) -> String {
    let is_in_table = |line: &str| line.contains('|');
    let spell = |line: &str| {
        let line = line.replace(['✅', '✓', '✔', '☑'], "yes").replace(['❌', '✗', '✘', '✖'], "no ");
        line.replace('\u{fe0f}', "   ")
    };
    text.split_inclusive('\n').map(|line| if is_in_table(line) { spell(line) } else { line.to_owned() }).collect()
}
