//! Why a check is red.

use crate::github::wire::{Batcher, Load};
use crate::model::{Annotation, CheckFailure as Failed, Failure, NodeId};

operations!("graphql/failures.graphql": CheckFailure);

pub async fn of_check(batcher: &Batcher<'_>, check: &NodeId, name: &str) -> Result<Failed, Failure> {
    use CheckConclusionState as Conclusion;
    use check_failure::CheckAnnotationLevel as Level;
    let variables = check_failure::Variables { id: check.0.clone(), name: name.to_owned() };
    let mut answer = batcher.ask::<CheckFailure>(variables, Load::detail(60, 3)).await?;
    answer.errors.allow_forbidden("steps");
    let run = node!(answer.whole()?.node, check_failure::CheckFailureNode::CheckRun)?;

    let mut steps = run.steps.and_then(|steps| steps.nodes).into_iter().flatten().flatten();
    let failed_step =
        steps.find(|step| matches!(step.conclusion, Some(Conclusion::Failure | Conclusion::TimedOut)));
    let mut annotations = Vec::new();
    for note in run.annotations.and_then(|notes| notes.nodes).into_iter().flatten().flatten() {
        if matches!(note.annotation_level, Some(Level::FAILURE)) {
            annotations.push(Annotation {
                path: note.path,
                line: note.location.start.line,
                message: note.message,
            });
        }
    }
    let attempts = run.check_suite.check_runs.and_then(|runs| runs.total_count.try_into().ok());
    Ok(Failed { summary: run.summary, step: failed_step.map(|step| step.name), annotations, attempts })
}
