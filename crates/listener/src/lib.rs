//! Serves HTTP with a bound on connections, and on how long each may stay silent.
//!
//! Without these, clients that connect and send nothing use up the process's files, and nobody is answered.

mod counted;

use std::pin::pin;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use axum::Router;
use counted::Counted;
use hyper::Request;
use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::io::AsyncWriteExt;
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::{OwnedSemaphorePermit, Semaphore, watch};
use tokio::time::{sleep, timeout};
use tokio_io_timeout::TimeoutWriter;
use tower_http::timeout::TimeoutBody;
use tower_service::Service;

/// How many open files the process asks the system for.
const FILES_WANTED: u64 = 16_384;
/// The usual limit, for a system that does not tell its own.
const FILES_USUAL: u64 = 1_024;
/// How many refused clients are given a moment to read the refusal.
const REFUSALS: usize = 64;
const REFUSAL_TIME: Duration = Duration::from_millis(250);
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);

/// What one listener allows.
#[derive(Clone, Copy)]
pub struct Limits {
    /// The most open connections. A further one is answered with 503.
    pub connections: usize,
    /// How long a new connection may take to send the headers of its first request.
    pub first_request: Duration,
    /// How long a connection may wait between requests, pause in a body, or leave a response unread.
    pub idle: Duration,
}

impl Limits {
    /// Raises the process's limit on open files, and allows connections for half of them. The other half is for the
    /// database and for the calls that the connections lead to.
    pub fn of_this_process() -> Self {
        let files = rlimit::increase_nofile_limit(FILES_WANTED).unwrap_or(FILES_USUAL).min(FILES_WANTED);
        Self {
            connections: (files / 2) as usize,
            first_request: Duration::from_secs(10),
            // Load balancers drop an idle connection after 60 s, and must be the first to do so.
            idle: Duration::from_secs(65),
        }
    }
}

/// Serves until `stop`, and then until each request in hand is answered.
pub async fn serve(listener: TcpListener, router: Router, limits: Limits, stop: impl Future<Output = ()>) {
    let connections = Arc::new(Semaphore::new(limits.connections));
    let refusals = Arc::new(Semaphore::new(REFUSALS));
    let stopping = watch::Sender::new(());
    let mut stop = pin!(stop);
    loop {
        let accepted = tokio::select! {
            accepted = listener.accept() => accepted,
            () = &mut stop => break,
        };
        let Ok((stream, _)) = accepted else {
            // The process is out of files, or the client has gone. Both pass.
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        match connections.clone().try_acquire_owned() {
            Ok(permit) => {
                tokio::spawn(serve_connection(stream, permit, router.clone(), limits, stopping.subscribe()));
            }
            Err(_) => refuse(stream, refusals.clone().try_acquire_owned().ok()).await,
        }
    }
    drop(listener);
    stopping.send_replace(());
    stopping.closed().await;
}

async fn serve_connection(
    stream: TcpStream,
    permit: OwnedSemaphorePermit,
    router: Router,
    limits: Limits,
    mut stopping: watch::Receiver<()>,
) {
    _ = stream.set_nodelay(true);
    let mut stream = TimeoutWriter::new(stream);
    stream.set_timeout(Some(limits.idle));
    let stream = TokioIo::new(Counted::new(Box::pin(stream), permit));

    let has_asked = AtomicBool::new(false);
    let service = service_fn(|request: Request<Incoming>| {
        has_asked.store(true, Ordering::Relaxed);
        router.clone().call(request.map(|body| TimeoutBody::new(limits.idle, body)))
    });
    let mut http = http1::Builder::new();
    // This timer starts whenever the connection waits for a request, so it ends an idle connection too.
    http.timer(TokioTimer::new()).header_read_timeout(limits.idle);
    let mut connection = pin!(http.serve_connection(stream, service).with_upgrades());

    let stays_silent = async {
        sleep(limits.first_request).await;
        if has_asked.load(Ordering::Relaxed) {
            std::future::pending::<()>().await;
        }
    };
    tokio::select! {
        _ = connection.as_mut() => return,
        () = stays_silent => return,
        _ = stopping.changed() => {}
    }
    if has_asked.load(Ordering::Relaxed) {
        connection.as_mut().graceful_shutdown();
        _ = connection.await;
    }
}

async fn refuse(mut stream: TcpStream, permit: Option<OwnedSemaphorePermit>) {
    let body = r#"{"detail":"the server has too many connections; try again shortly"}"#;
    let response = format!(
        "HTTP/1.1 503 Service Unavailable\r\nretry-after: 1\r\nconnection: close\r\ncontent-type: application/json\r\n\
         content-length: {}\r\n\r\n{body}",
        body.len()
    );
    // A new connection's buffer is empty, so this does not wait for the client.
    _ = stream.write_all(response.as_bytes()).await;
    if let Some(permit) = permit {
        // Closing with the request unread resets the connection, and some systems then drop the response.
        tokio::spawn(async move {
            _ = timeout(REFUSAL_TIME, tokio::io::copy(&mut stream, &mut tokio::io::sink())).await;
            drop(permit);
        });
    }
}
