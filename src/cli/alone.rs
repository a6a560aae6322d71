//! What stands for `--hosts` in a program that is built without it.

pub(super) mod hosts {
    use std::io::{self, Write};
    use std::path::Path;

    use crate::cli::input::GameArgs;
    use crate::cli::limits::LimitArgs;
    use bestplay_base::budget::Budget;
    use bestplay_puzzle::{Case, Failure, Puzzle};

    #[derive(clap::Args)]
    pub(in crate::cli) struct HostArgs {}

    impl HostArgs {
        pub(in crate::cli) fn are_given(&self) -> bool {
            false
        }

        pub(in crate::cli) fn among<'a>(&self, others: Vec<&'a Path>) -> Vec<&'a Path> {
            others
        }

        pub(in crate::cli) fn flush_cases(&self, _: &mut dyn Write) -> io::Result<()> {
            Ok(())
        }

        pub(in crate::cli) fn join(&self, _: &GameArgs, _: &LimitArgs, _: &Budget) -> Result<(), Failure> {
            Ok(())
        }

        pub(in crate::cli) fn agree(
            &self,
            _: &GameArgs,
            _: &[(&str, String)],
            _: &dyn Puzzle,
            _: &[Box<dyn Case>],
            _: &Budget,
        ) -> Result<(), Failure> {
            Ok(())
        }
    }
}
