//! Who has passed or failed the work.

use indexmap::IndexMap;

use super::comments::{ParsedComment, Place};
use super::people::People;
use crate::model::{Anchors, Conversation, Login, Name, Oid, ReviewState, Time, Verdict};
use crate::policy::Policy;
use crate::text::verdict::Word;

/// Which work a verdict judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Earlier,
    /// The same changes as now, before a rebase or a change of base.
    Rebased,
    Current,
}

#[derive(Clone)]
pub struct GivenVerdict<'a> {
    /// Its comment's index.
    pub index: usize,
    pub speaker: Option<&'a Name>,
    pub login: Option<&'a Login>,
    pub pass: bool,
    pub at: Time,
    pub work: Work,
    /// False for a pass that only takes back what its speaker raised.
    pub has_standing: bool,
}

#[derive(Default)]
pub struct Verdicts<'a> {
    /// Those that nothing has replaced, oldest first.
    pub in_force: Vec<GivenVerdict<'a>>,
    /// Every failure, replaced ones too, as an index of the comments.
    pub failures: Vec<usize>,
    /// Every pass, replaced ones too, oldest first.
    pub passes: Vec<GivenVerdict<'a>>,
    /// Why a verdict that its speaker meant does not count.
    pub notes: Vec<String>,
}

/// Nobody can replace a verdict by signing another's name, and two deleted accounts are never one.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Voice<'a> {
    Known { speaker: &'a Name, login: &'a Login },
    Deleted(usize),
}

pub fn read<'a>(
    comments: &[ParsedComment<'a>],
    conversation: &Conversation,
    people: &People<'_>,
    policy: &Policy,
) -> Verdicts<'a> {
    let mut in_order: Vec<(usize, &ParsedComment<'a>)> = comments.iter().enumerate().collect();
    in_order.sort_by_key(|(_, said)| said.dated());
    let mut latest = IndexMap::<Voice<'a>, GivenVerdict<'a>>::new();
    let mut doubts = IndexMap::<Voice<'a>, (&ParsedComment<'a>, String)>::new();
    let (mut failures, mut passes) = (Vec::new(), Vec::new());
    let base_changed_at = conversation.base_changed_at();
    for (index, said) in in_order {
        let (speaker, login) = (said.speaker(), said.comment.login());
        let voice = speaker
            .zip(login)
            .map_or(Voice::Deleted(index), |(speaker, login)| Voice::Known { speaker, login });
        let dismissed = matches!(said.place, Place::Review(ReviewState::Dismissed));
        let Some(word) = word(said).or(dismissed.then_some(&Word::Pass)) else { continue };
        let work = work(said, word, conversation);
        let replaces = latest.get(&voice).is_none_or(|earlier| work >= earlier.work);
        let given = |pass, has_standing| GivenVerdict {
            index,
            speaker,
            login,
            pass,
            at: said.dated(),
            work,
            has_standing,
        };

        if dismissed {
            if replaces {
                latest.swap_remove(&voice);
            }
            doubts.swap_remove(&voice);
            continue;
        }
        // Nobody can tell which agent behind a login had second thoughts, so none of its passes stands.
        if *word != Word::Pass && said.signed.is_none() && login.is_some() {
            latest.retain(|other, earlier| *other == voice || !earlier.pass || earlier.login != login);
        }

        let mut doubt = None;
        match word {
            Word::Other(text) => {
                if latest.get(&voice).is_some_and(|earlier| earlier.pass) {
                    latest.swap_remove(&voice);
                }
                doubt = Some(format!("\"{text}\" is neither a plain PASS nor a FAIL"));
            }
            Word::Fail if may_fail(said, people, policy) => {
                failures.push(index);
                if replaces {
                    latest.insert(voice, given(false, true));
                }
            }
            Word::Fail => {
                doubt = Some(
                    "its speaker is not on the roster; a review that requests changes would count".into(),
                )
            }
            Word::Pass if said.comment.altered => doubt = Some("someone else edited the comment last".into()),
            Word::Pass => {
                let objection = objection_to_pass(said, people);
                let mut pass = given(true, objection.is_none());
                let mut staleness = (work != Work::Current).then_some("it is on an earlier commit");
                if work == Work::Current && base_changed_at >= Some(pass.at) {
                    pass.work = Work::Rebased;
                    staleness = Some("the base was changed after it");
                }
                passes.push(pass.clone());
                if replaces {
                    latest.insert(voice, pass);
                }
                doubt = objection.or(staleness).map(str::to_owned);
            }
        }
        match doubt.filter(|_| said.is_by_person_or_member() && said.dated() > conversation.authored_at()) {
            Some(doubt) => drop(doubts.insert(voice, (said, doubt))),
            None => drop(doubts.swap_remove(&voice)),
        }
    }
    let mut in_force: Vec<GivenVerdict<'a>> = latest.into_values().collect();
    in_force.sort_by_key(|given| (given.at, given.index));
    let note = |(said, doubt): (&ParsedComment<'_>, String)| {
        format!(
            "the verdict of {} does not count: {doubt}",
            said.speaker().map_or("a deleted account", Name::as_str)
        )
    };
    Verdicts { in_force, failures, passes, notes: doubts.into_values().map(note).collect() }
}

fn word<'s>(said: &'s ParsedComment<'_>) -> Option<&'s Word> {
    let stated = said.verdict.as_ref().map(|stated| &stated.word);
    match said.place {
        Place::Review(ReviewState::ChangesRequested) => Some(&Word::Fail),
        // A bot's own words for a clean review, such as CLEAN, take nothing from its approval.
        Place::Review(ReviewState::Approved) if said.bot.is_some() && stated != Some(&Word::Fail) => {
            Some(&Word::Pass)
        }
        Place::Review(ReviewState::Approved) => stated.or(Some(&Word::Pass)),
        _ => stated,
    }
}

fn work(said: &ParsedComment<'_>, word: &Word, conversation: &Conversation) -> Work {
    let named: &[Oid] = said.verdict.as_ref().map_or(&said.named_commits, |stated| &stated.commits);
    let judges = |anchors: &Anchors, is_in_time: bool| {
        let is_on_commit = said.comment.commit.as_ref().map(|commit| anchors.is_current(commit));
        if *word == Word::Fail {
            (is_in_time || is_on_commit == Some(true))
                && (named.is_empty() || named.iter().any(|oid| anchors.is_current(oid)))
        } else {
            // GitHub can move an approval's commit forward, so its date must agree.
            let is_review = matches!(said.place, Place::Review(_));
            is_in_time
                && is_on_commit.unwrap_or(!is_review)
                && named.iter().all(|oid| anchors.is_current(oid))
        }
    };
    if judges(&conversation.anchors, said.dated() > conversation.authored_at()) {
        Work::Current
    } else if conversation
        .rebased
        .iter()
        .any(|old| judges(&old.anchors, said.dated() > old.anchors.authored.at))
    {
        Work::Rebased
    } else {
        Work::Earlier
    }
}

fn may_fail(said: &ParsedComment<'_>, people: &People<'_>, policy: &Policy) -> bool {
    matches!(said.place, Place::Review(ReviewState::ChangesRequested))
        || said.bot.is_some()
        || people.believes_signature(said)
        || said
            .speaker()
            .is_some_and(|speaker| policy.roster.contains(speaker) || people.has_standing(speaker))
}

fn objection_to_pass(said: &ParsedComment<'_>, people: &People<'_>) -> Option<&'static str> {
    match said.signed {
        Some(_) if people.believes_signature(said) => None,
        Some(_) => Some("it is signed from a login that is neither the author's nor on the roster"),
        None if people.speaks_with_standing(said) || said.bot.is_some() => None,
        None if people.believes_signature(said) => {
            Some("it comes from the author's login, with no Written-by: line")
        }
        None => Some("they are not on the roster, were not asked to review, and cannot push"),
    }
}

impl Verdicts<'_> {
    /// Each speaker's verdict on the current work. Where two logins spoke for one, a failure wins.
    pub fn current(&self, policy: &Policy) -> Vec<Verdict> {
        let mut by_speaker = IndexMap::<&Name, Verdict>::new();
        // A rebase answers no failure, though it does need a new pass.
        let counts = |given: &&GivenVerdict<'_>| {
            given.work == Work::Current || (given.work == Work::Rebased && !given.pass)
        };
        for given in self.in_force.iter().filter(|given| given.has_standing).filter(counts) {
            if let Some(speaker) =
                given.speaker.filter(|speaker| by_speaker.get(speaker).is_none_or(|earlier| earlier.pass))
            {
                by_speaker
                    .insert(speaker, Verdict { by: policy.spelled(speaker), pass: given.pass, at: given.at });
            }
        }
        by_speaker.into_values().collect()
    }
}
