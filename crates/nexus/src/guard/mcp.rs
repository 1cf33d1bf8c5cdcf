//! `nexus mcp`: the guard and the verifier as MCP tools, on standard input and output.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, PoisonError};

use anyhow::{Context, Result, bail};
use nexus_guard::{Change, Decision, Edit, Guard, Replacement, Weight};
use nexus_intake::{CaseResult, Entry, Fields, Record};
use nexus_verify::{Cancellation, Models, Options, verify_with};
use rmcp::handler::server::wrapper::Parameters;
use rmcp::model::{CallToolResult, ContentBlock};
use rmcp::schemars::{self, JsonSchema};
use rmcp::service::RequestContext;
use rmcp::{RoleServer, ServerHandler, ServiceExt, tool, tool_handler, tool_router};
use serde::Deserialize;
use serde_json::{Value, json};

use super::plan::{self, Worded};
use super::{planner, references};
use crate::verify::calls::{SignedCalls, parse_since};
use crate::{Outcome, home, model, verify};

#[derive(clap::Args)]
pub struct Args {
    /// The worktree to guard
    #[arg(default_value = ".")]
    dir: PathBuf,
    #[command(flatten)]
    planner: planner::Args,
    #[command(flatten)]
    model: model::Args,
}

#[derive(Deserialize, JsonSchema)]
struct Declare {
    /// What you are about to do. If `uses` is empty, the symbols are found in this.
    #[serde(default)]
    description: String,
    /// Existing symbols that your code will rely on, each as PATH#SYMBOL, such as src/users.ts#UserStore.find
    #[serde(default)]
    uses: Vec<String>,
    /// As `uses`, for symbols that nobody else may change meanwhile without a person's word.
    #[serde(default)]
    critical: Vec<String>,
    /// What you will write, each as PATH or PATH#SYMBOL.
    #[serde(default)]
    writes: Vec<String>,
}

#[derive(Deserialize, JsonSchema)]
struct Named {
    /// The plan's id. By default, the one that you declared last.
    plan: Option<String>,
}

#[derive(Deserialize, JsonSchema)]
struct CheckWrite {
    /// The plan's id. By default, the one that you declared last.
    plan: Option<String>,
    /// The file that you are about to write.
    path: Option<String>,
    /// Its whole new text, or with `replaces`, the new piece.
    content: Option<String>,
    /// The piece of the file that `content` replaces.
    replaces: Option<String>,
}

/// A case. The schema offers a model our own form, and the reader takes other tools' forms too.
#[derive(Deserialize)]
struct Verify {
    calls_since: Option<String>,
    calls_by: Option<String>,
    #[serde(default)]
    record: bool,
    #[serde(flatten)]
    case: serde_json::Map<String, Value>,
}

impl JsonSchema for Verify {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "Verify".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        let mut schema = nexus_intake::case_schema();
        let mut add = |name: &str, kind: &str, description: &str| {
            schema["properties"][name] = json!({ "type": kind, "description": description });
        };
        add(
            "calls_since",
            "string",
            "Hold the answers against the signed tool calls from this time on, or of the last `10m`.",
        );
        add("calls_by", "string", "Only the calls of the agent with this name.");
        add("record", "boolean", "Sign the verdict into the evidence log.");
        schema.try_into().unwrap_or_default()
    }
}

#[derive(Default)]
struct Plans {
    guard: Option<Guard>,
    last: Option<String>,
}

#[derive(Clone)]
struct Server {
    args: Arc<Args>,
    /// Tells two clients of the same make apart.
    tag: String,
    plans: Arc<Mutex<Plans>>,
    models: Option<Arc<dyn Models>>,
}

/// Runs blocking work. Its failure is the tool's, so that the model can read it.
async fn answer(work: impl FnOnce() -> Result<Value> + Send + 'static) -> CallToolResult {
    match tokio::task::spawn_blocking(work).await.unwrap_or_else(|cause| Err(cause.into())) {
        Ok(value) => CallToolResult::structured(value),
        Err(cause) => CallToolResult::error(vec![ContentBlock::text(format!("{cause:#}"))]),
    }
}

impl Server {
    async fn guarded(
        &self,
        work: impl FnOnce(&mut Guard, &mut Option<String>) -> Result<Value> + Send + 'static,
    ) -> CallToolResult {
        let Self { args, plans, .. } = self.clone();
        answer(move || {
            let Plans { guard, last } = &mut *plans.lock().unwrap_or_else(PoisonError::into_inner);
            let guard = match guard {
                Some(guard) => guard,
                None => guard.insert(super::open(&args.dir)?),
            };
            super::team::in_touch(guard, |guard| work(guard, last))
        })
        .await
    }

    async fn on_plan(
        &self,
        plan: Option<String>,
        work: impl FnOnce(&mut Guard, &str) -> Result<Value> + Send + 'static,
    ) -> CallToolResult {
        self.guarded(|guard, last| work(guard, &plan.or(last.clone()).context("call declare_intent first")?)).await
    }
}

#[tool_router]
impl Server {
    /// Before you edit code, say what you rely on and what you will write. Nexus pins those symbols, and returns a plan id.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn declare_intent(
        &self,
        Parameters(given): Parameters<Declare>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let client = context.client_info().map_or("mcp".to_owned(), |client| client.name.chars().take(24).collect());
        let (actor, args) = (format!("{client}:{}", self.tag), self.args.clone());
        self.guarded(move |guard, last| {
            let Declare { description, uses, critical, writes } = given;
            let uses = uses
                .into_iter()
                .map(|used| (used, Weight::Medium))
                .chain(critical.into_iter().map(|used| (used, Weight::Critical)));
            let root = guard.repo().root().to_owned();
            let declared = plan::declare(
                guard,
                &root,
                Worded { actor: actor.clone(), description, uses: uses.collect(), writes },
                &args.planner,
            )?;
            *last = Some(declared.plan.clone());
            Ok(json!({ "plan": declared.plan, "actor": actor, "claims": declared.claims, "writes": declared.writes }))
        })
        .await
    }

    /// Just before each write, check that nothing your plan relies on has changed. Write on `allow` or `warn`. On `block`,
    /// follow the replan packet and call acknowledge_replan. On `escalate`, stop and tell the user.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn check_write(
        &self,
        Parameters(CheckWrite { plan, path, content, replaces }): Parameters<CheckWrite>,
    ) -> CallToolResult {
        self.on_plan(plan, |guard, plan| {
            let edit = match (content, replaces) {
                (Some(new), Some(old)) => Edit::Replace(vec![Replacement { old, new, ..Replacement::default() }]),
                (Some(text), None) => Edit::Whole(text),
                (None, _) => Edit::Unknown,
            };
            let change = match (path, edit) {
                (Some(path), edit) => {
                    Some(Change { path: references::path(guard.repo(), guard.repo().root(), &path)?, edit })
                }
                (None, Edit::Unknown) => None,
                (None, _) => bail!("`content` needs `path`"),
            };
            Ok(serde_json::to_value(guard.check(plan, change.as_slice(), "call acknowledge_replan")?)?)
        })
        .await
    }

    /// Say that you have fitted your plan to the last replan packet. The plan is pinned to what that packet showed.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn acknowledge_replan(&self, Parameters(Named { plan }): Parameters<Named>) -> CallToolResult {
        self.on_plan(plan, |guard, plan| match guard.acknowledge(plan)? {
            Some((Decision::Escalate, _)) => {
                bail!("this plan is escalated. A person lets it go on with `nexus plan resolve {plan}`")
            }
            taken => Ok(json!({ "plan": plan, "acknowledged": taken.is_some() })),
        })
        .await
    }

    /// End your plan once its work is done, so that it no longer holds up others.
    #[tool(annotations(destructive_hint = false, open_world_hint = false))]
    async fn complete_intent(&self, Parameters(Named { plan }): Parameters<Named>) -> CallToolResult {
        self.on_plan(plan, |guard, plan| guard.complete(plan).map(|()| json!({ "plan": plan, "completed": true })))
            .await
    }

    /// Check several answers to one question against each other and any sources, and say who is wrong about what. With
    /// no sources, `pass` means agreement and not truth.
    #[tool(annotations(read_only_hint = true, open_world_hint = false))]
    async fn verify_answers(
        &self,
        Parameters(Verify { calls_since, calls_by, record, case }): Parameters<Verify>,
        context: RequestContext<RoleServer>,
    ) -> CallToolResult {
        let (models, cancellation) = (self.models.clone(), Cancellation::default());
        let _cancel_when_dropped = cancellation.on_drop();
        let result = answer(move || {
            let options = Options { cancellation: Some(&cancellation), replay: None };
            let mut entry = Entry::read(&Record::of(&serde_json::to_vec(&case)?), &Fields::default())?;
            let read_calls = |since: String| SignedCalls::read(parse_since(&since)?, calls_by.as_deref());
            let calls = calls_since.map(read_calls).transpose()?;
            if let Some(calls) = &calls {
                calls.add_to(&mut entry)?;
            }
            let report = verify_with(&entry.case, models.as_deref(), options)?;
            let sign = || verify::record::record(&mut home::open()?, &entry.case, &report, calls.as_ref());
            let trace_id = record.then(sign).transpose()?;
            Ok(serde_json::to_value(CaseResult { trace_id: trace_id.as_deref(), ..CaseResult::new(&entry, &report) })?)
        });
        let cancelled = || CallToolResult::error(vec![ContentBlock::text(nexus_verify::Error::Cancelled.to_string())]);
        context.ct.run_until_cancelled(result).await.unwrap_or_else(cancelled)
    }
}

#[tool_handler(
    name = "nexus",
    instructions = "Other agents and people change this repository while you work. Call declare_intent before a task, check_write before each write, and complete_intent at the end."
)]
impl ServerHandler for Server {}

pub fn run(args: Args) -> Result<Outcome> {
    let tag = format!("{:.6}", nexus_store::random().to_string());
    let server = Server { models: args.model.models(), args: Arc::new(args), tag, plans: Arc::default() };
    tokio::runtime::Builder::new_current_thread().enable_all().build()?.block_on(async {
        server.serve(rmcp::transport::stdio()).await?.waiting().await?;
        Ok(Outcome::Green)
    })
}
