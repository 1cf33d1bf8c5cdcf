//! `nexus --help`, with the commands grouped by job. Clap itself can only print one list.

use clap::Command;

const GROUPS: [(&str, &[&str]); 7] = [
    ("Get started", &["demo", "doctor", "completions"]),
    ("Verify answers", &["verify", "claims"]),
    ("Guard a repository", &["init", "status", "check", "plan", "ui", "login", "logout", "scan", "mcp", "hook"]),
    ("Sign tool calls", &["proxy", "policy", "approval", "tool", "credential", "provenance"]),
    ("Run a network of agents", &["serve", "ask", "agent", "wallet", "review", "peer"]),
    ("Read and prove the evidence", &["report", "log", "pack", "anchor", "otlp"]),
    ("Manage projects and access", &["project", "member", "token", "key", "backup", "restore"]),
];

pub fn with_groups(nexus: Command) -> Command {
    let heading_style = *nexus.get_styles().get_header();
    let name_style = *nexus.get_styles().get_literal();
    let width = nexus.get_subcommands().map(|command| command.get_name().len()).max().unwrap_or_default();

    let mut template = "{about-with-newline}\n{usage-heading} {usage}\n\n".to_owned();
    for (heading, names) in GROUPS {
        template += &format!("{heading_style}{heading}:{heading_style:#}\n");
        for name in names {
            let about = nexus.find_subcommand(name).and_then(Command::get_about).cloned().unwrap_or_default();
            template += &format!("  {name_style}{name:width$}{name_style:#}  {about}\n");
        }
        template += "\n";
    }
    template += &format!("{heading_style}Options:{heading_style:#}\n{{options}}{{after-help}}");
    nexus.help_template(template)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;

    #[test]
    fn each_command_is_in_one_group() {
        let nexus = crate::Cli::command();
        let mut commands: Vec<_> = nexus.get_subcommands().map(Command::get_name).collect();
        let mut grouped: Vec<_> = GROUPS.iter().flat_map(|(_, names)| names.iter().copied()).collect();
        commands.sort_unstable();
        grouped.sort_unstable();
        assert_eq!(grouped, commands);
    }
}
