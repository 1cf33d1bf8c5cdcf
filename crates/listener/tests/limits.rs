//! Each test waits for the server to close a connection, so it hangs if a limit does not hold.

#![allow(clippy::unwrap_used)]

use std::net::SocketAddr;
use std::time::Duration;

use axum::Router;
use axum::routing::{get, post};
use nexus_listener::{Limits, serve};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpListener, TcpStream};

const SHORT: Duration = Duration::from_millis(200);
const NEVER: Duration = Duration::from_secs(3_600);
const LAST_REQUEST: &str = "GET / HTTP/1.1\r\nhost: x\r\nconnection: close\r\n\r\n";

async fn start(limits: Limits) -> SocketAddr {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let address = listener.local_addr().unwrap();
    let slow = async || {
        tokio::time::sleep(3 * SHORT).await;
        "slow"
    };
    let router = Router::new()
        .route("/", get(async || "fine"))
        .route("/slow", get(slow))
        .route("/large", get(async || vec![b'x'; 64 << 20]))
        .route("/echo", post(async |body: String| body));
    tokio::spawn(serve(listener, router, limits, std::future::pending()));
    address
}

async fn send(address: SocketAddr, text: &str) -> TcpStream {
    let mut stream = TcpStream::connect(address).await.unwrap();
    stream.write_all(text.as_bytes()).await.unwrap();
    stream
}

async fn until_closed(mut stream: TcpStream) -> String {
    let mut text = String::new();
    _ = tokio::time::timeout(Duration::from_secs(60), stream.read_to_string(&mut text)).await.unwrap();
    text
}

async fn until_served(address: SocketAddr) {
    for _ in 0..600 {
        if until_closed(send(address, LAST_REQUEST).await).await.ends_with("fine") {
            return;
        }
        tokio::time::sleep(Duration::from_millis(50)).await;
    }
    panic!("no connection came free");
}

#[tokio::test]
async fn past_the_limit_a_client_gets_503_until_another_leaves() {
    let address = start(Limits { connections: 2, first_request: NEVER, idle: NEVER }).await;
    let silent = [send(address, "").await, send(address, "").await];
    assert!(until_closed(send(address, LAST_REQUEST).await).await.starts_with("HTTP/1.1 503"));
    drop(silent);
    until_served(address).await;
}

#[tokio::test]
async fn a_connection_without_a_whole_first_request_is_closed() {
    let address = start(Limits { connections: 9, first_request: SHORT, idle: NEVER }).await;
    for start in ["", "GET / HTTP/1.1\r\nhost:"] {
        assert_eq!(until_closed(send(address, start).await).await, "");
    }
}

#[tokio::test]
async fn an_idle_connection_is_closed_but_not_while_its_answer_is_made() {
    let address = start(Limits { connections: 9, first_request: SHORT, idle: SHORT }).await;
    assert!(until_closed(send(address, "GET /slow HTTP/1.1\r\nhost: x\r\n\r\n").await).await.ends_with("slow"));
}

#[tokio::test]
async fn a_body_that_stops_is_refused() {
    let address = start(Limits { connections: 9, first_request: NEVER, idle: SHORT }).await;
    let half = "POST /echo HTTP/1.1\r\nhost: x\r\ncontent-length: 10\r\n\r\nhalf";
    assert!(until_closed(send(address, half).await).await.starts_with("HTTP/1.1 400"));
}

#[tokio::test]
async fn a_client_that_reads_nothing_loses_its_place() {
    let address = start(Limits { connections: 1, first_request: NEVER, idle: SHORT }).await;
    let _deaf = send(address, "GET /large HTTP/1.1\r\nhost: x\r\n\r\n").await;
    until_served(address).await;
}
