//! `bestplay man`

use std::io::{self, Write};

use bestplay_puzzle::Failure;
use clap::Args;
use clap_mangen::Man as Page;

use super::Status;
use super::output::to_stdout;

#[derive(Args)]
#[command(after_help = "Examples:
  bestplay man | man -l -
  bestplay man > ~/.local/share/man/man1/bestplay.1")]
pub(super) struct Man {}

const DESCRIPTION: &str =
    "A play is a sequence of moves from the start of a game to its end, and the best plays
have the least or the greatest score. A game is one that comes with the program, or a file of rules.
From those rules bestplay also generates inputs, checks other programs and draws the play.";

type Section = fn(&Page, &mut dyn Write) -> io::Result<()>;

impl Man {
    pub(super) fn run(&self) -> Result<Status, Failure> {
        to_stdout(|out: &mut dyn Write| Ok(write(out).map(|()| Status::Done)?))
    }
}

/// One page for all commands, so that installing it is saving one file.
fn write(out: &mut dyn Write) -> io::Result<()> {
    let program = super::program();
    let whole = Page::new(program.clone());
    whole.render_title(out)?;
    whole.render_name_section(out)?;
    whole.render_synopsis_section(out)?;
    writeln!(
        out,
        ".SH DESCRIPTION\n{DESCRIPTION}\n.PP\n.nf\n{}.fi",
        body(&whole, Page::render_extra_section)?
    )?;
    writeln!(out, ".SH COMMANDS")?;
    for command in program.get_subcommands().filter(|command| command.get_name() != "help") {
        let page = Page::new(command.clone());
        // The page's own synopsis would lack the `--` of `stress`.
        let usage = command.clone().render_usage().to_string().replace('-', "\\-");
        writeln!(out, ".SS {}\n{usage}\n.PP", command.get_name())?;
        for section in [Page::render_description_section, Page::render_options_section] {
            writeln!(out, "{}.PP", body(&page, section)?)?;
        }
        writeln!(out, ".nf\n{}.fi", body(&page, Page::render_extra_section)?)?;
    }
    Ok(())
}

/// A section without its headings, and without the definitions that the title has made already.
fn body(page: &Page, section: Section) -> io::Result<String> {
    let mut text = Vec::new();
    section(page, &mut text)?;
    let is_body = |line: &&str| ![".SH", ".ie", ".el"].iter().any(|request| line.starts_with(request));
    Ok(String::from_utf8_lossy(&text).lines().filter(is_body).map(|line| format!("{line}\n")).collect())
}
