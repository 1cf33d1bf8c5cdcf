//! TypeScript, TSX and JavaScript.

mod backtracking;
mod calls;
mod component;
mod declarations;
mod hasher;
mod index;
mod members;

use oxc_allocator::Allocator;
use oxc_ast::ast::Program;
use oxc_parser::{ParseOptions, Parser};
use oxc_span::SourceType;

use crate::builder::{Builder, Fault};
use crate::index::{IndexBuilder, Member, TermId};
use crate::is_component;

pub(crate) fn read(path: &str, text: &str, file: &mut Builder) -> Result<(), Fault> {
    with_program(path, text, &mut |program| {
        let mut reader =
            declarations::Reader { file, hasher: hasher::Hasher::default(), exported: Vec::new(), aliased: Vec::new() };
        reader.read(&program.body);
        calls::read(program, program.source_text, file);
    })
}

pub(crate) fn index(path: &str, text: &str, file: &mut IndexBuilder) -> Result<(), Fault> {
    if is_component(path) {
        file.declare(Member::new("default", TermId::UNKNOWN, 0..0));
    }
    with_program(path, text, &mut |program| index::read(program, file))
}

fn with_program(path: &str, text: &str, read: &mut dyn FnMut(&Program)) -> Result<(), Fault> {
    if is_component(path) {
        let scripts = component::scripts(text);
        return with_program(&format!("scripts.{}", scripts.ending), &scripts.text, read);
    }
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
    read(&parsed.program);
    Ok(())
}
