//! Routes and tests, which scripts declare by calls.

use oxc_ast::ast::{Argument, CallExpression, Expression, ObjectPropertyKind, Program};
use oxc_ast_visit::{Visit, walk};

use super::declarations::range;
use super::hasher::{Hasher, dotted};
use crate::Hash;
use crate::builder::{Builder, Parts};

const METHODS: [&str; 8] = ["get", "post", "put", "patch", "delete", "head", "options", "all"];
const FRAMEWORKS: [&str; 3] = ["express", "fastify", "hono"];

struct Finder<'f> {
    file: &'f mut Builder,
    hasher: Hasher,
    /// Only then is `x.get("/path", handler)` told from a client's `x.get("/path", options)`.
    has_framework: bool,
    suites: Vec<String>,
}

pub(super) fn read(program: &Program, text: &str, file: &mut Builder) {
    if ["'/", "\"/", "`/", "it(", "test(", "it.", "test."].iter().any(|sign| text.contains(sign)) {
        let has_framework = FRAMEWORKS.iter().any(|name| text.contains(name));
        Finder { file, hasher: Hasher::default(), has_framework, suites: Vec::new() }.visit_program(program);
    }
}

fn string(value: &Expression) -> Option<String> {
    match value {
        Expression::StringLiteral(text) => Some(text.value.to_string()),
        Expression::TemplateLiteral(template) => template.single_quasi().map(|text| text.to_string()),
        _ => None,
    }
}

fn first_string(call: &CallExpression) -> Option<String> {
    string(call.arguments.first()?.as_expression()?)
}

fn method_name<'a>(call: &'a CallExpression) -> Option<&'a str> {
    if let Expression::StaticMemberExpression(member) = &call.callee {
        Some(member.property.name.as_str())
    } else {
        None
    }
}

/// The call or name that a chain such as `expect(x).not.toBe(y)` starts with.
fn head<'a, 'b>(callee: &'b Expression<'a>) -> &'b Expression<'a> {
    match callee {
        Expression::StaticMemberExpression(member) => head(&member.object),
        Expression::CallExpression(call) => head(&call.callee),
        _ => callee,
    }
}

/// The path in `app.route("/path").get(…).post(…)`.
fn chained_path(callee: &Expression) -> Option<String> {
    let Expression::StaticMemberExpression(member) = callee else { return None };
    let Expression::CallExpression(call) = &member.object else { return None };
    if method_name(call) == Some("route") { first_string(call) } else { chained_path(&call.callee) }
}

/// Collects the hashes that `pick` gives for the calls in a piece of code.
struct Calls<F>(F, Vec<Hash>);

impl<'a, F: FnMut(&CallExpression<'a>, &mut Vec<Hash>) -> bool> Visit<'a> for Calls<F> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        if !self.0(call, &mut self.1) {
            walk::walk_call_expression(self, call);
        }
    }
}

impl Finder<'_> {
    fn route(&mut self, call: &CallExpression) -> Option<()> {
        let name = method_name(call).filter(|name| METHODS.contains(name) || *name == "route")?;
        let arguments: Vec<_> = call.arguments.iter().filter_map(Argument::as_expression).collect();
        let (methods, path, settings) = match (&arguments[..], first_string(call)) {
            ([Expression::ObjectExpression(options)], _) if name == "route" => {
                let properties = || options.properties.iter().filter_map(ObjectPropertyKind::as_property);
                let option = |name| {
                    properties()
                        .find(|property| property.key.is_specific_static_name(name))
                        .map(|property| &property.value)
                };
                let methods = match option("method")? {
                    Expression::ArrayExpression(list) => {
                        list.elements.iter().filter_map(|item| string(item.as_expression()?)).collect()
                    }
                    one => vec![string(one)?],
                };
                let settings =
                    ["schema", "preHandler", "onRequest", "handler"].into_iter().filter_map(option).collect();
                (methods, string(option("url").or(option("path"))?)?, settings)
            }
            _ if name == "route" => return None,
            ([_, rest @ ..], Some(path)) => (vec![name.to_owned()], path, rest.to_vec()),
            (all, _) => (vec![name.to_owned()], chained_path(&call.callee)?, all.to_vec()),
        };
        let (handler, before) = settings.split_last()?;
        let is_handler = handler.is_function()
            || self.has_framework && dotted(handler).is_some()
            || self.has_framework && handler.is_call_expression();
        (path.starts_with('/') && is_handler).then_some(())?;

        let mut parts = Parts { mentions: settings.iter().copied().filter_map(dotted).collect(), ..Parts::default() };
        self.hasher.add(&mut parts, |hasher| {
            call.type_arguments.iter().for_each(|it| hasher.visit_ts_type_parameter_instantiation(it));
            before.iter().for_each(|setting| hasher.visit_expression(setting));
            match handler {
                Expression::ArrowFunctionExpression(arrow) => Some(&arrow.params),
                Expression::FunctionExpression(function) => Some(&function.params),
                _ => None,
            }
            .into_iter()
            .flat_map(|parameters| &parameters.items)
            .filter_map(|parameter| parameter.type_annotation.as_ref())
            .for_each(|annotation| hasher.visit_ts_type_annotation(annotation));
        });
        // What a client can see: the statuses that it answers with, and the keys of its replies.
        let mut replies =
            Calls(
                |call: &CallExpression, seen: &mut Vec<Hash>| {
                    for argument in call.arguments.iter().filter(|_| {
                        matches!(method_name(call), Some("json" | "send" | "status" | "code" | "sendStatus"))
                    }) {
                        match argument {
                            Argument::NumericLiteral(status) => seen.push(Hash(status.value.to_bits())),
                            Argument::ObjectExpression(reply) => seen.extend(
                                reply
                                    .properties
                                    .iter()
                                    .filter_map(|member| Some(Hash::of(&*member.as_property()?.key.static_name()?))),
                            ),
                            _ => {}
                        }
                    }
                    false
                },
                Vec::new(),
            );
        replies.visit_expression(handler);
        parts.extras = replies.1;
        parts.extras.sort_unstable();
        parts.extras.dedup();
        let body = self.hasher.hash(|hasher| hasher.visit_expression(handler));
        methods.iter().for_each(|method| self.file.route(method, &path, parts.clone(), body, range(call.span)));
        Some(())
    }

    fn test(&mut self, call: &CallExpression, title: String) {
        let hasher = &mut self.hasher;
        let mut expectations = Calls(
            |call: &CallExpression, seen: &mut Vec<Hash>| {
                let is_expectation = ["expect", "assert"].iter().any(|name| head(&call.callee).is_specific_id(name));
                seen.extend(is_expectation.then(|| hasher.hash(|hasher| hasher.visit_call_expression(call))));
                is_expectation
            },
            Vec::new(),
        );
        expectations.visit_arguments(&call.arguments);
        let expectations = expectations.1;
        let body = self.hasher.hash(|hasher| hasher.visit_call_expression(call));
        self.file.test(&[&self.suites[..], &[title]].concat().join(" > "), expectations, body, range(call.span));
    }
}

impl<'a> Visit<'a> for Finder<'_> {
    fn visit_call_expression(&mut self, call: &CallExpression<'a>) {
        let has_callback = call.arguments.iter().filter_map(Argument::as_expression).any(Expression::is_function);
        let runner =
            head(&call.callee).get_identifier_reference().filter(|_| has_callback).map(|name| name.name.as_str());
        match runner.filter(|name| ["describe", "suite", "it", "test"].contains(name)).zip(first_string(call)) {
            Some(("it" | "test", title)) if method_name(call) != Some("describe") => self.test(call, title),
            Some((_, title)) => {
                self.suites.push(title);
                walk::walk_call_expression(self, call);
                self.suites.pop();
            }
            None => {
                self.route(call);
                walk::walk_call_expression(self, call);
            }
        }
    }
}
