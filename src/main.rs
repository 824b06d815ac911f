//! The `pr-sweep` command.

fn main() -> std::process::ExitCode {
    pr_sweep::run()
}
