//! Makes an argument of the wrong type an error in a rule.
//!
//! In CEL `"1000" == 1000` is just false, and `all` goes through the keys of a map as through a list. A server may well
//! take the text for the number, so a rule that only saw "not equal" would let the call past.

use std::mem::{discriminant, take};
use std::sync::Arc;

use cel::common::ast::{CallExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use cel::{Context, ExecutionError, Value};

/// The name that the errors of this module go under.
pub const FAULT: &str = "types";
/// The way for a rule to go through the names in an object.
pub const KEYS: &str = "keys";

// No rule can call these itself, since a name in CEL has no `@`.
const EQUAL: &str = "@equal";
const UNEQUAL: &str = "@unequal";
const AMONG: &str = "@among";
const LIST: &str = "@list";

/// What a macro such as `all` adds around its list and its condition.
const LEVELS_OF_A_LOOP: usize = 3;
/// For a part that is not looked into. It is more than the parser allows.
const UNKNOWN_DEPTH: usize = 1_000;

type Answer<T> = Result<T, ExecutionError>;

/// Replaces each lenient operator by its strict function. Returns at least the number of levels that it then has.
pub fn tighten(node: &mut IdedExpr) -> usize {
    let below = match &mut node.expr {
        Expr::Call(call) => {
            let deepest = call.target.as_deref_mut().into_iter().chain(&mut call.args).map(tighten).max();
            if let Some(strict) = strict_function(call) {
                strict.clone_into(&mut call.func_name);
            }
            deepest.unwrap_or(0)
        }
        Expr::Comprehension(each) => {
            let deepest = tighten(&mut each.iter_range).max(tighten(&mut each.loop_step));
            if !is_known_map(&each.iter_range) {
                let args = vec![take(&mut each.iter_range)];
                each.iter_range.expr = Expr::Call(CallExpr { func_name: LIST.to_owned(), target: None, args });
            }
            deepest + LEVELS_OF_A_LOOP
        }
        Expr::Select(member) => tighten(&mut member.operand),
        Expr::List(list) => list.elements.iter_mut().map(tighten).max().unwrap_or(0),
        Expr::Map(map) => {
            let mut deepest = 0;
            for entry in &mut map.entries {
                if let EntryExpr::MapEntry(entry) = &mut entry.expr {
                    deepest = deepest.max(tighten(&mut entry.key)).max(tighten(&mut entry.value));
                }
            }
            deepest
        }
        Expr::Struct(_) => UNKNOWN_DEPTH,
        Expr::Ident(_) | Expr::Literal(_) | Expr::Unspecified => 0,
    };
    below + 1
}

fn strict_function(call: &CallExpr) -> Option<&'static str> {
    let [left, right] = &call.args[..] else { return None };
    if asks_for_type(left) || asks_for_type(right) {
        return None;
    }
    match call.func_name.as_str() {
        operators::EQUALS => Some(EQUAL),
        operators::NOT_EQUALS => Some(UNEQUAL),
        operators::IN if !is_known_map(right) => Some(AMONG),
        _ => None,
    }
}

/// `x == null` and `type(x) == string` are meant for values of any type.
fn asks_for_type(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Literal(LiteralValue::Null) => true,
        Expr::Call(call) => call.func_name == "type",
        _ => false,
    }
}

/// A map whose type the caller does not choose.
fn is_known_map(node: &IdedExpr) -> bool {
    match &node.expr {
        Expr::Map(_) => true,
        Expr::Ident(name) => name == "args",
        _ => false,
    }
}

/// Adds the functions that a tightened rule calls.
pub fn add_functions(context: &mut Context) -> Result<(), String> {
    let added = [
        context.add_function(EQUAL, equal).is_ok(),
        context.add_function(UNEQUAL, |left: Value, right: Value| equal(left, right).map(|is_equal| !is_equal)).is_ok(),
        context.add_function(AMONG, among).is_ok(),
        context.add_function(LIST, |value: Value| list(value).map(Value::List)).is_ok(),
        context.add_function(KEYS, keys).is_ok(),
    ];
    if added.contains(&false) { Err("a function is defined twice".to_owned()) } else { Ok(()) }
}

fn fault(message: &str) -> ExecutionError {
    ExecutionError::function_error(FAULT, message)
}

fn of_another_type() -> ExecutionError {
    fault("an argument is of another type than what the rule compares it with")
}

fn are_alike(left: &Value, right: &Value) -> bool {
    let is_number = |value: &Value| matches!(value, Value::Int(_) | Value::UInt(_) | Value::Float(_));
    match (left, right) {
        (Value::List(left), Value::List(right)) => left.iter().zip(right.iter()).all(|(a, b)| are_alike(a, b)),
        (Value::Map(left), Value::Map(right)) => {
            left.map.iter().all(|(key, a)| right.map.get(key).is_none_or(|b| are_alike(a, b)))
        }
        _ => discriminant(left) == discriminant(right) || is_number(left) && is_number(right),
    }
}

fn equal(left: Value, right: Value) -> Answer<bool> {
    if are_alike(&left, &right) { Ok(left == right) } else { Err(of_another_type()) }
}

/// A `null` in the list is passed over, so that `x in [null, "EUR"]` can be written.
fn among(item: Value, items: Value) -> Answer<bool> {
    let items = list(items)?;
    if items.contains(&item) {
        return Ok(true);
    }
    let mut others = items.iter().filter(|other| **other != Value::Null);
    if others.all(|other| are_alike(&item, other)) { Ok(false) } else { Err(of_another_type()) }
}

fn list(value: Value) -> Answer<Arc<Vec<Value>>> {
    match value {
        Value::List(items) => Ok(items),
        Value::Map(_) => Err(fault("an argument is an object where the rule takes a list; `keys(…)` lists its names")),
        _ => Err(fault("an argument is of another type where the rule takes a list")),
    }
}

fn keys(value: Value) -> Answer<Value> {
    let Value::Map(object) = value else { return Err(fault("an argument of `keys` is of another type than object")) };
    Ok(Value::List(Arc::new(object.map.keys().map(Value::from).collect())))
}
