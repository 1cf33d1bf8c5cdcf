//! What a shell command reads and writes, as far as its words show.
//!
//! `bash` and `powershell` split a script into steps, and `programs` knows what each step does to files.

mod bash;
mod cmdlets;
mod powershell;
mod programs;
mod script;

use anyhow::Result;
use nexus_guard::Edit;
pub use script::Dialect;
use script::{DEEPEST, Step};

use crate::paths;
use crate::tool_call::ToolCall;

/// How much deeper a script counts for being inside another's `bash -c`.
const INNER_SCRIPT_DEPTH: usize = 8;

/// Adds what a script reads and writes to `call`.
pub fn read(dialect: Dialect, script: &str, call: &mut ToolCall) -> Result<()> {
    let start = call.folder.clone();
    follow(dialect, script, 0, call)?;
    call.folder = start;

    // What a file that is written twice ends up as can only be known afterwards.
    let mut changes = std::mem::take(&mut call.changes);
    changes.sort_by(|a, b| a.0.cmp(&b.0));
    for (file, edit) in changes {
        match call.changes.last_mut() {
            Some((previous, edit)) if *previous == file => *edit = Edit::Unknown,
            _ => call.changes.push((file, edit)),
        }
    }
    Ok(())
}

fn follow(dialect: Dialect, script: &str, depth: usize, call: &mut ToolCall) -> Result<()> {
    if depth >= DEEPEST {
        return Ok(());
    }
    let steps = match dialect {
        Dialect::Bash => bash::steps(script, depth)?,
        Dialect::PowerShell => powershell::steps(script, depth),
    };
    for step in steps {
        match step {
            Step::Run(command) => match inner_script(&command.words) {
                Some((dialect, script)) => follow(dialect, &script, command.depth + INNER_SCRIPT_DEPTH, call)?,
                None => programs::note_effects(&command, call),
            },
            // Only the shell knows which file this is.
            Step::Redirect { target, .. } if target.contains('$') || target.starts_with('~') => {}
            Step::Redirect { target, text } => {
                call.changes.push((paths::resolve(&call.folder, &target), text.map_or(Edit::Unknown, Edit::Whole)));
            }
        }
    }
    Ok(())
}

/// The script that `bash -c` or `pwsh -Command` runs.
fn inner_script(words: &[String]) -> Option<(Dialect, String)> {
    let (program, args) = words.split_first()?;
    match (program.as_str(), args) {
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
            ("sed -i.bak 's/a/b/' a.py; git mv a.py src", "write a.py Unknown, write src/a.py Unknown"),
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
