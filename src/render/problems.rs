//! Says problems with one cause once, since an outage can strike thousands of pull requests.

use indexmap::IndexMap;

use crate::model::{Failure, Problem, ProblemKind};

const MOST_PLACES: usize = 5;

/// One sentence for each cause, with the first few places where it struck in front.
pub fn by_cause(problems: &[Problem]) -> Vec<String> {
    let mut places_by_cause = IndexMap::<&Failure, Vec<String>>::new();
    for problem in problems {
        places_by_cause.entry(&problem.failure).or_default().extend(problem.place());
    }
    places_by_cause.into_iter().map(|(failure, places)| sentence(failure, &places)).collect()
}

fn sentence(failure: &Failure, places: &[String]) -> String {
    // Someone must finish by hand what a stopped run or a failed write left undone, so each place is named.
    let needs_a_hand = matches!(failure.kind, ProblemKind::Interrupted | ProblemKind::Write);
    match places.len() {
        0 => failure.to_string(),
        count if count <= MOST_PLACES || needs_a_hand => format!("{}: {failure}", places.join(", ")),
        count => format!("{} and {} more: {failure}", places[..MOST_PLACES].join(", "), count - MOST_PLACES),
    }
}
