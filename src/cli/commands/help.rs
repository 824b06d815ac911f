//! The commands that print documentation: `explain`, `completions`, `man` and `schema`.

use clap::builder::PossibleValuesParser;
use clap_complete::Shell;

use crate::cli::args::Output;
use crate::cli::console::{Console, Exit};
use crate::dispatch::Dispatch;
use crate::gate::{Decision, Pass};
use crate::model::{Failure, ProblemKind};
use crate::orders::Orders;
use crate::policy::PolicyFile;
use crate::render::json;
use crate::render::output::{BoardOutput, ReportOutput};
use crate::render::views::Explanation;

const EXPLAIN_EXAMPLES: &str = "\
Examples:
  pr-sweep explain                 Every rule
  pr-sweep explain misaddressed    One rule, waiting value or reason
  pr-sweep explain waiting         Whose move it is, as one table
  pr-sweep explain blockers        What can keep a pull request from merging
  pr-sweep explain reasons         The gate's reasons";

/// Explain a rule, a blocker or another term in the output
#[derive(Debug, clap::Args)]
#[command(after_help = EXPLAIN_EXAMPLES)]
pub struct Explain {
    /// A term to explain, or one of the lists `rules`, `waiting`, `blockers` and `reasons` [default: rules]
    #[arg(value_parser = PossibleValuesParser::new(Explanation::topics()), hide_possible_values = true)]
    topic: Option<String>,
    #[command(flatten)]
    output: Output,
}

/// Print a shell's completion script
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  pr-sweep completions fish > ~/.config/fish/completions/pr-sweep.fish")]
pub struct Completions {
    shell: Shell,
}

/// Print the manual page
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  pr-sweep man > ~/.local/share/man/man1/pr-sweep.1")]
pub struct Man {}

/// Print the JSON Schema of the policy or of a command's output
#[derive(Debug, clap::Args)]
#[command(after_help = "Examples:\n  pr-sweep schema policy > .github/agent/review-policy.schema.json")]
pub struct Schema {
    #[arg(value_enum)]
    of: Subject,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
enum Subject {
    /// The policy file
    Policy,
    /// The output of `sweep --format json`
    Report,
    /// The output of `board --format json`
    Board,
    /// The output of `doctor --format json`
    Doctor,
    /// The output of `stats --format json`
    Stats,
    /// The output of `inbox` and `show` with `--format json`
    Orders,
    /// The output of `dispatch --format json`. One of its invitations is what `--exec` gets
    Dispatch,
    /// The output of `gate --format json` for one pull request
    Decision,
    /// The output of `gate --label LABEL --format json` for repositories
    Pass,
}

pub fn explain(args: &Explain, console: &Console) -> Result<Exit, Failure> {
    console.show(&Explanation::of(args.topic.as_deref()), args.output.format).map(|()| Exit::Success)
}

pub fn completions(
    args: &Completions,
    mut command: clap::Command,
    console: &Console,
) -> Result<Exit, Failure> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut command, "pr-sweep", &mut script);
    console.print(&String::from_utf8_lossy(&script)).map(|()| Exit::Success)
}

/// One page for everything, so that it needs no installer.
pub fn man(command: clap::Command, console: &Console) -> Result<Exit, Failure> {
    fn sections(command: &clap::Command, page: &mut String) -> std::io::Result<()> {
        for command in command.get_subcommands() {
            let (man, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
            man.render_synopsis_section(&mut text)?;
            man.render_description_section(&mut text)?;
            man.render_options_section(&mut text)?;
            let name = command.get_bin_name().unwrap_or_default().to_uppercase();
            *page += &format!(
                ".SH \"{name}\"\n{}{}",
                String::from_utf8_lossy(&text).replace("\n.SH", "\n.SS"),
                examples(command)
            );
            sections(command, page)?;
        }
        Ok(())
    }

    fn examples(command: &clap::Command) -> String {
        format!(
            ".PP\n.nf\n{}\n.fi\n",
            command.get_after_help().map(ToString::to_string).unwrap_or_default().replace('-', "\\-")
        )
    }
    let mut command = command.disable_help_subcommand(true);
    command.build();
    let write = || {
        let (man, mut text) = (clap_mangen::Man::new(command.clone()), Vec::new());
        man.render_title(&mut text)?;
        man.render_name_section(&mut text)?;
        man.render_description_section(&mut text)?;
        let mut page = String::from_utf8_lossy(&text).into_owned();
        sections(&command, &mut page).map(|()| page)
    };
    let page = write().map_err(|error| {
        Failure::new(ProblemKind::Output, format!("cannot make the manual page: {error}"))
    })?;
    console.print(&page).map(|()| Exit::Success)
}

pub fn schema(args: &Schema, console: &Console) -> Result<Exit, Failure> {
    let settings = schemars::generate::SchemaSettings::draft2020_12();
    let outputs = settings.clone().for_serialize().into_generator();
    let schema = match args.of {
        Subject::Policy => settings.into_generator().into_root_schema_for::<PolicyFile>(),
        Subject::Report => outputs.into_root_schema_for::<ReportOutput<'_>>(),
        Subject::Board => outputs.into_root_schema_for::<BoardOutput<'_>>(),
        Subject::Stats => outputs.into_root_schema_for::<crate::stats::Stats>(),
        Subject::Doctor => outputs.into_root_schema_for::<crate::doctor::Checkup>(),
        Subject::Orders => outputs.into_root_schema_for::<Orders>(),
        Subject::Dispatch => outputs.into_root_schema_for::<Dispatch>(),
        Subject::Decision => outputs.into_root_schema_for::<Decision>(),
        Subject::Pass => outputs.into_root_schema_for::<Pass>(),
    };
    console.print(&json::render(&schema)).map(|()| Exit::Success)
}
