//! The top of `pr-sweep --help`: the commands in groups, each with an example. clap can only list them flat.

use clap::builder::styling::Styles;

/// Each group's heading, and an example of each of its commands. An example begins with the command's name.
const GROUPS: [(&str, &[&str]); 5] = [
    (
        "See where pull requests stand",
        &["sweep acme/app", "board --org acme", "stats acme/app", "diff monday.json tuesday.json"],
    ),
    (
        "Give agents their work",
        &[
            "inbox Dev3 acme/app",
            "show acme/app#7",
            "dispatch acme/app --moves",
            "ledger show acme/app",
            "mcp --org acme",
        ],
    ),
    ("Merge safely", &["gate acme/app --label auto-merge"]),
    ("Set up", &["doctor acme/app", "init", "check"]),
    ("Read the documentation", &["explain unaddressed-finding", "schema report", "completions bash", "man"]),
];

const TEMPLATE: &str = "{about-with-newline}\n{usage-heading} {usage}\n\n{before-help}{all-args}{after-help}";

pub fn with_grouped_commands(command: clap::Command) -> clap::Command {
    let styles = Styles::default();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut groups = Vec::new();
    for (heading, examples) in GROUPS {
        let mut lines = vec![format!("{header}{heading}:{header:#}")];
        for example in examples {
            let name = example.split(' ').next().unwrap_or_default();
            let about = command.find_subcommand(name).and_then(clap::Command::get_about);
            lines.push(format!("  {literal}{name:<12}{literal:#} {}", about.cloned().unwrap_or_default()));
            lines.push(format!("{:15}$ pr-sweep {example}", ""));
        }
        groups.push(lines.join("\n"));
    }
    let name = command.get_bin_name().unwrap_or("pr-sweep");
    let usage = format!("{name} <COMMAND>\n       {name} [OPTIONS] [TARGET]...");
    command
        .mut_subcommands(|subcommand| subcommand.hide(true))
        .override_usage(usage)
        .before_help(groups.join("\n\n"))
        .help_template(TEMPLATE)
}

#[cfg(test)]
mod tests {
    use clap::CommandFactory;

    use super::*;
    use crate::cli::commands::Cli;

    #[test]
    fn every_command_is_in_one_group_with_an_example_that_parses_and_a_summary_that_fits() {
        let mut listed = Vec::new();
        for example in GROUPS.iter().flat_map(|(_, examples)| *examples) {
            let matches = Cli::command().try_get_matches_from(format!("pr-sweep {example}").split(' '));
            listed.push(matches.unwrap().subcommand_name().unwrap().to_owned());
        }
        let mut all = Vec::new();
        for command in Cli::command().get_subcommands() {
            assert!(command.get_about().unwrap().to_string().len() <= 65, "{command}");
            all.push(command.get_name().to_owned());
        }
        listed.sort();
        all.sort();
        assert_eq!(listed, all);
    }
}
