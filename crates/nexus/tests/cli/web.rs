//! HTTP clients and servers on loopback, for the tests of the proxy.

use std::collections::HashMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};

use serde_json::Value;

use crate::common::Sandbox;

/// A request or a response.
#[derive(Clone, Debug, Default)]
pub struct Http {
    pub status: u16,
    pub method: String,
    pub headers: HashMap<String, String>,
    pub body: String,
}

impl Http {
    /// The JSON-RPC messages in it, whether as JSON or as events.
    pub fn messages(&self) -> Vec<Value> {
        let lines = self.body.lines().map(|line| line.trim_start_matches("data: "));
        lines.filter_map(|line| serde_json::from_str(line).ok()).collect()
    }

    pub fn json(&self) -> Value {
        self.messages().pop().unwrap_or_else(|| panic!("{self:?}"))
    }
}

/// A proxy that listens.
pub struct Listener {
    child: Child,
    pub origin: String,
}

impl Sandbox {
    pub fn listen(&self, options: &[&str]) -> Listener {
        let mut child =
            self.command(&[&["proxy", "--listen", "0"], options].concat()).stderr(Stdio::piped()).spawn().unwrap();
        let (mut stderr, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        stderr.read_line(&mut line).unwrap();
        std::thread::spawn(move || std::io::copy(&mut stderr, &mut std::io::sink()));
        let origin = line.trim().strip_prefix("nexus: listening on ").unwrap_or_else(|| panic!("{line}"));
        Listener { origin: origin.trim_end_matches("/mcp").to_owned(), child }
    }

    pub fn token(&self, role: &str) -> String {
        format!("Bearer {}", self.json(&["token", "create", "--role", role])[0]["token"].as_str().unwrap())
    }
}

impl Listener {
    pub fn request(&self, method: &str, path: &str, headers: &[(&str, &str)], body: impl ToString) -> Http {
        let agent =
            ureq::Agent::config_builder().http_status_as_error(false).max_redirects(0).proxy(None).build().new_agent();
        let request = ureq::http::Request::builder().method(method).uri(format!("{}{path}", self.origin));
        let request = headers.iter().fold(request, |request, (name, value)| request.header(*name, *value));
        let (head, mut body) = agent.run(request.body(body.to_string()).unwrap()).unwrap().into_parts();
        let headers =
            head.headers.iter().map(|(name, value)| (name.to_string(), value.to_str().unwrap().to_owned())).collect();
        Http { status: head.status.as_u16(), headers, body: body.read_to_string().unwrap(), ..Http::default() }
    }

    pub fn post(&self, headers: &[(&str, &str)], message: impl ToString) -> Http {
        self.request("POST", "/mcp", headers, message)
    }
}

impl Drop for Listener {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A server that answers each request with a status, more header lines, and a body. Returns its URL and its requests.
pub fn mock(answer: impl Fn(&Http) -> (u16, &'static str, String) + Send + 'static) -> (String, Arc<Mutex<Vec<Http>>>) {
    let (listener, seen) = (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::new(Mutex::new(Vec::new())));
    let result = (format!("http://{}/mcp", listener.local_addr().unwrap()), seen.clone());
    std::thread::spawn(move || {
        for stream in listener.incoming().flatten() {
            let mut reader = BufReader::new(&stream);
            let head: Vec<_> =
                (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
            let Some((method, _)) = head.first().and_then(|line| line.split_once(' ')) else { continue };
            let headers = head
                .iter()
                .filter_map(|line| line.split_once(": "))
                .map(|(name, value)| (name.to_lowercase(), value.to_owned()));
            let mut request = Http { method: method.to_owned(), headers: headers.collect(), ..Http::default() };
            let length = request.headers.get("content-length").map_or(0, |length| length.parse().unwrap());
            reader.take(length).read_to_string(&mut request.body).unwrap();
            let (status, more, body) = answer(&request);
            seen.lock().unwrap().push(request);
            _ = write!(
                &stream,
                "HTTP/1.1 {status} X\r\nconnection: close\r\n{more}content-length: {}\r\n\r\n{body}",
                body.len()
            );
        }
    });
    result
}
