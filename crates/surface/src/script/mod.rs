//! TypeScript, TSX and JavaScript.

mod backtracking;
mod calls;
mod declarations;
mod hasher;
mod members;

use oxc_allocator::Allocator;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::builder::{Builder, Fault};

pub(crate) fn read(path: &str, text: &str, file: &mut Builder) -> Result<(), Fault> {
    let named = SourceType::from_path(path).map_err(|cause| (0, cause.to_string()))?;
    // React projects put JSX in `.js` files.
    let source_type = if named.is_javascript() { named.with_jsx(true) } else { named };
    if let Some(offset) = backtracking::excess(text, source_type.is_typescript()) {
        return Err((offset, "it is nested in a way that would take too long to parse".to_owned()));
    }
    let allocator = Allocator::default();
    let options =
        ParseOptions { preserve_parens: false, allow_return_outside_function: true, ..ParseOptions::default() };
    let parsed = Parser::new(&allocator, text, source_type).with_options(options).parse();
    if let Some(error) = parsed.diagnostics.iter().next() {
        let offset = error.labels.iter().next().map_or(0, |label| label.offset());
        return Err((offset, error.message.to_string()));
    }
    let mut reader =
        declarations::Reader { file, hasher: hasher::Hasher::default(), exported: Vec::new(), aliased: Vec::new() };
    reader.read(&parsed.program.body);
    calls::read(&parsed.program, text, file);
    Ok(())
}
