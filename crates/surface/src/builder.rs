//! Collects a file's declarations, whatever its language.

use std::collections::HashMap;
use std::ops::Range;

use crate::{Contract, Hash, Import, Kind, Surface, Symbol};

/// Where a file does not parse, and why.
pub(crate) type Fault = (u32, String);

/// A contract that is being put together.
#[derive(Clone, Default)]
pub(crate) struct Parts {
    pub core: Hash,
    pub extras: Vec<Hash>,
    pub mentions: Vec<String>,
}

impl Parts {
    pub fn add(&mut self, part: Hash) {
        self.core = self.core.then(part);
    }

    /// A part that can be added without breaking any user.
    pub fn add_extra(&mut self, part: Hash) {
        self.extras.push(part);
    }
}

pub(crate) struct Declaration {
    pub name: String,
    pub kind: Kind,
    pub parts: Parts,
    pub body: Hash,
    pub is_public: bool,
    /// It only adds to another declaration of the name, as an overload or a setter does.
    pub is_addition: bool,
    pub span: Range<u32>,
    pub signature_end: u32,
}

impl Declaration {
    /// A public one that is all contract.
    pub fn new(name: impl Into<String>, kind: Kind, parts: Parts, span: Range<u32>) -> Self {
        Self {
            name: name.into(),
            kind,
            parts,
            body: Hash(0),
            is_public: true,
            is_addition: false,
            signature_end: span.end,
            span,
        }
    }
}

#[derive(Default)]
pub(crate) struct Builder {
    pub declarations: Vec<Declaration>,
    imports: Vec<Import>,
    by_name: HashMap<String, usize>,
}

impl Builder {
    pub fn import(&mut self, local: &str, module: &str, name: Option<&str>) {
        self.by_name.entry(local.to_owned()).or_insert(self.imports.len());
        self.imports.push(Import { local: local.to_owned(), module: module.to_owned(), name: name.map(str::to_owned) });
    }

    /// Where a name of this file comes from, if it is imported.
    pub fn imported(&self, local: &str) -> Option<Import> {
        self.by_name.get(local).map(|&at| self.imports[at].clone())
    }

    /// An import that other files can import in turn.
    pub fn reexport(&mut self, local: &str, module: &str, name: Option<&str>, span: Range<u32>) {
        self.import(local, module, name);
        let parts = Parts { core: Hash::value((module, name)), ..Parts::default() };
        let shown = if local == "*" { format!("* from {module}") } else { local.to_owned() };
        self.declarations
            .push(Declaration { is_addition: true, ..Declaration::new(shown, Kind::Reexport, parts, span) });
    }

    pub fn route(&mut self, method: &str, path: &str, parts: Parts, body: Hash, span: Range<u32>) {
        let name = format!("{} {path}", method.to_ascii_uppercase());
        self.declarations.push(Declaration {
            body,
            is_addition: true,
            ..Declaration::new(name, Kind::Route, parts, span)
        });
    }

    /// A test. One more expectation only adds to it.
    pub fn test(&mut self, title: &str, expectations: Vec<Hash>, body: Hash, span: Range<u32>) {
        let parts = Parts { extras: expectations, ..Parts::default() };
        let test = Declaration::new(format!("test: {title}"), Kind::Test, parts, span);
        self.declarations.push(Declaration { body, is_addition: true, is_public: false, ..test });
    }

    pub fn finish(mut self) -> Surface {
        self.declarations.sort_by(|a, b| (&a.name, a.kind).cmp(&(&b.name, b.kind)));
        let symbols = self.declarations.chunk_by_mut(|a, b| a.name == b.name).map(merge).collect();
        Surface { symbols, imports: self.imports }
    }
}

fn contract(declaration: &mut Declaration) -> Contract {
    let mut extras = std::mem::take(&mut declaration.parts.extras);
    extras.extend(declaration.is_public.then(|| Hash::of("public")));
    extras.sort_unstable();
    Contract { core: Hash(declaration.kind as u64).then(declaration.parts.core), extras }
}

/// The order of overloads has a meaning, and stays.
fn merge(same_name: &mut [Declaration]) -> Symbol {
    let mut contracts: Vec<_> = same_name.iter_mut().map(contract).collect();
    let contract = match contracts.len() {
        1 => contracts.remove(0),
        _ => {
            let extras = contracts
                .iter()
                .zip(0..)
                .flat_map(|(each, at)| each.extras.iter().map(move |extra| extra.then(Hash(at))));
            let mut extras: Vec<_> = extras.collect();
            extras.sort_unstable();
            Contract { core: Hash::all(contracts.iter().map(|each| each.core)), extras }
        }
    };
    let mut mentions: Vec<_> = same_name.iter_mut().flat_map(|each| std::mem::take(&mut each.parts.mentions)).collect();
    mentions.sort_unstable();
    mentions.dedup();
    let name = std::mem::take(&mut same_name[0].name);
    let ends = |end: fn(&Declaration) -> u32| same_name.iter().map(end).max().unwrap_or(0);
    Symbol {
        name,
        kind: same_name[0].kind,
        contract,
        body: Hash::all(same_name.iter().map(|each| each.body)),
        is_public: same_name.iter().any(|each| each.is_public),
        definitions: same_name.iter().filter(|each| !each.is_addition && each.kind == same_name[0].kind).count() as u32,
        span: (same_name.iter().map(|each| each.span.start).min().unwrap_or(0), ends(|each| each.span.end)),
        signature_end: ends(|each| each.signature_end),
        mentions,
    }
}
