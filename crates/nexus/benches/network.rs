//! Durable requests a second, with instant providers: `cargo bench --bench network [-- history | beside BINARY]`.
//!
//! The clients and providers run on one thread beside the server. With `NEXUS_DATABASE_URL`, which must name an empty
//! database, it measures PostgreSQL. `beside` takes turns with another build of Nexus, and prints the ratios.

use std::io::BufRead;
use std::path::{Path, PathBuf};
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
const OWN_BINARY: &str = env!("CARGO_BIN_EXE_nexus");
const RUN: Duration = Duration::from_secs(5);

/// `None` for SQLite.
fn database_url() -> Option<String> {
    std::env::var("NEXUS_DATABASE_URL").ok().filter(|url| !url.is_empty())
}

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

/// A binary, with a home of its own.
struct Setup {
    binary: PathBuf,
    home: PathBuf,
}

impl Setup {
    fn spawn(&self, args: &str) -> Result<(Child, Value)> {
        let mut command = Command::new(&self.binary);
        command.args(args.split(' ')).arg("--json").env("NEXUS_HOME", &self.home);
        let mut child = command.stdout(Stdio::piped()).spawn()?;
        let output = std::io::BufReader::new(child.stdout.take().context("no pipe")?);
        Ok((child, serde_json::from_str(&output.lines().next().context("no output")??)?))
    }

    fn run(&self, args: &str) -> Result<Value> {
        let (mut child, output) = self.spawn(args)?;
        child.wait()?;
        Ok(output)
    }

    /// The room that its tables and indexes take.
    fn stored_bytes(&self) -> Result<f64> {
        let Some(url) = database_url() else {
            let database = rusqlite::Connection::open(self.home.join("nexus.db"))?;
            let sql = "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size";
            return Ok(database.query_row(sql, [], |row| row.get::<_, i64>(0))? as f64);
        };
        let size = Command::new("psql").args([&url, "-Atc", "SELECT pg_database_size(current_database())"]).output()?;
        Ok(String::from_utf8(size.stdout)?.trim().parse()?)
    }
}

struct Server {
    child: Child,
    address: String,
    key: String,
}

impl Server {
    fn start(setup: &Setup, providers: &str, window: u32) -> Result<Self> {
        for name in ["a", "b", "c"] {
            setup.run(&format!("agent add {name} --url http://{providers}/{name} --price 0.001 --replace"))?;
        }
        let key = setup.run("agent add shop --replace")?["api_key"].as_str().context("no key")?.to_owned();
        setup.run("wallet topup shop 10000")?;
        let serve = format!("serve --listen 0 --model none --offline-after 9999 --dispute-window {window}");
        let (child, started) = setup.spawn(&serve)?;
        Ok(Self { child, address: started["url"].as_str().context("no address")?.replace("http://", ""), key })
    }

    /// In seconds, on Linux.
    fn cpu_time(&self) -> Result<f64> {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", self.child.id()))?;
        let ticks: Vec<f64> = stat.split(' ').skip(13).take(2).map(str::parse).collect::<Result<_, _>>()?;
        Ok(ticks.iter().sum::<f64>() / 100.0)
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

/// Paid requests with their payouts, in a new database: the rate, and the server's CPU time and the bytes for each.
async fn cost_of_a_request(setup: &Setup, providers: &str) -> Result<[f64; 3]> {
    let server = Server::start(setup, providers, 0)?;
    let (cpu_before, bytes_before, started) = (server.cpu_time()?, setup.stored_bytes()?, Instant::now());
    let [rate, ..] = server.load(PAID, 32, RUN).await?;
    let requests = rate * started.elapsed().as_secs_f64();
    // The last payouts.
    tokio::time::sleep(Duration::from_millis(500)).await;
    let cpu = server.cpu_time()? - cpu_before;
    let bytes = setup.stored_bytes()? - bytes_before;
    drop(server);
    std::fs::remove_dir_all(&setup.home)?;
    if let Some(url) = database_url() {
        let emptied = Command::new("psql").args([&url, "-c", "DROP SCHEMA nexus CASCADE"]).output()?;
        ensure!(emptied.status.success(), "the database could not be emptied");
    }
    Ok([rate, cpu / requests * 1e6, bytes / requests])
}

async fn compare(other: &str, folder: &Path, providers: &str) -> Result<()> {
    if let Some(url) = database_url() {
        // Each turn drops the schema, which must not be anyone's log.
        let sql = "SELECT count(*) FROM pg_namespace WHERE nspname = 'nexus'";
        ensure!(Command::new("psql").args([&url, "-Atc", sql]).output()?.stdout == b"0\n", "the database is not empty");
    }
    let setups = [OWN_BINARY, other].map(|binary| Setup { binary: binary.into(), home: folder.join("home") });
    let mut turns = Vec::new();
    for _ in 0..3 {
        turns.push([cost_of_a_request(&setups[0], providers).await?, cost_of_a_request(&setups[1], providers).await?]);
    }
    for (figure, title) in ["requests a second", "µs of the server's CPU each", "bytes each"].iter().enumerate() {
        turns.sort_by(|a, b| (a[0][figure] / a[1][figure]).total_cmp(&(b[0][figure] / b[1][figure])));
        let [low, median, high] = [0, 1, 2].map(|turn| turns[turn][0][figure] / turns[turn][1][figure]);
        let [own, theirs] = turns[1].map(|figures| figures[figure]);
        println!("{title}: {own:.0} against {theirs:.0}, which is {median:.2} times ({low:.2} to {high:.2})");
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let (folder, listener) =
        (tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?, TcpListener::bind("127.0.0.1:0").await?);
    let providers = listener.local_addr()?.to_string();
    tokio::spawn(provide(listener));
    if let Some(other) = std::env::args().skip_while(|argument| argument != "beside").nth(1) {
        return compare(&other, folder.path(), &providers).await;
    }
    let start = |home: &str, window| {
        Server::start(&Setup { binary: OWN_BINARY.into(), home: folder.path().join(home) }, &providers, window)
    };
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
