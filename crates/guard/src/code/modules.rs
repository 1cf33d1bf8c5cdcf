//! Which file an import means.

use nexus_surface::{Hash, Language};
use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};

use super::{View, folder_of, join};

const SCRIPT_ENDINGS: [&str; 9] = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

/// The file in this worktree that has `name` of `module`, and what is left of the name there. `from` is the importing file.
pub fn resolve(view: &dyn View, from: &str, module: &str, name: &str) -> Option<(String, String)> {
    match Language::of(from)? {
        _ if module.is_empty() => Some((from.to_owned(), name.to_owned())),
        Language::Script => Some((script(view, from, module)?, name.to_owned())),
        Language::Python => python(view, from, module, name),
        Language::Rust => rust(view, from, module, name),
        Language::Go => Some((go(view, from, module)?, name.to_owned())),
    }
}

fn first_file(view: &dyn View, candidates: impl IntoIterator<Item = String>) -> Option<String> {
    candidates.into_iter().find(|path| Language::of(path).is_some() && !view.text(path).is_empty())
}

/// Another file that the imports of a file which is gone now reach, as `a/index.ts` is for `a.ts`.
pub fn same_module(view: &dyn View, path: &str) -> Option<String> {
    let (stem, _) = path.rsplit_once('.')?;
    let (hub, endings): (_, &[_]) = match Language::of(path)? {
        Language::Script => ("/index", &SCRIPT_ENDINGS),
        Language::Python => ("/__init__", &[".py"]),
        Language::Rust => ("/mod", &[".rs"]),
        Language::Go => return None,
    };
    let module = stem.trim_end_matches(hub);
    first_file(
        view,
        ["", hub].into_iter().flat_map(|inner| endings.iter().map(move |ending| [module, inner, ending].concat())),
    )
}

/// The folders above a file, nearest first.
fn folders_above(path: &str) -> impl Iterator<Item = &str> + Clone {
    std::iter::successors(Some(folder_of(path)), |folder| (!folder.is_empty()).then(|| folder_of(folder)))
}

fn script(view: &dyn View, from: &str, module: &str) -> Option<String> {
    if module.starts_with('.') {
        // The file may be gone from the disk and still be in the view, so this cannot be left to the resolver.
        let path = join(folder_of(from), module)?;
        let stem = SCRIPT_ENDINGS.iter().find_map(|ending| path.strip_suffix(ending)).unwrap_or(&path);
        let bases = [stem.to_owned(), join(&path, "index")?];
        let probes = bases.iter().flat_map(|base| SCRIPT_ENDINGS.map(|ending| [base, ending].concat()));
        return first_file(view, [path.clone()].into_iter().chain(probes));
    }
    let disk = view.disk();
    let strings = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let resolver = disk.packages.get_or_init(|| {
        Resolver::new(ResolveOptions {
            tsconfig: Some(TsconfigDiscovery::Auto),
            extensions: strings(&SCRIPT_ENDINGS),
            extension_alias: vec![(".js".to_owned(), strings(&[".ts", ".tsx", ".js"]))],
            condition_names: strings(&["source", "types", "import", "require", "node"]),
            main_fields: strings(&["source", "types", "module", "main"]),
            builtin_modules: true,
            ..ResolveOptions::default()
        })
    });
    let found = resolver.resolve_file(disk.repo.root().join(from), module).ok()?;
    disk.repo.relative(found.path()).filter(|path| Language::of(path).is_some() && !path.contains("node_modules/"))
}

/// The deepest module that the leading parts of a dotted path name, with at least `least` of them.
fn descend(view: &dyn View, folder: &str, parts: &[&str], least: usize, files: [&str; 3]) -> Option<(String, String)> {
    (least.max(1)..parts.len()).rev().find_map(|depth| {
        let base = join(folder, &parts[..depth].join("/"))?;
        Some((first_file(view, files.map(|ending| [&base, ending].concat()))?, parts[depth..].join(".")))
    })
}

fn python(view: &dyn View, from: &str, module: &str, name: &str) -> Option<(String, String)> {
    const FILES: [&str; 3] = [".py", "/__init__.py", ".pyi"];
    let named = module.trim_start_matches('.');
    let mut parts: Vec<_> = named.split('.').filter(|part| !part.is_empty()).collect();
    let least = parts.len();
    parts.extend(name.split('.'));
    if let level @ 1.. = module.len() - named.len() {
        let folder = folders_above(from).nth(level - 1)?;
        let package = || Some((first_file(view, join(folder, "__init__.py").filter(|_| least == 0))?, name.to_owned()));
        return descend(view, folder, &parts, least, FILES).or_else(package);
    }
    // Imports start above the outermost package, where a module of the package cannot hide one of the standard library.
    let is_root =
        |folder: &&str| folder.is_empty() || !view.disk().repo.root().join(folder).join("__init__.py").exists();
    let mut roots =
        folders_above(from).filter(is_root).flat_map(|folder| [join(folder, ""), join(folder, "src")]).flatten();
    roots.find_map(|root| descend(view, &root, &parts, least, FILES))
}

fn rust(view: &dyn View, from: &str, module: &str, name: &str) -> Option<(String, String)> {
    const FILES: [&str; 3] = [".rs", "/mod.rs", "/lib.rs"];
    let parts: Vec<_> = module.split("::").chain(name.split('.')).collect();
    let within = |folder: &str, parts: &[&str]| {
        let heads = ["lib.rs", "main.rs", "mod.rs"]
            .into_iter()
            .filter_map(|file| join(folder, file))
            .chain([format!("{folder}.rs")]);
        descend(view, folder, parts, 1, FILES).or_else(|| Some((first_file(view, heads)?, parts.join("."))))
    };
    let is_head = matches!(from.rsplit('/').next(), Some("lib.rs" | "main.rs" | "mod.rs"));
    let own = if is_head { folder_of(from) } else { from.trim_end_matches(".rs") };
    let has_root = |folder: &&str| {
        ["lib.rs", "main.rs"].iter().any(|file| view.disk().repo.root().join(folder).join(file).exists())
    };
    let root = || folders_above(from).find(has_root);
    match parts[0] {
        "std" | "core" | "alloc" => None,
        "crate" => within(root()?, &parts[1..]),
        "super" => {
            let level = parts.iter().take_while(|part| **part == "super").count();
            within(folders_above(own).nth(level - 1)?, &parts[level..])
        }
        first => {
            let parts = &parts[usize::from(first == "self")..];
            let mut folders = [Some(own), Some(folder_of(own)), root()].into_iter().flatten();
            let local = folders.find_map(|folder| descend(view, folder, parts, 1, FILES));
            local.or_else(|| within(&join(&crate_folder(view, from, parts.first()?)?, "src")?, &parts[1..]))
        }
    }
}

/// Where a crate of this worktree is, by the manifests above the file that names it.
fn crate_folder(view: &dyn View, from: &str, name: &str) -> Option<String> {
    folders_above(from).find_map(|folder| {
        let manifest = view.disk().text(&join(folder, "Cargo.toml")?);
        let crates = view
            .disk()
            .state
            .cached(Hash::value(("crates", manifest.hash)), || local_crates(&manifest).unwrap_or_default());
        join(folder, &crates.into_iter().find(|(local, _)| local.replace('-', "_") == name)?.1)
    })
}

fn local_crates(manifest: &str) -> Option<Vec<(String, String)>> {
    let manifest: toml::Table = manifest.parse().ok()?;
    let own =
        manifest.get("package").and_then(|package| Some((package.get("name")?.as_str()?.to_owned(), ".".to_owned())));
    let shared = manifest.get("workspace").and_then(|workspace| workspace.get("dependencies"));
    let tables = [manifest.get("dependencies"), manifest.get("dev-dependencies"), shared];
    let all = tables.into_iter().filter_map(|table| table?.as_table()).flatten();
    Some(
        all.filter_map(|(name, entry)| Some((name.clone(), entry.get("path")?.as_str()?.to_owned())))
            .chain(own)
            .collect(),
    )
}

/// Any file of the package, since a name is looked for in all of them.
fn go(view: &dyn View, from: &str, module: &str) -> Option<String> {
    let folder = folders_above(from).find_map(|folder| {
        let manifest = view.disk().text(&join(folder, "go.mod")?);
        let own =
            manifest.lines().find_map(|line| line.strip_prefix("module"))?.split_whitespace().next()?.trim_matches('"');
        join(folder, module.strip_prefix(own).filter(|rest| rest.is_empty() || rest.starts_with('/'))?)
    })?;
    view.list(&folder).into_iter().find(|path| path.ends_with(".go"))
}
