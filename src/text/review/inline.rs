//! Comments in a thread, which are findings unless they clearly say otherwise.

use super::bots::Dialect;
use super::labels::{self, Content, Kind, Label};
use super::{Defect, gist, is_live};
use crate::model::{Name, Severity};
use crate::text::markdown::Document;
use crate::text::{Pattern, compile};

/// A thread's first comment is a finding unless it is marked a nit, P3, praise or FYI.
/// `bot` is the author's login if that is a bot, since bots have more ways to mark one.
pub fn first_comment(document: &Document, bot: Option<&Name>) -> Option<Defect> {
    static PRAISE: Pattern = Pattern::new(|| {
        compile(
            r"^([^a-z0-9?]*(lgtm|(very |really )?(nice|neat|great|good)( (catch|one|work|job|call|cleanup))?|looks good( to me)?|love (it|this)|thanks|thank you|👍|🎉))+[^a-z0-9?]*$",
        )
    });
    let severity = severity(document, bot);
    let praise = matches!(&document.lines[..], [only] if PRAISE.is_match(&only.text().to_lowercase()));
    (severity != Some(Severity::P3) && !praise).then(|| Defect { severity, gist: gist(&document.lines) })
}

/// Whether a bot has added to its comment that a commit dealt with it.
pub fn is_marked_addressed(document: &Document) -> bool {
    document.lines.iter().any(|line| is_live(line) && line.text().starts_with("✅ Addressed in commit"))
}

/// A bot's reply is a finding unless it only confirms a fix or withdraws the point.
pub fn reply(document: &Document, bot: Option<&Name>) -> Option<Defect> {
    static STILL_OPEN: Pattern = Pattern::new(|| {
        compile(concat!(
            r"\bremains? (valid|unresolved|unaddressed|unfixed)|\b(finding|issue|concern|bug|problem) (remains|persists|stands)\b|\b(retaining|keeping) (the|this) (finding|thread|comment)",
            r"|\bstill (applies|stands|valid|broken|present|open|unresolved|fails|missing|reproduc)|\bnot marking\b|\bpartial(ly)? (fix|address|resolv)",
            r"|\b(leav|keep)(e|ing)? (it|this|the)( thread| finding| comment| one)? (open|unresolved)",
            r"|(\bnot|n['’]t) (yet |been |fully |completely |actually )*(fixed|addressed|resolved)"
        ))
    });
    // A bot fails to resolve a thread only when it has decided to.
    static CLOSED: Pattern =
        Pattern::new(|| compile(r"\breview thread resolved|\bcould(n['’]t| not) resolve this review thread"));
    static DROPPED: Pattern = Pattern::new(|| {
        compile(
            r"\bno longer appl|\bwithdraw(n|ing)?\b|\bretract|\bthanks for confirming the fix|^\W*(resolved|fixed|addressed):",
        )
    });
    static TURN: Pattern = Pattern::new(|| {
        compile(r"\b(but|however|although|except|still|(new|another|separate) (issue|bug|problem))\b")
    });
    static CONFIRMED: Pattern = Pattern::new(|| {
        compile(concat!(
            r"^\W*(resolved|fixed|addressed|done|lgtm|summary)\W*($|:|in\b)|\b(confirmed|verified)\W+(as |that )?(it is |it's |this is )?(fixed|resolved|addressed)",
            r"|\b(is|are|was|been|now|looks) (now |fully |correctly )?(fixed|resolved|addressed)\b|\b(addresses|resolves|fixes) (the|this|my) ([a-z]+ )?(finding|issue|concern|comment)",
            r"|\b(confirmed|verified|thanks for|thank you for) (the fix|fixing|addressing)|\b(fix|that) looks (good|correct|right)|\bfix is correct|\bfalse (positive|alarm)|\bno (further )?(change|action)s? (is |are )?(needed|required)",
            r"|\b(i was|my [a-z]+ was) (wrong|mistaken|incorrect)|\bmy mistake|\bdisregard|\bthank(s| you) for (the |your )?(clarif|expla|context|feedback)"
        ))
    });
    static RESERVATION: Pattern =
        Pattern::new(|| compile(r"\b(once|until|if|unless|please|should|must|remains?|unchanged|yet)\b"));
    static DENIED: Pattern = Pattern::new(|| {
        compile(r"(\bnot|n['’]t|\bcannot) (a |be |going to )?(withdraw|retract|false positive)")
    });

    // What a bot folds away is its working, such as the scripts it ran.
    let spoken = || document.lines.iter().filter(|line| is_live(line) && !line.folded);
    let texts: Vec<String> = spoken().map(|line| line.prose().to_lowercase()).collect();
    let says = |pattern: &Pattern| texts.iter().any(|text| pattern.is_match(text));
    let marked = document
        .hidden
        .iter()
        .any(|note| note.contains("review_comment_addressed") || note.contains("review_comment_withdrawn"));
    let severity = severity(document, bot);
    // What comes before a withdrawal argues for it. What comes after it may raise something new.
    let turns_after_dropping = texts.iter().enumerate().find_map(|(index, text)| {
        let rest = &text[DROPPED.find(text)?.end()..];
        Some(TURN.is_match(rest) || texts[index + 1..].iter().any(|later| TURN.is_match(later)))
    });
    let open = match (severity, turns_after_dropping) {
        _ if marked => false,
        _ if says(&STILL_OPEN) || says(&DENIED) => true,
        _ if says(&CLOSED) => false,
        (Some(severity), _) => severity != Severity::P3,
        (None, Some(turns)) => turns,
        (None, None) => !says(&CONFIRMED) || says(&TURN) || says(&RESERVATION),
    };
    open.then(|| Defect {
        severity: severity.filter(|severity| *severity != Severity::P3),
        gist: gist(spoken()),
    })
}

/// The worst severity that the comment is labelled with. P3 must speak for the whole comment.
fn severity(document: &Document, bot: Option<&Name>) -> Option<Severity> {
    static CLOSING_NIT: Pattern = Pattern::new(|| compile(r"(?i)[(\[](nit|nitpick|fyi)[)\]]\W*$"));
    let row = Dialect::of(bot, document).bot;
    let lines: Vec<_> = document.lines.iter().filter(|line| is_live(line)).collect();
    let opening = lines.first()?.text();
    let mut labels: Vec<(usize, Label)> = Vec::new();
    for (index, line) in lines.iter().enumerate() {
        labels.extend(labels::find(line, row).into_iter().map(|label| (index, label)));
    }
    let applies = |(index, label): &(usize, Label)| match (label.severity, label.kind) {
        (Severity::P3, Kind::Certain) if *index == 0 => true,
        (Severity::P3, _) => bot.is_some() && (*index == 0 || label.named),
        (_, Kind::Certain) => label.content != Content::Nothing,
        _ => label.content != Content::Nothing && (*index == 0 || label.named),
    };
    labels.retain(applies);
    let worst = |categories: bool| {
        labels
            .iter()
            .filter(|(_, label)| (label.kind == Kind::Category) == categories)
            .map(|(_, label)| label.severity)
            .min()
    };
    let symbol =
        row.symbols.iter().find(|(symbol, _)| opening.starts_with(symbol)).map(|(_, severity)| *severity);
    let closing_nit = (lines.len() == 1 && CLOSING_NIT.is_match(&opening)).then_some(Severity::P3);
    worst(false).or(symbol).or(closing_nit).or_else(|| worst(true))
}
