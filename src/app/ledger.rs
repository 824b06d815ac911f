//! `ledger build` and `ledger show`.

use std::path::Path;

use super::source::Source;
use super::wanted::{Wanted, by_assessment, only_the_list};
use crate::dispatch;
use crate::github::Select;
use crate::model::{Fact, Failure, Needs, Period, Problem, ProblemKind, SourceFile};
use crate::policy::{Policy, Routing};
use crate::store::files;
use crate::trust::{Ledger, Standing, Trust};

pub struct Built {
    pub ledger: Ledger,
    /// How many merged pull requests it was made from.
    pub pulls: usize,
}

pub struct Levels {
    pub levels: Vec<Standing>,
    pub notes: Vec<String>,
}

fn failure(message: impl Into<String>) -> Failure {
    Failure::new(ProblemKind::Ledger, message)
}

/// Makes a ledger from the last `days`, and writes it to `output` if there is one.
pub async fn build(source: &Source, days: u32, output: Option<&Path>) -> Result<Built, Vec<Problem>> {
    // Only a ledger that this release understands is ever replaced.
    if let Some(path) = output.filter(|path| files::has_content(path)) {
        Ledger::read(&files::source_file(path)).map_err(|failure| vec![failure.into()])?;
    }
    let needs = by_assessment(|assessment| who_and_what(assessment.context.policy));
    let wanted = Wanted {
        select: Select::MergedIn(Period { days, until: None }),
        all_or_nothing: true,
        ..Wanted::open(&needs)
    };
    let merged = source.load(wanted).await.snapshot;
    let ledger = dispatch::earn(&merged).map_err(|mut problems| {
        problems.push(
            failure("no ledger was made, since one from an incomplete read would demote people").into(),
        );
        problems
    })?;
    if let Some(path) = output {
        files::write_json(path, &ledger, SourceFile::MAX_BYTES)
            .map_err(|cause| vec![failure(format!("{}: {cause}", path.display())).into()])?;
    }
    Ok(Built { ledger, pulls: merged.pulls().count() })
}

/// Credit needs the names on a pull request and its task type, and nothing that was said.
fn who_and_what(policy: &Policy) -> Needs {
    let mut needs = Needs::new();
    if !policy.task_types.is_empty() {
        needs.insert(Fact::Labels);
    }
    if policy.routing == Routing::Github {
        needs.extend([Fact::Requests, Fact::ReviewedBy]);
    }
    needs
}

pub async fn show(source: &Source) -> Result<Levels, Failure> {
    let are_both_local = source.policy.is_some() && source.ledger.is_some() && source.targets.is_empty();
    let (policy, ledger) =
        match are_both_local.then(|| source.policy_file().zip(source.ledger_file())).flatten() {
            Some((mut policy, ledger)) => {
                source.connection.add_parent_policy(&mut policy).await;
                (policy, ledger)
            }
            None => files_of(source).await?,
        };
    let (policy, ledger) = (Policy::read(&policy)?, Ledger::read(&ledger)?);
    // Without a roster there are no levels to show, and the routing note says why.
    let mut notes: Vec<String> = policy.routing_note.iter().chain(&policy.notes).cloned().collect();
    if ledger.is_none() {
        notes.push(format!("there is no {}; `pr-sweep ledger build` makes one", SourceFile::LEDGER));
    }
    Ok(Levels { levels: Trust { policy: &policy, ledger: ledger.as_ref() }.standings(), notes })
}

/// The policy and ledger of the one repository in `source`.
async fn files_of(source: &Source) -> Result<(SourceFile, SourceFile), Failure> {
    let snapshot =
        source.load(Wanted { select: Select::Nothing, ..Wanted::open(&only_the_list) }).await.snapshot;
    match (&snapshot.repositories[..], snapshot.problems.first()) {
        ([repository], _) => Ok((repository.policy.clone(), repository.ledger.clone())),
        ([], Some(problem)) => Err(failure(problem.to_string())),
        _ => Err(failure("levels can be shown for only one repository at a time; name it as OWNER/REPO")),
    }
}
