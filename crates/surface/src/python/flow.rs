//! Python's conditions, and the statements that choose between branches.

use ruff_python_ast::visitor::Visitor;
use ruff_python_ast::{
    BoolOp, CmpOp, ExceptHandler, Expr, ExprBoolOp, ExprCall, ExprCompare, ExprIf, StmtIf, StmtMatch, StmtTry,
    StmtWhile, UnaryOp,
};

use super::index::{Reader, UNKNOWN, last_name};
use super::span;
use crate::index::{Argument, Branches, Need, Primitive, Reach, Term, TermId, Test};

/// How many attributes deep a path may go.
const LONGEST_PATH: usize = 6;

/// The variable or attribute that an expression names, such as `self.user`.
pub(super) fn path(expression: &Expr) -> Option<String> {
    path_within(expression, LONGEST_PATH)
}

/// Those of a list too, as in `all([a, b])` and `None in (a, b)`.
fn paths(expression: &Expr) -> Vec<String> {
    match expression {
        Expr::List(list) => list.iter().filter_map(path).collect(),
        Expr::Tuple(tuple) => tuple.iter().filter_map(path).collect(),
        other => Vec::from_iter(path(other)),
    }
}

fn path_within(expression: &Expr, room: usize) -> Option<String> {
    match expression {
        Expr::Name(name) => Some(name.id.to_string()),
        Expr::Named(named) => path_within(&named.target, room),
        Expr::Attribute(it) => Some(format!("{}.{}", path_within(&it.value, room.checked_sub(1)?)?, it.attr)),
        _ => None,
    }
}

/// Whether these are the errors that a missing name or a call that does not fit raises.
pub(super) fn is_error_of_misfit(caught: &Expr) -> bool {
    match caught {
        Expr::Tuple(several) => several.iter().any(is_error_of_misfit),
        one => matches!(last_name(one), "TypeError" | "AttributeError" | "ImportError" | "ModuleNotFoundError"),
    }
}

impl Reader<'_, '_> {
    pub fn if_statement(&mut self, choice: &StmtIf) {
        let others = choice.elif_else_clauses.iter().map(|clause| (clause.test.as_ref(), &clause.body[..]));
        let mut ends = Vec::new();
        for (test, body) in [(Some(&*choice.test), &choice.body[..])].into_iter().chain(others) {
            let Some(test) = test else {
                self.visit_body(body);
                break;
            };
            let Branches { yes, no } = self.condition(test);
            self.file.flow = yes;
            self.visit_body(body);
            ends.push(std::mem::replace(&mut self.file.flow, no));
        }
        for end in ends.into_iter().rev() {
            self.file.meet(end);
        }
    }

    pub fn repeat(&mut self, repeat: &StmtWhile) {
        let mut start = self.file.start_loosely();
        self.file.flow = self.condition(&repeat.test).yes;
        self.visit_body(&repeat.body);
        self.file.loosen(&mut start);
        self.visit_body(&repeat.orelse);
        self.file.end_loosely(start);
    }

    pub fn attempt(&mut self, attempt: &StmtTry) {
        let mut start = self.file.start_loosely();
        self.visit_body(&attempt.body);
        self.visit_body(&attempt.orelse);
        for handler in &attempt.handlers {
            self.file.loosen(&mut start);
            // It falls back on how another version of the code is used.
            let ExceptHandler::ExceptHandler(caught) = handler;
            let is_fallback = caught.type_.as_deref().is_some_and(is_error_of_misfit);
            let may_fail = self.file.may_fail;
            self.file.may_fail |=
                is_fallback && caught.body.iter().all(|it| it.is_import_from_stmt() || it.is_assign_stmt());
            self.visit_except_handler(handler);
            self.file.may_fail = may_fail;
        }
        self.file.loosen(&mut start);
        self.visit_body(&attempt.finalbody);
        self.file.end_loosely(start);
    }

    pub fn match_statement(&mut self, choice: &StmtMatch) {
        let mut start = self.file.start_loosely();
        let (subject, _) = self.operand(&choice.subject);
        for part in paths(&choice.subject) {
            self.file.trust(&part);
        }
        for case in &choice.cases {
            self.file.loosen(&mut start);
            match case.pattern.as_match_value() {
                Some(pattern) => {
                    let value = self.value(&pattern.value);
                    self.file.compare(subject, value, span(pattern));
                }
                None => self.visit_pattern(&case.pattern),
            }
            if let Some(guard) = &case.guard {
                self.file.flow = self.condition(guard).yes;
            }
            self.visit_body(&case.body);
        }
        self.file.end_loosely(start);
    }

    pub fn expression_statement(&mut self, expression: &Expr) {
        if self.file.is_wanted(&span(expression)) {
            let term = self.value(expression);
            // A coroutine that nothing awaits never runs.
            if expression.is_call_expr() {
                self.file.need(Need::Synchronous(term), span(expression));
            }
        }
        if let Expr::Call(call) = expression
            && last_name(&call.func).starts_with("assert")
        {
            for path in call.arguments.args.iter().filter_map(path) {
                self.file.trust(&path);
            }
        }
        if expression.is_call_expr() || expression.is_await_expr() {
            self.file.set_reach(Reach::InDoubt);
        }
    }

    /// The value of a variable. If that is a test, as in `is_known = user is not None`, code may go by it later.
    pub fn assigned_value(&mut self, value: &Expr) -> TermId {
        let is_test = match value {
            Expr::Compare(_) | Expr::UnaryOp(_) => true,
            Expr::BoolOp(logical) => logical.op == BoolOp::And,
            other => matches!(last_name(other), "isinstance" | "bool"),
        };
        if !is_test {
            return self.value(value);
        }
        let mut start = self.file.start_loosely();
        let (term, _) = self.operand(value);
        self.file.loosen(&mut start);
        term
    }

    pub fn choice(&mut self, choice: &ExprIf) -> TermId {
        let Branches { yes, no } = self.condition(&choice.test);
        self.file.flow = yes;
        let first = self.value(&choice.body);
        let after = std::mem::replace(&mut self.file.flow, no);
        let second = self.value(&choice.orelse);
        self.file.meet(after);
        self.file.union(vec![first, second])
    }

    pub fn logical_value(&mut self, logical: &ExprBoolOp) -> TermId {
        let (term, Branches { yes, no }) = self.logical(logical);
        self.file.flow = self.file.join(yes, no);
        term
    }

    pub fn condition(&mut self, test: &Expr) -> Branches {
        let (term, branches) = self.operand(test);
        // A coroutine is always true.
        if test.is_call_expr() {
            self.file.need(Need::Synchronous(term), span(test));
        }
        branches
    }

    /// An expression's value, and what its being true or false shows.
    fn operand(&mut self, expression: &Expr) -> (TermId, Branches) {
        match expression {
            Expr::BoolOp(logical) => self.logical(logical),
            Expr::UnaryOp(unary) if unary.op == UnaryOp::Not => {
                let branches = self.condition(&unary.operand);
                (self.file.primitive(Primitive::Boolean), branches.swapped())
            }
            _ => {
                let term = self.value(expression);
                let mut branches = self.file.branches();
                match expression {
                    Expr::Compare(comparison) => return (term, self.comparison(comparison, branches)),
                    Expr::Call(call) => self.test_arguments(call, &mut branches),
                    other if let Some(path) = path(other) => self.file.test(&mut branches, &path, Test::Truthy),
                    _ => {}
                }
                (term, branches)
            }
        }
    }

    fn logical(&mut self, logical: &ExprBoolOp) -> (TermId, Branches) {
        let is_and = logical.op == BoolOp::And;
        let (mut terms, mut early_ends) = (Vec::new(), Vec::new());
        for (at, value) in logical.values.iter().enumerate() {
            let (term, branches) = self.operand(value);
            let Branches { yes: goes_on, no: ends } = if is_and { branches } else { branches.swapped() };
            self.file.flow = goes_on;
            early_ends.push(ends);
            let is_last = at + 1 == logical.values.len();
            terms.push(if is_and || is_last { term } else { self.file.add(Term::Tested(term, Test::Truthy, true)) });
        }
        let ends = early_ends.into_iter().rev().reduce(|later, earlier| self.file.join(earlier, later));
        let branches = Branches { yes: self.file.flow.clone(), no: ends.unwrap_or_default() };
        if is_and { (self.file.any_of(terms), branches) } else { (self.file.union(terms), branches.swapped()) }
    }

    fn comparison(&mut self, comparison: &ExprCompare, mut branches: Branches) -> Branches {
        if let (
            [operator @ (CmpOp::Is | CmpOp::IsNot | CmpOp::Eq | CmpOp::NotEq)],
            [Expr::NoneLiteral(_)],
            Some(path),
        ) = (&*comparison.ops, &*comparison.comparators, path(&comparison.left))
        {
            self.file.test(&mut branches, &path, Test::Null);
            return if matches!(operator, CmpOp::IsNot | CmpOp::NotEq) { branches.swapped() } else { branches };
        }
        for side in [&*comparison.left].into_iter().chain(&*comparison.comparators) {
            match side {
                Expr::Call(call) => self.test_arguments(call, &mut branches),
                other => paths(other).iter().for_each(|path| self.file.test(&mut branches, path, Test::Other)),
            }
        }
        branches
    }

    fn test_arguments(&mut self, call: &ExprCall, branches: &mut Branches) {
        let test = match (last_name(&call.func), &call.arguments.args[..]) {
            ("isinstance", [_, classes]) => {
                // Its uses have been noted.
                let may_fail = std::mem::replace(&mut self.file.may_fail, true);
                let classes = classes.as_tuple_expr().map_or(std::slice::from_ref(classes), |tuple| &tuple.elts);
                let types =
                    classes.iter().map(|class| path(class).map_or(UNKNOWN, |_| self.annotation(class))).collect();
                self.file.may_fail = may_fail;
                Test::Is(self.file.union(types))
            }
            ("hasattr", _) => Test::HasMember,
            _ => {
                let callee = path(&call.func).map_or(UNKNOWN, |callee| self.file.reference(&callee));
                Test::PassedTo(self.file.add(Term::Call(callee, vec![Argument::Spread])))
            }
        };
        let tested = if matches!(test, Test::PassedTo(_)) { usize::MAX } else { 1 };
        for path in call.arguments.args.iter().take(tested).flat_map(paths) {
            self.file.test(branches, &path, test);
        }
    }
}
