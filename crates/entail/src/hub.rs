//! Finds a model: in a folder, in the Hugging Face cache, or by downloading it there.
//!
//! The `hf-hub` crate does not fit: its small client trusts only bundled root certificates, which fails behind a
//! company's proxy, and it cannot check a digest before a file enters the cache.

use std::io::{Read, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, fs};

use serde::Deserialize;
use ureq::config::RedirectAuthHeaders;
use ureq::tls::{RootCerts, TlsConfig};

use crate::files::{CARD, PINS, REQUIRED, expect_digest};
use crate::{Error, ModelFiles};

const MAX_FILE_BYTES: u64 = 8 << 30;
const REPLY_TIMEOUT: Duration = Duration::from_secs(120);
const DOWNLOAD_TIMEOUT: Duration = Duration::from_secs(4 * 3600);

/// How far a download has come.
#[derive(Clone, Copy, Debug)]
pub struct Progress<'a> {
    /// The file's name.
    pub file: &'a str,
    /// Bytes so far.
    pub done: u64,
    /// Bytes in all, if the hub said.
    pub total: Option<u64>,
}

/// Where models come from and where they are kept.
pub struct Hub {
    /// The hub's address.
    pub endpoint: String,
    /// The cache folder, in the layout that Hugging Face's own clients use.
    pub cache: PathBuf,
    /// A token for private models.
    pub token: Option<String>,
    /// Never download.
    pub offline: bool,
}

#[derive(Deserialize)]
struct Revision {
    sha: String,
    siblings: Vec<Listed>,
}

#[derive(Deserialize)]
struct Listed {
    rfilename: String,
    lfs: Option<LargeFile>,
}

#[derive(Deserialize)]
struct LargeFile {
    sha256: String,
}

impl Hub {
    /// Follows `HF_ENDPOINT`, `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME`, `HF_TOKEN` and `HF_HUB_OFFLINE`.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| text(name).map(PathBuf::from);
        let user_cache =
            || path("XDG_CACHE_HOME").unwrap_or_else(|| env::home_dir().unwrap_or_default().join(".cache"));
        let home = || path("HF_HOME").unwrap_or_else(|| user_cache().join("huggingface"));
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home().join("hub")),
            token: text("HF_TOKEN"),
            offline: text("HF_HUB_OFFLINE").is_some_and(|on| ["1", "on", "yes", "true"].contains(&&*on.to_lowercase())),
        }
    }

    /// The files of `model`: a folder, or a name on the hub. A cached model needs no network.
    pub fn locate(&self, model: &str, progress: &mut dyn FnMut(Progress)) -> Result<ModelFiles, Error> {
        // A pinned name comes first, so that a folder of that name in the working directory cannot stand in for it.
        let pin = PINS.iter().find(|pin| pin.name == model);
        if pin.is_none() && Path::new(model).is_dir() {
            return Ok(ModelFiles { folder: model.into(), pin });
        }
        if !is_hub_name(model) {
            return Err(Error::BadName(model.to_owned()));
        }
        let repository = self.cache.join(format!("models--{}", model.replace('/', "--")));
        let snapshot = |commit: &str| repository.join("snapshots").join(commit);
        let main = repository.join("refs").join("main");
        let known_commit = pin.map(|pin| pin.commit.to_owned()).or_else(|| fs::read_to_string(&main).ok());
        // Only a card says that a model covers more than English, and other clients do not fetch it.
        let complete = |folder: &PathBuf| {
            REQUIRED.iter().all(|file| folder.join(file).is_file())
                && (pin.is_some() || self.offline || folder.join(CARD).is_file())
        };
        if let Some(folder) = known_commit.map(|commit| snapshot(commit.trim())).filter(complete) {
            return Ok(ModelFiles { folder, pin });
        }
        if self.offline {
            return Err(Error::Offline(model.to_owned()));
        }

        let (commit, files) = match pin {
            Some(pin) => {
                (pin.commit.to_owned(), REQUIRED.into_iter().zip(pin.digests.map(|d| Some(d.into()))).collect())
            }
            None => self.latest(model)?,
        };
        let folder = snapshot(&commit);
        fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        for (file, digest) in files.iter().filter(|(file, _)| !folder.join(file).is_file()) {
            self.download(&format!("{model}/resolve/{commit}/{file}"), &folder, file, digest.as_deref(), progress)?;
        }
        if pin.is_none() {
            let saved = fs::create_dir_all(repository.join("refs")).and_then(|()| fs::write(&main, commit));
            saved.map_err(Error::io(&main))?;
        }
        Ok(ModelFiles { folder, pin })
    }

    /// The newest commit of a model that has no pin, and the files to fetch with the digests that the hub lists.
    fn latest(&self, model: &str) -> Result<(String, Wanted), Error> {
        let (url, mut body) = self.get(&format!("api/models/{model}/revision/main?blobs=true"))?;
        let failed = |cause: String| Error::Download { url: url.clone(), cause };
        let json = body.read_to_vec().map_err(|cause| failed(cause.to_string()))?;
        let revision: Revision = serde_json::from_slice(&json).map_err(|cause| failed(cause.to_string()))?;
        if revision.sha.len() != 40 || hex::decode(&revision.sha).is_err() {
            return Err(failed("the reply names no commit".to_owned()));
        }
        let mut files = Vec::new();
        for file in [CARD].into_iter().chain(REQUIRED) {
            match revision.siblings.iter().find(|listed| listed.rfilename == file) {
                Some(listed) => files.push((file, listed.lfs.as_ref().map(|large| large.sha256.clone()))),
                None if file == CARD => {}
                None => return Err(Error::Unsupported(format!("`{model}` has no {file}"))),
            }
        }
        Ok((revision.sha, files))
    }

    /// The file gets its name only when it is whole and checked, so a broken or concurrent download harms nothing.
    fn download(
        &self,
        route: &str,
        folder: &Path,
        file: &str,
        digest: Option<&str>,
        progress: &mut dyn FnMut(Progress),
    ) -> Result<(), Error> {
        let (url, mut body) = self.get(route)?;
        let total = body.content_length();
        let mut reader = body.with_config().limit(MAX_FILE_BYTES).reader();
        let mut partial = tempfile::NamedTempFile::new_in(folder).map_err(Error::io(folder))?;
        let (mut buffer, mut done) = (vec![0; 1 << 18], 0);
        loop {
            let read = reader.read(&mut buffer);
            let count = read.map_err(|cause| Error::Download { url: url.clone(), cause: cause.to_string() })?;
            if count == 0 {
                break;
            }
            partial.write_all(&buffer[..count]).map_err(Error::io(folder))?;
            done += count as u64;
            progress(Progress { file, done, total });
        }
        if let Some(digest) = digest {
            expect_digest(partial.path(), digest, &url)?;
        }
        partial.as_file().sync_all().map_err(Error::io(folder))?;
        partial.persist(folder.join(file)).map(drop).map_err(|failed| Error::io(folder.join(file))(failed.error))
    }

    fn get(&self, route: &str) -> Result<(String, ureq::Body), Error> {
        let tls = TlsConfig::builder().root_certs(RootCerts::PlatformVerifier).build();
        let config = ureq::Agent::config_builder()
            .tls_config(tls)
            .redirect_auth_headers(RedirectAuthHeaders::SameHost)
            .timeout_connect(Some(REPLY_TIMEOUT))
            .timeout_recv_response(Some(REPLY_TIMEOUT))
            .timeout_recv_body(Some(DOWNLOAD_TIMEOUT))
            .build();
        let url = format!("{}/{route}", self.endpoint.trim_end_matches('/'));
        let mut request = config.new_agent().get(&url);
        if let Some(token) = &self.token {
            request = request.header("authorization", format!("Bearer {token}"));
        }
        match request.call() {
            Ok(reply) => Ok((url, reply.into_body())),
            Err(cause) => Err(Error::Download { url, cause: cause.to_string() }),
        }
    }
}

/// File names, each with its SHA-256 where that is known.
type Wanted = Vec<(&'static str, Option<String>)>;

fn is_hub_name(model: &str) -> bool {
    let is_part = |part: &str| {
        part.starts_with(|c: char| c.is_ascii_alphanumeric())
            && part.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    };
    model.split_once('/').is_some_and(|(owner, name)| is_part(owner) && is_part(name))
}
