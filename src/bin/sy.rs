//! The `sy` command.

fn main() -> std::process::ExitCode {
    sy::run_command()
}
