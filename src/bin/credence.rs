//! The `credence` command.

fn main() -> std::process::ExitCode {
    credence::run_command()
}
