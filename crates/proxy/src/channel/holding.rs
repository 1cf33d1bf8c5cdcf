//! Keeps a client informed while its call waits for a person.

use std::time::Duration;

use bytes::Bytes;
use serde_json::json;
use tokio::sync::{Semaphore, SemaphorePermit, mpsc, oneshot};

use super::{Channel, Inbound, Waiting};
use crate::message::{self, Code, Object};
use crate::notary::Held;
use crate::warn;

/// No person gets through more, and each is polled for.
const MOST_HELD: usize = 100;
/// Clients commonly give up on a call after a minute with no progress.
const PROGRESS_EVERY: Duration = Duration::from_secs(5);

static PLACES: Semaphore = Semaphore::const_new(MOST_HELD);

/// A call that waits for a person, with what is needed to send it on.
pub(crate) struct Holding {
    id: String,
    held: Held,
    onward: Bytes,
    given_up: oneshot::Receiver<()>,
    _place: SemaphorePermit<'static>,
}

impl Holding {
    pub fn id(&self) -> &str {
        &self.id
    }
}

/// A progress notification, if the request asked for those.
fn progress(request: &Object, step: u32, notice: &str) -> Option<Bytes> {
    let token = request.object("params")?.meta("progressToken")?;
    // Progress must rise, and the tool's own comes after ours and starts low.
    let (amount, message) = (f64::from(step) / 1e6, json!(notice));
    let params = format!(r#"{{"progressToken":{token},"progress":{amount},"message":{message}}}"#);
    Some(format!(r#"{{"jsonrpc":"2.0","method":"notifications/progress","params":{params}}}"#).into())
}

impl Channel {
    pub(super) async fn hold(&self, id: &str, held: Held, onward: Bytes) -> Inbound {
        let Ok(place) = PLACES.try_acquire() else {
            let note = format!("more than {MOST_HELD} calls wait for a person");
            self.notary.abandon_hold(held.hold, note.clone()).await;
            let error = message::error(
                Code::Refused,
                format!("refused: {note}"),
                Some(json!({ "reason": "approval-abandoned" })),
            );
            return self.refuse(id, id, &error);
        };
        let (give_up, given_up) = oneshot::channel();
        if self.replace(id, Waiting::Held(Box::new(held.hold.clone()), give_up)).is_some() {
            self.notary.abandon_hold(held.hold, "the call was cancelled".to_owned()).await;
            return Inbound::Consumed;
        }
        warn(format!("{} (see `nexus approval list`)", held.notice()));
        Inbound::Held(Box::new(Holding { id: id.to_owned(), held, onward, given_up, _place: place }))
    }

    /// Waits for the decision, and says where the call goes then. `to_client` gets progress meanwhile.
    pub async fn wait_for_person(&self, holding: Holding, to_client: &mpsc::Sender<Bytes>) -> Inbound {
        let Holding { id, held, onward, given_up, _place } = holding;
        let Some(request) = Object::from_bytes(&onward) else { return Inbound::Consumed };
        let notice = held.notice();
        let inform = async {
            for step in 0.. {
                if let Some(notification) = progress(&request, step, &notice) {
                    _ = to_client.send(notification).await;
                }
                tokio::time::sleep(PROGRESS_EVERY).await;
            }
        };
        tokio::select! {
            biased;
            _ = given_up => return Inbound::Consumed,
            () = self.notary.wait_for_decision(&held.hold) => {}
            () = inform => {}
        }
        match self.notary.conclude(held).await {
            Ok(call) => self.send_on(&id, call, onward.clone()).await,
            Err(error) => self.refuse(&id, request.get("id").unwrap_or(&id), &error),
        }
    }
}
