//! Fetching from the hub over a connection that may break.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

use ureq::Body;
use ureq::http::{Response, StatusCode};
use url::Url;

use super::{Hub, Progress};
use crate::Error;
use crate::files::expect_digest;

const MAX_FILE_BYTES: u64 = 8 << 30;
const MOST_REDIRECTS: usize = 10;
const REPLY_TIMEOUT: Duration = Duration::from_secs(120);
/// The client cannot time a silence. So a request ends after this long, and the next takes up where it stopped.
const PART_TIMEOUT: Duration = Duration::from_secs(60);
/// For a server that sends only whole files.
const WHOLE_TIMEOUT: Duration = Duration::from_secs(4 * 3600);
/// The pause after each attempt in a row that brought nothing new.
const PAUSES: [Duration; 3] = [Duration::from_millis(250), Duration::from_secs(1), Duration::from_secs(4)];

/// Why one attempt failed.
enum Failure {
    /// Another may succeed.
    Passing(String),
    Lasting(String),
    Disk(Error),
}

/// One file on its way into the cache.
pub(super) struct Download<'a> {
    pub hub: &'a Hub,
    pub url: String,
    pub file: &'a str,
    pub digest: Option<&'a str>,
    pub lock: PathBuf,
    /// What has come so far. It outlives a failure, for the next run.
    pub partial: PathBuf,
}

impl Download<'_> {
    /// The file gets its name only when it is whole and checked, so a broken or concurrent download harms nothing.
    pub fn finish(&self, target: &Path, progress: &mut dyn FnMut(Progress)) -> Result<(), Error> {
        let lock = open(&self.lock)?;
        lock.lock().map_err(Error::io(&self.lock))?;
        if target.is_file() {
            return Ok(());
        }
        // An earlier run's bytes can be trusted only if a digest will vouch for them.
        let mut is_resumed = self.digest.is_some() && size(&self.partial) > 0;
        loop {
            let mut partial = open(&self.partial)?;
            if !is_resumed {
                partial.set_len(0).map_err(Error::io(&self.partial))?;
            }
            let mut timeout = PART_TIMEOUT;
            with_retries(&self.url, &|| size(&self.partial), &mut || {
                self.fetch_rest(&mut partial, &mut timeout, progress)
            })?;
            partial.sync_all().map_err(Error::io(&self.partial))?;
            drop(partial);
            match self.digest.map_or(Ok(()), |digest| expect_digest(&self.partial, digest, &self.url)) {
                Ok(()) => return fs::rename(&self.partial, target).map_err(Error::io(target)),
                Err(_) if is_resumed => is_resumed = false,
                Err(cause) => {
                    _ = fs::remove_file(&self.partial);
                    return Err(cause);
                }
            }
        }
    }

    fn fetch_rest(
        &self,
        partial: &mut File,
        timeout: &mut Duration,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Failure> {
        let disk = |cause| Failure::Disk(Error::io(&self.partial)(cause));
        let mut done = size(&self.partial);
        let reply = get(self.hub, &self.url, done, *timeout)?;
        let (start, total) = content_range(&reply);
        match reply.status() {
            StatusCode::RANGE_NOT_SATISFIABLE if total == Some(done) => return Ok(()),
            StatusCode::PARTIAL_CONTENT if start == Some(done) => {}
            StatusCode::OK if done == 0 => {}
            status => {
                partial.set_len(0).map_err(disk)?;
                (done, *timeout) = (0, WHOLE_TIMEOUT);
                if status != StatusCode::OK {
                    return Err(Failure::Passing("the server sent another part than was asked for".to_owned()));
                }
            }
        }
        let total = total.or(reply.body().content_length().map(|length| done.saturating_add(length)));
        let mut reader = reply.into_body().into_reader();
        let mut buffer = vec![0; 1 << 18];
        loop {
            let count = reader.read(&mut buffer).map_err(|cause| Failure::Passing(cause.to_string()))?;
            if count == 0 {
                break;
            }
            done += count as u64;
            if done > MAX_FILE_BYTES {
                return Err(Failure::Lasting(format!("it is larger than the limit of {} GiB", MAX_FILE_BYTES >> 30)));
            }
            partial.write_all(&buffer[..count]).map_err(disk)?;
            progress(Progress { file: self.file, done, total });
        }
        match total {
            Some(total) if done < total => Err(Failure::Passing(format!("it ended after {done} of {total} bytes"))),
            _ => Ok(()),
        }
    }
}

/// A small document.
pub(super) fn read(hub: &Hub, url: &str) -> Result<Vec<u8>, Error> {
    with_retries(url, &|| 0, &mut || {
        get(hub, url, 0, REPLY_TIMEOUT)?.body_mut().read_to_vec().map_err(|cause| Failure::Passing(cause.to_string()))
    })
}

/// Tries for as long as attempts raise `progress`, and a few times more.
fn with_retries<T>(
    url: &str,
    progress: &dyn Fn() -> u64,
    attempt: &mut dyn FnMut() -> Result<T, Failure>,
) -> Result<T, Error> {
    let (mut furthest, mut pauses) = (progress(), PAUSES.iter());
    let cause = loop {
        match attempt() {
            Ok(done) => return Ok(done),
            Err(Failure::Disk(error)) => return Err(error),
            Err(Failure::Lasting(cause)) => break cause,
            Err(Failure::Passing(_)) if progress() > furthest => (furthest, pauses) = (progress(), PAUSES.iter()),
            Err(Failure::Passing(cause)) => match pauses.next() {
                Some(pause) => std::thread::sleep(*pause),
                None => break cause,
            },
        }
    };
    Err(Error::Download { url: url.to_owned(), cause })
}

/// Asks for the bytes from `start` on. The token goes only to the hub itself, not to where it redirects.
fn get(hub: &Hub, url: &str, start: u64, timeout: Duration) -> Result<Response<Body>, Failure> {
    let lasting = |cause: &dyn std::fmt::Display| Failure::Lasting(cause.to_string());
    let mut url = Url::parse(url).map_err(|cause| lasting(&cause))?;
    let (origin, mut token) = (url.origin(), hub.token.as_ref());
    for _ in 0..MOST_REDIRECTS {
        let client = nexus_egress::client_for(url.as_str())
            .map_err(|cause| lasting(&cause))?
            .http_status_as_error(false)
            .timeout_connect(Some(REPLY_TIMEOUT))
            .timeout_recv_response(Some(REPLY_TIMEOUT))
            .timeout_recv_body(Some(timeout));
        let mut request = client.build().new_agent().get(url.as_str());
        if start > 0 {
            request = request.header("range", format!("bytes={start}-"));
        }
        if let Some(token) = token.filter(|_| url.origin() == origin) {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        let reply = request.call().map_err(|cause| failure_to_connect(cause, start))?;
        let (status, location) = (reply.status(), header(&reply, "location"));
        match status.as_u16() {
            200 | 206 => return Ok(reply),
            416 if start > 0 => return Ok(reply),
            301..=308 if !location.is_empty() => url = url.join(location).map_err(|cause| lasting(&cause))?,
            // A token that has expired must not keep a public model away.
            401 if token.is_some() => token = None,
            401 | 403 => {
                return Err(lasting(&format!("HTTP {status}; a private model needs `hf auth login` or HF_TOKEN")));
            }
            408 | 429 | 500.. => return Err(Failure::Passing(format!("HTTP {status}"))),
            _ => return Err(lasting(&format!("HTTP {status}"))),
        }
    }
    Err(lasting(&"it redirects too often"))
}

/// A machine with no way to the hub is told so at once. Once bytes have come, there is a way.
fn failure_to_connect(cause: ureq::Error, start: u64) -> Failure {
    use std::io::ErrorKind::{BrokenPipe, ConnectionAborted, ConnectionReset, UnexpectedEof};
    let was_cut = matches!(&cause, ureq::Error::Io(io) if matches!(io.kind(), BrokenPipe | ConnectionAborted | ConnectionReset | UnexpectedEof));
    if was_cut || start > 0 { Failure::Passing(cause.to_string()) } else { Failure::Lasting(cause.to_string()) }
}

/// The first byte and the file's size in `bytes FIRST-LAST/SIZE`.
fn content_range(reply: &Response<Body>) -> (Option<u64>, Option<u64>) {
    let (part, total) = header(reply, "content-range").trim_start_matches("bytes ").split_once('/').unwrap_or_default();
    (part.split_once('-').and_then(|(first, _)| first.parse().ok()), total.parse().ok())
}

fn header<'r>(reply: &'r Response<Body>, name: &str) -> &'r str {
    reply.headers().get(name).and_then(|value| value.to_str().ok()).unwrap_or_default()
}

fn size(path: &Path) -> u64 {
    path.metadata().map_or(0, |file| file.len())
}

/// The umask alone sets its mode, so that a cache can be shared.
fn open(path: &Path) -> Result<File, Error> {
    let folder = path.parent().unwrap_or(path);
    fs::create_dir_all(folder).map_err(Error::io(folder))?;
    File::options().create(true).append(true).open(path).map_err(Error::io(path))
}
