//! Who has passed or failed the work.

use indexmap::IndexMap;

use super::comments::{ParsedComment, Place};
use super::people::People;
use super::work::CurrentWork;
use crate::model::{Anchors, Conversation, Login, Name, Oid, ReviewState, Time, Verdict};
use crate::policy::Policy;
use crate::text::verdict::Word;

/// Which work a verdict judged.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Work {
    Earlier,
    /// Much the same changes as now, before a change of base or a rebase that could not be compared whole.
    Similar,
    Current,
}

#[derive(Clone)]
pub struct GivenVerdict<'a> {
    /// Its comment's index. Merging by hand is a pass with no comment.
    pub index: Option<usize>,
    pub speaker: Option<&'a Name>,
    pub login: Option<&'a Login>,
    pub pass: bool,
    pub at: Time,
    pub work: Work,
    /// False for a pass that only takes back what its speaker raised.
    pub has_standing: bool,
    /// The commits that it names or was made on.
    pub commits: Vec<Oid>,
    pub is_by_person_or_member: bool,
    /// Whether it is by a person or a member who is no owner.
    pub is_second_party: bool,
    pub is_persons: bool,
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

/// Who gave a verdict. It includes the login, so that nobody can replace a verdict by signing another's name.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reviewer<'a> {
    Known {
        speaker: &'a Name,
        login: &'a Login,
    },
    /// Holds the comment's index, because two deleted accounts cannot be told to be the same.
    Deleted(usize),
    /// The person who merged it by hand, whose earlier pass stands beside that.
    Merger,
}

/// `merge` says who merged it by hand, and when.
pub fn read<'a>(
    comments: &[ParsedComment<'a>],
    conversation: &Conversation,
    current: CurrentWork<'_>,
    merge: Option<(&'a Login, Time)>,
    people: &People<'_>,
    policy: &Policy,
) -> Verdicts<'a> {
    let mut in_order: Vec<(usize, &ParsedComment<'a>)> = comments.iter().enumerate().collect();
    in_order.sort_by_key(|(_, parsed)| parsed.dated());
    let mut reader = Reader {
        conversation,
        people,
        policy,
        current,
        arrived_at: current.arrived_at(),
        base_changed_at: conversation.base_changed_at(),
        latest: IndexMap::new(),
        notes: IndexMap::new(),
        failures: Vec::new(),
        passes: Vec::new(),
    };
    for (index, parsed) in in_order {
        reader.add(index, parsed);
    }
    if let Some((login, at)) = merge {
        reader.add_merge(login, at);
    }
    let Reader { latest, notes, failures, passes, .. } = reader;
    let mut in_force: Vec<GivenVerdict<'a>> = latest.into_values().collect();
    in_force.sort_by_key(|verdict| (verdict.at, verdict.index));
    Verdicts { in_force, failures, passes, notes: notes.into_values().collect() }
}

/// Follows each reviewer's verdict through the comments, oldest first.
struct Reader<'r, 'a> {
    conversation: &'r Conversation,
    people: &'r People<'r>,
    policy: &'r Policy,
    current: CurrentWork<'r>,
    arrived_at: Time,
    base_changed_at: Option<Time>,
    latest: IndexMap<Reviewer<'a>, GivenVerdict<'a>>,
    /// Why a reviewer's newest verdict does not count.
    notes: IndexMap<Reviewer<'a>, String>,
    failures: Vec<usize>,
    passes: Vec<GivenVerdict<'a>>,
}

impl<'a> Reader<'_, 'a> {
    fn add(&mut self, index: usize, parsed: &ParsedComment<'a>) {
        let is_dismissed = matches!(parsed.place, Place::Review(ReviewState::Dismissed));
        // GitHub does not say what a dismissed review was, so it is dated as a pass would be.
        let Some(word) = word(parsed).or(is_dismissed.then_some(&Word::Pass)) else { return };
        let (speaker, login) = (parsed.speaker(), parsed.comment.login());
        let reviewer = match (speaker, login) {
            (Some(speaker), Some(login)) => Reviewer::Known { speaker, login },
            _ => Reviewer::Deleted(index),
        };
        let work = self.work(parsed, word);
        let replaces_earlier = self.latest.get(&reviewer).is_none_or(|earlier| work >= earlier.work);
        if is_dismissed {
            if replaces_earlier {
                self.latest.swap_remove(&reviewer);
            }
            self.notes.swap_remove(&reviewer);
            return;
        }
        // Nobody can tell which agent behind a login had second thoughts, so none of its passes stands.
        if *word != Word::Pass && parsed.signed.is_none() && login.is_some() {
            self.latest
                .retain(|other, earlier| *other == reviewer || !earlier.pass || earlier.login != login);
        }

        let verdict = GivenVerdict {
            index: Some(index),
            speaker,
            login,
            pass: false,
            at: parsed.dated(),
            work,
            has_standing: true,
            commits: named_commits(parsed).iter().chain(&parsed.comment.commit).cloned().collect(),
            is_by_person_or_member: parsed.is_by_person_or_member(),
            is_second_party: parsed.is_by_person_or_member() && !self.people.is_owner(parsed),
            is_persons: self.people.is_persons(parsed),
        };
        let (accepted, objection) = match word {
            Word::Pass => self.weigh_pass(parsed, verdict),
            Word::Fail if may_fail(parsed, self.people, self.policy) => {
                self.failures.push(index);
                (Some(verdict), None)
            }
            Word::Fail => {
                let why = "its speaker is not on the roster; a review that requests changes would count";
                (None, Some(why.into()))
            }
            Word::Other(text) => {
                if self.latest.get(&reviewer).is_some_and(|earlier| earlier.pass) {
                    self.latest.swap_remove(&reviewer);
                }
                (None, Some(format!("\"{text}\" is neither a plain PASS nor a FAIL")))
            }
        };
        if replaces_earlier && let Some(accepted) = accepted {
            self.latest.insert(reviewer, accepted);
        }
        self.note(reviewer, parsed, objection);
    }

    fn add_merge(&mut self, login: &'a Login, at: Time) {
        let pass = GivenVerdict {
            index: None,
            speaker: Some(login),
            login: Some(login),
            pass: true,
            at,
            work: Work::Current,
            has_standing: true,
            commits: Vec::new(),
            is_by_person_or_member: true,
            is_second_party: !self.people.owners.contains(login.name()),
            is_persons: true,
        };
        self.passes.push(pass.clone());
        self.latest.retain(|reviewer, earlier| {
            earlier.pass || *reviewer != Reviewer::Known { speaker: login, login }
        });
        self.latest.insert(Reviewer::Merger, pass);
    }

    fn work(&self, parsed: &ParsedComment<'_>, word: &Word) -> Work {
        let (conversation, named, at) = (self.conversation, named_commits(parsed), parsed.dated());
        let is_review = matches!(parsed.place, Place::Review(_));
        let judges = |anchors: &Anchors| {
            let is_newest = *anchors == conversation.anchors;
            let is_in_time = at > if is_newest { conversation.authored_at() } else { anchors.authored.at };
            let is_on_commit = parsed.comment.commit.as_ref().map(|commit| anchors.is_current(commit));
            if *word == Word::Fail {
                (is_in_time || is_on_commit == Some(true))
                    && (named.is_empty() || named.iter().any(|oid| anchors.is_current(oid)))
            } else {
                // GitHub can move an approval's commit forward, so its date must agree.
                is_in_time
                    && is_on_commit.unwrap_or(!is_review)
                    && named.iter().all(|oid| anchors.is_current(oid))
            }
        };
        // Nothing but its time ties a plain comment to a commit.
        let came_before_the_push =
            !is_review && parsed.comment.commit.is_none() && named.is_empty() && at <= self.arrived_at;
        if !came_before_the_push && self.current.versions().any(judges) {
            Work::Current
        } else if conversation.rebased.iter().skip_while(|old| old.proven).any(|old| judges(&old.anchors)) {
            Work::Similar
        } else {
            Work::Earlier
        }
    }

    /// Returns the pass as it is recorded, if it is, and why it does not pass the current work, if it does not.
    fn weigh_pass(
        &mut self,
        parsed: &ParsedComment<'a>,
        verdict: GivenVerdict<'a>,
    ) -> (Option<GivenVerdict<'a>>, Option<String>) {
        if parsed.comment.altered {
            return (None, Some("someone else edited the comment last".into()));
        }
        let objection = objection_to_pass(parsed, self.people);
        let mut pass = GivenVerdict { pass: true, has_standing: objection.is_none(), ..verdict };
        let mut staleness = None;
        if pass.work != Work::Current {
            staleness = Some("it is on an earlier commit");
        } else if self.base_changed_at >= Some(pass.at) {
            pass.work = Work::Similar;
            staleness = Some("the base was changed after it");
        }
        self.passes.push(pass.clone());
        (Some(pass), objection.or(staleness).map(str::to_owned))
    }

    /// Replaces the reviewer's note. Only a person's or a member's recent verdict is worth one.
    fn note(&mut self, reviewer: Reviewer<'a>, parsed: &ParsedComment<'a>, objection: Option<String>) {
        let is_recent = parsed.dated() > self.conversation.authored_at();
        if is_recent
            && parsed.is_by_person_or_member()
            && let Some(objection) = objection
        {
            let speaker = parsed.speaker().map_or("a deleted account", Name::as_str);
            self.notes.insert(reviewer, format!("the verdict of {speaker} does not count: {objection}"));
        } else {
            self.notes.swap_remove(&reviewer);
        }
    }
}

fn word<'s>(parsed: &'s ParsedComment<'_>) -> Option<&'s Word> {
    let stated = parsed.verdict.as_ref().map(|stated| &stated.word);
    match parsed.place {
        Place::Review(ReviewState::ChangesRequested) => Some(&Word::Fail),
        // A bot's own words for a clean review, such as CLEAN, take nothing from its approval.
        Place::Review(ReviewState::Approved) if parsed.bot.is_some() && stated != Some(&Word::Fail) => {
            Some(&Word::Pass)
        }
        Place::Review(ReviewState::Approved) => stated.or(Some(&Word::Pass)),
        _ => stated,
    }
}

fn named_commits<'s>(parsed: &'s ParsedComment<'_>) -> &'s [Oid] {
    parsed.verdict.as_ref().map_or(&parsed.named_commits, |stated| &stated.commits)
}

fn may_fail(parsed: &ParsedComment<'_>, people: &People<'_>, policy: &Policy) -> bool {
    matches!(parsed.place, Place::Review(ReviewState::ChangesRequested))
        || parsed.bot.is_some()
        || people.believes_signature(parsed)
        || parsed
            .speaker()
            .is_some_and(|speaker| policy.roster.contains(speaker) || people.has_standing(speaker))
}

fn objection_to_pass(parsed: &ParsedComment<'_>, people: &People<'_>) -> Option<&'static str> {
    match parsed.signed {
        Some(_) if people.believes_signature(parsed) => None,
        Some(_) => Some("it is signed from a login that is neither the author's nor on the roster"),
        None if people.speaks_with_standing(parsed) || parsed.bot.is_some() => None,
        None if people.believes_signature(parsed) => {
            Some("it comes from the author's login, with no Written-by: line")
        }
        None => Some("they are not on the roster, were not asked to review, and cannot push"),
    }
}

impl<'a> Verdicts<'a> {
    /// The failing verdicts on earlier work that their speakers have not replaced, oldest first.
    pub fn earlier_failures(&self) -> impl Iterator<Item = &GivenVerdict<'a>> {
        self.in_force.iter().filter(|verdict| !verdict.pass && verdict.work == Work::Earlier)
    }

    /// The passes with standing on the current work.
    pub fn current_passes(&self) -> impl Iterator<Item = &GivenVerdict<'a>> {
        self.in_force
            .iter()
            .filter(|verdict| verdict.pass && verdict.has_standing && verdict.work == Work::Current)
    }

    /// Each speaker's verdict on the current work. Where two logins spoke for one, a failure wins.
    pub fn current(&self, policy: &Policy) -> Vec<Verdict> {
        let mut by_speaker = IndexMap::<&Name, Verdict>::new();
        // Similar work answers no failure, though it does need a new pass.
        let counts = |verdict: &&GivenVerdict<'_>| {
            verdict.work == Work::Current || (verdict.work == Work::Similar && !verdict.pass)
        };
        for verdict in self.in_force.iter().filter(|verdict| verdict.has_standing).filter(counts) {
            if let Some(speaker) =
                verdict.speaker.filter(|speaker| by_speaker.get(speaker).is_none_or(|earlier| earlier.pass))
            {
                by_speaker.insert(
                    speaker,
                    Verdict { by: policy.spelled(speaker), pass: verdict.pass, at: verdict.at },
                );
            }
        }
        by_speaker.into_values().collect()
    }
}
