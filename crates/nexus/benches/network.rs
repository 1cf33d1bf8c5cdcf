//! Durable requests a second, with instant providers: `cargo bench --bench network [-- history]`.
//!
//! The clients and providers run on one thread beside the server. With `NEXUS_DATABASE_URL`, which must name an empty
//! database, it measures PostgreSQL.

use std::io::BufRead;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::JoinSet;

const ANSWER: &str = r#"{"status":"completed","answer":"The notice period is 30 days.","confidence":0.9}"#;
const QUERY: &str = r#"{"query":"How long is the notice period?","capability":"general"}"#;
const PAID: (&str, &str) = ("request", r#""status":"completed""#);
const VERIFIED: (&str, &str) = ("verify", r#""verdict":"pass""#);
const RUN: Duration = Duration::from_secs(5);

/// The first line and the body of one HTTP message.
async fn message(stream: &mut BufReader<TcpStream>) -> Result<(String, String)> {
    let mut head = String::new();
    while !head.ends_with("\r\n\r\n") {
        ensure!(stream.read_line(&mut head).await? > 0, "the connection closed");
    }
    let length = head.lines().find_map(|line| line.strip_prefix("content-length: ")).context("no length")?;
    let mut body = vec![0; length.parse()?];
    stream.read_exact(&mut body).await?;
    Ok((head, String::from_utf8(body)?))
}

async fn provide(listener: TcpListener) -> Result<()> {
    loop {
        let mut stream = BufReader::new(listener.accept().await?.0);
        let reply = format!("HTTP/1.1 200 OK\r\ncontent-length: {}\r\n\r\n{ANSWER}", ANSWER.len());
        tokio::spawn(async move {
            while message(&mut stream).await.is_ok() && stream.write_all(reply.as_bytes()).await.is_ok() {}
        });
    }
}

struct Server {
    child: Child,
    address: String,
    key: String,
}

fn nexus(home: &Path, args: &str) -> Result<(Child, Value)> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_nexus"));
    let mut child =
        command.args(args.split(' ')).arg("--json").env("NEXUS_HOME", home).stdout(Stdio::piped()).spawn()?;
    let line =
        std::io::BufReader::new(child.stdout.take().context("no pipe")?).lines().next().context("no output")??;
    Ok((child, serde_json::from_str(&line)?))
}

impl Server {
    fn start(home: &Path, providers: &str, window: u32) -> Result<Self> {
        let run = |args: &str| nexus(home, args).and_then(|(mut child, output)| Ok(child.wait().map(|_| output)?));
        for name in ["a", "b", "c"] {
            run(&format!("agent add {name} --url http://{providers}/{name} --price 0.001 --replace"))?;
        }
        let key = run("agent add shop --replace")?["api_key"].as_str().context("no key")?.to_owned();
        run("wallet topup shop 10000")?;
        let (child, started) =
            nexus(home, &format!("serve --listen 0 --model none --offline-after 9999 --dispute-window {window}"))?;
        Ok(Self { child, address: started["url"].as_str().context("no address")?.replace("http://", ""), key })
    }

    /// Requests a second, the median and p99 in milliseconds, and how many were refused as overload.
    async fn load(&self, (route, expected): (&str, &'static str), clients: usize, time: Duration) -> Result<[f64; 4]> {
        let Self { address, key, .. } = self;
        let request = format!(
            "POST /api/protocol/{route} HTTP/1.1\r\nhost: {address}\r\nauthorization: Bearer {key}\r\ncontent-length: {}\r\n\r\n{QUERY}",
            QUERY.len()
        );
        let (start, mut tasks) = (Instant::now(), JoinSet::new());
        for _ in 0..clients {
            let (mut stream, request) = (BufReader::new(TcpStream::connect(address).await?), request.clone());
            tasks.spawn(async move {
                let (mut times, mut refused) = (Vec::new(), 0.0);
                while start.elapsed() < time {
                    let sent = Instant::now();
                    stream.write_all(request.as_bytes()).await?;
                    let (head, body) = message(&mut stream).await?;
                    if head.starts_with("HTTP/1.1 503") {
                        refused += 1.0;
                        tokio::time::sleep(Duration::from_secs(1)).await;
                    } else {
                        ensure!(body.contains(expected), "{body}");
                        times.push(sent.elapsed().as_secs_f64() * 1e3);
                    }
                }
                Ok((times, refused))
            });
        }
        let (times, refused): (Vec<_>, Vec<f64>) = tasks.join_all().await.into_iter().collect::<Result<_>>()?;
        let mut times = times.concat();
        times.sort_by(f64::total_cmp);
        Ok([
            times.len() as f64 / start.elapsed().as_secs_f64(),
            times[times.len() / 2],
            times[times.len() * 99 / 100],
            refused.iter().sum(),
        ])
    }

    async fn report(&self, title: &str, kind: (&str, &'static str), clients: usize) -> Result<()> {
        let mut runs = Vec::new();
        for _ in 0..3 {
            runs.push(self.load(kind, clients, RUN).await?);
        }
        runs.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let ([rate, median, p99, refused], low, high) = (runs[1], runs[0][0], runs[2][0]);
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap_or_default();
        let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap_or("?").trim();
        println!(
            "{title}, {clients} clients: {rate:.0} a second ({low:.0} to {high:.0}), median {median:.1} ms, p99 {p99:.1} ms, {refused} refused, peak {peak}"
        );
        Ok(())
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (folder, listener) =
        (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, TcpListener::bind("127.0.0.1:0").await?);
    let providers = listener.local_addr()?.to_string();
    tokio::spawn(provide(listener));
    let start = |home: &str, window| Server::start(&folder.path().join(home), &providers, window);
    if std::env::args().any(|argument| argument == "history") {
        let (old, mut past) = (start("old", 0)?, 0.0);
        while past < 1e6 {
            past += old.load(PAID, 256, RUN).await?[0] * RUN.as_secs_f64();
        }
        let new = start("new", 0)?;
        for _ in 0..2 {
            old.report("paid requests after a million", PAID, 32).await?;
            new.report("paid requests in a new home", PAID, 32).await?;
        }
        return Ok(());
    }
    // Under the default window, payouts fall due after the run. With none, their cost is inside it.
    for (window, title) in [(0, "paid out at once"), (60, "paid out later")] {
        let server = start(title, window)?;
        server.report(&format!("requests, {title}"), PAID, 32).await?;
        server.report(&format!("three-way verifications, {title}"), VERIFIED, 32).await?;
        for clients in [320, 900].into_iter().filter(|_| window == 0) {
            server.report(&format!("requests, {title}"), PAID, clients).await?;
        }
    }
    Ok(())
}
