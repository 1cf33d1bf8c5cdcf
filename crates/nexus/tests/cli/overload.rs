//! `serve` and `proxy --listen` with too many connections, and with a full disk.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use crate::common::{Sandbox, eventually};
use crate::mcp::server;

struct Running {
    child: Child,
    address: String,
}

impl Running {
    /// Starts the binary under limits that a shell sets.
    fn start(home: &Sandbox, limits: &str, args: &str) -> Self {
        let mut shell = home.in_shell(&format!(r#"trap '' XFSZ; {limits}; exec "$0" {args} 2>&1"#));
        let mut child = shell.stdout(Stdio::piped()).spawn().unwrap();
        let mut output = BufReader::new(child.stdout.take().unwrap());
        let greeting = (&mut output).lines().map(Result::unwrap).find(|line| line.contains("listening on")).unwrap();
        std::thread::spawn(move || std::io::copy(&mut output, &mut std::io::sink()));
        Self { child, address: greeting.split('/').nth(2).unwrap().to_owned() }
    }

    fn status_of_health(&self) -> String {
        let mut stream = TcpStream::connect(&self.address).unwrap();
        stream.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let request = format!("GET /health HTTP/1.1\r\nhost: {}\r\n\r\n", self.address);
        stream.write_all(request.as_bytes()).unwrap();
        let mut start = [0; 12];
        stream.read_exact(&mut start).unwrap();
        str::from_utf8(&start[9..]).unwrap().to_owned()
    }

    fn limit_file_size(&self, bytes: &str) {
        let limit = ["--pid", &self.child.id().to_string(), &format!("--fsize={bytes}:")];
        assert!(Command::new("prlimit").args(limit).status().unwrap().success());
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn both_servers() -> [String; 2] {
    ["serve --model none --listen 0".to_owned(), format!("proxy --listen 0 -- {}", server())]
}

#[test]
fn more_silent_connections_than_files_do_not_hang_a_server() {
    for args in both_servers() {
        // A soft limit is raised, and under a hard one the rest are turned away.
        for (limits, status) in [("ulimit -S -n 200", "200"), ("ulimit -n 200", "503")] {
            let home = Sandbox::new();
            let running = Running::start(&home, limits, &args);
            let silent: Vec<_> = (0..210).map(|_| TcpStream::connect(&running.address).unwrap()).collect();
            assert_eq!(running.status_of_health(), status, "{args} under {limits}");
            drop(silent);
            eventually(|| running.status_of_health() == "200");
        }
    }
}

#[test]
fn health_is_503_while_the_disk_is_full() {
    for args in both_servers() {
        let home = Sandbox::on_sqlite();
        let running = Running::start(&home, "true", &args);
        assert_eq!(running.status_of_health(), "200");
        running.limit_file_size("1");
        eventually(|| running.status_of_health() == "503");
        running.limit_file_size("unlimited");
        eventually(|| running.status_of_health() == "200");
        home.json(&["log", "audit"]);
    }
}

#[test]
fn doctor_says_that_the_disk_is_full() {
    let home = crate::log::in_files(1);
    let mut doctor = home.in_shell(r#"trap '' XFSZ; ulimit -S -f 1; exec "$0" doctor --model none"#);
    let run = crate::common::Run::of(&mut doctor, b"");
    assert!(run.code == 1 && run.stdout.contains("fix  disk") && run.stdout.contains("File too large"), "{run:?}");
}
