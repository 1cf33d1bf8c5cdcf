//! Splits a text into statements, and finds the headings, lead-ins and labels that each stands under.

use std::ops::Range;

use nexus_claims::{Reading, Span, Word, WordClass};

use super::markdown::{self, Block, BlockKind};
use super::text::{Role, Statement};

/// A longer sentence is split, so that the work on each statement is bounded.
const STATEMENT_WORDS: usize = 80;
/// A title with more content words than this is a sentence in its own right.
const TITLE_WORDS: usize = 6;
const LABEL_BYTES: usize = 48;

pub(crate) fn statements(text: &str, reading: &Reading) -> Vec<Statement> {
    let blocks = markdown::blocks(text);
    let mut outline = Outline {
        text,
        blocks: &blocks,
        headings: Vec::new(),
        lead_in: None,
        labels: vec![None; blocks.len()],
        previous_block: None,
    };
    let pieces = pieces(reading, &blocks);
    let mut statements = Vec::with_capacity(pieces.len());
    let mut first_claim = 0;
    for (at, piece) in pieces.iter().enumerate() {
        let count =
            reading.claims[first_claim..].iter().take_while(|claim| claim.words.start < piece.words.end).count();
        let claims = first_claim..first_claim + count;
        first_claim = claims.end;
        let (role, under) = outline.place(piece, &reading.words[piece.words.clone()], pieces.get(at + 1));
        statements.push(Statement::new(piece.span.clone(), piece.words.clone(), claims, role, under));
    }
    statements
}

/// A sentence, or the part of one that is in one table cell or within the limit of words.
struct Piece {
    span: Span,
    words: Range<usize>,
    block: Option<usize>,
}

fn pieces(reading: &Reading, blocks: &[Block]) -> Vec<Piece> {
    let cell_of = |word: &Word| {
        markdown::block_at(blocks, word.span.start)
            .filter(|&block| matches!(blocks[block].kind, BlockKind::Cell { .. }))
    };
    let has_table = blocks.iter().any(|block| matches!(block.kind, BlockKind::Cell { .. }));
    let are_together = |a: &Word, b: &Word| a.sentence == b.sentence && (!has_table || cell_of(a) == cell_of(b));
    let mut pieces = Vec::new();
    let mut first_word = 0;
    for run in reading.words.chunk_by(are_together) {
        let whole = match cell_of(&run[0]) {
            Some(_) => run[0].span.start..run[run.len() - 1].span.end,
            None => reading.sentences[run[0].sentence].clone(),
        };
        let (mut rest, mut start) = (run, whole.start);
        while !rest.is_empty() {
            let (words, later) = rest.split_at(first_piece(rest));
            let end = later.first().map_or(whole.end, |next| next.span.start);
            let block = markdown::block_at(blocks, words[0].span.start);
            pieces.push(Piece { span: start..end, words: first_word..first_word + words.len(), block });
            (rest, start, first_word) = (later, end, first_word + words.len());
        }
    }
    pieces
}

/// How many of `words` make the next statement: all, or up to the last clause that ends in time.
fn first_piece(words: &[Word]) -> usize {
    if words.len() <= STATEMENT_WORDS {
        return words.len();
    }
    let mut ends = (STATEMENT_WORDS / 2..=STATEMENT_WORDS).rev();
    let outside_claim = |&end: &usize| words[end].claim.is_none() || words[end].claim != words[end - 1].claim;
    let clause_end = ends.clone().find(|&end| words[end].clause != words[end - 1].clause);
    clause_end.or_else(|| ends.find(outside_claim)).unwrap_or(STATEMENT_WORDS)
}

/// What is in force at one point of the text.
struct Outline<'a> {
    text: &'a str,
    blocks: &'a [Block],
    /// The open headings, each with its level.
    headings: Vec<(usize, Span)>,
    /// The line that introduces what follows, with its block.
    lead_in: Option<(Span, Option<usize>)>,
    /// For each block, what it opens with: "Starter" in "Starter: $12. It has one seat."
    labels: Vec<Option<Span>>,
    previous_block: Option<usize>,
}

impl Outline<'_> {
    fn kind(&self, block: Option<usize>) -> BlockKind {
        block.map_or(BlockKind::Paragraph, |block| self.blocks[block].kind)
    }

    /// The role of a piece and what it stands under, outermost first.
    fn place(&mut self, piece: &Piece, words: &[Word], next: Option<&Piece>) -> (Role, Vec<Span>) {
        let kind = self.kind(piece.block);
        let opens_block = piece.block != self.previous_block;
        self.close_scopes(piece.block, kind);
        self.previous_block = piece.block;

        let is_title = next.is_some() && self.is_title(piece, words, next);
        if is_title && kind == BlockKind::Paragraph {
            self.lead_in = None;
        }
        let mut under: Vec<Span> = self.headings.iter().rev().take(2).rev().map(|(_, span)| span.clone()).collect();
        under.extend(self.lead_in.iter().map(|(span, _)| span.clone()));
        if let Some(block) = piece.block {
            under.extend(self.blocks[block].parent.and_then(|parent| self.labels[parent].clone()));
            under.extend(self.labels[block].clone());
        }

        match (kind, piece.block) {
            (BlockKind::Cell { row, column, columns }, Some(block)) => {
                if row == 0 || column == 0 && columns > 1 {
                    return (Role::Header, Vec::new());
                }
                let row_label = block.checked_sub(column).filter(|_| column > 0);
                let column_label = block.checked_sub(row * columns);
                under
                    .extend([row_label, column_label].into_iter().flatten().map(|cell| self.blocks[cell].span.clone()));
                return (Role::Cell, under);
            }
            (BlockKind::Code, _) => return (Role::Code, under),
            (BlockKind::Heading { level }, _) => self.headings.push((level, piece.span.clone())),
            (BlockKind::Paragraph, block) if is_title => self.lead_in = Some((piece.span.clone(), block)),
            (_, Some(block)) if opens_block => self.labels[block] = self.label(piece, is_title),
            _ => {}
        }
        let role = match kind {
            _ if is_title && is_plain(words) => Role::Label,
            _ if is_title => Role::Title,
            BlockKind::Item { is_numbered: true } if opens_block => Role::Step,
            _ if self.fills_line(&piece.span) => Role::Item,
            _ => Role::Sentence,
        };
        (role, under)
    }

    fn close_scopes(&mut self, block: Option<usize>, kind: BlockKind) {
        if block == self.previous_block {
            return;
        }
        match kind {
            BlockKind::Heading { level } => {
                self.headings.retain(|&(open, _)| open < level);
                self.lead_in = None;
            }
            // A lead-in reaches the next paragraph, or the list or table that follows it.
            BlockKind::Paragraph if self.lead_in.as_ref().is_some_and(|(_, own)| *own != self.previous_block) => {
                self.lead_in = None;
            }
            _ => {}
        }
    }

    /// Whether the piece names or introduces what comes after it.
    fn is_title(&self, piece: &Piece, words: &[Word], next: Option<&Piece>) -> bool {
        let spelling = self.text[piece.span.clone()].trim_end_matches(['*', '_', ' ']);
        let next_block = next.and_then(|next| next.block);
        let is_bare = spelling.ends_with(char::is_alphanumeric)
            && !spelling.contains(':')
            && words.len() <= TITLE_WORDS
            && self.fills_line(&piece.span);
        match self.kind(piece.block) {
            BlockKind::Heading { .. } => true,
            BlockKind::Code | BlockKind::Cell { .. } => false,
            _ if spelling.ends_with([':', '：']) => true,
            BlockKind::Item { .. } => is_bare && next_block.is_some_and(|next| self.blocks[next].parent == piece.block),
            BlockKind::Paragraph => {
                let opens_list = matches!(self.kind(next_block), BlockKind::Item { .. } | BlockKind::Cell { .. });
                is_bare && (opens_list || self.text[..piece.span.start].ends_with("**") && is_plain(words))
            }
        }
    }

    fn label(&self, piece: &Piece, is_title: bool) -> Option<Span> {
        if is_title {
            return Some(piece.span.clone());
        }
        let colon = self.text[piece.span.clone()].find(':').filter(|&colon| colon <= LABEL_BYTES)?;
        let is_spaced = self.text[piece.span.start + colon + 1..].starts_with([' ', '*']);
        // In a paragraph of many lines, a label has only its own line.
        let reaches_further = !self.fills_line(&piece.span) || self.kind(piece.block) != BlockKind::Paragraph;
        (is_spaced && reaches_further).then(|| piece.span.start..piece.span.start + colon)
    }

    /// Whether nothing but a marker shares the line.
    fn fills_line(&self, span: &Span) -> bool {
        const MARKER_BYTES: usize = 12;
        let before = &self.text[self.text.floor_char_boundary(span.start.saturating_sub(MARKER_BYTES))..span.start];
        let marker = match before.rsplit_once('\n') {
            Some((_, marker)) => marker,
            None if before.len() == span.start => before,
            None => return false,
        };
        let after = self.text[span.end..].trim_start_matches([' ', '\r', '*', '_']);
        !marker.contains(char::is_alphabetic) && (after.is_empty() || after.starts_with('\n'))
    }
}

/// Whether the words are few, and have no figure and no negation.
fn is_plain(words: &[Word]) -> bool {
    let content = words.iter().filter(|word| word.class == WordClass::Content).count();
    content <= TITLE_WORDS && words.iter().all(|word| matches!(word.class, WordClass::Content | WordClass::Function))
}
