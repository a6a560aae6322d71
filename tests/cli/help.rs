//! The help, the man page and the completions.

use crate::run::run;

const COMMANDS: [&str; 15] = [
    "solve",
    "count",
    "plays",
    "replay",
    "explain",
    "explore",
    "play",
    "design",
    "check",
    "gen",
    "validate",
    "stress",
    "games",
    "completions",
    "man",
];

/// The long flags in a command's help, without their dashes.
fn flags(command: &str) -> Vec<String> {
    let help = run(&format!("{command} -h"), "").answer();
    let flag = |line: &str| {
        let (_, rest) = line.trim_start().starts_with('-').then(|| line.split_once("--"))??;
        rest.split(' ').next().map(String::from)
    };
    help.lines().filter_map(flag).collect()
}

#[test]
fn every_help_shows_an_example() {
    for command in [""].into_iter().chain(COMMANDS) {
        let help = run(&format!("{command} --help"), "").answer();
        let (_, examples) = help.split_once("\nExample").unwrap();
        assert!(examples.contains(&format!("bestplay {command}")), "{help}");
    }
}

#[test]
fn a_missing_command_or_game_shows_the_usage() {
    run("", "").fails(2, &["Usage:"]);
    run("solve", "").fails(2, &["Usage:", "<GAME>"]);
}

#[test]
fn the_man_page_has_each_command_with_its_flags() {
    let page = run("man", "").answer().replace("\\-", "-");
    assert!(page.contains(".TH bestplay 1") && page.contains("<GAME> -- <COMMAND>..."), "{page}");
    for command in COMMANDS {
        let section =
            page.split(".SS ").find(|section| section.split_whitespace().next() == Some(command)).unwrap();
        flags(command).iter().for_each(|flag| assert!(section.contains(&format!("--{flag}")), "{section}"));
    }
}

#[test]
fn every_flag_is_in_the_manual() {
    let manual = [
        include_str!("../../docs/commands.md"),
        include_str!("../../docs/stress.md"),
        include_str!("../../docs/check.md"),
        include_str!("../../docs/judges.md"),
        include_str!("../../docs/gen.md"),
        include_str!("../../docs/validate.md"),
        include_str!("../../docs/explain.md"),
        include_str!("../../docs/play.md"),
        include_str!("../../docs/design.md"),
    ]
    .concat();
    let all: Vec<_> = COMMANDS.into_iter().flat_map(flags).collect();
    assert!(all.contains(&"threads".into()));
    all.iter().for_each(|flag| assert!(manual.contains(&format!("--{flag}")), "--{flag}"));
}

#[test]
fn each_shell_is_told_of_the_commands_and_their_flags() {
    for shell in ["bash", "elvish", "fish", "powershell", "zsh"] {
        let script = run(&format!("completions {shell}"), "").answer();
        for word in COMMANDS.into_iter().chain(["threads", "memory-limit"]) {
            assert!(script.contains(word), "{shell} lacks {word}");
        }
    }
    for shell in ["bash", "fish", "zsh"] {
        assert!(
            run(&format!("completions {shell}"), "").answer().contains("raiden airplane-cost"),
            "{shell}"
        );
    }
    run("completions dos", "").fails(2, &["bash"]);
}

#[cfg(target_os = "linux")]
#[test]
fn bash_completes_a_game_by_its_name_or_its_file() {
    let folder = crate::run::Folder::new();
    folder.write("rain.game", "");
    let script = run("completions bash", "").answer()
        + r#"COMP_WORDS=(bestplay solve rai) COMP_CWORD=2
             _bestplay_with_games bestplay rai solve; printf '%s\n' "${COMPREPLY[@]}" | sort"#;
    let output = std::process::Command::new("bash")
        .args(["-c", &script])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert_eq!(crate::run::Outcome::from(output).answer(), "raiden\nrain.game\n");
}
