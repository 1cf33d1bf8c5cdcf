//! A source file in, and two things out: its symbols, each with a hash of its contract and a hash of its body, and an
//! [`index`] of what it declares and uses.
//!
//! Hashes come from the syntax tree, so comments, layout, quotes and trailing commas change neither.

mod builder;
mod go;
mod hash;
pub mod index;
mod python;
mod queried;
mod rust;
mod script;
mod syntax_tree;
pub mod words;

pub use hash::Hash;
use index::{Index, IndexBuilder, Span};
use serde::{Deserialize, Serialize};
pub use syntax_tree::syntax_tree;

/// Changes whenever the same source would get other hashes, or another index.
pub const VERSION: u32 = 5;
/// The largest file that is parsed.
pub const FILE_BYTES: usize = 4 << 20;
/// [`parse`] makes a stack of this size for itself, unless the thread has one.
pub const STACK_BYTES: usize = 256 << 20;
/// The parsers recurse, so these bound how deep a file can make them go.
const NESTING: usize = 10_000;
const TOKENS_IN_A_ROW: usize = 25_000;

/// A family of languages whose files can import each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Language {
    /// TypeScript, TSX and JavaScript, also inside Vue and Svelte components.
    Script,
    /// Python.
    Python,
    /// Rust.
    Rust,
    /// Go.
    Go,
    /// Java.
    Java,
    /// C#.
    CSharp,
    /// C and C++.
    C,
    /// Ruby.
    Ruby,
    /// PHP.
    Php,
}

impl Language {
    /// The language of a file, by its name.
    pub fn of(path: &str) -> Option<Self> {
        match path.rsplit_once('.')?.1 {
            "ts" | "tsx" | "mts" | "cts" | "js" | "jsx" | "mjs" | "cjs" | "vue" | "svelte" => Some(Self::Script),
            "py" | "pyi" => Some(Self::Python),
            "rs" => Some(Self::Rust),
            "go" => Some(Self::Go),
            "java" => Some(Self::Java),
            "cs" => Some(Self::CSharp),
            "c" | "h" | "cc" | "cpp" | "cxx" | "hh" | "hpp" | "hxx" => Some(Self::C),
            "rb" => Some(Self::Ruby),
            "php" => Some(Self::Php),
            _ => None,
        }
    }

    /// What stands between the parts of a module's name.
    pub fn separator(self) -> &'static str {
        match self {
            Self::Script | Self::Go | Self::C | Self::Ruby => "/",
            Self::Python | Self::Java | Self::CSharp => ".",
            Self::Rust => "::",
            Self::Php => "\\",
        }
    }

    /// Whether a bare name inside a class may mean one of its members.
    fn has_implicit_this(self) -> bool {
        matches!(self, Self::Java | Self::CSharp | Self::C | Self::Ruby)
    }
}

/// Whether a file is a Vue or Svelte component, which has markup around its scripts.
pub fn is_component(path: &str) -> bool {
    path.ends_with(".vue") || path.ends_with(".svelte")
}

/// What a symbol is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    /// A function, or a macro.
    Function,
    /// A class or struct.
    Class,
    /// An interface or trait.
    Interface,
    /// An enum.
    Enum,
    /// Any other type.
    Type,
    /// A constant or variable.
    Constant,
    /// A method, named `Class.method`.
    Method,
    /// A name that is passed on from elsewhere.
    Reexport,
    /// An HTTP route, named `GET /path`.
    Route,
    /// A test's expectations, named `test: title`.
    Test,
}

/// What users of a symbol rely on. Its name is no part of this, so that a renamed symbol can be recognised.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Contract {
    core: Hash,
    /// The parts that can be added without breaking any user, sorted.
    extras: Vec<Hash>,
}

impl Contract {
    /// The hash of all of it.
    pub fn hash(&self) -> Hash {
        Hash::all([self.core].into_iter().chain(self.extras.iter().copied()))
    }

    /// Whether it is `earlier` with only such parts added as break no user: an optional parameter, say.
    pub fn extends(&self, earlier: &Self) -> bool {
        self.core == earlier.core && earlier.extras.iter().all(|extra| self.extras.binary_search(extra).is_ok())
    }
}

/// One name that a file declares. Overloads, and a getter with its setter, are one symbol.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Symbol {
    /// Its name in the file.
    pub name: String,
    /// What it is.
    pub kind: Kind,
    /// Its contract.
    pub contract: Contract,
    /// The hash of the rest of it.
    pub body: Hash,
    /// Whether other files can see it.
    pub is_public: bool,
    /// How many times the name is defined, not counting overloads.
    pub definitions: u32,
    /// The byte range of its declaration.
    pub span: (u32, u32),
    /// Where the part that shows its contract ends.
    pub signature_end: u32,
    /// The names that its contract refers to, with any qualifier before a dot.
    pub mentions: Vec<String>,
}

/// A name that a file takes from another module.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    /// The name here; `*` for all of the module's names.
    pub local: String,
    /// The module as it is written. Empty for this file itself.
    pub module: String,
    /// The name there. `None` for the module itself.
    pub name: Option<String>,
}

/// What a file declares and imports.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Surface {
    /// Sorted by name.
    pub symbols: Vec<Symbol>,
    /// In the order of the file.
    pub imports: Vec<Import>,
}

impl Surface {
    /// The symbol with this name.
    pub fn get(&self, name: &str) -> Option<&Symbol> {
        self.symbols.binary_search_by(|symbol| symbol.name.as_str().cmp(name)).ok().map(|at| &self.symbols[at])
    }
}

/// Reads a file. Fails with the cause if any of it does not parse, since its symbols are then unknown.
pub fn parse(path: &str, text: &str) -> Result<Surface, String> {
    let mut file = builder::Builder::default();
    within_limits(path, text, &mut |language| match language {
        Language::Script => script::read(path, text, &mut file),
        Language::Python => python::read(path, text, &mut file),
        Language::Rust => rust::read(text, &mut file),
        Language::Go => go::read(text, &mut file),
        _ => queried::read(language, text, &mut IndexBuilder::new(&[]), Some(&mut file)),
    })?;
    Ok(file.finish())
}

/// Indexes a file's declarations, and the uses in these parts of it, which are in order. It fails as [`parse`] does.
pub fn index(path: &str, text: &str, parts: &[Span]) -> Result<Index, String> {
    let mut file = IndexBuilder::new(parts);
    within_limits(path, text, &mut |language| match language {
        Language::Script => script::index(path, text, &mut file),
        Language::Python => python::index(text, &mut file),
        _ => queried::read(language, text, &mut file, None),
    })?;
    Ok(file.finish())
}

/// Runs a parser on a stack that is deep enough for any text within the limits.
fn within_limits(
    path: &str,
    text: &str,
    read: &mut dyn FnMut(Language) -> Result<(), builder::Fault>,
) -> Result<(), String> {
    check_limits(path, text)?;
    let language = Language::of(path).ok_or("its language is not supported")?;
    on_large_stack(|| read(language)).map_err(|(offset, cause)| format!("line {}: {cause}", line_of(text, offset) + 1))
}

/// Work that parses many files runs in this, so that they share one stack.
pub fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::maybe_grow(STACK_BYTES - (1 << 20), STACK_BYTES, work)
}

/// The line, from 0, that has this byte.
pub fn line_of(text: &str, offset: u32) -> usize {
    text.bytes().take(offset as usize).filter(|&byte| byte == b'\n').count()
}

/// Whether a declaration starts here, which no expression before it can reach into.
fn starts_declaration(path: &str, (before, rest): (&str, &str)) -> bool {
    let starts = |words: &[&str]| words.iter().any(|word| rest.starts_with(word));
    match Language::of(path) {
        Some(Language::Python) => starts(&["def ", "async def ", "class "]),
        Some(Language::Ruby) => rest.trim_start_matches(' ').starts_with("def "),
        _ => {
            starts(&["export ", "function ", "class ", "const ", "pub ", "fn ", "func ", "type "])
                && before.trim_end().ends_with('}')
        }
    }
}

fn check_limits(path: &str, text: &str) -> Result<(), String> {
    if text.len() > FILE_BYTES {
        return Err(format!("it is larger than the limit of {} MiB", FILE_BYTES >> 20));
    } else if text.len() <= TOKENS_IN_A_ROW {
        return Ok(());
    }
    let (mut depth, mut in_a_row) = (0_usize, 0);
    for (at, pair) in text.as_bytes().windows(2).enumerate() {
        match pair[1] {
            b',' | b';' => in_a_row = 0,
            b'\n' if starts_declaration(path, text.split_at(at + 2)) => in_a_row = 0,
            b'(' | b'[' | b'{' | b'<' => depth += 1,
            b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
            b' ' | b'\n' | b'\r' | b'\t' => in_a_row += usize::from(pair[0].is_ascii_alphanumeric()),
            byte => in_a_row += usize::from(byte.is_ascii_punctuation()),
        }
        if depth > NESTING || in_a_row > TOKENS_IN_A_ROW {
            return Err("it is nested too deeply, or has too long an expression".to_owned());
        }
    }
    Ok(())
}
