//! Sends every read query once, about real objects, to see whether GitHub answers as pr-sweep assumes.

use futures_util::future::{join, join_all};
use graphql_parser::query::{Selection, Type, TypeCondition};
use serde_json::{Map, Value, json};

use super::{permissions, requirements};
use crate::github::paging::{left_out, present};
use crate::github::wire::{Batcher, Client, Declared, Lane, Load, Operation, Query};
use crate::model::{
    Failure, GateSetup, Login, Probes, ProblemKind, QueryFault, Readable, RepoName, SourceFile,
};
use crate::text::markdown::Document;
use crate::text::references;

operations!("graphql/doctor.graphql": Samples, Descriptions, SampleParts, GateSettings);

/// The real objects that the queries are asked about.
struct Sample<'a> {
    repo: &'a RepoName,
    pull: samples::SamplesRepositoryPullRequestsNodes,
    /// An author who is no bot, since GitHub has no role for a bot.
    person: Option<Login>,
    issue: Option<u32>,
    review: Option<String>,
    thread: Option<String>,
    check: Option<String>,
}

/// Tries the queries on the first of `repos` that has a pull request. `None` if none has.
pub async fn probe(client: &Client, repos: &[&RepoName]) -> Result<Option<(RepoName, Probes)>, Failure> {
    let batcher = &Batcher::new(client);
    let work = async {
        for repo in repos {
            if let Some(sample) = Sample::find(batcher, repo).await? {
                return Ok(Some(((*repo).clone(), sample.probe(batcher).await)));
            }
        }
        Ok(None)
    };
    batcher.run(work).await
}

/// The descriptions of each repository's latest pull requests.
pub async fn descriptions(client: &Client, repos: &[&RepoName]) -> Vec<Result<Vec<String>, Failure>> {
    let batcher = &Batcher::new(client);
    let read = async |repo: &&RepoName| {
        let variables =
            descriptions::Variables { owner: repo.owner().to_string(), name: repo.name().to_string() };
        let data = batcher.ask::<Descriptions>(variables, Load::detail(250, 1)).await?.whole()?;
        let pulls = present(data.repository.ok_or_else(left_out)?.described.nodes)?;
        Ok(pulls.into_iter().map(|pull| pull.body).collect())
    };
    batcher.run(join_all(repos.iter().map(read))).await
}

pub async fn gate_setups(
    client: &Client,
    repos: &[&RepoName],
    label: &str,
) -> Vec<Result<GateSetup, Failure>> {
    let batcher = &Batcher::new(client);
    batcher.run(join_all(repos.iter().map(|repo| gate_setup(batcher, repo, label)))).await
}

async fn gate_setup(batcher: &Batcher<'_>, repo: &RepoName, label: &str) -> Result<GateSetup, Failure> {
    use gate_settings::RepositoryPermission as Role;
    let variables = gate_settings::Variables {
        owner: repo.owner().to_string(),
        name: repo.name().to_string(),
        label: label.to_owned(),
    };
    let data = batcher.ask::<GateSettings>(variables, Load::detail(20, 0)).await?.whole()?;
    let settings = data.repository.ok_or_else(left_out)?;
    let base_rules = match &settings.gated_branch {
        Some(branch) => requirements::of_branch(batcher, repo, &branch.name).await?,
        None => Default::default(),
    };
    Ok(GateSetup {
        has_label: settings.label.is_some(),
        allows_auto_merge: settings.auto_merge_allowed,
        base_rules,
        role_may_merge: settings
            .viewer_permission
            .map(|role| matches!(role, Role::ADMIN | Role::MAINTAIN | Role::WRITE)),
    })
}

impl<'a> Sample<'a> {
    async fn find(batcher: &Batcher<'_>, repo: &'a RepoName) -> Result<Option<Self>, Failure> {
        use sample_parts::SamplePartsNodeOnPullRequestSampleChecksContextsNodes as Check;
        let variables = samples::Variables { owner: repo.owner().to_string(), name: repo.name().to_string() };
        let data = batcher.ask::<Samples>(variables, Load::detail(100, 1)).await?.whole()?;
        let pulls = present(data.repository.ok_or_else(left_out)?.pull_requests.nodes)?;
        let fixed = pulls.iter().flat_map(|pull| references::fixed(&Document::parse(&pull.body)));
        let issue = fixed.filter(|issue| issue.repo.is_none()).map(|issue| issue.number.0).next();

        let mut authors = pulls.iter().filter_map(|pull| {
            actor!(pull.author.as_ref(), samples::SamplesRepositoryPullRequestsNodesAuthorOn)
        });
        let person = authors.find(|author| !author.bot).map(|author| author.login);

        let asked = pulls.iter().map(|pull| {
            batcher.ask::<SampleParts>(sample_parts::Variables { id: pull.id.clone() }, Load::detail(60, 3))
        });
        let answers = join_all(asked).await;
        let Some(pull) = pulls.into_iter().next() else { return Ok(None) };
        let mut sample = Self { repo, pull, person, issue, review: None, thread: None, check: None };
        // A part that cannot be read is reported when its own query is tried.
        for answer in answers.into_iter().flatten() {
            let Some(sample_parts::SamplePartsNode::PullRequest(parts)) = answer.data.node else { continue };
            let reviews =
                parts.sample_reviews.and_then(|reviews| reviews.nodes).into_iter().flatten().flatten();
            sample.review = sample.review.or(reviews.map(|review| review.id).next());
            sample.thread = sample.thread.or(parts
                .sample_threads
                .nodes
                .into_iter()
                .flatten()
                .flatten()
                .map(|thread| thread.id)
                .next());
            let mut checks =
                parts.sample_checks.and_then(|rollup| rollup.contexts.nodes).into_iter().flatten().flatten();
            sample.check = sample
                .check
                .or(checks.find_map(|check| node!(Some(check), Check::CheckRun).ok()).map(|run| run.id));
        }
        Ok(Some(sample))
    }

    async fn probe(&self, batcher: &Batcher<'_>) -> Probes {
        let queries = Declared::queries();
        let (faults, role) = join(
            join_all(queries.iter().map(|declared| self.try_query(batcher, declared))),
            self.try_role(batcher),
        )
        .await;
        let samples = [
            ("review", self.review.is_some()),
            ("review thread", self.thread.is_some()),
            ("check run", self.check.is_some()),
            ("linked issue", self.issue.is_some()),
            ("human author", self.person.is_some()),
        ];
        Probes {
            sent: queries.len(),
            faults: faults.into_iter().flatten().chain(role).collect(),
            without_sample: samples
                .into_iter()
                .filter(|(_, is_there)| !is_there)
                .map(|(what, _)| what)
                .collect(),
        }
    }

    async fn try_query(&self, batcher: &Batcher<'_>, declared: &Declared) -> Vec<QueryFault> {
        let fault = |(failure, field)| QueryFault { query: declared.name, field, failure };
        let operation = declared.operation();
        let variables = match self.variables(&operation) {
            Ok(variables) => variables,
            Err(failure) => return vec![fault((failure, String::new()))],
        };
        // A token without read:org is refused every query that shares a request with one about a team.
        let lane = if declared.name.starts_with("Team") { Lane::Refusable } else { Lane::Detail };
        match batcher
            .ask_with(Query { operation, variables }, Load { lane, ..Load::detail(40, 2) }, declared.decode)
            .await
        {
            // Some queries are asked about a team or an issue that may well not exist.
            Ok(answer) => answer
                .errors
                .each()
                .filter(|(failure, _)| failure.kind != ProblemKind::NotFound)
                .map(fault)
                .collect(),
            Err(failure) => vec![fault((failure, String::new()))],
        }
    }

    /// A commenter's role is read through REST.
    async fn try_role(&self, batcher: &Batcher<'_>) -> Option<QueryFault> {
        let failure = match permissions::is_collaborator(batcher, self.repo, self.person.as_ref()?).await {
            Ok(Readable::Known(_)) => return None,
            Ok(_) => Failure::new(ProblemKind::Forbidden, "not permitted"),
            Err(failure) => failure,
        };
        Some(QueryFault { query: "Collaborator", field: String::new(), failure })
    }

    /// A variable's name says what it is for, in every query.
    fn variables(&self, operation: &Operation) -> Result<Map<String, Value>, Failure> {
        let (pull, mut variables) = (&self.pull, Map::new());
        let id = self.id_for(operation);
        for variable in &operation.definition.variable_definitions {
            // A page needs a size, even where the query makes it optional.
            let is_page_size = variable.name == "first";
            let is_required = matches!(variable.var_type, Type::NonNullType(_));
            if !is_required && !is_page_size {
                continue;
            }
            let value = match variable.name.as_str() {
                "first" | "last" => json!(3),
                "owner" | "login" | "organization" => json!(self.repo.owner()),
                "name" | "label" | "slug" => json!(self.repo.name()),
                "id" => json!(id.unwrap_or(&pull.id)),
                "ids" | "threads" => json!([id.unwrap_or(&pull.id)]),
                "number" if operation.keys.iter().any(|key| key == "issueOrPullRequest") => {
                    json!(self.issue.map_or(pull.number, i64::from))
                }
                "number" => json!(pull.number),
                "oid" | "commit" => json!(pull.head_ref_oid),
                "old" | "new" => json!(format!("{}:{}", pull.head_ref_oid, SourceFile::POLICY)),
                "base" | "branch" => json!(pull.base_ref_name),
                "ref" => json!(format!("refs/heads/{}", pull.base_ref_name)),
                "state" => json!("OPEN"),
                "field" => json!("CREATED_AT"),
                "direction" => json!("ASC"),
                "types" => json!([
                    "READY_FOR_REVIEW_EVENT",
                    "REVIEW_REQUESTED_EVENT",
                    "HEAD_REF_FORCE_PUSHED_EVENT",
                    "LABELED_EVENT"
                ]),
                other => {
                    return Err(Failure::new(
                        ProblemKind::BadReply,
                        format!("pr-sweep has no sample for ${other}; report this"),
                    ));
                }
            };
            variables.insert(variable.name.clone(), value);
        }
        Ok(variables)
    }

    /// The id of an object of the type that the query expects.
    fn id_for(&self, operation: &Operation) -> Option<&String> {
        let expected = operation.root.selection_set.items.iter().find_map(|selection| match selection {
            Selection::InlineFragment(inline) => inline.type_condition.as_ref(),
            _ => None,
        });
        let TypeCondition::On(kind) = expected?;
        match kind.as_str() {
            "PullRequestReview" => self.review.as_ref(),
            "PullRequestReviewThread" => self.thread.as_ref(),
            "CheckRun" => self.check.as_ref(),
            _ => Some(&self.pull.id),
        }
    }
}
