//! A seeded repository of any size. Most conversations are short, and a few are very long.

use super::{BOT, Pull, Repo, TEAM, app, by, pull};

/// SplitMix64, so that a seed gives the same workload with any version of any crate.
pub struct Dice(pub u64);

impl Dice {
    pub fn below(&mut self, sides: u64) -> i64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        ((mixed ^ (mixed >> 31)) % sides) as i64
    }

    /// About `typical`, and forty times that once in fifty.
    fn size(&mut self, typical: u64) -> i64 {
        let stretch = if self.below(50) == 0 { 40 } else { 1 };
        self.below(2 * typical * stretch + 1)
    }

    fn prose(&mut self) -> String {
        "The upload is retried **once** when `status` is 503, and the [log](https://example.com/log) says so.\n".repeat(1 + self.size(4) as usize)
    }
}

pub fn workload(count: u32, seed: u64) -> Repo {
    let mut dice = Dice(seed);
    app((1..=count).map(|number| generated(number, &mut dice)))
}

/// The same pull requests, each merged ten minutes after its last word.
pub fn merged_workload(count: u32, seed: u64) -> Repo {
    let merge = |pull: Pull| Pull {
        state: "MERGED",
        merged: Some(pull.updated() + chrono::TimeDelta::minutes(10)),
        ..pull
    };
    app(workload(count, seed).pulls.into_iter().map(merge))
}

fn generated(number: u32, dice: &mut Dice) -> Pull {
    let head = 100 + dice.below(10_000);
    let (before, after) = (head + 500, head - 20);
    let lines = if dice.below(10) == 0 { "Owner: Dev3" } else { "Owner: Dev3\nReviewer: Reviewer2" };
    let mut pull =
        pull(number).opened(head + 1000).commit(head).body(&format!("{lines}\n\n{}", dice.prose()));
    for _ in 0..dice.size(3) {
        pull = pull.comment(by(TEAM, &format!("@Dev4 {}", dice.prose())).at(before));
    }
    for _ in 0..dice.size(2) {
        pull = pull
            .thread(by("rita", &dice.prose()).at(before))
            .reply(by(TEAM, "Done.").at(before - 5))
            .resolved_by("rita");
    }
    for _ in 0..dice.size(1) {
        pull = pull.comment(by(TEAM, &format!("@Reviewer2 {}", dice.prose())).at(after));
    }
    match dice.below(10) {
        0 | 1 => pull.comment(by(TEAM, "@Dev2 your turn").at(after)),
        2 => pull.thread(by(BOT, &format!("P1: the error is dropped. {}", dice.prose())).at(after)),
        3 => pull.thread(by(BOT, &dice.prose()).at(after)).base_merge(after - 5),
        _ => pull,
    }
}

/// Pull requests whose bodies and comments are 256 KiB built to be slow to parse. Each calls Dev4.
pub fn hostile() -> Repo {
    let units = [
        ">",
        "[",
        "*a",
        "`",
        "<!--",
        "<!---->",
        "@",
        "@De",
        "| a",
        "- ",
        "<a ",
        "**_",
        "[a](",
        "![",
        "~~a",
        "#\n",
        "(",
        "<details>",
        "P1: none\n",
        "P1: a\n",
        "but ",
        "Owner:\n",
        "Ack: /pull/1",
        "&a",
        "\n\n- a",
    ];
    app((1..).zip(units).map(|(number, unit)| {
        let text = format!("@Dev4\n\n{}", unit.repeat(262_000 / unit.len()));
        pull(number)
            .body(&format!("Owner: Dev3\nReviewer: rita\n\n{text}"))
            .review(by("claude[bot]", &text))
            .inline(by(BOT, &text))
    }))
}

/// The two shapes that cost a Markdown parser most: very deep quotes above plain lines, and very many lines.
#[allow(dead_code, reason = "the benchmark uses it")]
pub fn deep_quotes() -> Repo {
    app([pull(1).comment(by(BOT, &format!("{} a\n{}", ">".repeat(32_000), "a\n".repeat(16_000))))])
}

#[allow(dead_code, reason = "the benchmark uses it")]
pub fn short_lines() -> Repo {
    app([(0..26).fold(pull(1), |pull, _| pull.comment(by(BOT, &"a\n".repeat(127_000))))])
}
