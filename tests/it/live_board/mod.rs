//! The live board in a real terminal. src/watch has the tests of its state and its screens.

mod picture;

use std::time::Duration;

use base64::Engine;
use serde_json::{Value, json};

use crate::support::terminal::Terminal;
use crate::support::*;

fn watch(github: &GitHub, flags: &str, variables: &[(&str, &str)]) -> Terminal {
    let mut command = github.command(&format!("board acme/app --watch --retry-for 0s {flags}"));
    Terminal::start(command.envs(variables.iter().copied()), 100, 30)
}

fn two_pull_requests() -> GitHub {
    GitHub::serve([app([pull(1).title("Parser").opened(900), pull(2).title("Uploads")])])
}

#[test]
fn it_follows_github_through_an_outage_and_a_resize() {
    let github = two_pull_requests();
    github.world(|world| world.pull(1).title = "Parser \x1b]0;taken\x07 解析器".into());
    let mut board = watch(&github, "--interval 1h", &[]);
    board.sees("read just now");
    board.press("j");
    board.sees("›  #2");

    github.world(|world| world.edit(2, |pull| pull.thread(by(BOT, "P1: it leaks the token"))));
    board.press("r");
    assert!(board.sees("it leaks the token").contains("›● #2"));

    github.on_call(|_, _| Some(Trouble::status(503)));
    board.press("r");
    let screen = board.sees("INCOMPLETE");
    assert!(screen.contains("解析器") && screen.contains("Uploads"), "{screen}");

    board.resize(160, 45);
    board.sees_that(|screen| screen.lines().nth(44).is_some_and(|line| line.contains("q quit")));
    github.on_call(|_, _| None);
    board.press("r");
    board.sees_that(|screen| !screen.contains("INCOMPLETE") && screen.contains("read just now "));

    board.press("q");
    assert_eq!((board.ends(), board.screen().contents()), (0, String::new()));
    assert!(!board.sent().contains("\x1b]0;"));
}

#[test]
fn it_reads_again_by_itself_and_more_slowly_when_points_are_low() {
    let github = two_pull_requests();
    let board = watch(&github, "--interval 50ms", &[]);
    board.sees("Uploads");
    github.world(|world| world.edit(2, |pull| pull.title("Downloads")));
    board.sees("Downloads");
    github.world(|world| world.points_left = 120);
    board.sees_that(|screen| screen.contains("rate limit is running low") && !screen.contains("reading"));
    github.take_calls();
    let sent = board.sent();
    std::thread::sleep(Duration::from_millis(500));
    assert!(github.take_calls().is_empty());
    assert!(board.sent() == sent, "it drew while it was idle");
}

#[test]
fn it_paints_from_the_cache_of_the_same_token_and_takes_keys_while_github_is_silent() {
    for command in ["board acme/app", "inbox Dev3 acme/app"] {
        let github = two_pull_requests();
        github.run(command);
        github.on_call(|_, _| Some(Trouble::Silence));
        let mut board = watch(&github, "", &[]);
        assert!(board.sees("It needs a review").contains("cached "));
        board.press("j");
        board.sees("›  #2");
        board.press("\x03");
        assert_eq!(board.ends(), 0);

        github.on_call(|_, _| Some(Trouble::status(401)));
        github.write("other.json", "{}");
        for (flags, token) in [("", format!("{TOKEN}-other")), ("--policy other.json", TOKEN.into())] {
            let mut board = watch(&github, flags, &[("GH_TOKEN", &token)]);
            assert!(!board.sees("INCOMPLETE").contains("Nothing is open"));
            board.press("q");
            assert!(board.ends() == 2 && !board.sent().contains("Uploads"), "{command} {flags}");
        }
    }
}

#[test]
fn x_hands_on_what_dispatch_would_and_the_commands_output_stays_off_the_screen() {
    let github = GitHub::serve([app([pull(1).thread(by(BOT, "P1: it leaks"))])]);
    github.run("dispatch acme/app --moves --exec 'cp /dev/stdin dispatched.json'");
    github.write(
        "agent.sh",
        "echo NOISE; echo NOISE >&2; echo NOISE >/dev/tty; cat >handed.json; \
         if [ -e fail ]; then printf '\\033[31mno agent is free\\n' >&2; exit 3; fi",
    );
    let mut board = watch(&github, "--exec 'sh agent.sh'", &[]);
    board.sees("read just now");
    board.press("x");
    board.sees("#1 was handed to Dev3.");
    let read = |name| serde_json::from_str::<Value>(&github.read(name)).unwrap();
    assert_eq!(read("handed.json"), read("dispatched.json"));

    github.write("fail", "");
    board.press("x");
    board.sees("no agent is free");
    assert!(!board.sent().contains("NOISE"));

    github.world(|world| world.edit(1, |pull| pull.resolved_by("rita")));
    board.press("x");
    board.sees("no longer their move");
}

#[test]
fn a_picked_member_needs_no_roster_and_q_waits_for_their_order_to_arrive() {
    let github = GitHub::serve([app([pull(1).author("ada")]).without_files()]);
    let mut board = watch(&github, "--exec 'cp /dev/stdin handed.json'", &[]);
    board.sees("read just now");
    board.press("x");
    board.sees("Press m to pick one");
    board.press("mmona\rxq");
    assert_eq!(board.ends(), 0);
    let handed: Value = serde_json::from_str(&github.read("handed.json")).unwrap();
    assert_eq!(
        json!([handed["member"], handed["kind"], handed["order"]["waiting"]]),
        json!(["mona", "move", "triage"])
    );
}

#[test]
fn o_opens_the_browser_out_of_sight_and_y_copies_what_show_prints() {
    let github = two_pull_requests();
    github.write("browser.sh", "echo NOISE; echo \"cannot show $1\"; exit 1");
    let mut board = watch(&github, "", &[("BROWSER", "sh browser.sh")]);
    board.sees("read just now");
    board.press("o");
    board.sees_that(|screen| {
        screen.replace('\n', "").contains("cannot show") && screen.contains("/acme/app/pull/1")
    });
    board.press("y");
    board.sees("clipboard");
    let sent = board.sent();
    let copied = sent.split("\x1b]52;c;").nth(1).unwrap().split('\x1b').next().unwrap();
    let copied = String::from_utf8(base64::prelude::BASE64_STANDARD.decode(copied).unwrap()).unwrap();
    assert_eq!(copied, github.run("show acme/app#1").stdout);
    assert!(!sent.contains("NOISE"));
}

#[test]
fn a_signal_restores_the_terminal_and_stops_a_running_command() {
    let github = two_pull_requests();
    for signal in ["TERM", "HUP", "INT", "QUIT"] {
        let mut board = watch(&github, "--exec 'sleep 600' --exec-timeout 1h", &[]);
        board.sees("read just now");
        board.press("x");
        board.sees("Handing #1");
        board.signal(signal);
        assert_eq!(board.ends(), 2, "{signal}");
        board.sees("stopped by a signal");
    }
}

#[test]
fn it_needs_a_terminal_and_the_demo_needs_no_token() {
    let github = GitHub::serve([]);
    let run = github.run("board --demo --watch");
    assert!(run.code == 2 && run.stdout.is_empty() && run.stderr.contains("needs a terminal"), "{run}");

    let mut command = github.command("board --demo --watch");
    let board = Terminal::start(command.env("GH_TOKEN", "").env("NO_COLOR", "1"), 80, 24);
    board.sees("Ready to merge");
    let screen = board.screen();
    let mut cells = (0..24).flat_map(|row| (0..80).map(move |column| (row, column)));
    assert!(cells.all(|(row, column)| screen.cell(row, column).unwrap().fgcolor() == vt100::Color::Default));
    assert!(github.take_calls().is_empty());
}
