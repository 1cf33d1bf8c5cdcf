//! The table of operations. Each is declared once, and that gives its route, who may call it, and its documentation.

mod openapi;

use std::sync::Arc;

use axum::http::{HeaderMap, Method, StatusCode};
use axum::response::Response;
use bytes::Bytes;
use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use nexus_evidence::Digest;
use nexus_network::{Caller, Command, Role};
use nexus_store::{Log, Tx};
use nexus_verify::{Case, Report};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::failure::{Failure, Outcome};
use crate::project::Project;
use crate::service::Service;
use crate::{App, compat};

/// Who may call an operation. Within that, an agent still acts only as itself, and an enrol token as its agents.
pub type Access = &'static [Role];
pub const PUBLIC: Access = &[];
pub const OPERATOR: Access = &[Role::Operator];
pub const STAFF: Access = &[Role::Operator, Role::Viewer];
pub const READERS: Access = &[Role::Operator, Role::Viewer, Role::Enrol, Role::Agent];
pub const ACTORS: Access = &[Role::Operator, Role::Enrol, Role::Agent];

/// One call of an operation.
#[derive(Clone)]
pub struct Call {
    pub(crate) app: Arc<App>,
    pub project: Arc<Project>,
    pub caller: Caller,
    /// The path's parameter.
    pub id: String,
    pub query: String,
    pub headers: Arc<HeaderMap>,
    /// The signed statement that a peer came with.
    pub receipt: Option<String>,
    /// The `Idempotency-Key` header.
    pub idempotency_key: Option<String>,
    /// The hash of the caller's token, if the operation has yet to check that it is still valid.
    pub unconfirmed: Option<Digest>,
}

impl Call {
    /// The project, as this caller sees it.
    pub fn service(&self) -> Service {
        let Self { app, project, caller, unconfirmed, .. } = self;
        Service { app: app.clone(), project: project.clone(), caller: caller.clone(), unconfirmed: *unconfirmed }
    }

    /// Gives a command as this caller.
    pub fn execute<C: Command>(&self, tx: &mut Tx, command: C) -> nexus_network::Result<C::Outcome> {
        nexus_network::execute(tx, &self.app.settings, &self.caller, command)
    }

    /// Verifies a case within this caller's share of the model.
    pub async fn report(&self, case: &Case) -> anyhow::Result<Report> {
        self.app.lane.report(case, (&self.project.did, self.caller.account())).await
    }
}

/// The input of an operation that takes none.
#[derive(Deserialize, JsonSchema)]
pub struct Nothing {}

/// A query string or a body.
pub enum Input {
    Query(String),
    Body(Bytes),
}

impl Input {
    pub fn parse<I: DeserializeOwned>(&self) -> Outcome<I> {
        match self {
            Self::Query(query) => serde_urlencoded::from_str(&compat::query::with_plain_flags(query))
                .map_err(|cause| Failure::malformed(vec!["query".to_owned()], cause)),
            Self::Body(body) => {
                let body = body.strip_prefix(b"\xef\xbb\xbf").unwrap_or(body).trim_ascii();
                if body.starts_with(b"[") {
                    return Err(Failure::malformed(vec!["body".to_owned()], "expected an object"));
                }
                let body = if body.is_empty() { b"{}" } else { body };
                // Tracking the path is slow, so it is only done to explain a fault.
                serde_json::from_slice(body).map_err(|cause| {
                    let fault =
                        serde_path_to_error::deserialize::<_, I>(&mut serde_json::Deserializer::from_slice(body)).err();
                    let path = fault.iter().flat_map(|fault| fault.path().iter().map(ToString::to_string));
                    Failure::malformed(["body".to_owned()].into_iter().chain(path).collect(), cause)
                })
            }
        }
    }
}

pub enum Output {
    Json(Vec<u8>),
    Other(Response),
}

type Handler = Box<dyn Fn(Call, Input) -> BoxFuture<'static, Outcome<Output>> + Send + Sync>;
type Describe = fn(&mut SchemaGenerator) -> Schema;

pub struct Operation {
    /// As `POST /path/{id}`.
    pub name: &'static str,
    pub access: Access,
    summary: &'static str,
    pub status: StatusCode,
    /// It checks the caller's token in its own transaction, so that need not be looked up first.
    pub confirms_token: bool,
    shapes: (Describe, Describe),
    pub handler: Handler,
}

impl Operation {
    pub fn route(&self) -> (Method, &'static str) {
        let (method, path) = self.name.split_once(' ').unwrap_or_default();
        (method.parse().unwrap_or_default(), path)
    }

    pub fn answering(&mut self, status: StatusCode) {
        self.status = status;
    }

    pub fn confirming_token(&mut self) {
        self.confirms_token = true;
    }
}

#[derive(Default)]
pub struct Api {
    pub operations: Vec<Operation>,
}

/// For a result whose members the OpenAPI document does not list.
pub fn undescribed(output: impl Serialize) -> Outcome<serde_json::Value> {
    serde_json::to_value(output).map_err(Failure::unavailable)
}

fn json(output: &impl Serialize) -> Outcome<Output> {
    Ok(Output::Json(serde_json::to_vec(output).map_err(Failure::unavailable)?))
}

/// The three parts that every declaration starts with: the name, who may call it, and what it does.
pub type Heading = (&'static str, Access, &'static str);

impl Api {
    /// An operation that makes its own response.
    pub fn raw<I: JsonSchema, O: JsonSchema>(
        &mut self,
        (name, access, summary): Heading,
        handler: Handler,
    ) -> &mut Operation {
        let shapes = (SchemaGenerator::subschema_for::<I> as Describe, SchemaGenerator::subschema_for::<O> as Describe);
        self.operations.push_mut(Operation {
            name,
            access,
            summary,
            status: StatusCode::OK,
            confirms_token: false,
            shapes,
            handler,
        })
    }

    pub fn add<I, O, F>(&mut self, heading: Heading, work: fn(Call, I) -> F) -> &mut Operation
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema,
        F: Future<Output = Outcome<O>> + Send + 'static,
    {
        self.raw::<I, O>(
            heading,
            Box::new(move |call, input| async move { json(&work(call, input.parse()?).await?) }.boxed()),
        )
    }

    /// An operation that is one look at the log.
    pub fn read<I, O>(
        &mut self,
        heading: Heading,
        work: fn(&Log, &Call, I) -> nexus_network::Result<O>,
    ) -> &mut Operation
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema + 'static,
    {
        type Work = Box<dyn FnOnce(&Log) -> nexus_network::Result<Outcome<Output>> + Send>;
        fn run(project: Arc<Project>, work: Outcome<Work>) -> BoxFuture<'static, Outcome<Output>> {
            async move { project.read(work?).await? }.boxed()
        }
        let handler = move |call: Call, input: Input| {
            run(
                call.project.clone(),
                input.parse().map(|input| Box::new(move |log: &Log| Ok(json(&work(log, &call, input)?))) as _),
            )
        };
        self.raw::<I, O>(heading, Box::new(handler))
    }

    /// An operation that is one write.
    pub fn write<I, O>(
        &mut self,
        heading: Heading,
        work: fn(&mut Tx, &Call, I) -> nexus_network::Result<O>,
    ) -> &mut Operation
    where
        I: DeserializeOwned + JsonSchema + Send + 'static,
        O: Serialize + JsonSchema + 'static,
    {
        type Work = Box<dyn FnOnce(&mut Tx) -> nexus_network::Result<Outcome<Output>> + Send>;
        fn run(project: Arc<Project>, work: Outcome<Work>) -> BoxFuture<'static, Outcome<Output>> {
            async move { project.write(work?).await? }.boxed()
        }
        let handler = move |call: Call, input: Input| {
            run(
                call.project.clone(),
                input.parse().map(|input| Box::new(move |tx: &mut Tx| Ok(json(&work(tx, &call, input)?))) as _),
            )
        };
        self.raw::<I, O>(heading, Box::new(handler))
    }
}
