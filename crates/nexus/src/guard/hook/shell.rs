//! What a shell command reads and writes, as far as its words show.

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nexus_guard::Edit;
use tree_sitter::{Node, Parser};

use super::call::{Call, WHOLE};
use super::patch;

/// The most files that one pattern stands for, and the deepest that commands are followed into each other.
const MATCHES: usize = 200;
const DEPTH: usize = 64;
const WRAPPERS: [&str; 8] = ["sudo", "env", "time", "command", "xargs", "npx", "nice", "exec"];

/// The files that a word names, with any `*` in it expanded.
pub fn files(folder: &Path, word: &str) -> Vec<PathBuf> {
    if !word.contains(['*', '?']) {
        return vec![folder.join(word)];
    }
    // From outside the folder, `**` could walk the whole disk while the agent waits.
    let is_outside = word.starts_with('/') && !Path::new(word).starts_with(folder) || word.contains("..");
    let word = if is_outside { word.replace("**", "*") } else { word.to_owned() };
    let pattern = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(word);
    glob::glob(&pattern.to_string_lossy()).into_iter().flatten().flatten().take(MATCHES).collect()
}

pub fn read(command: &str, call: &mut Call) -> Result<()> {
    let start = call.folder.clone();
    Reader { text: command, call }.script(0)?;
    call.folder = start;
    // What is written twice can only be known afterwards.
    call.changes.sort_by(|a, b| a.0.cmp(&b.0));
    call.changes.dedup_by(|later, first| {
        let is_same = later.0 == first.0;
        if is_same {
            first.1 = Edit::Unknown;
        }
        is_same
    });
    Ok(())
}

struct Reader<'a> {
    text: &'a str,
    call: &'a mut Call,
}

/// The lines that `head` or `sed -n` lets through.
fn shown_lines(words: &[String]) -> Option<Range<usize>> {
    let (name, args) = words.split_first()?;
    match &**name {
        "cat" | "nl" | "bat" | "less" | "more" | "Get-Content" => Some(WHOLE),
        "head" => Some(
            0..args
                .iter()
                .find_map(|arg| arg.trim_start_matches("--lines=").trim_start_matches(['-', 'n']).parse().ok())
                .unwrap_or(10),
        ),
        "sed" => args.iter().find_map(|arg| {
            let (first, last) = arg.strip_suffix('p')?.split_once(',')?;
            Some(
                first.parse::<usize>().ok()?.saturating_sub(1)..if last == "$" {
                    usize::MAX
                } else {
                    last.parse().ok()?
                },
            )
        }),
        _ => None,
    }
}

impl Reader<'_> {
    fn script(&mut self, depth: usize) -> Result<()> {
        let mut parser = Parser::new();
        parser.set_language(&tree_sitter_bash::LANGUAGE.into())?;
        let tree = parser.parse(self.text, None).context("the command cannot be read")?;
        let mut open = vec![(tree.root_node(), depth)];
        while let Some((node, depth)) = open.pop() {
            match node.kind() {
                "command" => self.command(node, depth)?,
                "file_redirect" => self.redirect(node),
                _ => {}
            }
            // A chain of `&&` nests as deeply as it is long.
            let below = depth + usize::from(node.kind() != "list");
            let children: Vec<_> = node.named_children(&mut node.walk()).filter(|_| depth < DEPTH).collect();
            open.extend(children.into_iter().rev().map(|child| (child, below)));
        }
        Ok(())
    }

    fn word(&self, node: Node) -> String {
        let written = &self.text[node.byte_range()];
        shlex::split(written).map_or_else(|| written.to_owned(), |parts| parts.join(" "))
    }

    /// A command's name and arguments, without the likes of `sudo` before it.
    fn words(&self, command: Node) -> Vec<String> {
        let arguments: Vec<_> = command.children_by_field_name("argument", &mut command.walk()).collect();
        let all = command.child_by_field_name("name").into_iter().chain(arguments).map(|node| self.word(node));
        let mut words: Vec<_> =
            all.skip_while(|word| WRAPPERS.contains(&&**word) || word.starts_with('-') || word.contains('=')).collect();
        words.first_mut().into_iter().for_each(|name| *name = name.rsplit('/').next().unwrap_or_default().to_owned());
        words
    }

    /// The statement that a command's redirections hang on.
    fn statement(mut node: Node) -> Node {
        while let Some(parent) = node.parent().filter(|parent| {
            matches!(parent.kind(), "heredoc_redirect" | "redirected_statement")
                || parent.kind() == "list" && node.next_named_sibling().is_none()
        }) {
            node = parent;
            if node.kind() == "redirected_statement" {
                break;
            }
        }
        node
    }

    /// The text of `cat > file <<'END'`.
    fn literal_text(&self, redirect: Node) -> Option<String> {
        let statement = Self::statement(redirect);
        let body = statement.child_by_field_name("body")?;
        let command = if body.kind() == "list" { body.named_children(&mut body.walk()).last()? } else { body };
        let heredoc =
            statement.named_children(&mut statement.walk()).find(|child| child.kind() == "heredoc_redirect")?;
        let part = |kind| heredoc.children(&mut heredoc.walk()).find(|child| child.kind() == kind);
        let (start, end) = (part("heredoc_start")?, part("heredoc_end")?);
        let (_, text) = self.text.get(start.end_byte()..end.start_byte())?.split_once('\n')?;
        let is_literal = self.text[start.byte_range()].starts_with(['\'', '"']) || !text.contains(['$', '`', '\\']);
        (self.words(command) == ["cat"] && is_literal && part("<<-").is_none() && part("pipeline").is_none())
            .then(|| text.to_owned())
    }

    fn redirect(&mut self, node: Node) {
        let operator = node.children(&mut node.walk()).find(|child| !child.is_named()).map(|child| child.kind());
        let Some(target) = node.child_by_field_name("destination").map(|target| self.word(target)) else { return };
        if matches!(operator, Some(">" | ">>" | ">|" | "&>" | "&>>"))
            && !target.contains('$')
            && !target.starts_with('~')
        {
            let edit = self.literal_text(node).filter(|_| operator == Some(">")).map_or(Edit::Unknown, Edit::Whole);
            self.call.changes.push((self.call.folder.join(target), edit));
        }
    }

    fn command(&mut self, node: Node, depth: usize) -> Result<()> {
        let words = self.words(node);
        let Some((name, args)) = words.split_first() else { return Ok(()) };
        let has = |flags: &[&str]| args.iter().any(|arg| flags.contains(&&**arg));
        let operands = || args.iter().filter(|arg| !arg.starts_with('-') && !arg.is_empty());
        let named: Vec<_> = operands().flat_map(|word| files(&self.call.folder, word)).collect();
        let existing = || named.iter().filter(|file| file.is_file()).cloned().collect::<Vec<_>>();
        let is_in_place = args.iter().any(|arg| {
            arg.starts_with("--in-place")
                || arg
                    .strip_prefix('-')
                    .is_some_and(|flags| flags.trim_start_matches(['p', 'n', 'E', 'r', '0', 'l', 'w']).starts_with('i'))
        });
        let whole = &self.text[Self::statement(node).byte_range()];
        let mut written = Vec::new();
        match (&**name, args.first().map(String::as_str)) {
            ("cd" | "pushd", _) => self.call.folder.extend(operands().next()),
            ("bash" | "sh" | "zsh", Some("-c" | "-lc")) => {
                Reader { text: args.get(1).map_or("", String::as_str), call: self.call }.script(depth + 8)?
            }
            ("apply_patch" | "applypatch", _) if whole.contains(patch::START) => {
                self.call.changes.extend(patch::changes(&self.call.folder, whole))
            }
            ("nexus", _) if has(&["plan"]) => {
                self.call.declares |= has(&["declare"]);
                self.call.resolves |= has(&["resolve"]) && !has(&["--help", "-h"]);
            }
            ("sed" | "perl", _) if is_in_place => {
                written = existing();
                self.call.is_sweeping |= written.is_empty();
            }
            ("tee" | "truncate", _) => written = named.clone(),
            ("rm" | "unlink", _) | ("git", Some("rm")) => {
                written = named.iter().filter(|file| file.exists() || file.extension().is_some()).cloned().collect()
            }
            ("cp" | "mv", _) | ("git", Some("mv")) => {
                if let Some((target, sources)) = named[usize::from(name == "git").min(named.len())..].split_last() {
                    written = sources
                        .iter()
                        .map(|source| {
                            if target.is_dir() {
                                target.join(source.file_name().unwrap_or_default())
                            } else {
                                target.clone()
                            }
                        })
                        .collect();
                    written.extend(sources.iter().filter(|_| name != "cp").cloned());
                }
            }
            ("patch", _) | ("git", Some("apply")) => self.call.is_sweeping = true,
            // These go back to what is committed here. Any other revision brings in others' work.
            ("git", Some("restore" | "checkout" | "reset"))
                if args[1..] == ["--hard"]
                    || args[0] == "restore" && !args.iter().any(|arg| arg.starts_with('-'))
                    || args[0] == "checkout" && args.get(1).is_some_and(|arg| arg == "--") =>
            {
                written = existing();
                self.call.is_sweeping |= written.is_empty();
            }
            ("find", _) if has(&["sed", "perl"]) => self.call.is_sweeping = true,
            _ if has(&["--write", "--fix"]) => self.call.suspects.extend(existing()),
            ("python" | "python3" | "node" | "ruby" | "perl", _)
                if (has(&["-c", "-e", "-"]) || args.is_empty())
                    && ["write", "dump"].iter().any(|verb| whole.contains(verb)) =>
            {
                let quoted = whole
                    .split(['"', '\''])
                    .map(|piece| piece.trim_end_matches('\\'))
                    .filter(|piece| piece.contains('.') && !piece.contains(['\n', ' ', '(']));
                self.call.suspects.extend(
                    quoted
                        .take(MATCHES)
                        .map(|piece| self.call.folder.join(piece))
                        .filter(|file| file.is_file())
                        .collect::<Vec<_>>(),
                );
            }
            ("grep" | "rg" | "tail" | "awk", _) | ("git", Some("grep" | "diff" | "blame")) => {
                self.call.searches = true;
                self.call.glimpses.extend(existing());
            }
            _ => self.shown(node, &words, existing()),
        }
        self.call.changes.extend(written.into_iter().map(|file| (file, Edit::Unknown)));
        Ok(())
    }

    /// Notes what reaches the agent of the files that a command prints.
    fn shown(&mut self, node: Node, words: &[String], files: Vec<PathBuf>) {
        let statement = Self::statement(node);
        let is_saved = statement
            .named_children(&mut statement.walk())
            .any(|child| child.kind() == "file_redirect" && self.text[child.byte_range()].starts_with('>'));
        let is_hidden = is_saved || node.parent().is_some_and(|parent| parent.kind() == "command_substitution");
        let Some(own) = shown_lines(words).filter(|_| !is_hidden) else { return };
        let filter = statement
            .next_named_sibling()
            .filter(|_| statement.parent().is_some_and(|parent| parent.kind() == "pipeline"));
        let lines = match filter {
            None => Some(own),
            Some(filter) => shown_lines(&self.words(filter))
                .filter(|_| own == WHOLE && files.len() == 1 && filter.next_named_sibling().is_none()),
        };
        match lines {
            Some(lines) => self.call.reads.extend(files.into_iter().map(|file| (file, lines.clone()))),
            None => self.call.glimpses.extend(files),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_command_shows_what_it_reads_and_writes() -> Result<()> {
        let folder = tempfile::tempdir()?;
        std::fs::create_dir(folder.path().join("src"))?;
        ["a.py", "src/b c.py"].iter().try_for_each(|name| std::fs::write(folder.path().join(name), "x"))?;
        for (command, expected) in [
            ("cat a.py", "read a.py 0"),
            ("cd src && sed -n '10,20p' 'b c.py'", "read src/b c.py 9"),
            ("bash -lc \"nl -ba a.py | sed -n '5,9p'\"", "read a.py 4"),
            ("cat src/*.py 2>/dev/null | wc -l", "glimpse src/b c.py"),
            ("echo 'cat a.py > b.py' # rm a.py", ""),
            ("cat a.py > new.py", "write new.py Unknown"),
            ("ls && cat > new.py <<'END'\nx = '$y'\nEND\n", "write new.py Whole(\"x = '$y'\\n\")"),
            ("cat <<END > new.py\nx = 1\nEND", "write new.py Whole(\"x = 1\\n\")"),
            ("cat > new.py <<END\nx = $HOME\nEND", "write new.py Unknown"),
            ("sed -i.bak 's/a/b/' a.py; git mv a.py src", "write a.py Unknown, write src/a.py Unknown"),
            ("python3 - <<'END'\nopen('a.py', 'w').write('y')\nEND", "suspect a.py"),
            ("git ls-files | xargs perl -pi -e s/a/b/", "sweep"),
        ] {
            let mut call = Call { folder: folder.path().to_owned(), ..Call::default() };
            read(command, &mut call)?;
            let name = |file: &PathBuf| file.strip_prefix(folder.path()).ok().map(|name| name.display().to_string());
            let mut found: Vec<_> = call
                .reads
                .iter()
                .filter_map(|(file, lines)| Some(format!("read {} {}", name(file)?, lines.start)))
                .collect();
            found.extend(call.glimpses.iter().filter_map(|file| Some(format!("glimpse {}", name(file)?))));
            found
                .extend(call.changes.iter().filter_map(|(file, edit)| Some(format!("write {} {edit:?}", name(file)?))));
            found.extend(call.suspects.iter().filter_map(|file| Some(format!("suspect {}", name(file)?))));
            found.extend(call.is_sweeping.then(|| "sweep".to_owned()));
            assert_eq!(found.join(", "), expected, "{command}");
        }
        Ok(())
    }
}
