//! What tests and assignments have shown of a variable, or of a field, at the place that is being read.
//!
//! After `if user is None: return`, `user` stands for `Tested(user, Null, false)`. Where two branches meet, it is one of
//! what it was in each. A path, such as `self.user`, names what is followed. Loops, `try` and `switch` are followed loosely:
//! after one, whatever it tested or assigned may be any of its alternatives.

use std::rc::Rc;

use super::{IndexBuilder, Term, TermId, Test};

/// Past these, every value counts as tested.
const MOST_FACTS: usize = 96;
const MOST_CHANGES: usize = 512;

/// Whether the code goes on after the last statement.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Reach {
    #[default]
    GoesOn,
    /// It was a call, say, which may never return.
    InDoubt,
    Ended,
}

#[derive(Clone)]
struct Fact {
    path: Rc<str>,
    /// The depth of the variable that the path starts with.
    depth: usize,
    /// What the path means without this fact, and with it.
    declared: TermId,
    term: TermId,
}

/// A fact, as it was learnt.
#[derive(Clone)]
pub(super) struct Change {
    fact: Fact,
    is_assignment: bool,
}

#[derive(Clone, Default)]
pub(crate) struct Flow {
    facts: Vec<Fact>,
    pub reach: Reach,
    /// There was too much to follow.
    is_lost: bool,
}

/// Where a condition has held, and where it has failed.
pub(crate) struct Branches {
    pub yes: Flow,
    pub no: Flow,
}

/// The start of a statement that is followed loosely.
pub(crate) struct Start {
    flow: Flow,
    changes: usize,
}

fn root(path: &str) -> &str {
    path.split('.').next().unwrap_or(path)
}

impl Branches {
    pub fn swapped(self) -> Self {
        Self { yes: self.no, no: self.yes }
    }
}

impl Flow {
    fn term(&self, path: &str, depth: usize) -> Option<TermId> {
        self.facts.iter().find(|fact| fact.depth == depth && *fact.path == *path).map(|fact| fact.term)
    }

    fn term_of(&self, fact: &Fact) -> TermId {
        self.term(&fact.path, fact.depth).unwrap_or(fact.declared)
    }

    fn set(&mut self, fact: Fact) {
        self.facts.retain(|known| known.depth != fact.depth || known.path != fact.path);
        self.is_lost |= self.facts.len() == MOST_FACTS;
        if fact.term != fact.declared && self.facts.len() < MOST_FACTS {
            self.facts.push(fact);
        }
    }

    /// Drops what is known of a path and of its fields.
    fn clear(&mut self, path: &str, depth: usize) {
        let is_inside =
            |known: &str| known.strip_prefix(path).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        self.facts.retain(|fact| fact.depth != depth || !is_inside(&fact.path));
    }
}

impl IndexBuilder<'_> {
    /// What a path means here. `declared` is what it means without any test.
    pub fn refined(&mut self, path: &str, declared: TermId) -> TermId {
        if self.flow.facts.is_empty() && !self.flow.is_lost {
            return declared;
        }
        let term = self.flow.term(path, self.depth(root(path))).unwrap_or(declared);
        if self.flow.is_lost { self.narrowed(term) } else { term }
    }

    /// The same, for a path that is not used here.
    pub fn reference(&mut self, path: &str) -> TermId {
        self.fact(path).term
    }

    fn fact(&mut self, path: &str) -> Fact {
        let declared = match path.rsplit_once('.') {
            Some((owner, name)) => {
                let owner = self.reference(owner);
                self.add(Term::Member(owner, name.to_owned()))
            }
            None => self.local(path).unwrap_or_else(|| self.add(Term::Name(path.to_owned()))),
        };
        Fact { path: path.into(), depth: self.depth(root(path)), declared, term: self.refined(path, declared) }
    }

    pub(super) fn forget(&mut self, name: &str) {
        if !self.flow.facts.is_empty() {
            self.flow.clear(name, self.depth(name));
        }
    }

    /// The branches of a condition that has tested nothing so far.
    pub fn branches(&self) -> Branches {
        Branches { yes: self.flow.clone(), no: self.flow.clone() }
    }

    pub fn test(&mut self, branches: &mut Branches, path: &str, test: Test) {
        let fact = self.fact(path);
        if fact.term != TermId::UNKNOWN || matches!(test, Test::Is(_)) {
            for (flow, holds) in [(&mut branches.yes, true), (&mut branches.no, false)] {
                flow.set(Fact { term: self.add(Term::Tested(fact.term, test, holds)), ..fact.clone() });
            }
            self.changes.push(Change { fact, is_assignment: false });
        }
        // A field such as `kind` tells which alternative its owner is.
        if let Some((owner, _)) = path.rsplit_once('.').filter(|(owner, _)| !matches!(*owner, "self" | "this")) {
            self.test(branches, owner, if self.has_optional_chain { Test::Other } else { Test::Field });
        }
    }

    /// From here on, a path may be any of its alternatives.
    pub fn trust(&mut self, path: &str) {
        // It may have been reached with `?.`.
        let outer = std::mem::replace(&mut self.has_optional_chain, true);
        self.assume(path, Test::Other);
        self.has_optional_chain = outer;
    }

    /// From here on, a test of a path has held.
    pub fn assume(&mut self, path: &str, test: Test) {
        let mut branches = self.branches();
        self.test(&mut branches, path, test);
        self.flow = branches.yes;
    }

    /// From here on, a path stands for this term.
    pub fn set_value(&mut self, path: &str, term: TermId) {
        let fact = Fact { term, ..self.fact(path) };
        self.flow.clear(path, fact.depth);
        self.flow.set(fact.clone());
        self.changes.push(Change { fact, is_assignment: true });
    }

    /// Call this before each statement.
    pub fn start_statement(&mut self) {
        if self.flow.reach == Reach::InDoubt {
            self.flow.reach = Reach::GoesOn;
        }
    }

    pub fn set_reach(&mut self, reach: Reach) {
        self.flow.reach = self.flow.reach.max(reach);
    }

    /// Starts a function's body. Returns the flow to go on with after it.
    pub fn enter_body(&mut self) -> Flow {
        let outer = self.flow.clone();
        self.flow.reach = Reach::GoesOn;
        outer
    }

    /// Goes on where the branch that has just been read meets another.
    pub fn meet(&mut self, other: Flow) {
        let own = std::mem::take(&mut self.flow);
        self.flow = self.join(own, other);
    }

    pub fn join(&mut self, first: Flow, second: Flow) -> Flow {
        match (first.reach, second.reach) {
            (Reach::Ended, _) => return second,
            (_, Reach::Ended) => return first,
            _ => {}
        }
        let mut joined =
            Flow { facts: Vec::new(), reach: first.reach.min(second.reach), is_lost: first.is_lost || second.is_lost };
        let only_second = second.facts.iter().filter(|fact| first.term(&fact.path, fact.depth).is_none());
        for fact in first.facts.iter().chain(only_second) {
            let term = self.either([(first.term_of(fact), first.reach), (second.term_of(fact), second.reach)]);
            joined.set(Fact { term, ..fact.clone() });
        }
        joined
    }

    fn either(&mut self, sides: [(TermId, Reach); 2]) -> TermId {
        let [(first, _), (second, _)] = sides;
        if first == second {
            return first;
        }
        let untested = match (self.index.term(first), self.index.term(second)) {
            (Term::Tested(a, test, yes), Term::Tested(b, other, no)) if (a, test) == (b, other) && yes != no => {
                Some(*a)
            }
            (Term::Tested(inner, ..), _) if *inner == second => Some(second),
            (_, Term::Tested(inner, ..)) if *inner == first => Some(first),
            _ => None,
        };
        // In `if (!user) fail()`, the branch that has no user may be a dead end.
        let may_rule_out = |&(term, reach): &(TermId, Reach)| {
            let is_present = matches!(
                self.index.term(term),
                Term::Tested(_, Test::Truthy, true) | Term::Tested(_, Test::Null, false)
            );
            reach == Reach::InDoubt && !is_present
        };
        let is_in_doubt = sides.iter().any(may_rule_out);
        let term = untested.unwrap_or_else(|| self.add(Term::Union(vec![first, second])));
        if is_in_doubt { self.narrowed(term) } else { term }
    }

    pub fn start_loosely(&self) -> Start {
        Start { flow: self.flow.clone(), changes: self.changes.len() }
    }

    /// Goes on at a place that can be reached from anywhere since `start`.
    pub fn loosen(&mut self, start: &mut Start) {
        let changes = self.changes.len() - start.changes;
        start.flow.is_lost |= changes > MOST_CHANGES;
        for at in (start.changes..self.changes.len()).take(if changes > MOST_CHANGES { 0 } else { changes }) {
            let Change { fact, is_assignment } = self.changes[at].clone();
            if fact.depth != self.depth(root(&fact.path)) {
                continue;
            }
            let mut term = start.flow.term_of(&fact);
            if is_assignment {
                start.flow.clear(&fact.path, fact.depth);
                term = self.add(Term::Union(vec![term, fact.term]));
            }
            if !matches!(self.index.term(term), Term::Narrowed(_)) {
                term = self.narrowed(term);
            }
            start.flow.set(Fact { term, ..fact });
        }
        start.changes = self.changes.len();
        self.flow = start.flow.clone();
    }

    /// Goes on after a statement that was followed loosely.
    pub fn end_loosely(&mut self, mut start: Start) {
        self.loosen(&mut start);
        self.set_reach(Reach::InDoubt);
    }
}
