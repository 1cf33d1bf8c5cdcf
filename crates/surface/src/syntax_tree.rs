//! Runs tree-sitter within a budget.

use std::ops::ControlFlow;
use std::time::{Duration, Instant};

use tree_sitter::{Language, ParseOptions, ParseState, Parser, Tree};

/// The time for any text, and for each of its bytes. Sound code takes about a fiftieth of this.
const TIME: Duration = Duration::from_secs(1);
const TIME_PER_BYTE: Duration = Duration::from_micros(2);

/// The tree of a text. Recovery from errors can take far longer than parsing, so the parser is stopped past a limit.
pub fn syntax_tree(grammar: &Language, text: &str) -> Result<Tree, String> {
    let mut parser = Parser::new();
    parser.set_language(grammar).map_err(|cause| cause.to_string())?;
    let deadline = Instant::now() + TIME + TIME_PER_BYTE * text.len() as u32;
    let mut watch =
        |_: &ParseState| if Instant::now() < deadline { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
    let mut read = |at: usize, _| text.as_bytes().get(at..).unwrap_or_default();
    let tree = parser.parse_with_options(&mut read, None, Some(ParseOptions::new().progress_callback(&mut watch)));
    tree.ok_or_else(|| "it takes too long to parse".to_owned())
}
