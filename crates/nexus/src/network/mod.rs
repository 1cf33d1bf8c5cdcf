//! The commands for the agent network. They work on the database itself, so no server needs to run.

pub mod agents;
pub mod ask;
pub mod money;
pub mod serve;
pub mod trusted;

use anyhow::Result;
use nexus_network::Settings;
use nexus_server::{Config, Node};
use serde_json::Value;
use tokio::runtime::Runtime;

use crate::terminal::{Output, STRONG, one_line};
use crate::{Outcome, home, model};

#[derive(clap::Args)]
#[command(next_help_heading = "The network's rules")]
pub struct Rules {
    /// Let any agent be at a loopback or private address
    #[arg(long, env = "NEXUS_ALLOW_PRIVATE", value_parser = clap::builder::BoolishValueParser::new())]
    allow_private: bool,
    /// How long a payment waits for a dispute
    #[arg(long, env = "NEXUS_DISPUTE_WINDOW", default_value_t = 60, value_name = "SECONDS")]
    dispute_window: u32,
    /// How long a review waits for a ruling
    #[arg(long, env = "NEXUS_REVIEW_WINDOW", default_value_t = 86_400, value_name = "SECONDS")]
    review_window: u32,
    /// How long a provider stays online without a heartbeat
    #[arg(long, env = "NEXUS_OFFLINE_AFTER", default_value_t = 60, value_name = "SECONDS")]
    offline_after: u32,
    /// How many new agents one enrol token may register in an hour
    #[arg(long, env = "NEXUS_REGISTRATIONS", default_value_t = 10, value_name = "COUNT")]
    registrations: usize,
}

impl Rules {
    fn settings(&self) -> Settings {
        let [dispute_window, review_window, silence] =
            [self.dispute_window, self.review_window, self.offline_after].map(|seconds| i64::from(seconds) * 1_000);
        Settings {
            dispute_window,
            review_window,
            silence,
            registrations_an_hour: self.registrations,
            allows_private: self.allow_private,
        }
    }
}

fn config(settings: Settings, model: Option<&model::Args>) -> Result<Config> {
    let model = model.and_then(model::Args::loader);
    Ok(Config { place: home::place()?, settings, public_urls: Vec::new(), model, guard: None, github: None })
}

/// The API, as the operator.
struct Operator {
    node: Node,
    runtime: Runtime,
}

impl Operator {
    fn new() -> Result<Self> {
        Self::with(config(Settings::default(), None)?)
    }

    fn with(config: Config) -> Result<Self> {
        let (node, runtime) = (Node::new(config)?, tokio::runtime::Builder::new_current_thread().enable_all().build()?);
        runtime.block_on(node.upkeep())?;
        Ok(Self { node, runtime })
    }

    fn call(&self, operation: &str, id: &str, input: Value) -> Result<Value> {
        self.runtime.block_on(self.node.call(operation, id, &input))
    }
}

/// A value of the API, for a terminal.
fn text(value: &Value) -> String {
    match value {
        Value::Null => String::new(),
        Value::String(text) => one_line(text),
        Value::Array(items) => items.iter().map(text).collect::<Vec<_>>().join(", "),
        Value::Object(members) => members.get("name").map(text).unwrap_or_default(),
        other => other.to_string(),
    }
}

fn done(result: &Value, line: impl AsRef<str>, out: &mut Output) -> Result<Outcome> {
    out.result(result, line).map(|()| Outcome::Green)
}

/// Prints these members of each row, or `if_empty`.
fn table(rows: &Value, members: &[&str], if_empty: &str, out: &mut Output) -> Result<Outcome> {
    let rows = rows.as_array().map_or(&[][..], Vec::as_slice);
    let width =
        |member: &&str| rows.iter().map(|row| text(&row[member]).chars().count()).fold(member.len(), usize::max);
    let widths: Vec<_> = members.iter().map(width).collect();
    let line = |cell: &dyn Fn(&str) -> String| {
        let cells = members.iter().zip(&widths).map(|(member, width)| format!("{:width$}  ", cell(member)));
        cells.collect::<String>().trim_end().to_owned()
    };
    let head = line(&|member| member.replace('_', " "));
    out.remark(if rows.is_empty() { if_empty.to_owned() } else { format!("{STRONG}{head}{STRONG:#}") })?;
    rows.iter().try_for_each(|row| out.either(row, || line(&|member| text(&row[member]))))?;
    Ok(Outcome::Green)
}

/// An amount of credit as a JSON number, digit for digit.
fn amount(given: &str) -> Result<Value> {
    let given = given.trim().trim_start_matches('+');
    let number = if given.starts_with('.') { format!("0{given}") } else { given.to_owned() };
    Ok(Value::Number(number.parse().map_err(|_| anyhow::anyhow!("expected a number such as 1500 or 0.25"))?))
}
