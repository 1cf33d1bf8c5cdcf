//! Finds a model: in a folder, in the Hugging Face cache, or by downloading it there.
//!
//! The `hf-hub` crate does not fit: its small client trusts only bundled root certificates, which fails behind a
//! company's proxy, and it cannot check a digest before a file enters the cache.

mod download;

use std::path::{Path, PathBuf};
use std::{env, fs};

use download::Download;
use serde::Deserialize;

use crate::files::{CARD, PINS, REQUIRED};
use crate::{Error, ModelFiles};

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
    /// Follows `HF_ENDPOINT`, `HF_HUB_CACHE`, `HF_HOME`, `XDG_CACHE_HOME`, `HF_HUB_OFFLINE` and `HF_TOKEN`. Without
    /// that, the token is the one that `hf auth login` saved.
    pub fn from_env() -> Self {
        let text = |name| env::var(name).ok().filter(|value| !value.is_empty());
        let path = |name| text(name).map(PathBuf::from);
        let home =
            || path("HF_HOME").unwrap_or_else(|| user_cache().unwrap_or_else(|| ".cache".into()).join("huggingface"));
        let is_on = |name| text(name).is_some_and(|on| ["1", "on", "yes", "true"].contains(&&*on.to_lowercase()));
        let saved_token = || fs::read_to_string(path("HF_TOKEN_PATH").unwrap_or_else(|| home().join("token"))).ok();
        let token = text("HF_TOKEN").or_else(|| text("HUGGING_FACE_HUB_TOKEN")).or_else(saved_token);
        let token = token.map(|token| token.trim_start_matches('\u{feff}').trim().to_owned());
        Self {
            endpoint: text("HF_ENDPOINT").unwrap_or_else(|| "https://huggingface.co".to_owned()),
            cache: path("HF_HUB_CACHE").unwrap_or_else(|| home().join("hub")),
            token: token.filter(|token| !token.is_empty() && !is_on("HF_HUB_DISABLE_IMPLICIT_TOKEN")),
            offline: is_on("HF_HUB_OFFLINE"),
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
        let name = format!("models--{}", model.replace('/', "--"));
        let repository = self.cache.join(&name);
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
            // Hugging Face's clients use these names too, so either can go on where the other stopped.
            let key = digest.clone().unwrap_or_else(|| format!("{commit}-{file}"));
            let download = Download {
                hub: self,
                url: self.url(&format!("{model}/resolve/{commit}/{file}")),
                file,
                digest: digest.as_deref(),
                lock: self.cache.join(".locks").join(&name).join(format!("{key}.lock")),
                partial: repository.join("blobs").join(format!("{key}.incomplete")),
            };
            download.finish(&folder.join(file), progress)?;
        }
        if pin.is_none() {
            let saved = fs::create_dir_all(repository.join("refs")).and_then(|()| fs::write(&main, commit));
            saved.map_err(Error::io(&main))?;
        }
        Ok(ModelFiles { folder, pin })
    }

    /// The newest commit of a model that has no pin, and the files to fetch with the digests that the hub lists.
    fn latest(&self, model: &str) -> Result<(String, Wanted), Error> {
        let url = self.url(&format!("api/models/{model}/revision/main?blobs=true"));
        let failed = |cause: String| Error::Download { url: url.clone(), cause };
        let json = download::read(self, &url)?;
        let revision: Revision = serde_json::from_slice(&json).map_err(|cause| failed(cause.to_string()))?;
        if revision.sha.len() != 40 || hex::decode(&revision.sha).is_err() {
            return Err(failed("the reply names no commit".to_owned()));
        }
        // A digest becomes part of a file's name.
        let mut digests = revision.siblings.iter().filter_map(|listed| listed.lfs.as_ref());
        if digests.any(|large| hex::decode(&large.sha256).is_err()) {
            return Err(failed("the reply has a digest that is not hex".to_owned()));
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

    fn url(&self, route: &str) -> String {
        format!("{}/{route}", self.endpoint.trim_end_matches('/'))
    }
}

/// The folder for this user's caches.
pub(crate) fn user_cache() -> Option<PathBuf> {
    let chosen = env::var_os("XDG_CACHE_HOME").filter(|folder| !folder.is_empty());
    chosen.map(PathBuf::from).or_else(|| Some(env::home_dir()?.join(".cache")))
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
