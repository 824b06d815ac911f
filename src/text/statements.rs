//! Lines with a fixed meaning: `Ack:`, closing keywords, reverts and commit types.

use super::markdown::{Document, Line};
use super::{Pattern, compile};
use crate::model::{Link, Name, Number, RepoName};

/// What identifies a comment in its address, whichever tab or repository name it was copied from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct CommentRef(String);

impl CommentRef {
    pub fn of(link: &Link) -> Option<Self> {
        Self::all_in(link.as_str()).next()
    }

    fn all_in(text: &str) -> impl Iterator<Item = Self> {
        static ADDRESS: Pattern = Pattern::new(|| {
            compile(
                r"/(?:pull|issues)/([0-9]+)[0-9a-zA-Z/._?=&-]*#(?:discussion_)?((?:r|issuecomment-|pullrequestreview-|description-)[0-9]+)\b",
            )
        });
        ADDRESS.captures_iter(text).map(|found| Self(format!("{}#{}", &found[1], &found[2])))
    }
}

/// The comments that `Ack:` lines name.
pub fn acknowledged(document: &Document) -> Vec<CommentRef> {
    let mut found = Vec::new();
    for (line, value) in values(document, "ack") {
        found.extend(line.links.iter().chain([&value]).flat_map(|text| CommentRef::all_in(text)));
    }
    found
}

/// The bots whose review an `Ack: @login` line waives.
pub fn waived(document: &Document) -> Vec<Name> {
    let mut found = Vec::new();
    for (_, value) in values(document, "ack") {
        let logins =
            value.split([' ', ',']).filter(|word| !word.is_empty()).take_while(|word| word.starts_with('@'));
        found.extend(logins.map(|login| Name::new(login.trim_end_matches(['.', ':', ';']))));
    }
    found
}

/// A comment that is only an order for a bot.
#[derive(Debug, PartialEq)]
pub enum Command {
    /// Such as `/retest`.
    Slash,
    /// Such as `@dependabot rebase`. It is one only if that name is a bot's.
    To(Name),
}

/// One line of `/word` or a handle, and then at most three words. An order to stop a merge is meant for people too.
pub fn command(document: &Document) -> Option<Command> {
    static COMMAND: Pattern = Pattern::new(|| {
        compile(r"^(?:/[a-z][a-z0-9_-]*|@([a-z0-9_-]+(?:\[bot\])?)[,:]?)(?:\s+[!-~]+){0,3}$")
    });
    static STOP: Pattern =
        Pattern::new(|| compile(r"^/((hold|wait|block|stop|do-?not-?merge|dnm)\b|(lgtm|approve) cancel)"));
    let mut lines = document.lines.iter().filter(|line| !line.is_signature());
    let (Some(line), None) = (lines.next(), lines.next()) else { return None };
    let text = line.text().trim().to_lowercase();
    let found = COMMAND.captures(&text)?;
    if STOP.is_match(&text) && text != "/hold cancel" {
        return None;
    }
    Some(found.get(1).map_or(Command::Slash, |handle| Command::To(Name::new(handle.as_str()))))
}

/// Whether the prose has one of GitHub's closing keywords, such as `Fixes #12`.
pub fn closes_an_issue(document: &Document) -> bool {
    !super::references::fixed(document).is_empty()
}

/// The pull requests that a body says it reverts. `Reverts #N` is one in the same repository.
pub fn reverted(document: &Document) -> Vec<(Option<RepoName>, Number)> {
    static REVERTS: Pattern = Pattern::new(|| {
        compile(
            r"^reverts:?\s+([a-z0-9_.-]+/[a-z0-9_.-]+)?#([0-9]+)|\breverts\s+([a-z0-9_.-]+/[a-z0-9_.-]+)#([0-9]+)",
        )
    });
    let mut found = Vec::new();
    for line in prose(document) {
        for parts in REVERTS.captures_iter(&line) {
            let part = |a, b| parts.get(a).or(parts.get(b)).map_or("", |part| part.as_str());
            found.extend(part(2, 4).parse().ok().map(|number| (part(1, 3).parse().ok(), number)));
        }
    }
    found
}

/// The conventional-commit type that a title opens with.
pub fn commit_type(title: &str) -> Option<String> {
    static TYPE: Pattern = Pattern::new(|| {
        compile(r"^\s*(feat|fix|docs|test|refactor|perf|build|ci|chore)(\([^)]*\))?!?\s*[:：]")
    });
    Some(TYPE.captures(&title.to_lowercase())?[1].to_owned())
}

fn prose(document: &Document) -> impl Iterator<Item = String> {
    document.lines.iter().filter(|line| line.is_prose()).map(|line| line.prose().to_lowercase())
}

fn values<'a>(
    document: &'a Document,
    wanted: &'a str,
) -> impl DoubleEndedIterator<Item = (&'a Line, String)> {
    document
        .lines
        .iter()
        .filter_map(move |line| line.field().filter(|(key, _)| key == wanted).map(|(_, value)| (line, value)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_ack_names_exactly_one_comment() {
        let link = Link::try_from("https://github.com/a/b/pull/7#discussion_r12".to_owned()).unwrap();
        let acks =
            |text: &str| acknowledged(&Document::parse(text)).contains(&CommentRef::of(&link).unwrap());
        assert!(acks(&format!("Ack: {link}.")));
        assert!(acks(&format!("- **ack**: [this one]({link})")));
        assert!(acks("Ack: <https://github.com/a/b/pull/7/files#r12>"));
        assert!(!acks(&format!("Ack: {link}0")));
        assert!(!acks(&format!("> Ack: {link}")));
        assert!(!acks(&format!("Please write Ack: {link}")));
    }

    #[test]
    fn keywords_reverts_and_types() {
        let closes = |text| closes_an_issue(&Document::parse(text));
        assert!(
            closes("This fixes #12.")
                && closes("Closes: a/b#1")
                && closes("Resolves https://github.com/a/b/issues/3")
        );
        assert!(!closes("<!-- Fixes #12 -->") && !closes("Prefixes #12") && !closes("See #12"));
        let reverts = reverted(&Document::parse("Reverts Acme/App#7\n\nReverts #8\n\nIt never reverts #9"));
        assert_eq!(reverts, [("acme/app".parse().ok(), Number(7)), (None, Number(8))]);
        assert_eq!(commit_type("Fix(api)!: retry").as_deref(), Some("fix"));
        assert_eq!(commit_type("fixture: add"), None);
    }
}
