//! Which file an import means.

use nexus_surface::{Hash, Language};
use oxc_resolver::{ResolveOptions, Resolver, TsconfigDiscovery};

use super::packages::{self, go_module};
use super::{View, folder_of, join};
use crate::resolve::File;

const SCRIPT_ENDINGS: [&str; 9] = [".ts", ".tsx", ".d.ts", ".js", ".jsx", ".mts", ".mjs", ".cts", ".cjs"];

/// The file in this worktree that has `name` of `module`, and what is left of the name there. `from` is the importing file.
pub fn resolve(view: &dyn View, from: &str, module: &str, name: &str) -> Option<(String, String)> {
    match Language::of(from)? {
        _ if module.is_empty() => Some((from.to_owned(), name.to_owned())),
        Language::Script => Some((script(view, from, module)?, name.to_owned())),
        Language::Python => python(view, from, module, name),
        Language::Rust => rust(view, from, module, name),
        Language::Go => Some((go(view, from, module)?, name.to_owned())),
        Language::Java => Some((class_file(view, from, &module.replace('.', "/"), name, "java")?, name.to_owned())),
        Language::Php => Some((php(view, from, module, name)?, name.to_owned())),
        Language::C => Some((included(view, from, module)?, name.to_owned())),
        Language::Ruby => {
            Some((included(view, from, &format!("{}.rb", module.trim_end_matches(".rb")))?, name.to_owned()))
        }
        Language::CSharp => None,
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
        _ => return None,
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

/// The script that a path means, which may lack its ending, have that of its compiled form, or be a folder's.
fn script_at(view: &dyn View, path: &str) -> Option<String> {
    let stem = [".d.ts", ".d.mts", ".d.cts"].iter().chain(&SCRIPT_ENDINGS).find_map(|ending| path.strip_suffix(ending));
    let bases = [stem.unwrap_or(path).to_owned(), join(path, "index")?];
    let probes = bases.iter().flat_map(|base| SCRIPT_ENDINGS.map(|ending| [base, ending].concat()));
    let is_compiled_name = path.ends_with(".js") || path.ends_with(".d.ts");
    let exact = (!is_compiled_name).then(|| path.to_owned());
    first_file(view, exact.into_iter().chain(probes))
}

/// Where Node and TypeScript find a module that is not named by a relative path.
fn installed(view: &dyn View, from: &str, module: &str) -> Option<std::path::PathBuf> {
    let disk = view.disk();
    let strings = |words: &[&str]| words.iter().map(|&word| word.to_owned()).collect();
    let resolver = disk.node_resolver.get_or_init(|| {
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
    Some(resolver.resolve_file(disk.repo.root().join(from), module).ok()?.into_path_buf())
}

pub fn is_installed(view: &dyn View, from: &str, module: &str) -> bool {
    Language::of(from) == Some(Language::Script) && installed(view, from, module).is_some()
}

fn script(view: &dyn View, from: &str, module: &str) -> Option<String> {
    if module.starts_with('.') {
        // The file may be gone from the disk and still be in the view, so this cannot be left to the resolver.
        return script_at(view, &join(folder_of(from), module)?);
    }
    if module.starts_with("node:") {
        return None;
    }
    let found = match installed(view, from, module) {
        Some(file) => Some(view.disk().repo.relative(&file).filter(|path| !path.contains("node_modules/"))?),
        None => None,
    };
    // A package of this workspace is taken from its source, whether or not it is built or linked.
    let in_workspace = packages::containing(&view.disk().packages().npm, module)
        .filter(|(folder, _)| found.as_ref().is_none_or(|path| path.starts_with(folder)))
        .and_then(|(folder, inner)| {
            packages::source_candidates(view, folder, inner).iter().find_map(|it| script_at(view, it))
        });
    let by_convention = || {
        let (source, rest) = match module.split_once('/')? {
            ("$lib", rest) => ("src/lib", rest),
            ("@" | "~", rest) => ("src", rest),
            _ => return None,
        };
        folders_above(from).find_map(|folder| script_at(view, &join(&join(folder, source)?, rest)?))
    };
    in_workspace.or(found.filter(|path| Language::of(path).is_some())).or_else(by_convention)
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
    if let Some(found) = roots.find_map(|root| descend(view, &root, &parts, least, FILES)) {
        return Some(found);
    }
    // It may be another project's in this workspace.
    let projects = view.disk().packages().python.iter();
    let mut roots = projects.flat_map(|folder| [join(folder, "src"), join(folder, "")]).flatten();
    let has_package = |root: &String| {
        view.list(root).iter().any(|entry| entry.trim_end_matches(".py").rsplit('/').next() == Some(parts[0]))
    };
    roots.find_map(|root| if has_package(&root) { descend(view, &root, &parts, least, FILES) } else { None })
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
            .snapshot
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
    let own = folders_above(from).find_map(|folder| {
        let manifest = view.disk().text(&join(folder, "go.mod")?);
        let rest = module.strip_prefix(go_module(&manifest)?)?;
        join(folder, Some(rest).filter(|rest| rest.is_empty() || rest.starts_with('/'))?)
    });
    // Another module of this repository is reached through `go.work` or `replace`.
    let in_workspace =
        || packages::containing(&view.disk().packages().go, module).and_then(|(folder, rest)| join(folder, rest));
    let first_in = |folder: String| view.list(&folder).into_iter().find(|path| path.ends_with(".go"));
    own.and_then(first_in).or_else(|| first_in(in_workspace()?))
}

/// The file whose path ends like this, nearest to `from` first.
fn nearest(view: &dyn View, from: &str, ending: &str) -> Option<String> {
    let above = first_file(view, folders_above(from).filter_map(|folder| join(folder, ending)));
    above.or_else(|| first_file(view, by_nearness(view.disk().files_ending(ending), from)))
}

fn by_nearness(mut paths: Vec<String>, from: &str) -> Vec<String> {
    paths.sort_by_key(|path| std::cmp::Reverse(path.bytes().zip(from.bytes()).take_while(|(a, b)| a == b).count()));
    paths
}

/// The file of a class, in a language whose folders follow its packages.
fn class_file(view: &dyn View, from: &str, package: &str, class: &str, extension: &str) -> Option<String> {
    class
        .starts_with(char::is_uppercase)
        .then(|| nearest(view, from, &join(package, &format!("{class}.{extension}"))?))?
}

/// An autoloader maps the first parts of a namespace to a folder of any name.
fn php(view: &dyn View, from: &str, module: &str, name: &str) -> Option<String> {
    if module.ends_with(".php") {
        return included(view, from, module.trim_start_matches('/'));
    }
    let parts: Vec<_> = module.split('\\').collect();
    let declares_it =
        |path: &String| view.text(path).contains(&format!("namespace {};", module.trim_start_matches('\\')));
    (0..=parts.len())
        .find_map(|skipped| class_file(view, from, &parts[skipped..].join("/"), name, "php").filter(declares_it))
}

/// A file that is named by its path from the including file, or from a folder that only the build knows.
fn included(view: &dyn View, from: &str, path: &str) -> Option<String> {
    first_file(view, join(folder_of(from), path))
        .or_else(|| nearest(view, from, Some(path).filter(|it| !it.contains(".."))?))
}

/// The files that may declare a class which `file` uses with no import, since they are named for it.
pub fn files_named_for(view: &dyn View, file: &File, class: &str) -> Vec<String> {
    const MOST: usize = 3;
    if !class.starts_with(char::is_uppercase) {
        return Vec::new();
    }
    let name = match file.language {
        Language::Java => {
            let beside = first_file(view, join(folder_of(&file.path), &format!("{class}.java")));
            let package = file.index.package.replace('.', "/");
            return Vec::from_iter(beside.or_else(|| class_file(view, &file.path, &package, class, "java")));
        }
        Language::CSharp => format!("{class}.cs"),
        Language::Php => return Vec::from_iter(first_file(view, join(folder_of(&file.path), &format!("{class}.php")))),
        Language::Ruby => format!("{}.rb", crate::ground::words(class).join("_")),
        _ => return Vec::new(),
    };
    let mut paths = Vec::from_iter(first_file(view, join(folder_of(&file.path), &name)));
    paths.extend(by_nearness(view.disk().files_ending(&name), &file.path).into_iter().take(MOST));
    paths
}
