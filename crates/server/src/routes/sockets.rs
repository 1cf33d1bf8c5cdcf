//! WebSockets. Each reads from the database at its own pace, so it misses nothing, holds nobody up, and hears of what
//! other nodes do.

use std::sync::Arc;
use std::time::Duration;

use axum::extract::ws::{Message, WebSocket, WebSocketUpgrade};
use axum::extract::{FromRequestParts, Path, Request, State};
use axum::http::StatusCode;
use axum::response::{IntoResponse, Response};
use nexus_network::registry::Agent;
use nexus_network::{Id, Result, Time};
use nexus_store::{By, Keys, Log, Record, Tx};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};
use tokio::time::{Instant, sleep, timeout};

use crate::App;
use crate::api::{Input, STAFF};
use crate::failure::{Failure, Outcome};
use crate::project::Project;

const MESSAGE_BYTES: usize = 64 << 10;
const BATCH: usize = 200;
/// The least and the most time between two looks at the database.
const PACE: (Duration, Duration) = (Duration::from_millis(40), Duration::from_millis(500));
/// A reader that takes nothing for this long is dropped, and a credential is checked again this often.
const PATIENCE: Duration = Duration::from_secs(10);
const RECHECK: Duration = Duration::from_secs(2);
const NOTE_LIFE: i64 = 60_000;

/// A message from one agent's socket, on its way to the others.
#[derive(Clone, Serialize, Deserialize)]
struct Note {
    id: Id,
    to: Option<Id>,
    data: Map<String, Value>,
    sent: Time,
}

impl Record for Note {
    const TABLE: &str = "notes";

    fn number(&self) -> i64 {
        self.id.0
    }

    fn keys(&self) -> Keys<'_> {
        Keys { due: Some(self.sent.plus(NOTE_LIFE).0), ..Keys::default() }
    }
}

#[derive(Deserialize)]
struct Start {
    /// The index of the first entry to send. By default, the next one.
    from: Option<u64>,
}

/// How far a socket has read. An agent's has no place in the log.
#[derive(Clone, Copy)]
struct Cursor {
    agent: Option<Id>,
    entry: u64,
    note: i64,
}

impl Cursor {
    fn read(mut self, log: &Log) -> Result<(Self, Vec<Value>)> {
        let mut messages = Vec::new();
        for entry in if self.agent.is_none() { log.entries_from(self.entry, BATCH)? } else { Vec::new() } {
            self.entry = entry.index + 1;
            messages.push(json!({ "type": "event", "data": super::evidence::line(&entry) }));
        }
        for note in log.after::<Note>(self.note, BATCH)? {
            self.note = note.id.0;
            messages.extend(if self.agent.is_none() {
                Some(json!({ "type": "agent_message", "data": note.data }))
            } else {
                (note.to == self.agent).then(|| json!(note.data))
            });
        }
        Ok((self, messages))
    }
}

/// Deletes up to `limit` messages that have had their time, or that were sent before `before`.
pub(crate) fn forget_messages(tx: &Tx, before: Option<Time>, limit: usize) -> Result<()> {
    let due_by = tx.now().as_millisecond().max(before.unwrap_or_default().plus(NOTE_LIFE).0);
    for note in tx.due::<Note>(due_by, limit)? {
        tx.delete::<Note>(note.id.0)?;
    }
    Ok(())
}

async fn relay(project: &Project, from: Id, text: &str) -> Result<()> {
    let Ok(mut data) = serde_json::from_str::<Map<_, _>>(text) else { return Ok(()) };
    project
        .write(move |tx| {
            let to = data
                .get("to_agent")
                .and_then(Value::as_str)
                .and_then(|to| Agent::find(tx, to).ok())
                .map(|agent| agent.id);
            data.extend([("from_agent".to_owned(), json!(from)), ("timestamp".to_owned(), json!(Time::of(tx)))]);
            forget_messages(tx, None, 4)?;
            Ok(tx.put(Note { id: Id(tx.next_number()?), to, data, sent: Time::of(tx) }).map(drop)?)
        })
        .await
}

async fn pump(app: &App, project: &Project, secret: &str, mut cursor: Cursor, socket: &mut WebSocket) -> Option<()> {
    let (mut written, mut checked) = (project.writer.written(), Instant::now());
    loop {
        if checked.elapsed() > RECHECK {
            checked = app.identify(secret).await.ok().map(|_| Instant::now())?;
        }
        let (next, messages) = project.read(move |log| cursor.read(log)).await.ok()?;
        let is_behind = messages.len() >= BATCH;
        for message in messages {
            timeout(PATIENCE, socket.send(Message::text(message.to_string()))).await.ok()?.ok()?;
        }
        cursor = next;
        let next_write = async {
            if !is_behind {
                sleep(PACE.0).await;
                _ = timeout(PACE.1, written.changed()).await;
            }
        };
        tokio::select! {
            () = next_write => {}
            () = app.stopping() => return None,
            received = socket.recv() => match (received?.ok()?, cursor.agent) {
                (Message::Text(text), Some(agent)) => relay(project, agent, &text).await.ok()?,
                (Message::Close(_), _) => return None,
                _ => sleep(PACE.0).await,
            }
        }
    }
}

async fn open(app: Arc<App>, agent: Option<String>, request: Request) -> Outcome<Response> {
    let mut parts = request.into_parts().0;
    let secret = app.credential(&parts)?;
    let (project, caller) = app.identify(&secret).await?;
    if agent.is_none() && !STAFF.contains(&caller.role) {
        return Err(Failure::new(StatusCode::FORBIDDEN, "this needs an operator or viewer token"));
    }
    let Start { from } = Input::Query(parts.uri.query().unwrap_or_default().to_owned()).parse()?;
    let start = move |log: &Log| {
        let agent = agent
            .map(|id| Agent::find(log, &id).and_then(|agent| caller.must_act_as(agent.id).map(|()| agent.id)))
            .transpose()?;
        let note = log.page::<Note>(By::Nothing, None, 1, |_| true)?.0.first().map_or(0, |note| note.id.0);
        Ok(Cursor { agent, entry: log.size()?.min(from.unwrap_or(u64::MAX)), note })
    };
    let (cursor, permit) =
        (project.read(start).await?, app.sockets.clone().try_acquire_owned().map_err(|_| Failure::overloaded())?);
    Ok(match WebSocketUpgrade::from_request_parts(&mut parts, &()).await {
        Err(rejection) => rejection.into_response(),
        Ok(upgrade) => {
            upgrade.read_buffer_size(4 << 10).max_message_size(MESSAGE_BYTES).max_frame_size(MESSAGE_BYTES).on_upgrade(
                move |mut socket| async move {
                    let _held = (permit, cursor.agent.map(|_| project.agent_sockets.clone()));
                    pump(&app, &project, &secret, cursor, &mut socket).await;
                    _ = timeout(PACE.1, socket.send(Message::Close(None))).await;
                },
            )
        }
    })
}

pub(crate) async fn dashboard(State(app): State<Arc<App>>, request: Request) -> Outcome<Response> {
    open(app, None, request).await
}

pub(crate) async fn agent(State(app): State<Arc<App>>, Path(id): Path<String>, request: Request) -> Outcome<Response> {
    open(app, Some(id), request).await
}
