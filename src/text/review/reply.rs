//! Replies in a thread. Most of a bot's are no findings, so one needs a sign that a point stands.

use super::assessment::{Assessment, Reason};
use super::phrases::{DEFECT, STILL_OPEN};
use super::profile::Profile;
use super::{gist, inline, praise};
use crate::model::Severity;
use crate::text::markdown::{Document, Line};
use crate::text::{Pattern, compile};

/// A bot fails to resolve a thread only when it has decided to.
static CLOSED: Pattern =
    Pattern::new(|| compile(r"\breview thread resolved|\bcould(n['’]t| not) resolve this review thread"));
static WITHDRAWN: Pattern = Pattern::new(|| {
    compile(concat!(
        r"\bno longer appl|\bwithdraw(n|ing)?\b|\bretract|\bfalse (positive|alarm)|\b(i was|my [a-z]+ was) (wrong|mistaken|incorrect)|\bmy mistake|\bdisregard",
        r"|^\W*(resolved|fixed|addressed|done|lgtm)\W*($|:|in\b)|\b(confirmed|verified)\W+(as |that )?(it is |it's |this is )?(fixed|resolved|addressed)",
        r"|\b(is|are|was|been|now|looks) (now |fully |correctly )?(fixed|resolved|addressed)\b|\b(addresses|resolves|fixes) (the|this|my) ([a-z]+ )?(finding|issue|concern|comment)",
        r"|\b(confirmed|verified|thanks for( confirming)?|thank you for) (the fix|fixing|addressing)|\b(fix|that) looks (good|correct|right)|\bfix is (correct|in place)",
        r"|撤回|取り下げ|确认已修复|修正を確認しました|철회|отзываю",
    ))
});
static TURN: Pattern = Pattern::new(|| {
    compile(
        r"\b(but|however|although|though|except|still|(new|another|separate) (issue|bug|problem))\b|また、|ただし|しかし|但是|不过|另外|하지만|다만|однако|porém|sin embargo|cependant|jedoch",
    )
});
/// As in "that is fixed, but the new code…", which finds fault with the fix whatever words follow.
static BLAMES_THE_FIX: Pattern = Pattern::new(|| {
    compile(r"\b(but|however,?) (the new [a-z]+|(the|this|your) (fix|change) (also|now|introduces)|it now)\b")
});
static CONDITION: Pattern = Pattern::new(|| compile(r"\b(once|until|if|unless|when|will be|would be)\b"));
/// A report of work done, or an offer to track it for later.
static DONE_OR_DEFERRED: Pattern = Pattern::new(|| {
    compile(concat!(
        r"^\W*(done|summary|[a-z]+ed|made|kept|rewrote|split|set)\b|\b(in|commit) [0-9a-f]{7,40}\b",
        r"|\bfollow-up|\b(understood|acknowledged|noted|makes sense|fair (point|enough)|you.re right|you are (right|correct))\b|\bthank",
    ))
});
static PROMISE: Pattern = Pattern::new(|| {
    compile(concat!(
        r"((^|[.,;:!—–-] ?|\b(i|we|and|but|so) )will|\b(i.ll|we.ll|let me)|(^|[.,;:!] |\b(i.m|i am|we.re) )(going|about) to) (also |now |just )?(do|fix|address|change|update|push|look|check|add|remove|handle|take|investigate|rework|get)\b",
        r"|^\W*(on it|working on (it|this)|looking( into (it|this))?|fixing( (it|this|now))*|good (catch|point)|ok(ay)?|ack|agreed?|sure|thanks|thank you|noted|todo)?\W*$",
        r"|^\W*(马上|稍后|我会|我来)|修正します|対応します|수정하겠|(исправлю|поправлю)",
    ))
});

/// A reply by a bot, or by a deleted account, which may have been one.
pub fn reply(document: &Document, profile: &Profile) -> Assessment {
    // What a bot folds away is its working, such as the scripts it ran.
    let spoken: Vec<&Line> = document.lines.iter().filter(|line| line.is_live() && !line.folded).collect();
    let text = spoken.iter().map(|line| line.prose().to_lowercase()).collect::<Vec<_>>().join("\n");
    let severity = inline::severity(&spoken, Some(profile)).filter(|severity| *severity != Severity::P3);
    let upheld = |reason| Assessment::finding(reason, severity, gist::from_line(document, 0, profile));
    let is_marked = |note: &String| profile.closing_marks.iter().any(|mark| note.contains(mark));

    if !profile.reviews || !profile.replies {
        return Assessment::none(Reason::NoDefect);
    }
    if document.hidden.iter().any(is_marked) {
        return Assessment::none(Reason::Withdrawn);
    }
    if STILL_OPEN.is_match(&text) {
        return upheld(Reason::Upheld);
    }
    if CLOSED.is_match(&text) {
        return Assessment::none(Reason::Withdrawn);
    }
    if severity.is_some() {
        return upheld(Reason::Labelled);
    }
    // What comes before a withdrawal argues for it. What comes after it may raise something new.
    let withdrawal = withdrawal(&text);
    let rest = &text[withdrawal.unwrap_or(0)..];
    let turns_to_a_defect = TURN
        .find(rest)
        .is_some_and(|turn| rest[turn.start()..].split(". ").take(2).any(|part| DEFECT.is_match(part)));
    if turns_to_a_defect {
        return upheld(Reason::PlainWords);
    }
    match withdrawal {
        Some(_) if BLAMES_THE_FIX.is_match(rest) => upheld(Reason::PlainWords),
        Some(_) if !TURN.is_match(rest) => Assessment::none(Reason::Withdrawn),
        None if DEFECT.is_match(first_sentence(&text)) && !DONE_OR_DEFERRED.is_match(&text) => {
            upheld(Reason::PlainWords)
        }
        _ => Assessment::none(Reason::NoDefect),
    }
}

/// A reply by a person or a member. It is read as a thread's first comment is, except that agreeing is no finding.
pub fn persons_reply(document: &Document) -> Assessment {
    let assessment = inline::first_comment(document, None);
    if !assessment.is_finding() {
        return assessment;
    }
    if assessment.severity.is_none() && agrees(document) {
        return Assessment::none(Reason::Agrees);
    }
    Assessment { reason: Reason::RaisedInReply, ..assessment }
}

fn agrees(document: &Document) -> bool {
    /// These give the point up, so an explanation may follow.
    static CONCESSION: Pattern = Pattern::new(|| {
        compile(concat!(
            r"\b((you.re|you are|(he|she|[a-z0-9]+) is) (right|correct)|makes sense|fair (enough|point)|never ?mind|nvm|my bad|i (missed|misread|overlooked)",
            r"|(that|this) (does it|works|helps|is fine|will do)|that.s (fine|ok|it)|works for me|fine (by|with|for) me|(sounds|looks) (good|great|fine|right|reasonable)|lgtm|all good)\b",
            r"|没问题|有道理|可以了|已修复|承知しました|問題ありません|確認しました|확인했습니다|согласен|согласна",
        ))
    });
    /// These agree only where nothing else is said.
    static ASSENT: Pattern = Pattern::new(|| {
        compile(
            r"^\W*(((ah|oh|yes|yep|yeah|ok(ay)?|right|sure|true|indeed|fine|agreed?|i agree|i see|got it|understood|noted|ack|confirmed|verified|done|fixed|resolved|addressed|now|then|so|too|好的?|收到|明白了?|了解(です|しました)?|ок|да)\W*)*|\+1\W*)$",
        )
    });
    static REQUEST: Pattern = Pattern::new(|| {
        compile(
            r"\b(please|should|must|needs?|(can|could|would) (you|we)|let.s|make sure|don.t forget)\b|(^|[,.;:!] |\b(now|so|also|just|then) )(add|fix|remove|rename|move|use|change|update|drop|handle)\b|请|ください",
        )
    });
    let spoken = document.lines.iter().filter(|line| line.is_live() && !line.is_signature());
    let text = spoken.map(|line| line.text().to_lowercase()).collect::<Vec<_>>().join("\n");
    let suggests_a_change = document.source.contains("```suggestion");
    if suggests_a_change
        || text.contains(['?', '？'])
        || STILL_OPEN.is_match(&text)
        || TURN.is_match(&text)
        || REQUEST.is_match(&text)
    {
        return false;
    }
    let concedes = CONCESSION.is_match(&text) && !DEFECT.is_match(&text) && !NEGATION.is_match(&text);
    let mut clauses = text.split([',', '.', '!', ';', ':', '—', '\n', '，', '。', '、']);
    let only_assents =
        !text.is_empty() && clauses.all(|clause| ASSENT.is_match(clause) || praise::asks_for_nothing(clause));
    concedes || only_assents || (withdrawal(&text).is_some() && !NEGATION.is_match(&text))
}

/// As in "I don't think that makes sense" or "nothing is fixed".
static NEGATION: Pattern = Pattern::new(|| {
    compile(
        r"\b(don.t|do not) (think|believe|see)|\b(not sure|nothing|none of|i doubt|hardly|only (half|part))\b",
    )
});

/// Where the first withdrawal or confirmation ends, unless it hangs on a condition.
fn withdrawal(text: &str) -> Option<usize> {
    let mut start = 0;
    for sentence in text.split_inclusive(['\n', '.', '。']) {
        // "Resolved: it now checks if …" explains the fix.
        let is_unconditional =
            |found: &regex::Match<'_>| found.as_str().ends_with(':') || !CONDITION.is_match(sentence);
        if let Some(found) = WITHDRAWN.find(sentence).filter(is_unconditional) {
            return Some(start + found.end());
        }
        start += sentence.len();
    }
    None
}

fn first_sentence(text: &str) -> &str {
    text.split_once(". ").map_or(text, |(first, _)| first)
}

/// What a reply to a finding comes to.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Answer {
    /// It only says that they will see to it, which leaves the move theirs.
    Promise,
    /// It only says that the point is right.
    Agreement,
    /// It opens by agreeing, and goes on. From anyone but an owner, that is support for the finding.
    AgreementAndMore,
    Question,
    Statement,
}

pub fn answer(document: &Document) -> Answer {
    const LONGEST: usize = 200;
    static AGREEMENT: Pattern = Pattern::new(|| {
        compile(concat!(
            r"^\W*(ah |oh )?(1|(i )?(also )?agreed?( with (this|that|you|@\S+))?|yes|yep|yeah|true|indeed|right|same( here)?|me too|seconded",
            r"|(you.re|you are|that.s) (right|true|correct)|(that )?makes sense|fair (enough|point)|good (catch|point))([,.!:;]\W*|\W*$)",
        ))
    });
    let lines = document.lines.iter().filter(|line| line.is_live() && !line.is_signature());
    let text = lines.map(|line| line.text().to_lowercase()).collect::<Vec<_>>().join(" ");
    let asks = text.contains(['?', '？']);
    if text.len() <= LONGEST && !asks && PROMISE.is_match(&text) {
        return Answer::Promise;
    }
    match AGREEMENT.find(&text) {
        Some(opening) if opening.end() == text.len() => Answer::Agreement,
        _ if text.trim_end().ends_with(['?', '？']) && !text.contains(". ") && !text.contains('。') => {
            Answer::Question
        }
        Some(_) => Answer::AgreementAndMore,
        None => Answer::Statement,
    }
}
