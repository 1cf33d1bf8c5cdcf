//! A condition on a call's arguments, in the Common Expression Language.

use std::collections::HashMap;
use std::fmt;
use std::sync::{Arc, LazyLock};

use cel::{Context, Env, ExecutionError, IdedExpr, Program, RuntimeOptions, Value};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::strict;
use super::within::within;
use crate::message::folded;

const SOURCE_BYTES: usize = 4_096;
/// How many items the macros of one rule, such as `all`, may visit.
const ITERATIONS: u64 = 100_000;
/// The parser and the interpreter are recursive, and take much of the stack for each level. The parser allows 96 levels.
const STACK_BYTES: usize = 32 << 20;
/// More than the interpreter takes for one level of a rule, or of the arguments.
const LEVEL_BYTES: usize = 96 << 10;
/// The names that CEL itself gives to types.
const TYPE_NAMES: [&str; 10] = ["bool", "bytes", "double", "int", "list", "map", "null_type", "string", "type", "uint"];

static ENVIRONMENT: LazyLock<Arc<Env>> = LazyLock::new(|| {
    let mut environment = Env::stdlib();
    environment.add_extension(cel::extensions::strings).expect("the standard library has none of these names");
    environment.set_options(RuntimeOptions::default().with_max_iterations(ITERATIONS));
    Arc::new(environment)
});

/// Our own functions, which every call shares.
static FUNCTIONS: LazyLock<Result<Context<'static, 'static>, String>> = LazyLock::new(|| {
    let mut context = Context::with_env(ENVIRONMENT.clone());
    let within = |path: Arc<String>, folder: Arc<String>| {
        within(&path, &folder).map_err(|fault| ExecutionError::function_error("within", fault))
    };
    context.add_function("within", within).map_err(|cause| cause.to_string())?;
    strict::add_functions(&mut context)?;
    Ok(context)
});

/// A compiled rule.
#[derive(Clone)]
pub struct Rule(Arc<Compiled>);

struct Compiled {
    source: String,
    expression: IdedExpr,
    depth: usize,
    /// The members that it names, by their spelling without case.
    members: HashMap<String, Vec<String>>,
}

/// The words that follow a dot or `["`, and those before `" in`.
fn members_named(source: &str) -> HashMap<String, Vec<String>> {
    let is_word = |c: char| c.is_alphanumeric() || c == '_' || c == '-';
    let mut names = Vec::new();
    for (at, _) in source.match_indices(['.', '[']) {
        let rest = source[at + 1..].trim_start().trim_start_matches(['"', '\'']);
        names.extend(rest.split(|c| !is_word(c)).next());
    }
    for (at, _) in source.match_indices(" in ") {
        names
            .extend(source[..at].trim_end().strip_suffix(['"', '\'']).and_then(|rest| rest.rsplit(['"', '\'']).next()));
    }
    let mut members: HashMap<String, Vec<String>> = HashMap::new();
    for name in names {
        members.entry(folded(name)).or_default().push(name.to_owned());
    }
    members
}

impl Rule {
    fn compile(source: String) -> Result<Self, String> {
        if source.len() > SOURCE_BYTES {
            return Err(format!("a rule has at most {SOURCE_BYTES} bytes"));
        }
        let compiled = stacker::grow(STACK_BYTES, || ENVIRONMENT.compile(&source));
        let program = compiled.map_err(|fault| format!("the rule is not CEL: {fault}"))?;
        check_names(&source, &program)?;
        let mut expression = program.expression().clone();
        let depth = strict::tighten(&mut expression);
        Ok(Self(Arc::new(Compiled { members: members_named(&source), source, expression, depth })))
    }

    /// Its text.
    pub fn source(&self) -> &str {
        &self.0.source
    }

    /// Whether it holds of these arguments, which are JSON. The error goes into the log, so it quotes no argument.
    pub(super) fn holds(&self, arguments: &str) -> Result<bool, String> {
        let json = match arguments {
            "" | "null" => serde_json::Value::Object(Default::default()),
            _ => serde_json::from_str(arguments).map_err(|_| "the arguments cannot be read")?,
        };
        let data_depth = depth_of(&json);
        let mut context = FUNCTIONS.as_ref().map_err(String::clone)?.new_inner_scope();
        context.add_variable_from_value("args", self.to_value(json)?);
        // A new stack costs a tenth of a call, so it is only made if this one may not do.
        let needed = (self.0.depth + data_depth).saturating_mul(LEVEL_BYTES);
        match stacker::maybe_grow(needed, STACK_BYTES, || Value::resolve(&self.0.expression, &context)) {
            Ok(Value::Bool(holds)) => Ok(holds),
            Ok(_) => Err("it is neither true nor false".to_owned()),
            Err(ExecutionError::NoSuchKey(key)) if self.source().contains(key.as_str()) => {
                Err(format!("`{key}` is missing"))
            }
            Err(ExecutionError::FunctionError { function, message })
                if ["within", strict::FAULT].contains(&&*function) =>
            {
                Err(message)
            }
            Err(ExecutionError::IterationBudgetExceeded { limit }) => Err(format!("it visits more than {limit} items")),
            Err(_) => Err("an argument is missing, or is of a type or value that the rule does not expect".to_owned()),
        }
    }

    fn to_value(&self, json: serde_json::Value) -> Result<Value, String> {
        use serde_json::Value as Json;
        Ok(match json {
            Json::Null => Value::Null,
            Json::Bool(flag) => Value::Bool(flag),
            Json::String(text) => text.into(),
            Json::Number(number) => match (number.as_i64(), number.as_u64(), number.as_f64()) {
                (Some(whole), _, _) => Value::Int(whole),
                (_, Some(whole), _) => Value::UInt(whole),
                (_, _, Some(double)) => Value::Float(double),
                _ => return Err("a number is too large".to_owned()),
            },
            Json::Array(items) => {
                items.into_iter().map(|item| self.to_value(item)).collect::<Result<Vec<_>, _>>()?.into()
            }
            Json::Object(members) => {
                let mut map = HashMap::new();
                for (key, value) in members {
                    // A server written in Go would take `Path` for `path`, and the rule would not have seen it.
                    if let Some(spellings) = self.0.members.get(&folded(&key))
                        && !spellings.contains(&key)
                    {
                        return Err(format!("`{}` is spelled in another case", spellings[0]));
                    }
                    map.insert(key, self.to_value(value)?);
                }
                map.into()
            }
        })
    }
}

fn depth_of(json: &serde_json::Value) -> usize {
    let below = match json {
        serde_json::Value::Array(items) => items.iter().map(depth_of).max(),
        serde_json::Value::Object(members) => members.values().map(depth_of).max(),
        _ => None,
    };
    1 + below.unwrap_or(0)
}

/// A misspelt name would only show when a call is refused for it.
fn check_names(source: &str, program: &Program) -> Result<(), String> {
    let references = program.references();
    let compact = source.replace(char::is_whitespace, "");
    for name in references.variables() {
        // As the `p` of `args.paths.all(p, …)`.
        let is_bound = compact.contains(&format!("({name},")) && compact.contains("args");
        if name != "args" && !is_bound && !name.starts_with('@') && !TYPE_NAMES.contains(&name) {
            return Err(format!(
                "the rule uses `{name}`, but knows only `args`: is `args.{name}` or a quoted text meant?"
            ));
        }
    }
    for name in references.functions() {
        let is_operator = !name.starts_with(char::is_alphabetic);
        if !["within", strict::KEYS].contains(&name) && !is_operator && ENVIRONMENT.function(name).is_none() {
            return Err(format!("the rule calls `{name}`, which is no function"));
        }
    }
    Ok(())
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source().fmt(f)
    }
}

impl Serialize for Rule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.source())
    }
}

impl<'de> Deserialize<'de> for Rule {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::compile(String::deserialize(deserializer)?).map_err(D::Error::custom)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn holds(source: &str, arguments: &str) -> Result<bool, String> {
        Rule::compile(source.to_owned()).unwrap().holds(arguments)
    }

    #[test]
    fn rules_read_json_as_people_mean_it() {
        for (source, arguments, expected) in [
            (r#"args.currency == "EUR""#, r#"{"currency": "EUR"}"#, true),
            (r#"args.currency in ["EUR", "CHF"]"#, r#"{"currency": "eur"}"#, false),
            ("args.amount <= 500", r#"{"amount": 499.5}"#, true),
            ("args.amount <= 500.0", r#"{"amount": 501}"#, false),
            ("args.amount == 5", r#"{"amount": 5.0}"#, true),
            ("args.amount < 5", r#"{"amount": 18446744073709551615}"#, false),
            ("!has(args.force) || !args.force", "", true),
            ("args.to.all(t, t.endsWith('@shop.example'))", r#"{"to": ["a@shop.example", "b@evil.example"]}"#, false),
            ("args.items.exists(i, i.n > 1) && size(args.items) < 3", r#"{"items": [{"n": 2}]}"#, true),
            ("args.branch.lowerAscii().matches('^fix/')", r#"{"branch": "FIX/a"}"#, true),
            ("type(args.n) == string && int(args.n) < 9", r#"{"n": "7"}"#, true),
            ("args.env != null && args.env != 'prod'", r#"{"env": null}"#, false),
            ("args.env in [null, 'test']", r#"{"env": "prod"}"#, false),
            ("args.n in [1, 2] && args.n != 1.5", r#"{"n": 2.0}"#, true),
            ("'force' in args && args.all(name, name != 'to')", r#"{"force": 1}"#, true),
            ("keys(args.headers).all(name, name != 'cookie')", r#"{"headers": {"cookie": "a"}}"#, false),
            ("args.tags.filter(t, t == 'a').map(t, t + 'b') == ['ab']", r#"{"tags": ["a", "c"]}"#, true),
        ] {
            assert_eq!(holds(source, arguments), Ok(expected), "{source}");
        }
    }

    #[test]
    fn what_cannot_be_evaluated_is_an_error_that_quotes_no_argument() {
        for (source, arguments, fault) in [
            ("args.currency != 'RUB'", "{}", "`currency` is missing"),
            ("args.amount < 5", r#"{"amount": "secret"}"#, "of a type"),
            ("args.amount == 1000 || args.urgent == true", r#"{"amount": "1000", "urgent": "true"}"#, "another type"),
            ("args.env != 'prod'", r#"{"env": ["prod"]}"#, "another type"),
            ("args.env != 'prod'", r#"{"env": null}"#, "another type"),
            ("!(args.port in [22, 23])", r#"{"port": "22"}"#, "another type"),
            ("!('prod' in args.envs)", r#"{"envs": ["test", ["prod"]]}"#, "another type"),
            ("args.ids != [1]", r#"{"ids": ["1"]}"#, "another type"),
            ("!args.items.exists(i, i.n == 0)", r#"{"items": [{"n": "0"}]}"#, "another type"),
            ("args.to.all(a, a.endsWith('@shop'))", r#"{"to": {"a@shop": "secret"}}"#, "takes a list"),
            ("args.amount", r#"{"amount": 1}"#, "neither true nor false"),
            ("args.map[args.key] == 1", r#"{"map": {}, "key": "secret"}"#, "is missing"),
            ("!has(args.force)", r#"{"Force": true}"#, "another case"),
            ("!('force' in args)", r#"{"FORCE": true}"#, "another case"),
            ("args['to'] == 'a'", r#"{"to": "a", "To": "secret"}"#, "another case"),
            ("!within(args.path, '/etc')", r#"{"path": "secret"}"#, "not absolute"),
        ] {
            let message = holds(source, arguments).unwrap_err();
            assert!(message.contains(fault) && !message.contains("secret"), "{source}: {message}");
        }
        let many = format!(r#"{{"l": {:?}}}"#, [0; 1_000]);
        assert!(holds("args.l.all(a, args.l.all(b, a == b))", &many).unwrap_err().contains("visits more"));
    }

    #[test]
    fn a_mistake_shows_when_the_policy_is_read() {
        let deep = format!("{}true{}", "(".repeat(150), ")".repeat(150));
        for source in ["args.a ==", "currency == 'EUR'", "args.a == EUR", "withn(args.p, '/')", "", &deep] {
            assert!(Rule::compile(source.to_owned()).is_err(), "{source}");
        }
        // The parser bounds the nesting, and so the interpreter's stack.
        for terms in [90, 1_000] {
            let sum = Rule::compile(format!("1{} == {terms}", " + 1".repeat(terms - 1)));
            assert!(sum.map_or(terms > 90, |rule| rule.holds("{}") == Ok(true)));
        }
    }

    #[test]
    fn a_rule_is_safe_on_any_stack() {
        for depth in [1, 5, 20, 90] {
            let nested = format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
            let sum = format!("args.a == args.a && 1{} > 0", " + 1".repeat(depth));
            let loops = format!("{}true{}", "args.a.all(x, ".repeat(depth.min(20)), ")".repeat(depth.min(20)));
            for source in [sum, loops] {
                let rule = Rule::compile(source).unwrap();
                for megabytes in [2, 4, 16] {
                    let (rule, arguments) = (rule.clone(), format!(r#"{{"a":{nested}}}"#));
                    let thread = std::thread::Builder::new().stack_size(megabytes << 20);
                    assert_eq!(thread.spawn(move || rule.holds(&arguments)).unwrap().join().unwrap(), Ok(true));
                }
            }
        }
    }
}
