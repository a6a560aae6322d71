//! `bestplay completions`

use clap::builder::PossibleValuesParser;
use clap::{Arg, Args};
use clap_complete::Shell;

use super::Status;
use super::output::print;
use crate::catalogue;
use crate::puzzle::Failure;

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay completions bash > ~/.local/share/bash-completion/completions/bestplay
  bestplay completions fish > ~/.config/fish/completions/bestplay.fish")]
pub(super) struct Completions {
    /// The shell that is to read the script
    shell: Shell,
}

impl Completions {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        // bash falls back on file names where no name fits. The others would offer no .game file.
        let arguments: &[_] = if self.shell == Shell::Bash { &["name", "game"] } else { &["name"] };
        let name_games = |argument: Arg| match arguments.contains(&argument.get_id().as_str()) {
            true => argument.value_parser(PossibleValuesParser::new(catalogue::names())),
            false => argument,
        };
        let mut program = super::program().mut_subcommands(|command| command.mut_args(name_games));
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "bestplay", &mut script);
        print(&String::from_utf8_lossy(&script))
    }
}
