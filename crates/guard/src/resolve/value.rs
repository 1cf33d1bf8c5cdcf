//! What a term turns out to be.

use std::rc::Rc;

use nexus_surface::Language;
use nexus_surface::index::{Index, Member, Primitive, Shape, ShapeKind, Signature, Span, Term, TermId};

use super::{State, Verdict};
use crate::text::Text;

/// A union of more than this is taken for unknown.
const MOST_ALTERNATIVES: usize = 200;

/// One version of a source file, with its index.
pub struct File {
    pub path: String,
    pub language: Language,
    pub text: Text,
    pub index: Rc<Index>,
}

impl File {
    pub fn new(path: &str, text: Text, index: Rc<Index>) -> Option<Rc<Self>> {
        Some(Rc::new(Self { path: path.to_owned(), language: Language::of(path)?, text, index }))
    }
}

/// A term in its file.
#[derive(Clone)]
pub struct Node {
    pub file: Rc<File>,
    pub id: TermId,
    /// The type parameters around it that have an argument.
    pub generics: Option<Rc<[(TermId, Value)]>>,
}

impl Node {
    pub fn new(file: &Rc<File>, id: TermId) -> Self {
        Self { file: file.clone(), id, generics: None }
    }

    pub fn term(&self) -> &Term {
        self.file.index.term(self.id)
    }

    /// Another term of the same file.
    pub fn at(&self, id: TermId) -> Self {
        Self { id, ..self.clone() }
    }

    pub fn argument(&self, generic: TermId) -> Option<&Value> {
        self.generics.as_ref()?.iter().find(|(known, _)| *known == generic).map(|(_, value)| value)
    }

    /// The same term, with arguments for some more type parameters.
    pub fn with(&self, arguments: impl IntoIterator<Item = (TermId, Value)>) -> Self {
        let mut all: Vec<_> = arguments.into_iter().filter(|(_, value)| !matches!(value, Value::Unknown)).collect();
        if all.is_empty() {
            return self.clone();
        }
        all.extend(self.generics.iter().flat_map(|outer| outer.iter().cloned()));
        Self { generics: Some(all.into()), ..self.clone() }
    }

    pub fn signature(&self) -> Option<&Signature> {
        match self.term() {
            Term::Function(signature) => Some(signature),
            _ => None,
        }
    }

    pub fn shape(&self) -> Option<&Shape> {
        match self.term() {
            Term::Shape(shape) => Some(shape),
            _ => None,
        }
    }

    pub fn is(&self, kind: ShapeKind) -> bool {
        self.shape().is_some_and(|shape| shape.kind == kind)
    }

    pub fn is_same(&self, other: &Self) -> bool {
        self.id == other.id && self.file.path == other.file.path
    }

    /// Only an object that is written where it is used may not have more than is expected of it.
    pub fn is_written_in_place(&self) -> bool {
        match self.term() {
            Term::Await(inner) => self.at(*inner).is_written_in_place(),
            Term::Shape(_) | Term::List(_) => true,
            _ => false,
        }
    }
}

#[derive(Clone)]
pub enum Value {
    Unknown,
    /// Something of a library or of the language, by its name if it has one.
    External(Rc<str>),
    Primitive(Primitive),
    Literal(Primitive, Rc<str>),
    /// A module as `from` names it. It need not be in this code.
    Module {
        from: Rc<File>,
        name: Rc<str>,
    },
    Class(Node),
    Instance(Node),
    /// With `gets_self`, it was reached through its class.
    Function {
        node: Node,
        gets_self: bool,
    },
    Alias(Node),
    List(Rc<Value>),
    /// A map of this name, with such values.
    Table(Rc<str>, Rc<Value>),
    Tuple(Rc<[Value]>),
    Promise(Rc<Value>),
    /// A value that has to be taken out first, as from an `Option`.
    Wrapped(Rc<Value>),
    /// One of these.
    Any(Rc<[Value]>),
    /// One of these, which the code may have narrowed it to.
    Narrowed(Rc<[Value]>),
    /// All of these at once.
    All(Rc<[Value]>),
    /// A value that may lack any of this one's fields.
    Partial(Rc<Value>),
    /// A value that has all of this one's fields.
    Required(Rc<Value>),
    /// A value with this one's fields, but of other types.
    Retyped(Rc<Value>),
    /// A value with fields of these names, each of which is such a value.
    Keyed(Rc<[Rc<str>]>, Rc<Value>),
    /// A value with some of this one's fields.
    Picked(Rc<Value>, Rc<Selection>),
    /// A validator, such as zod's, of such values.
    Schema(Rc<Value>),
    /// A value with the fields of this object of validators.
    Validated(Node),
}

/// The fields that `Pick` or `Omit` names.
pub struct Selection {
    pub names: Vec<Rc<str>>,
    pub are_kept: bool,
}

impl Selection {
    pub fn keeps(&self, name: &str) -> bool {
        self.names.iter().any(|named| **named == *name) == self.are_kept
    }
}

impl Value {
    pub fn external(name: &str) -> Self {
        Self::External(name.into())
    }

    /// In Python, a promise may give another promise.
    pub fn promise(result: Self, language: Language) -> Self {
        Self::Promise(if language == Language::Python { result } else { result.awaited() }.into())
    }

    pub fn all(mut values: Vec<Self>) -> Self {
        match values.len() {
            0 => Self::Unknown,
            1 => values.remove(0),
            _ => Self::All(values.into()),
        }
    }

    pub fn any(values: Vec<Self>) -> Self {
        if values.is_empty() { Self::Unknown } else { Self::union(values) }
    }

    /// One of these. With none it is a value that cannot be, as in a branch that is never taken.
    pub fn union(values: impl IntoIterator<Item = Self>) -> Self {
        let mut parts: Vec<Self> = Vec::new();
        for value in values {
            for part in if let Self::Any(inner) = &value { inner } else { std::slice::from_ref(&value) } {
                if !parts.iter().any(|known| known.is_same(part)) {
                    parts.push(part.clone());
                }
            }
            if parts.len() > MOST_ALTERNATIVES {
                return Self::Unknown;
            }
        }
        if parts.len() == 1 { parts.remove(0) } else { Self::Any(parts.into()) }
    }

    /// False if that cannot be seen at a glance.
    fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Unknown, Self::Unknown) => true,
            (Self::Primitive(a), Self::Primitive(b)) => a == b,
            (Self::Literal(a, text), Self::Literal(b, other)) => a == b && text == other,
            (Self::External(a), Self::External(b)) => a == b,
            (Self::List(a), Self::List(b)) => Rc::ptr_eq(a, b),
            (Self::Narrowed(a), Self::Narrowed(b)) | (Self::All(a), Self::All(b)) => Rc::ptr_eq(a, b),
            (Self::Instance(a), Self::Instance(b))
            | (Self::Function { node: a, .. }, Self::Function { node: b, .. }) => {
                a.is_same(b) && a.generics.as_ref().map(Rc::as_ptr) == b.generics.as_ref().map(Rc::as_ptr)
            }
            _ => false,
        }
    }

    /// What it may be.
    pub fn alternatives(&self) -> Vec<Self> {
        match self {
            Self::Any(parts) | Self::Narrowed(parts) => parts.iter().flat_map(Self::alternatives).collect(),
            other => vec![other.clone()],
        }
    }

    /// The same without the alternatives that fail a test.
    pub fn keeping(&self, is_kept: &mut dyn FnMut(&Self) -> bool) -> Self {
        match self {
            Self::Any(parts) => Self::union(parts.iter().map(|part| part.keeping(is_kept))),
            Self::Narrowed(parts) => Self::union(parts.iter().map(|part| part.keeping(is_kept))).narrowed(),
            _ if is_kept(self) => self.clone(),
            _ => Self::union([]),
        }
    }

    pub fn without_null(&self) -> Self {
        self.keeping(&mut |part| !part.is_null())
    }

    pub fn or_null(self) -> Self {
        match self {
            Self::Unknown => self,
            other => Self::union([other, Self::Primitive(Primitive::Null)]),
        }
    }

    pub fn narrowed(self) -> Self {
        match &self {
            Self::Any(_) => match Self::union(self.alternatives()) {
                Self::Any(parts) => Self::Narrowed(parts),
                only => only.narrowed(),
            },
            Self::Primitive(Primitive::Null) => Self::Narrowed([self].into()),
            _ if self.is_top() => Self::Unknown,
            _ => self,
        }
    }

    pub fn primitive(&self) -> Option<Primitive> {
        match self {
            Self::Primitive(primitive) | Self::Literal(primitive, _) => Some(*primitive),
            _ => None,
        }
    }

    /// TypeScript's `unknown`, with which nothing can be done before a test.
    pub fn is_top(&self) -> bool {
        matches!(self, Self::External(name) if &**name == "unknown")
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Primitive(Primitive::Null))
    }

    pub fn awaited(self) -> Self {
        match self {
            Self::Promise(inner) => (*inner).clone(),
            Self::Any(parts) => Self::union(parts.iter().cloned().map(Self::awaited)),
            Self::Narrowed(parts) => Self::union(parts.iter().cloned().map(Self::awaited)).narrowed(),
            Self::External(_) if !self.is_top() => Self::Unknown,
            other => other,
        }
    }

    pub fn item(&self) -> Self {
        match self {
            Self::List(item) | Self::Wrapped(item) => (**item).clone(),
            Self::Any(parts) | Self::Narrowed(parts) => {
                Self::any(parts.iter().filter(|part| !part.is_null()).map(Self::item).collect()).narrowed()
            }
            _ => Self::Unknown,
        }
    }

    /// What it holds under a key or an index.
    pub fn entry(&self) -> Self {
        match self {
            // Tests of an entry are not followed.
            Self::Table(_, value) | Self::Keyed(_, value) => (**value).clone().narrowed(),
            other => other.item().narrowed(),
        }
    }

    /// Its name for people.
    pub fn describe(&self) -> String {
        match self {
            Self::Primitive(Primitive::String) => "a string".to_owned(),
            Self::Primitive(Primitive::Integer) => "a whole number".to_owned(),
            Self::Primitive(Primitive::Number) => "a number".to_owned(),
            Self::Primitive(Primitive::Boolean) => "a boolean".to_owned(),
            Self::Primitive(Primitive::Null) => "nothing".to_owned(),
            Self::Literal(Primitive::String, text) => format!("\"{text}\""),
            Self::Literal(_, text) => text.to_string(),
            Self::External(name) if !name.is_empty() => format!("`{}`", super::builtins::last_part(name)),
            Self::Table(..) => "a map".to_owned(),
            Self::Instance(node) | Self::Validated(node) => match node.shape() {
                Some(shape) if !shape.name.is_empty() => format!("`{}`", shape.name),
                _ => "an object".to_owned(),
            },
            Self::Class(_) => "a class".to_owned(),
            Self::Function { .. } => "a function".to_owned(),
            Self::List(_) | Self::Tuple(_) => "a list".to_owned(),
            Self::Promise(_) => "a promise".to_owned(),
            Self::Any(parts) | Self::Narrowed(parts) => {
                parts.iter().take(6).map(Self::describe).collect::<Vec<_>>().join(" or ")
            }
            Self::Partial(inner) | Self::Required(inner) | Self::Picked(inner, _) => inner.describe(),
            _ => "another type".to_owned(),
        }
    }
}

/// How a declaration was found.
#[derive(Clone, Copy, PartialEq)]
pub enum Route {
    /// As the language finds it.
    Resolved,
    /// By its name, among the files that the actor knows. It may have moved to a file that would do as well.
    ByName,
    /// By the name of a member, on a value whose type is unknown.
    Guessed,
}

/// A declaration in one version of its file.
#[derive(Clone)]
pub struct Origin {
    pub path: String,
    /// As `nexus scan` names it, such as `Class.method`.
    pub name: String,
    pub text: Text,
    pub span: Span,
    pub route: Route,
    /// The use does not name it, but gets or gives a value of it.
    pub is_indirect: bool,
}

impl Origin {
    pub fn of(file: &File, owner: &str, member: &Member) -> Self {
        Self {
            path: file.path.clone(),
            name: if owner.is_empty() { member.name.clone() } else { format!("{owner}.{}", member.name) },
            text: file.text.clone(),
            span: member.span.clone(),
            route: Route::Resolved,
            is_indirect: false,
        }
    }

    /// The top-level declaration of a named type.
    pub fn of_type(node: &Node) -> Option<Self> {
        Some(Self::of(&node.file, "", node.file.index.named(&node.shape()?.name).first()?))
    }

    pub fn code(&self) -> &str {
        self.text.get(self.span.start as usize..self.span.end as usize).unwrap_or_default()
    }

    pub fn own_name(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }

    pub fn is_guess(&self) -> bool {
        self.route == Route::Guessed
    }

    pub fn is_by_name(&self) -> bool {
        self.route != Route::Resolved
    }
}

/// Why a value or a call does not fit.
#[derive(Clone)]
pub struct Misfit {
    pub cause: String,
    /// The type that refuses it.
    pub refused_by: Option<Box<Origin>>,
    /// The declaration that the refused value comes from.
    pub given_by: Option<Box<Origin>>,
}

impl Misfit {
    pub fn new(cause: String) -> Self {
        Self { cause, refused_by: None, given_by: None }
    }

    /// The same, as a fault of a part: "in `name`, …".
    pub fn within(self, part: &str) -> Self {
        Self { cause: format!("{part}, {}", self.cause), ..self }
    }
}

/// The result of looking for a name.
#[derive(Clone)]
pub enum Lookup {
    Found(Value, Option<Origin>),
    Missing {
        is_certain: bool,
    },
    /// With what it is taken for from here on.
    Outside(Value),
    Unknown,
}

impl Lookup {
    pub fn value(self) -> Value {
        match self {
            Self::Found(value, _) | Self::Outside(value) => value,
            Self::Missing { .. } | Self::Unknown => Value::Unknown,
        }
    }

    pub fn is_found(&self) -> bool {
        matches!(self, Self::Found(..))
    }

    pub fn map(self, change: impl FnOnce(Value) -> Value) -> Self {
        match self {
            Self::Found(value, origin) => Self::Found(change(value), origin),
            other => other,
        }
    }

    pub fn by(self, route: Route) -> Self {
        match self {
            Self::Found(value, origin) => Self::Found(value, origin.map(|origin| Origin { route, ..origin })),
            other => other,
        }
    }

    /// What several places add up to, any of which may have the name. `join` makes one value of those that do.
    pub fn among(lookups: Vec<Self>, join: fn(Vec<Value>) -> Value) -> Self {
        let (mut values, mut first_origin, mut otherwise) = (Vec::new(), None, Self::Missing { is_certain: true });
        for lookup in lookups {
            match (lookup, &otherwise) {
                (Self::Found(value, origin), _) => {
                    values.push(value);
                    first_origin = first_origin.or(origin);
                }
                (Self::Unknown, _) => otherwise = Self::Unknown,
                (Self::Missing { is_certain: true }, _) | (_, Self::Unknown) => {}
                (weaker, _) => otherwise = weaker,
            }
        }
        if values.is_empty() { otherwise } else { Self::Found(join(values), first_origin) }
    }

    pub fn verdict(self) -> Verdict {
        match self {
            Self::Found(_, origin) => Verdict { state: State::Holds, origin },
            Self::Missing { is_certain } => Verdict { state: State::Missing { is_certain }, origin: None },
            Self::Outside(_) => Verdict { state: State::Outside, origin: None },
            Self::Unknown => Verdict { state: State::Unknown, origin: None },
        }
    }
}
