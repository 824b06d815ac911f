//! `doctor`: will it work here, with this token? It writes nothing.

use chrono::Utc;
use secrecy::ExposeSecret;

use super::connection::{self, GATE_RESERVE};
use super::source::Source;
use super::wanted::{Wanted, only_the_list};
use crate::doctor::{self, Check, Checkup, Id, Status, Token};
use crate::github::{self, Client, Plan, Select};
use crate::model::{Content, Failure, Problem, RepoName};

/// With `label`, it also looks at what the gate needs.
pub async fn run(source: &Source, label: Option<&str>) -> Checkup {
    let (client, token) = match sign_in(source).await {
        Ok(signed_in) => signed_in,
        Err(failure) => {
            return Checkup::new(vec![Check::new(Id::Token, None, Status::Fail, failure.message)]);
        }
    };
    let mut checks = token.checks(Utc::now());

    let (targets, failures) = source.targets.resolve(source.connection.endpoint().ok().as_ref(), None);
    let wanted = Wanted { select: Select::Nothing, ..Wanted::open(&only_the_list) };
    let plan = Plan { organizations: source.targets.organizations.clone(), ..source.plan(targets, &wanted) };
    let mut fetched = github::fetch(&client, &plan, None).await;
    fetched.problems.extend(failures.into_iter().map(Problem::from));
    let bare = fetched.repositories.iter().filter(|repository| repository.policy.content == Content::Missing);
    let bare: Vec<&RepoName> = bare.map(|repository| &repository.name).collect();
    let descriptions = bare.iter().copied().zip(github::doctor::descriptions(&client, &bare).await).collect();
    checks.extend(doctor::repository_checks(&fetched.repositories, &fetched.problems, &descriptions));

    let repos: Vec<&RepoName> = fetched.repositories.iter().map(|repository| &repository.name).collect();
    match github::doctor::probe(&client, &repos).await {
        Ok(Some((repo, probes))) => checks.extend(doctor::query_checks(&repo, &probes)),
        Ok(None) => checks.push(Check::new(
            Id::Queries,
            None,
            Status::Warn,
            "There is no pull request to try the queries on. Name a repository that has one.",
        )),
        Err(failure) => checks.push(Check::new(
            Id::Queries,
            None,
            Status::Fail,
            format!("The query Samples failed: {failure}"),
        )),
    }
    if let Some(label) = label {
        for (repository, setup) in
            fetched.repositories.iter().zip(github::doctor::gate_setups(&client, &repos, label).await)
        {
            match setup {
                Ok(setup) => checks.extend(doctor::gate_checks(repository, &setup, label, &token)),
                Err(failure) => {
                    checks.push(Check::new(Id::Label, Some(&repository.name), Status::Fail, failure.message))
                }
            }
        }
    }
    Checkup::new(checks)
}

async fn sign_in(source: &Source) -> Result<(Client, Token), Failure> {
    let (secret, origin) = connection::token(&source.connection.endpoint()?)?;
    let client = source.connection.client(GATE_RESERVE)?;
    let login = github::viewer(&client).await?;
    let headers = client.token_headers();
    let token = Token {
        origin,
        kind: Token::kind_of(secret.expose_secret()),
        login,
        scopes: headers.scopes,
        expiry: headers.expiry,
        points: client.points_left().map(|points| points.remaining),
        skew: client.clock_skew(),
    };
    Ok((client, token))
}
