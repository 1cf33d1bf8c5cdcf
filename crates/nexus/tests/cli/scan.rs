//! `nexus scan`.

use crate::worktree::Project;

fn listed(project: &Project) -> Vec<String> {
    let name = |line: &serde_json::Value| {
        format!("{} {}", line["path"].as_str().unwrap(), line["symbol"].as_str().unwrap_or("error"))
    };
    project.nexus(&["scan", "--json"]).lines().iter().map(name).collect()
}

#[test]
fn it_lists_every_declaration_that_git_would_keep() {
    let project = Project::with(&[
        (".gitignore", "dist/\n"),
        ("dist/built.js", "function built() {}"),
        ("a.py", "\u{feff}class A:\r\n    def _m(self): ...\r\n"),
        ("b/broken.go", "package b\nfunc {"),
    ]);
    project.git(&["worktree", "add", "--quiet", "inner"]);
    assert_eq!(listed(&project), ["a.py A", "a.py A._m", "b/broken.go error"]);
    project.git(&["worktree", "remove", "inner"]);
    std::fs::remove_dir_all(project.file(".git")).unwrap();
    assert_eq!(listed(&project), ["a.py A", "a.py A._m", "b/broken.go error"]);
    project.nexus(&["scan", "missing"]).assert_refused("cannot read missing");
}

#[test]
fn a_second_scan_sees_a_change_that_keeps_size_and_time() {
    let project = Project::with(&[("a.ts", "const one = 1"), ("b.ts", "const b = 1")]);
    // Only files older than the clock's grain are taken from the cache.
    std::thread::sleep(std::time::Duration::from_millis(2_100));
    assert_eq!(listed(&project), ["a.ts one", "b.ts b"]);
    let time = project.file("a.ts").metadata().unwrap().modified().unwrap();
    project.put("a.ts", "const two = 1");
    std::fs::File::open(project.file("a.ts")).unwrap().set_modified(time).unwrap();
    assert_eq!(listed(&project), ["a.ts two", "b.ts b"]);
}
