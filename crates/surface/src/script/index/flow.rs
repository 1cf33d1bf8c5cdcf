//! A script's conditions, and the statements that choose between branches.

use oxc_ast::ast::{
    BinaryExpression, BinaryOperator, CallExpression, ChainElement, ConditionalExpression, Expression, IfStatement,
    LogicalExpression, LogicalOperator, MemberExpression, Statement, SwitchStatement, TryStatement, UnaryOperator,
};
use oxc_ast_visit::{Visit, walk};
use oxc_span::GetSpan;

use super::{Reader, range};
use crate::index::{Argument, Branches, Need, Primitive, Reach, Signature, Term, TermId, Test};

/// How many fields deep a path may go.
const LONGEST_PATH: usize = 6;

/// The variable or field that an expression names, such as `this.user`.
pub(super) fn path(expression: &Expression) -> Option<String> {
    path_within(expression, LONGEST_PATH)
}

pub(super) fn member_path(member: &MemberExpression) -> Option<String> {
    member_path_within(member, LONGEST_PATH)
}

fn path_within(expression: &Expression, room: usize) -> Option<String> {
    match expression.get_inner_expression() {
        Expression::Identifier(name) if name.name != "undefined" => Some(name.name.to_string()),
        Expression::ThisExpression(_) => Some("this".to_owned()),
        Expression::ChainExpression(chain) => member_path_within(chain.expression.as_member_expression()?, room),
        Expression::AssignmentExpression(assignment) => match assignment.left.as_member_expression() {
            Some(member) => member_path_within(member, room),
            None => assignment.left.get_identifier_name().map(str::to_owned),
        },
        other => member_path_within(other.as_member_expression()?, room),
    }
}

fn member_path_within(member: &MemberExpression, room: usize) -> Option<String> {
    let owner = path_within(member.object(), room.checked_sub(1)?)?;
    match member {
        MemberExpression::PrivateFieldExpression(private) => Some(format!("{owner}.#{}", private.field.name)),
        _ => member.static_property_name().filter(|name| !name.contains('.')).map(|name| format!("{owner}.{name}")),
    }
}

/// The `user` of `user?.groups.map`.
pub(super) fn optional_owner(callee: &Expression) -> Option<String> {
    let members = std::iter::successors(callee.as_member_expression(), |member| member.object().as_member_expression());
    path(members.take(LONGEST_PATH).find(|member| member.optional())?.object())
}

fn call_in<'e, 'a>(expression: &'e Expression<'a>) -> Option<&'e CallExpression<'a>> {
    match expression {
        Expression::CallExpression(call) => Some(call),
        Expression::ChainExpression(chain) if let ChainElement::CallExpression(call) = &chain.expression => Some(call),
        _ => None,
    }
}

/// Whether a call is named like one that throws unless its arguments are as they should be.
fn is_assertion(call: &CallExpression) -> bool {
    let is_so = |name: &str| ["assert", "invariant", "ensure", "check", "expect"].iter().any(|it| name.starts_with(it));
    path(&call.callee).is_some_and(|path| path.split('.').any(is_so))
}

impl Reader<'_, '_> {
    pub(super) fn statement(&mut self, statement: &Statement) {
        self.file.start_statement();
        match statement {
            Statement::IfStatement(choice) => self.if_statement(choice),
            Statement::SwitchStatement(switch) => self.switch(switch),
            Statement::TryStatement(attempt) => self.attempt(attempt),
            Statement::ExpressionStatement(statement) => self.expression_statement(&statement.expression),
            Statement::WhileStatement(repeat) => self.repeat(Some(&repeat.test), &repeat.body, None),
            Statement::ForStatement(repeat) => {
                self.file.open_scope();
                if let Some(start) = &repeat.init {
                    self.visit_for_statement_init(start);
                }
                self.repeat(repeat.test.as_ref(), &repeat.body, repeat.update.as_ref());
                self.file.close_scope();
            }
            Statement::DoWhileStatement(repeat) => {
                let start = self.file.start_loosely();
                self.statement(&repeat.body);
                self.condition(&repeat.test);
                self.file.end_loosely(start);
            }
            Statement::ForOfStatement(_) | Statement::ForInStatement(_) | Statement::LabeledStatement(_) => {
                let start = self.file.start_loosely();
                walk::walk_statement(self, statement);
                self.file.end_loosely(start);
            }
            Statement::ReturnStatement(_)
            | Statement::ThrowStatement(_)
            | Statement::BreakStatement(_)
            | Statement::ContinueStatement(_) => {
                walk::walk_statement(self, statement);
                self.file.set_reach(Reach::Ended);
            }
            _ => walk::walk_statement(self, statement),
        }
    }

    fn if_statement(&mut self, choice: &IfStatement) {
        let Branches { yes, no } = self.condition(&choice.test);
        self.file.flow = yes;
        self.statement(&choice.consequent);
        let after = std::mem::replace(&mut self.file.flow, no);
        if let Some(alternate) = &choice.alternate {
            self.statement(alternate);
        }
        self.file.meet(after);
    }

    fn repeat(&mut self, test: Option<&Expression>, body: &Statement, step: Option<&Expression>) {
        let start = self.file.start_loosely();
        if let Some(test) = test {
            self.file.flow = self.condition(test).yes;
        }
        self.statement(body);
        if let Some(step) = step {
            self.visit_expression(step);
        }
        self.file.end_loosely(start);
    }

    fn switch(&mut self, switch: &SwitchStatement) {
        let mut start = self.file.start_loosely();
        let (subject, _) = self.operand(&switch.discriminant);
        self.file.open_scope();
        for case in &switch.cases {
            if let Some(test) = &case.test {
                let (value, _) = self.operand(test);
                self.file.compare(subject, value, range(test.span()));
            }
            self.file.loosen(&mut start);
            self.visit_statements(&case.consequent);
        }
        self.file.close_scope();
        self.file.end_loosely(start);
    }

    fn attempt(&mut self, attempt: &TryStatement) {
        let mut start = self.file.start_loosely();
        self.block(&attempt.block.body);
        if let Some(handler) = &attempt.handler {
            self.file.loosen(&mut start);
            self.visit_catch_clause(handler);
        }
        if let Some(finalizer) = &attempt.finalizer {
            self.file.loosen(&mut start);
            self.block(&finalizer.body);
        }
        self.file.end_loosely(start);
    }

    fn expression_statement(&mut self, expression: &Expression) {
        match expression {
            Expression::CallExpression(call) if is_assertion(call) => {
                self.visit_expression(expression);
                self.trust_parts(expression);
                self.file.set_reach(Reach::InDoubt);
            }
            Expression::CallExpression(_) | Expression::AwaitExpression(_) => {
                self.visit_expression(expression);
                self.file.set_reach(Reach::InDoubt);
            }
            // These may assign.
            Expression::LogicalExpression(_) | Expression::ConditionalExpression(_) => _ = self.value(expression),
            Expression::SequenceExpression(all) => self.visit_expressions(&all.expressions),
            _ => self.visit_expression(expression),
        }
    }

    /// From here on, whatever an assertion names may be any of its alternatives.
    fn trust_parts(&mut self, expression: &Expression) {
        match expression {
            Expression::LogicalExpression(both) => {
                [&both.left, &both.right].into_iter().for_each(|it| self.trust_parts(it))
            }
            Expression::BinaryExpression(both) => {
                [&both.left, &both.right].into_iter().for_each(|it| self.trust_parts(it))
            }
            Expression::UnaryExpression(unary) => self.trust_parts(&unary.argument),
            Expression::CallExpression(call) => {
                call.arguments.iter().filter_map(|it| it.as_expression()).for_each(|it| self.trust_parts(it));
            }
            other => path(other).into_iter().for_each(|path| self.file.trust(&path)),
        }
    }

    /// The value of a variable. If that is a test, as in `const isKnown = user !== null`, code may go by it later.
    pub(super) fn initial_value(&mut self, value: &Expression) -> TermId {
        let is_test = match value {
            Expression::BinaryExpression(_) | Expression::UnaryExpression(_) => true,
            Expression::LogicalExpression(logical) => !logical.right.is_literal() && !logical.operator.is_coalesce(),
            Expression::CallExpression(call) => call.callee_name().is_some_and(|name| name.starts_with("is")),
            _ => false,
        };
        if !is_test {
            return self.value(value);
        }
        let mut start = self.file.start_loosely();
        let (term, _) = self.operand(value);
        self.file.loosen(&mut start);
        term
    }

    pub(super) fn choice(&mut self, choice: &ConditionalExpression) -> TermId {
        let Branches { yes, no } = self.condition(&choice.test);
        self.file.flow = yes;
        let first = self.value(&choice.consequent);
        let after = std::mem::replace(&mut self.file.flow, no);
        let second = self.value(&choice.alternate);
        self.file.meet(after);
        self.file.union(vec![first, second])
    }

    pub(super) fn logical_value(&mut self, logical: &LogicalExpression) -> TermId {
        let (term, Branches { yes, no }) = self.logical(logical);
        self.file.flow = self.file.join(yes, no);
        term
    }

    fn condition(&mut self, test: &Expression) -> Branches {
        let (term, branches) = self.operand(test);
        // A promise is always true.
        if test.is_call_expression() {
            self.file.need(Need::Synchronous(term), range(test.span()));
        }
        branches
    }

    /// An expression's value, and what its being true or false shows.
    fn operand(&mut self, expression: &Expression) -> (TermId, Branches) {
        match expression {
            Expression::LogicalExpression(logical) => self.logical(logical),
            Expression::UnaryExpression(unary) if unary.operator == UnaryOperator::LogicalNot => {
                let branches = self.condition(&unary.argument);
                (self.file.primitive(Primitive::Boolean), branches.swapped())
            }
            _ => {
                let term = self.value(expression);
                let mut branches = self.file.branches();
                self.file.has_optional_chain = self.has_optional_chain(expression.span());
                if let Expression::BinaryExpression(comparison) = expression {
                    return (term, self.comparison(comparison, branches));
                }
                match path(expression) {
                    Some(path) => self.file.test(&mut branches, &path, Test::Truthy),
                    None => self.test_parts(expression, &mut branches),
                }
                (term, branches)
            }
        }
    }

    pub(super) fn has_optional_chain(&self, span: oxc_span::Span) -> bool {
        // A path is short, and a condition that holds a whole callback is not searched to its end.
        const LONGEST: usize = 400;
        let code = span.source_text(self.text);
        code.len() > LONGEST || code.contains("?.")
    }

    fn logical(&mut self, logical: &LogicalExpression) -> (TermId, Branches) {
        let (left, first) = self.operand(&logical.left);
        if logical.operator == LogicalOperator::And {
            self.file.flow = first.yes;
            let (right, second) = self.operand(&logical.right);
            let no = self.file.join(first.no, second.no);
            return (self.file.any_of(vec![left, right]), Branches { yes: second.yes, no });
        }
        self.file.flow = first.no;
        let (right, second) = self.operand(&logical.right);
        let yes = self.file.join(first.yes, second.yes);
        let left = match logical.operator {
            LogicalOperator::Or => self.file.add(Term::Tested(left, Test::Truthy, true)),
            _ => self.present(left),
        };
        (self.file.union(vec![left, right]), Branches { yes, no: second.no })
    }

    /// A value that is known not to be null.
    pub(super) fn present(&mut self, value: TermId) -> TermId {
        self.file.add(Term::Tested(value, Test::Null, false))
    }

    fn comparison(&mut self, comparison: &BinaryExpression, mut branches: Branches) -> Branches {
        let BinaryExpression { left, operator, right, .. } = comparison;
        if let (BinaryOperator::Instanceof, Some(path), Some(class)) = (operator, path(left), path(right)) {
            let class = self.file.reference(&class);
            let instance = self.file.instance(class);
            self.file.test(&mut branches, &path, Test::Is(instance));
            return branches;
        }
        if let (BinaryOperator::In, Some(path)) = (operator, path(right)) {
            self.file.test(&mut branches, &path, Test::HasMember);
        }
        for (side, other) in [(left, right), (right, left)] {
            match self.equality(side, other).filter(|_| operator.is_equality()) {
                Some((path, test)) => self.file.test(&mut branches, &path, test),
                None if *operator == BinaryOperator::In && std::ptr::eq(side, right) => {}
                None => self.test_parts(side, &mut branches),
            }
        }
        let is_negated = matches!(operator, BinaryOperator::Inequality | BinaryOperator::StrictInequality);
        if is_negated { branches.swapped() } else { branches }
    }

    /// What `side === other` asks, if that is `x === null` or `typeof x === "string"`.
    fn equality(&mut self, side: &Expression, other: &Expression) -> Option<(String, Test)> {
        if other.is_null() || other.evaluate_to_undefined() {
            return Some((path(side)?, Test::Null));
        }
        let (Expression::UnaryExpression(asked), Expression::StringLiteral(name)) = (side, other) else { return None };
        let wanted = match name.value.as_str() {
            _ if asked.operator != UnaryOperator::Typeof => return None,
            "undefined" => return Some((path(&asked.argument)?, Test::Null)),
            "string" => Term::Primitive(Primitive::String),
            "number" => Term::Primitive(Primitive::Number),
            "boolean" => Term::Primitive(Primitive::Boolean),
            "function" => Term::Function(Signature::taking_anything(TermId::UNKNOWN)),
            _ => return None,
        };
        Some((path(&asked.argument)?, Test::Is(self.file.add(wanted))))
    }

    /// For a condition, or a side of one, that is not followed exactly.
    fn test_parts(&mut self, expression: &Expression, branches: &mut Branches) {
        if let Some(path) = path(expression) {
            self.file.test(branches, &path, Test::Other);
        } else if let Expression::UnaryExpression(unary) = expression {
            self.test_parts(&unary.argument, branches);
        } else if let Some(call) = call_in(expression) {
            self.test_arguments(call, branches);
            self.test_parts(&call.callee, branches);
        } else if let Expression::ChainExpression(chain) = expression
            && let Some(member) = chain.expression.as_member_expression()
        {
            self.test_parts(member.object(), branches);
        } else if let Some(member) = expression.as_member_expression() {
            self.test_parts(member.object(), branches);
        }
    }

    fn test_arguments(&mut self, call: &CallExpression, branches: &mut Branches) {
        let callee = path(&call.callee).map_or(TermId::UNKNOWN, |callee| self.file.reference(&callee));
        let result = self.file.add(Term::Call(callee, vec![Argument::Spread]));
        for argument in call.arguments.iter().filter_map(|argument| path(argument.as_expression()?)) {
            self.file.test(branches, &argument, Test::PassedTo(result));
        }
    }
}
