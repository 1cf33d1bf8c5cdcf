//! What a shell command reads and writes, as far as its words show.
//!
//! `bash` and `powershell` split a script into steps, and `programs` knows what each step does to files.

mod bash;
mod cmdlets;
mod folders;
mod git;
mod powershell;
mod programs;
mod script;

use anyhow::Result;
use folders::Folders;
use nexus_guard::Edit;
pub use script::Dialect;
use script::{Command, DEEPEST, Step};

use crate::paths;
use crate::tool_call::ToolCall;

/// How much deeper a script counts for being inside another's `bash -c`.
const INNER_SCRIPT_DEPTH: usize = 8;

/// Adds what a script reads and writes to `call`.
pub fn read(dialect: Dialect, script: &str, call: &mut ToolCall) -> Result<()> {
    follow(dialect, script, 0, call)?;

    let mut changes = std::mem::take(&mut call.changes);
    changes.sort_by(|a, b| a.0.cmp(&b.0));
    for (file, edit) in changes {
        match call.changes.last_mut() {
            Some((previous, earlier)) if *previous == file => *earlier = then(earlier, edit),
            _ => call.changes.push((file, edit)),
        }
    }
    Ok(())
}

/// What two writes of one file add up to.
fn then(first: &Edit, second: Edit) -> Edit {
    match (first, second) {
        (_, whole @ Edit::Whole(_)) => whole,
        (Edit::Replace(first), Edit::Replace(second)) => Edit::Replace([&first[..], &second].concat()),
        (Edit::Whole(text), Edit::Replace(second)) if second.iter().all(|each| each.old.is_empty()) => {
            Edit::Whole(second.iter().fold(text.clone(), |text, each| text + &each.new))
        }
        _ => Edit::Unknown,
    }
}

fn follow(dialect: Dialect, script: &str, depth: usize, call: &mut ToolCall) -> Result<()> {
    if depth >= DEEPEST {
        return Ok(());
    }
    let steps = match dialect {
        Dialect::Bash => bash::steps(script, depth)?,
        Dialect::PowerShell => powershell::steps(script, depth),
    };
    let mut folders = Folders::default();
    folders.enter_subshell(call);
    for step in steps {
        match step {
            Step::EnterSubshell => folders.enter_subshell(call),
            Step::LeaveSubshell => folders.leave_subshell(call),
            Step::Run(command) if folders.follow(&command.words, call) => {}
            Step::Run(command) => match inner_script(&command) {
                Some((dialect, script)) => follow(dialect, &script, command.depth + INNER_SCRIPT_DEPTH, call)?,
                None => programs::note_effects(&command, call),
            },
            // Only the shell knows which file this is.
            Step::Redirect { target, .. } if target.contains('$') && target != "$null" => {
                call.writes_unnamed_files = true
            }
            Step::Redirect { target, .. } if target.starts_with('~') || target == "/dev/null" || target == "$null" => {}
            Step::Redirect { target, text, appends } => {
                for file in paths::expand(&call.folder, &target) {
                    call.changes.push((file, programs::written(text.as_deref(), appends)));
                }
            }
        }
    }
    folders.leave_subshell(call);
    Ok(())
}

/// The script that `bash -c` or `pwsh -Command` runs.
fn inner_script(command: &Command) -> Option<(Dialect, String)> {
    let (program, args) = command.words.split_first()?;
    match (program.as_str(), args) {
        ("bash" | "sh" | "zsh", []) => Some((Dialect::Bash, command.input.clone()?)),
        ("bash" | "sh" | "zsh", [flag, script, ..]) if flag == "-c" || flag == "-lc" => {
            Some((Dialect::Bash, script.clone()))
        }
        ("pwsh" | "powershell", _) => {
            let flag = args.iter().position(|arg| arg.eq_ignore_ascii_case("-command") || arg == "-c")?;
            Some((Dialect::PowerShell, args[flag + 1..].join(" ")))
        }
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;

    /// What a script does in a folder that has `a.py` and `src/b c.py`.
    fn effects(dialect: Dialect, script: &str) -> Result<String> {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("src"))?;
        for name in ["a.py", "src/b c.py"] {
            std::fs::write(folder.path().join(name), "x")?;
        }
        let mut call = ToolCall { folder: folder.path().to_owned(), ..ToolCall::default() };
        read(dialect, script, &mut call)?;

        let name = |file: &Path| Some(file.strip_prefix(folder.path()).ok()?.to_str()?.replace('\\', "/"));
        let mut found = Vec::new();
        for (file, lines) in &call.reads {
            let end = if lines.end == usize::MAX { String::new() } else { lines.end.to_string() };
            found.extend(name(file).map(|name| format!("read {name} {}..{end}", lines.start)));
        }
        for file in &call.partial_reads {
            found.extend(name(file).map(|name| format!("partly read {name}")));
        }
        for (file, edit) in &call.changes {
            found.extend(name(file).map(|name| format!("write {name} {edit:?}")));
        }
        for file in &call.possible_writes {
            found.extend(name(file).map(|name| format!("may write {name}")));
        }
        if call.writes_unnamed_files {
            found.push("write unnamed files".to_owned());
        }
        if call.resolves_plan {
            found.push("resolve".to_owned());
        }
        Ok(found.join(", "))
    }

    #[test]
    fn bash_shows_what_it_reads_and_writes() -> Result<()> {
        for (script, expected) in [
            ("cat a.py", "read a.py 0.."),
            ("cd src && sed -n '10,20p' 'b c.py'", "read src/b c.py 9..20"),
            ("bash -lc \"nl -ba a.py | sed -n '5,9p'\"", "read a.py 4..9"),
            ("cat src/*.py 2>/dev/null | wc -l", "partly read src/b c.py"),
            ("echo 'cat a.py > b.py' # rm a.py", ""),
            ("cat a.py > new.py", "write new.py Unknown"),
            ("ls && cat > new.py <<'END'\nx = '$y'\nEND\n", "write new.py Whole(\"x = '$y'\\n\")"),
            ("cat <<END > new.py\nx = 1\nEND", "write new.py Whole(\"x = 1\\n\")"),
            ("cat > new.py <<END\nx = $HOME\nEND", "write new.py Unknown"),
            ("(cd src && ls); date > new.py; cd gone; date > b.py", "write b.py Unknown, write new.py Unknown"),
            (
                "mkdir -p x/y && pushd x/y; date > a; popd; ls | cd src; date > b",
                "write b Unknown, write x/y/a Unknown",
            ),
            ("for f in a.py src/*.py; do cat \"$f\"; done", "read a.py 0.., read src/b c.py 0.."),
            ("d=src; echo \"in $d\" > ${d}/a; printf 'x\\n' >> src/a", "write src/a Whole(\"in src\\nx\\n\")"),
            ("cat <<'END' | tee new.py\nx\nEND", "write new.py Whole(\"x\\n\")"),
            ("sh rename.sh", "write unnamed files"),
            ("cargo test && ls -l", ""),
            ("sed -i.bak 's/a*/b/' a.py; git mv a.py src", "write a.py Unknown, write src/a.py Unknown"),
            ("python3 - <<'END'\nopen('a.py', 'w').write('y')\nEND", "may write a.py"),
            ("git ls-files | xargs perl -pi -e s/a/b/", "write unnamed files"),
            ("git checkout -- a.py; git checkout main", "write a.py Unknown"),
            ("powershell.exe -NoProfile -Command 'gc a.py -Head 3'", "read a.py 0..3"),
        ] {
            assert_eq!(effects(Dialect::Bash, script)?, expected, "{script}");
        }
        Ok(())
    }

    #[test]
    fn powershell_shows_what_it_reads_and_writes() -> Result<()> {
        for (script, expected) in [
            (r"Get-Content -Raw 'src\b c.py'", "read src/b c.py 0.."),
            ("Set-Location src; type \"b c.py\" -TotalCount 5", "read src/b c.py 0..5"),
            ("gc a.py | Select-Object -Skip 4 -First 5", "read a.py 4..9"),
            ("Get-Content a.py -Tail 5", "partly read a.py"),
            ("Select-String -Pattern x -Path a.py 2>$null", "partly read a.py"),
            ("$text = Get-Content a.py", ""),
            ("echo 'it''s > b.py' # rm a.py\n<# rm a.py #>", ""),
            ("(Get-Content a.py) -replace 'a', 'b' | Set-Content a.py", "write a.py Unknown"),
            ("Set-Content -Value (Get-Date) `\r\n  -LiteralPath:new.py", "write new.py Unknown"),
            ("@'\nit's; rm a.py\n'@ | Out-File -Encoding utf8 src\\new.py", "write src/new.py Unknown"),
            ("cat a.py >> src\\new.py 2>&1", "write src/new.py Unknown"),
            ("if (Test-Path a.py) { Remove-Item -Force a.py }", "write a.py Unknown"),
            ("Copy-Item -Destination src -Path a.py", "write src/a.py Unknown"),
            ("Rename-Item 'src/b c.py' d.py", "write src/b c.py Unknown, write src/d.py Unknown"),
            ("New-Item -ItemType Directory lib; Set-Content $file x", ""),
            (r"& 'C:\Program Files\nexus.exe' plan resolve p", "resolve"),
            ("$said = nexus plan resolve p", "resolve"),
            ("'never closed ( @'", ""),
        ] {
            assert_eq!(effects(Dialect::PowerShell, script)?, expected, "{script}");
        }
        Ok(())
    }
}
