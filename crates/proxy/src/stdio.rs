//! Serves one client on standard input and output.

use std::future::pending;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use bytes::Bytes;
use futures_util::{FutureExt, StreamExt};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tokio_stream::wrappers::ReceiverStream;

use crate::channel::{Channel, Inbound, Outbound};
use crate::child::{self, GRACE};
use crate::message::{Code, failure};
use crate::notary::{Bearer, Notary};
use crate::pipe::{Incoming, Loss, Pipe, QUEUE, read_lines, write_lines};
use crate::{Server, Side, bridge, stop_signal};

/// How many messages are worked on at once, so that their writes share a disk sync. They still leave in order.
const IN_FLIGHT: usize = 128;
/// How long the caller's side stays connected after its client has finished, to acknowledge the last outcomes.
const LAST_OUTCOMES: Duration = Duration::from_secs(60);

pub(crate) async fn serve(notary: Arc<Notary>) -> Result<u8> {
    let channel = Channel::new(notary.clone(), Arc::default());
    let (Pipe { to_server, from_server }, mut process) = match &notary.settings.server {
        Server::Command(words) => child::spawn(words).map(|(pipe, process)| (pipe, Some(process)))?,
        Server::Url(url, headers) => (bridge::connect(url, headers, channel.scope.clone())?, None),
    };
    let ((input, from_client), (to_client, output)) = (mpsc::channel(QUEUE), mpsc::channel(QUEUE));
    tokio::spawn(read_lines(tokio::io::stdin(), input));
    let writing = tokio::spawn(write_lines(tokio::io::stdout(), output));

    let answers = relay_answers(&channel, from_server, &to_client, to_server.downgrade());
    let requests = async {
        relay_requests(&channel, from_client, &to_client, &to_server).await;
        if matches!(notary.settings.side, Side::Caller(_)) {
            _ = timeout(LAST_OUTCOMES, until(|| !channel.has_call())).await;
        }
        drop(to_server);
        // The server may still be working on what it was sent.
        until(|| !channel.is_waiting()).await;
        sleep(GRACE).await;
    };
    // A process that the server started can hold its output open after it has gone.
    let exited = async {
        match &mut process {
            Some(process) => process.exited().then(|()| sleep(GRACE)).await,
            None => pending().await,
        }
    };
    let (patience, note) = tokio::select! {
        () = answers => (GRACE, "the server left before it answered"),
        () = exited => (GRACE, "the server left before it answered"),
        () = requests => (Duration::ZERO, "the client left before the outcome came"),
        () = to_client.closed() => (GRACE, "the client left before the outcome came"),
        () = stop_signal() => (Duration::ZERO, "the proxy was stopped before the outcome came"),
    };
    channel.close(note).await;
    drop(to_client);
    _ = timeout(GRACE, writing).await;
    Ok(match process {
        Some(process) => process.stop(patience).await,
        None => 0,
    })
}

async fn until(is_so: impl Fn() -> bool) {
    while !is_so() {
        sleep(Duration::from_millis(10)).await;
    }
}

async fn relay_requests(
    channel: &Arc<Channel>,
    lines: mpsc::Receiver<Incoming>,
    to_client: &mpsc::Sender<Bytes>,
    to_server: &mpsc::Sender<Bytes>,
) {
    let ask = |request| to_server.send(request).map(drop).boxed();
    let bearer = Bearer::default();
    let route = |line| async {
        match line {
            Incoming::Message(message) => channel.inbound(message, &bearer, &ask).await,
            Incoming::Lost(Loss { id, note, .. }) => Inbound::Malformed(failure(&id, Code::InvalidRequest, note)),
        }
    };
    let mut routed = ReceiverStream::new(lines).map(route).buffered(IN_FLIGHT);
    while let Some(inbound) = routed.next().await {
        if let Inbound::Held(holding) = inbound {
            let (channel, to_client, to_server) = (channel.clone(), to_client.clone(), to_server.clone());
            tokio::spawn(async move {
                let decided = channel.wait_for_person(*holding, &to_client).await;
                deliver(decided, &to_client, &to_server).await;
            });
        } else {
            deliver(inbound, to_client, to_server).await;
        }
    }
}

async fn deliver(inbound: Inbound, to_client: &mpsc::Sender<Bytes>, to_server: &mpsc::Sender<Bytes>) {
    match inbound {
        Inbound::ToServer(message) => _ = to_server.send(message).await,
        Inbound::Reply(message) | Inbound::Malformed(message) => _ = to_client.send(message).await,
        Inbound::Held(_) | Inbound::Consumed => {}
    }
}

async fn relay_answers(
    channel: &Channel,
    lines: mpsc::Receiver<Incoming>,
    to_client: &mpsc::Sender<Bytes>,
    to_server: mpsc::WeakSender<Bytes>,
) {
    let route = |line| async {
        // Taken now, so that the connection stays open until this answer is acknowledged.
        let to_server = to_server.upgrade();
        let Outbound { to_client, to_server: notice } = match line {
            Incoming::Message(message) => channel.outbound(message).await,
            Incoming::Lost(Loss { id, status, note, reply }) => {
                let is_awaited = channel.lose(&id, status, &note).await;
                Outbound {
                    to_client: is_awaited.then(|| reply.unwrap_or_else(|| failure(&id, Code::NoOutcome, note))),
                    to_server: None,
                }
            }
        };
        // Not awaited: a server that is not reading may be waiting for us to read.
        if let Some((to_server, notice)) = to_server.zip(notice) {
            tokio::spawn(async move { to_server.send(notice).await });
        }
        to_client
    };
    let mut routed = ReceiverStream::new(lines).map(route).buffered(IN_FLIGHT);
    while let Some(message) = routed.next().await {
        if let Some(message) = message {
            _ = to_client.send(message).await;
        }
    }
}
