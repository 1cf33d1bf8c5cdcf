//! What a file declares and what it uses, with as much of their types as its syntax shows.
//!
//! Values and types are both [`Term`]s. `load().save` is `Member(Call(Name("load")), "save")`, and the annotation `User`
//! is `Instance(Name("User"))`. A local variable stands for the term that it was given, so only names from the top of
//! the file are left. What those mean depends on other files, and is for the reader of the index to work out.

mod builder;
mod flow;
mod terms;

use std::ops::Range;

pub(crate) use builder::IndexBuilder;
pub(crate) use flow::{Branches, Reach};
use serde::{Deserialize, Serialize};
use terms::Terms;

/// The member that runs when a value itself is called.
pub const CALL: &str = "__call__";
/// The member that lets a loop run over a value.
pub const ITERATOR: &str = "__iter__";
/// The member that makes a value of a class, unless the language has a name of its own for that.
pub const CONSTRUCTOR: &str = "constructor";

/// A range of bytes in a file.
pub type Span = Range<u32>;

/// A term's place in its index.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TermId(u32);

impl TermId {
    /// Every index has [`Term::Unknown`] here.
    pub const UNKNOWN: Self = Self(0);
}

/// A type that every language has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Primitive {
    /// Text.
    String,
    /// A whole number.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Boolean,
    /// `null`, `undefined`, `None` or `nil`.
    Null,
}

/// A value or a type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Term {
    /// The syntax does not say.
    Unknown,
    /// Something that the language itself gives, such as a regular expression.
    Builtin,
    /// Any value of this type.
    Primitive(Primitive),
    /// This one value, without its quotes.
    Literal(Primitive, String),
    /// A name from the top of the file, from its package, or from the language.
    Name(String),
    /// A bare name inside a class, which may be a member of that class.
    Within {
        /// The class.
        class: TermId,
        /// The name.
        name: String,
        /// What it means if the class has no such member.
        otherwise: TermId,
    },
    /// A module, as it is written in an import.
    Module(String),
    /// A field, a method, or a name in a module.
    Member(TermId, String),
    /// The result of a call.
    Call(TermId, Vec<Argument>),
    /// A value of the named type, with the type's arguments.
    Instance(TermId, Vec<TermId>),
    /// Another name for a type, with its type parameters.
    Alias(TermId, Vec<TermId>),
    /// A function with the type arguments that a call gives it.
    Applied(TermId, Vec<TermId>),
    /// What this call expects as its argument in this place.
    Expected(TermId, usize),
    /// What this function gets as its parameter in this place.
    Parameter(TermId, usize),
    /// The third, if the first surely does not fit the second. What it is otherwise is not followed.
    Unless(TermId, TermId, TermId),
    /// A value that comes later.
    Promise(TermId),
    /// What a promise gives.
    Await(TermId),
    /// A list of these.
    List(TermId),
    /// An item of a list.
    Item(TermId),
    /// Several results.
    Tuple(Vec<TermId>),
    /// One of several results.
    Nth(TermId, usize),
    /// One of these.
    Union(Vec<TermId>),
    /// This, which the code may have narrowed to any of its alternatives.
    Narrowed(TermId),
    /// A variable that starts as this value. One that starts as a constant may get any value of that constant's type.
    Widened(TermId),
    /// This, where a test of it has held, or has failed.
    Tested(TermId, Test, bool),
    /// A variable of the first type, which has been given the second value.
    Assigned(TermId, TermId),
    /// The name of any member of this.
    Key(TermId),
    /// The member of the first that the second names.
    Indexed(TermId, TermId),
    /// A value with the same fields as this, but of other types.
    Retyped(TermId),
    /// All of these at once.
    Intersection(Vec<TermId>),
    /// Something with members.
    Shape(Shape),
    /// Something that can be called.
    Function(Signature),
    /// A value of a type parameter.
    Generic {
        /// What it is known to be if it has no argument.
        bound: TermId,
        /// Its argument may be left out.
        is_optional: bool,
    },
    /// What the first holds under a key or an index, which is given if it is a plain string.
    Entry(TermId, Option<String>),
}

/// What a condition asks of a value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Test {
    /// Whether it counts as true.
    Truthy,
    /// Whether it is null.
    Null,
    /// Whether it is of this type.
    Is(TermId),
    /// Whether it has some member.
    HasMember,
    /// The result of this call, which gets the value and may be a type guard.
    PassedTo(TermId),
    /// Something of a field, such as `kind`. That may rule out any alternative but null, which has no field to test.
    Field,
    /// Something that is not followed, and may rule out any alternative.
    Other,
}

/// What sort of thing has members.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum ShapeKind {
    /// A class, a struct or an enum.
    #[default]
    Class,
    /// A class whose fields are the parameters of its constructor.
    DataClass,
    /// An interface, a trait or a protocol.
    Interface,
    /// A value of a type that is written in place, as `{ id: string }` is.
    Record,
    /// An object that is written in place, as `{ id: "a" }` is.
    Object,
    /// A namespace, or a module inside a file.
    Namespace,
}

/// The members of a class or of an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shape {
    /// Its sort.
    pub kind: ShapeKind,
    /// Its own name. Empty if it has none.
    pub name: String,
    /// In the order of the file. Overloads share a name.
    pub members: Vec<Member>,
    /// The values whose members it has too.
    pub bases: Vec<TermId>,
    /// It may have members that are not listed.
    pub is_open: bool,
    /// Its type parameters.
    pub generics: Vec<TermId>,
}

/// Who can use a member.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Visibility {
    /// Its own file and others.
    #[default]
    Everywhere,
    /// Only its own file.
    Inside,
    /// Only other files, as with the `b` of `export { a as b }`.
    Outside,
}

/// A name in a file, a class or an object.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Member {
    /// Its name. A method that is declared outside its type is `Type.method`.
    pub name: String,
    /// What it is.
    pub term: TermId,
    /// Its declaration.
    pub span: Span,
    /// Who can use it.
    pub visibility: Visibility,
    /// A value of the type can be made without it.
    pub is_optional: bool,
    /// It belongs to the class, and not to each value.
    pub is_static: bool,
    /// It only passes on something that is declared elsewhere.
    pub is_import: bool,
    /// It has no body, and is for an heir to implement.
    pub is_abstract: bool,
}

impl Member {
    pub(crate) fn new(name: impl Into<String>, term: TermId, span: Span) -> Self {
        Self { name: name.into(), term, span, ..Self::default() }
    }
}

/// How a parameter gets its argument.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Passing {
    /// By position or by name.
    #[default]
    Either,
    /// By position.
    Position,
    /// By name.
    Name,
    /// It takes all further positions.
    OtherPositions,
    /// It takes all other names.
    OtherNames,
}

/// One parameter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Parameter {
    /// Its name.
    pub name: String,
    /// What each of its arguments must be.
    pub term: TermId,
    /// How it gets them.
    pub passing: Passing,
    /// A call may leave it out.
    pub is_optional: bool,
}

/// What a function takes and gives.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Signature {
    /// Without `self`.
    pub parameters: Vec<Parameter>,
    /// Its result.
    pub result: TermId,
    /// When it is called through its class, the first argument is `self`.
    pub takes_self: bool,
    /// Its type parameters.
    pub generics: Vec<TermId>,
}

impl Signature {
    pub(crate) fn taking_anything(result: TermId) -> Self {
        let takes = |passing| Parameter { passing, ..Parameter::default() };
        Self { parameters: vec![takes(Passing::OtherPositions), takes(Passing::OtherNames)], result, ..Self::default() }
    }
}

/// One argument of a call.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Argument {
    /// One that is given by position.
    Positional(TermId),
    /// One that is given by name.
    Named(String, TermId),
    /// Any number of them, as with `...rest`.
    Spread,
}

/// What a piece of code needs in order to be right.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Need {
    /// This name or member exists.
    Exists(TermId),
    /// The first, a member of a base class, exists, and the second can stand in for it.
    Overrides(TermId, TermId),
    /// This class has every abstract member of its bases, and of these interfaces.
    Implements(TermId, Vec<TermId>),
    /// This type or function takes so many type arguments.
    TypeArguments(TermId, usize),
    /// The first can be equal to the second, which is a literal.
    Comparable(TermId, TermId),
    /// A loop can run over this.
    Iterable(TermId),
    /// This can be awaited.
    Awaitable(TermId),
    /// This call, which is not awaited, is not of an asynchronous function.
    Synchronous(TermId),
    /// The arguments of this call fit.
    Call(TermId),
    /// The first, a component, takes the second as its properties.
    Properties(TermId, TermId),
    /// The first can be used where the second is expected.
    Assignable(TermId, TermId),
    /// This gives so many results.
    Results(TermId, usize),
}

/// One use of something.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Use {
    /// What it needs.
    pub need: Need,
    /// Its code.
    pub span: Span,
}

/// A module all of whose names a file takes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Wildcard {
    /// The module.
    pub term: TermId,
    /// Who gets those names.
    pub visibility: Visibility,
}

/// One file.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Index {
    terms: Terms,
    /// The terms that are shapes.
    shapes: Vec<TermId>,
    /// Its top-level names, sorted.
    members: Vec<Member>,
    /// Its wildcard imports and exports.
    pub wildcards: Vec<Wildcard>,
    /// Its package, in a language that names one.
    pub package: String,
    /// It may have names that are not listed.
    pub is_open: bool,
    /// The names in parts of it that could not be read, such as those around a C macro.
    pub unread_names: Vec<String>,
    /// The bodies of its functions.
    pub bodies: Vec<Span>,
    /// The uses in the parts of it that were asked for. An inner one comes before the one around it.
    pub uses: Vec<Use>,
}

impl Index {
    /// A term of this index.
    pub fn term(&self, id: TermId) -> &Term {
        self.terms.get(id.0 as usize).unwrap_or(&Term::Unknown)
    }

    /// All of its classes, types and objects.
    pub fn shapes(&self) -> impl Iterator<Item = &Shape> {
        self.shapes.iter().filter_map(|id| if let Term::Shape(shape) = self.term(*id) { Some(shape) } else { None })
    }

    /// Its top-level names, sorted.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Its top-level declarations of one name.
    pub fn named(&self, name: &str) -> &[Member] {
        let start = self.members.partition_point(|member| member.name.as_str() < name);
        let count = self.members[start..].partition_point(|member| member.name == name);
        &self.members[start..start + count]
    }
}
