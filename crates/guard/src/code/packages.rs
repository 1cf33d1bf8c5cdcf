//! The packages of a workspace, by their names, and which file of its source a script's import of one means.

use nexus_surface::Hash;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Disk, View, folder_of, join};

/// Folders that compilers write to.
const BUILT: [&str; 9] = ["dist", "build", "lib", "out", "esm", "cjs", "es", "types", "dts"];
/// The most manifests that are read.
const MANIFESTS: usize = 2_000;

/// Each with its folder.
#[derive(Default, Serialize, Deserialize)]
pub struct Packages {
    pub npm: Vec<(String, String)>,
    /// Python projects have no name here, since that need not be the name that is imported.
    pub python: Vec<String>,
    pub go: Vec<(String, String)>,
}

impl Packages {
    pub fn of(disk: &Disk) -> Self {
        disk.snapshot.cached(Hash::value(("packages", disk.listing_key())), || {
            let mut packages = Self::default();
            let manifests = |name: &str| disk.files_ending(name).into_iter().take(MANIFESTS);
            for path in manifests("package.json") {
                let manifest: Value = serde_json::from_str(&disk.text(&path)).unwrap_or_default();
                packages
                    .npm
                    .extend(manifest["name"].as_str().map(|name| (name.to_owned(), folder_of(&path).to_owned())));
            }
            for path in manifests("go.mod") {
                packages
                    .go
                    .extend(go_module(&disk.text(&path)).map(|name| (name.to_owned(), folder_of(&path).to_owned())));
            }
            packages.python = manifests("pyproject.toml").map(|path| folder_of(&path).to_owned()).collect();
            packages
        })
    }
}

/// The module that a `go.mod` declares.
pub fn go_module(manifest: &str) -> Option<&str> {
    Some(manifest.lines().find_map(|line| line.strip_prefix("module"))?.split_whitespace().next()?.trim_matches('"'))
}

/// The folder of the package that `module` is in, and the rest of `module`. The longest name wins.
pub fn containing<'p, 'm>(packages: &'p [(String, String)], module: &'m str) -> Option<(&'p str, &'m str)> {
    let with_rest = packages.iter().filter_map(|(name, folder)| {
        let rest = module.strip_prefix(name).filter(|rest| rest.is_empty() || rest.starts_with('/'))?;
        Some((folder.as_str(), rest.trim_start_matches('/')))
    });
    with_rest.min_by_key(|(_, rest)| rest.len())
}

/// Where the source of an npm package's entry may be, likeliest first. `inner` is what follows the package's name.
pub fn source_candidates(view: &dyn View, folder: &str, inner: &str) -> Vec<String> {
    let manifest = join(folder, "package.json").map(|path| view.disk().text(&path));
    let manifest: Value = manifest.and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default();
    let mut entries = Vec::new();
    if inner.is_empty() {
        add_targets(&manifest["source"], "", &mut entries);
        add_targets(manifest["exports"].get(".").unwrap_or(&manifest["exports"]), "", &mut entries);
        for field in ["types", "typings", "module", "main"] {
            add_targets(&manifest[field], "", &mut entries);
        }
    }
    for (pattern, target) in manifest["exports"].as_object().into_iter().flatten() {
        let pattern = pattern.trim_start_matches("./");
        match pattern.split_once('*') {
            None if pattern == inner => add_targets(target, "", &mut entries),
            Some((start, end))
                if let Some(star) = inner.strip_prefix(start).and_then(|rest| rest.strip_suffix(end)) =>
            {
                add_targets(target, star, &mut entries);
            }
            _ => {}
        }
    }
    entries.push(if inner.is_empty() { "index" } else { inner }.to_owned());

    let mut candidates = Vec::new();
    for entry in &entries {
        let parts: Vec<_> = entry.trim_start_matches("./").split('/').skip_while(|part| BUILT.contains(part)).collect();
        candidates.extend(join(folder, &format!("src/{}", parts.join("/"))));
        if !entry.trim_start_matches("./").starts_with("dist/") {
            candidates.extend(join(folder, entry));
        }
        candidates.extend(join(folder, &parts.join("/")));
    }
    candidates
}

/// Adds the files that an entry of `exports` names, under any condition.
fn add_targets(entry: &Value, star: &str, targets: &mut Vec<String>) {
    match entry {
        Value::String(target) => targets.push(target.replace('*', star)),
        Value::Array(all) => all.iter().for_each(|each| add_targets(each, star, targets)),
        Value::Object(conditions) => {
            for (_, each) in conditions.iter().filter(|(condition, _)| !condition.starts_with('.')) {
                add_targets(each, star, targets);
            }
        }
        _ => {}
    }
}
