//! What is peculiar to each review bot. To teach pr-sweep another one, add a row.

use std::sync::LazyLock;

use regex::Regex;

use crate::model::Name;
use crate::model::Severity::{self, P0, P1, P2, P3};
use crate::text::compile;
use crate::text::markdown::Document;

/// A pattern for a line in lower case, which has the next line after it, and the severity it shows.
type Mark = (&'static str, Option<Severity>);

pub struct Bot {
    /// Beginnings of its logins.
    logins: &'static [&'static str],
    /// Text that gives it away when it posts under another login.
    signs: &'static [&'static str],
    /// It reports status and never reviews.
    pub chatter: bool,
    /// It reviews in free prose, so plain words such as "Major:" and "found a crash" count.
    pub prose: bool,
    /// Labels that mean something else when this bot writes them.
    pub labels: &'static [(&'static str, Severity)],
    /// Symbols that open an inline comment and give its severity.
    pub symbols: &'static [(&'static str, Severity)],
    /// Titles of sections that hold findings with no inline comment.
    pub sections: &'static [&'static str],
    /// Beginnings of the titles of sections that only describe the change or show the bot's working.
    pub summaries: &'static [&'static str],
    /// Lines that assert a defect.
    asserts: &'static [Mark],
    /// Lines, in code blocks too, that repeat or count the review's inline comments.
    echoes: &'static [Mark],
}

const ANY: Bot = Bot {
    logins: &[],
    signs: &[],
    chatter: false,
    prose: false,
    labels: &[],
    symbols: &[],
    sections: &[],
    summaries: &[],
    asserts: &[],
    echoes: &[],
};

const BOTS: &[Bot] = &[
    Bot {
        logins: &["claude"],
        signs: &["**Claude finished"],
        prose: true,
        echoes: &[(
            r"^\W*([1-9][0-9]*|one|two|three|four|five) (new |real |confirmed )?(finding|issue|bug|problem)s?\b",
            None,
        )],
        ..ANY
    },
    Bot {
        logins: &["coderabbit"],
        labels: &[("minor", P2), ("major", P1)],
        sections: &["outside diff range comment", "follow-up", "duplicate comments"],
        summaries: &["changes", "estimated code review effort", "review details", "additional context used"],
        asserts: &[
            (r"^\W*merge risk\W+(high|critical)", Some(P1)),
            (
                r"(?s)^\W*merge risk\W+moderate.*\b(before merg|(be|should|must) (fix|resolv|address|correct))",
                Some(P2),
            ),
        ],
        ..ANY
    },
    Bot {
        logins: &["copilot"],
        sections: &["suppressed due to low confidence", "suppressed comments"],
        ..ANY
    },
    Bot {
        logins: &["cubic"],
        echoes: &[
            (r"^\s*(<violation[^>]*>)?p0:", Some(P0)),
            (r"^\s*(<violation[^>]*>)?p1:", Some(P1)),
            (r"^\s*(<violation[^>]*>)?p2:", Some(P2)),
        ],
        ..ANY
    },
    Bot { logins: &["cursor"], echoes: &[(r"^bug: \S", Some(P2))], ..ANY },
    Bot { logins: &["devin"], symbols: &[("🔴", P1), ("🟡", P2), ("📝", P3)], ..ANY },
    Bot { logins: &["gemini"], prose: true, summaries: &["summary of changes"], ..ANY },
    Bot {
        logins: &["greptile"],
        sections: &["comments outside diff"],
        asserts: &[(r"^\W*confidence score\W+[0-2]/5", Some(P1)), (r"^\W*confidence score\W+3/5", Some(P2))],
        ..ANY
    },
    Bot {
        logins: &["qodo", "codium"],
        signs: &["PR Reviewer Guide", "PR Code Suggestions", "Code Review by Qodo"],
        labels: &[("advisory", P3)],
        asserts: &[
            (r"^.*(🐞 bugs?|📘 rule violations?|📎 requirement gaps?) \([1-9]", Some(P2)),
            (r"^\W*[0-9]+\\?\..*\w.*(🐞 bug|📘 rule violation|📎 requirement gap)", Some(P2)),
            (
                r"^\W*(recommended focus areas for review|key issues to review|security concerns)\W*\n",
                Some(P2),
            ),
            (
                r"^\W*(possible (issue|bug)|security|high|suggestion importance\[1-10\]: (9|10))\W*(\n|$)",
                Some(P2),
            ),
        ],
        ..ANY
    },
    Bot {
        logins: &["sourcery"],
        labels: &[("suggestion", P3)],
        echoes: &[
            (r"^\W*(issue|🚨 issue) \((bug_risk|security)\)", Some(P1)),
            (r"^\W*suggestion \((bug_risk|security)\)", Some(P2)),
        ],
        ..ANY
    },
    Bot {
        logins: &[
            "changeset-bot",
            "cla-assistant",
            "claassistant",
            "codecov",
            "dependabot",
            "netlify",
            "renovate",
            "sonarcloud",
            "sonarqube",
            "vercel",
        ],
        chatter: true,
        ..ANY
    },
    // Any other bot, and those such as Codex and Sentry whose labels are the common ones.
    ANY,
];

/// A row, with its patterns compiled.
pub struct Dialect {
    pub bot: &'static Bot,
    pub asserts: Vec<(Regex, Option<Severity>)>,
    pub echoes: Vec<(Regex, Option<Severity>)>,
}

impl Dialect {
    pub fn of(login: Option<&Name>, document: &Document) -> &'static Self {
        static ALL: LazyLock<Vec<Dialect>> = LazyLock::new(|| {
            let compiled = |marks: &[Mark]| {
                marks.iter().map(|(pattern, severity)| (compile(pattern), *severity)).collect()
            };
            BOTS.iter()
                .map(|bot| Dialect { bot, asserts: compiled(bot.asserts), echoes: compiled(bot.echoes) })
                .collect()
        });
        let login = login.map_or("", Name::key);
        let by_login =
            ALL.iter().find(|dialect| dialect.bot.logins.iter().any(|start| login.starts_with(start)));
        let by_sign =
            || ALL.iter().find(|dialect| dialect.bot.signs.iter().any(|sign| document.source.contains(sign)));
        by_login.or_else(by_sign).unwrap_or(&ALL[BOTS.len() - 1])
    }
}
