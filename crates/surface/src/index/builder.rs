//! Collects a file's index, whatever its language.

use std::collections::HashMap;

use super::flow::{Change, Flow};
use super::{Argument, Index, Member, Need, Primitive, Shape, Span, Term, TermId, Use, Visibility, Wildcard};

pub(crate) struct IndexBuilder<'w> {
    pub index: Index,
    /// The parts of the file whose uses are wanted, in order. An empty one marks where something was deleted.
    wanted: &'w [Span],
    /// Each local name's meanings, the innermost last.
    locals: HashMap<String, Vec<TermId>>,
    /// The names that each open scope has bound.
    scopes: Vec<Vec<String>>,
    /// What is known of the variables at the place that is being read, and all that has been learnt of them so far.
    pub flow: Flow,
    pub(super) changes: Vec<Change>,
    /// The code that is being read is meant to fail, or is prepared for that, so it needs nothing.
    pub may_fail: bool,
    /// The condition that is being read has a `?.`, so a test of a field may be one of its owner too.
    pub has_optional_chain: bool,
}

fn touches(part: &Span, span: &Span) -> bool {
    part.start < span.end && span.start < part.end
}

impl<'w> IndexBuilder<'w> {
    pub fn new(wanted: &'w [Span]) -> Self {
        Self {
            index: Index::default(),
            wanted,
            locals: HashMap::new(),
            scopes: Vec::new(),
            flow: Flow::default(),
            changes: Vec::new(),
            may_fail: false,
            has_optional_chain: false,
        }
    }

    pub fn finish(mut self) -> Index {
        self.index.members.sort_by(|a, b| a.name.cmp(&b.name));
        let terms = self.index.terms.built().iter().zip(0..);
        self.index.shapes =
            terms.filter(|(term, _)| matches!(term, Term::Shape(_))).map(|(_, at)| TermId(at)).collect();
        self.index
    }

    pub fn add(&mut self, term: Term) -> TermId {
        let terms = self.index.terms.built();
        terms.push(term);
        TermId(terms.len() as u32 - 1)
    }

    /// Fills in a term whose place was taken early, because its own parts refer to it.
    pub fn set(&mut self, id: TermId, term: Term) {
        self.index.terms.built()[id.0 as usize] = term;
    }

    pub fn shape_mut(&mut self, id: TermId) -> Option<&mut Shape> {
        match &mut self.index.terms.built()[id.0 as usize] {
            Term::Shape(shape) => Some(shape),
            _ => None,
        }
    }

    pub fn primitive(&mut self, primitive: Primitive) -> TermId {
        self.add(Term::Primitive(primitive))
    }

    pub fn literal(&mut self, primitive: Primitive, value: &str) -> TermId {
        const LONGEST: usize = 80;
        if value.len() > LONGEST {
            self.primitive(primitive)
        } else {
            self.add(Term::Literal(primitive, value.to_owned()))
        }
    }

    /// The type of a variable that starts as this value: `string` for `"a"`.
    pub fn widened(&mut self, id: TermId) -> TermId {
        match self.index.term(id) {
            Term::Literal(Primitive::Null, _) | Term::Primitive(Primitive::Null) => TermId::UNKNOWN,
            &Term::Literal(primitive, _) => self.primitive(primitive),
            Term::Unknown | Term::Primitive(_) | Term::Shape(_) | Term::Function(_) => id,
            _ => self.add(Term::Widened(id)),
        }
    }

    pub fn alias(&mut self, aliased: TermId) -> TermId {
        self.add(Term::Alias(aliased, Vec::new()))
    }

    pub fn module(&mut self, name: &str) -> TermId {
        self.add(Term::Module(name.to_owned()))
    }

    pub fn instance(&mut self, of: TermId) -> TermId {
        self.add(Term::Instance(of, Vec::new()))
    }

    /// This or null. A value of any type may be null already, and nothing is asked of its users.
    pub fn optional(&mut self, term: TermId) -> TermId {
        if term == TermId::UNKNOWN {
            return term;
        }
        let null = self.primitive(Primitive::Null);
        self.add(Term::Union(vec![term, null]))
    }

    /// A value that the code may have tested, as it does with one that it keeps or returns.
    pub fn narrowed(&mut self, term: TermId) -> TermId {
        match self.index.term(term) {
            Term::Unknown | Term::Primitive(_) | Term::Literal(..) | Term::Shape(_) | Term::Function(_) => term,
            _ => self.add(Term::Narrowed(term)),
        }
    }

    /// The result of `+`.
    pub fn sum(&mut self, operands: &[TermId]) -> TermId {
        let is_text = |id: &TermId| {
            matches!(self.index.term(*id), Term::Literal(Primitive::String, _) | Term::Primitive(Primitive::String))
        };
        if operands.iter().any(is_text) { self.primitive(Primitive::String) } else { TermId::UNKNOWN }
    }

    /// One of these, as a function with several `return`s gives.
    pub fn any_of(&mut self, terms: Vec<TermId>) -> TermId {
        const MOST: usize = 8;
        match terms[..] {
            [only] => only,
            _ if terms.is_empty() || terms.len() > MOST => TermId::UNKNOWN,
            _ => {
                let union = self.add(Term::Union(terms));
                self.add(Term::Narrowed(union))
            }
        }
    }

    /// One of these, each of which code must be ready for.
    pub fn union(&mut self, terms: Vec<TermId>) -> TermId {
        match terms[..] {
            [] => TermId::UNKNOWN,
            [only] => only,
            _ => self.add(Term::Union(terms)),
        }
    }

    /// A name that is used here.
    pub fn name(&mut self, name: &str, span: Span) -> TermId {
        let declared = self.local(name).unwrap_or_else(|| {
            let term = self.add(Term::Name(name.to_owned()));
            self.need(Need::Exists(term), span);
            term
        });
        self.refined(name, declared)
    }

    /// A member that is used here.
    pub fn member(&mut self, owner: TermId, name: &str, span: Span) -> TermId {
        let term = self.add(Term::Member(owner, name.to_owned()));
        self.need(Need::Exists(term), span);
        term
    }

    /// Names a type parameter, and returns a value of it.
    pub fn bind_generic(&mut self, name: &str, bound: TermId, is_optional: bool) -> TermId {
        let generic = self.add(Term::Generic { bound, is_optional });
        let alias = self.alias(generic);
        self.bind(name, alias);
        generic
    }

    /// Notes a comparison, if one of its sides is a literal.
    pub fn compare(&mut self, left: TermId, right: TermId, span: Span) {
        for (value, literal) in [(left, right), (right, left)] {
            if matches!(self.index.term(literal), Term::Literal(Primitive::String, _)) {
                self.need(Need::Comparable(value, literal), span.clone());
            }
        }
    }

    pub fn call(&mut self, callee: TermId, arguments: Vec<Argument>, span: Span) -> TermId {
        let term = self.add(Term::Call(callee, arguments));
        self.need(Need::Call(term), span);
        term
    }

    pub fn assign(&mut self, value: TermId, expected: TermId, span: Span) {
        if value != TermId::UNKNOWN && expected != TermId::UNKNOWN {
            self.need(Need::Assignable(value, expected), span);
        }
    }

    /// Notes that a method of a class with these bases may be meant to override one of theirs.
    pub fn overrides(&mut self, bases: &[TermId], name: &str, own: TermId, span: Span) {
        if !bases.is_empty() && self.is_wanted(&span) {
            let all = self.add(Term::Intersection(bases.to_vec()));
            let inherited = self.add(Term::Member(all, name.to_owned()));
            self.need(Need::Overrides(inherited, own), span);
        }
    }

    /// An edit inside a callback is no new use of the function that gets the callback.
    pub fn need(&mut self, need: Need, span: Span) {
        let is_in_callback = |part: &Span| {
            let mut inner = self.index.bodies.iter().rev().take_while(|body| body.start >= span.start);
            inner.any(|body| body.start < part.start && part.end <= body.end && body.end <= span.end)
        };
        if !self.may_fail && self.wanted_in(&span).any(|part| !is_in_callback(part)) {
            self.index.uses.push(Use { need, span });
        }
    }

    pub fn is_wanted(&self, span: &Span) -> bool {
        self.wanted_in(span).next().is_some()
    }

    fn wanted_in(&self, span: &Span) -> impl Iterator<Item = &'w Span> {
        let first = self.wanted.partition_point(|part| part.end <= span.start);
        self.wanted[first..].iter().take_while(|part| touches(part, span))
    }

    pub fn declare(&mut self, member: Member) {
        self.index.members.push(member);
    }

    pub fn declared_mut(&mut self) -> &mut [Member] {
        &mut self.index.members
    }

    pub fn import(&mut self, name: &str, term: TermId, span: Span, visibility: Visibility) {
        if self.is_top() {
            self.declare(Member { visibility, is_import: true, ..Member::new(name, term, span) });
        } else {
            self.bind(name, term);
        }
    }

    pub fn wildcard(&mut self, term: TermId, visibility: Visibility) {
        self.index.wildcards.push(Wildcard { term, visibility });
    }

    pub fn is_top(&self) -> bool {
        self.scopes.is_empty()
    }

    pub fn open_scope(&mut self) {
        self.scopes.push(Vec::new());
    }

    pub fn close_scope(&mut self) {
        for name in self.scopes.pop().unwrap_or_default() {
            self.forget(&name);
            self.locals.get_mut(&name).and_then(Vec::pop);
        }
    }

    /// Gives a name a meaning until its scope closes.
    pub fn bind(&mut self, name: &str, term: TermId) {
        if let Some(scope) = self.scopes.last_mut() {
            scope.push(name.to_owned());
            self.locals.entry(name.to_owned()).or_default().push(term);
        }
    }

    pub fn local(&self, name: &str) -> Option<TermId> {
        self.locals.get(name)?.last().copied()
    }

    /// How many meanings a name has here, which tells a variable from one that it hides.
    pub(super) fn depth(&self, name: &str) -> usize {
        self.locals.get(name).map_or(0, Vec::len)
    }
}
