//! `bestplay completions`

use bestplay_puzzle::Failure;
use clap::{Arg, Args, ValueHint};
use clap_complete::Shell;

use super::Status;
use super::output::print;
use crate::games::catalogue;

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
        let hint = |argument: Arg| match argument.get_value_hint() {
            ValueHint::AnyPath => argument.value_hint(ValueHint::FilePath),
            _ => argument,
        };
        let mut program = super::program().mut_subcommands(|command| command.mut_args(hint));
        // The generator panics if it cannot write, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut program, "bestplay", &mut script);
        print(&self.with_games(&String::from_utf8_lossy(&script), &program))
    }

    /// A game is a name or a file, and the generator can offer only one or the other.
    fn with_games(&self, script: &str, program: &clap::Command) -> String {
        let is_game = |argument: &Arg| ["game", "name"].contains(&argument.get_id().as_str());
        let commands = program.get_subcommands().filter(|command| command.get_positionals().any(is_game));
        let commands = commands.map(clap::Command::get_name).collect::<Vec<_>>().join(" ");
        let names = catalogue::names().collect::<Vec<_>>().join(" ");
        match self.shell {
            Shell::Bash => format!(
                r#"{}
_bestplay_with_games() {{
    _bestplay "$@"
    if [[ $COMP_CWORD == 2 && $2 != -* && " {commands} " == *" $3 "* ]]; then
        COMPREPLY=()
        compopt -o filenames 2>/dev/null
        while IFS= read -r; do COMPREPLY+=("$REPLY"); done < <(compgen -f -W "{names}" -- "$2")
    fi
}}
"#,
                script.replace("complete -F _bestplay ", "complete -F _bestplay_with_games ")
            ),
            Shell::Fish => format!(
                "{script}complete -c bestplay -n '__fish_bestplay_using_subcommand {commands}; \
                 and test (count (commandline -opc)) = 2' -a '{names}'\n"
            ),
            Shell::Zsh => {
                let line = |line: &str| match line.trim_start_matches(['\'', ':']).split(' ').next() {
                    Some("game" | "name") => {
                        line.replace(":_default'", &format!(":{{compadd {names}; _files}}'"))
                    }
                    _ => line.to_owned(),
                };
                script.lines().map(|each| line(each) + "\n").collect()
            }
            _ => script.to_owned(),
        }
    }
}
