//! `bestplay check` as a judge calls it: arguments, reports and exit codes.

use crate::run::Folder;
use crate::samples::{PUBLISHED_BOARD, WALLED_BOARD};

/// Two inputs for `checker`, and outputs for the first.
fn boards() -> Folder {
    let folder = Folder::new();
    folder.write("in", PUBLISHED_BOARD);
    folder.write("walled", WALLED_BOARD);
    for (name, output) in [("right", "6"), ("worse", "3"), ("junk", "six")] {
        folder.write(name, output);
    }
    folder
}

#[test]
fn what_is_not_the_contestants_fault_is_a_jury_failure() {
    let folder = boards();
    for (arguments, phrase) in [
        ("checker in right worse", "FAIL the jury's answer is wrong"),
        ("checker in worse worse", "FAIL the jury's answer is wrong"),
        ("--protocol kattis checker in worse .", "FAIL the jury's answer is wrong"),
        ("checker in right missing", "FAIL"),
        ("checker worse right", "FAIL"),
        ("checker walled right", "no play ends the game"),
        ("chequer in right", "FAIL"),
        ("--protocol kattis checker in right", "protocol's arguments"),
        ("--protocol kattis checker in right missing", "cannot write"),
        ("checker", "FILES"),
        ("checker in", "INPUT OUTPUT"),
        ("checker in right right report more", "INPUT OUTPUT"),
        ("checker in right --sett a=1", "--sett"),
        ("checker in right right --sett", "`--sett`"),
        ("checker in right right -appes", "`-appes`"),
        ("checker in right right report -appes -appes", "`-appes`"),
        ("checker in right right --group", "--group"),
        ("--protocol kattis --sett checker in right .", "--sett"),
        ("--protocol cms checker in worse right", "FAIL the jury's answer is wrong"),
        ("--protocol cms checker walled right right", "no play ends the game"),
        ("--protocol cms checker in right", "INPUT ANSWER OUTPUT"),
        ("--protocol cms checker in right right -appes", "`-appes`"),
    ] {
        folder.run(&format!("check {arguments}"), "6").fails(3, &[phrase]);
    }
    folder.run("check checker in missing", "").fails(2, &["wrong output format"]);
}

#[test]
fn testlibs_report_file_gets_the_message() {
    let folder = Folder::new();
    folder.write("in", PUBLISHED_BOARD);
    folder.run("check checker in - '' report", "4").fails(1, &[]);
    assert!(folder.read("report").starts_with("the play is unfinished"));
}

#[test]
fn standard_input_cannot_be_read_twice() {
    Folder::new().run("check hide-and-seek - -", "5 17").fails(3, &["cannot both be standard input"]);
}

// The forms below are those of `registerTestlibCmd` and `InStream::quit` in testlib.h.

#[test]
fn appes_makes_the_report_testlibs_xml() {
    let folder = boards();
    for (files, status, outcome) in [
        ("right right report -appes", 0, "accepted"),
        ("worse right report -APPES", 1, "wrong-answer"),
        ("junk right report -appes", 2, "presentation-error"),
        ("right worse report -appes", 3, "fail"),
    ] {
        folder.run(&format!("check checker in {files}"), "").fails(status, &[]);
        let report = folder.read("report");
        let head = format!(r#"<?xml version="1.0" encoding="windows-1251"?><result outcome = "{outcome}">"#);
        assert!(report.starts_with(&head) && report.ends_with("</result>\n"), "{report}");
    }
}

#[test]
fn an_output_that_the_xml_report_quotes_stays_text() {
    let folder = boards();
    folder.run("check checker in - right report -appes", "</result>&\"ж\u{1}\u{ffff}").fails(2, &[]);
    let report = folder.read("report");
    assert!(report.contains("&lt;/result&gt;&amp;&quot;&#1078;&lt;U+0001&gt;&lt;U+FFFF&gt;"), "{report}");
}

#[test]
fn the_test_set_and_the_group_may_stand_anywhere() {
    let folder = boards();
    for arguments in [
        "--testset tests --group 1 in worse right report",
        "in worse right --testset pretests --group ''",
        "in --group -1 worse --testset tests right report -appes",
        "in worse right report -appes --group a --group b",
    ] {
        folder.run(&format!("check checker {arguments}"), "").fails(1, &["9 steps"]);
    }
}

#[test]
fn a_kattis_validators_arguments_are_ignored_whatever_they_begin_with() {
    let folder = boards();
    for arguments in
        ["case_sensitive", "--strict", "-n 5 -1e-6 --mode=easy", "-appes", "- -- --set", "--=", "''"]
    {
        let command = format!("check --protocol kattis checker in right ./ {arguments}");
        folder.run(&command, "6").fails(42, &[]);
        folder.run(&command, "3").fails(43, &[]);
    }
}

#[test]
fn our_own_flags_still_count_among_a_validators_arguments() {
    let folder = Folder::new();
    folder.write("in", "2 0\n0 1\n");
    folder.write("ans", "");
    for (arguments, best) in [("-x", "1"), ("-x --set start=1 easy", "0"), ("easy --set=start=1 -x", "0")] {
        folder.run(&format!("check raiden in ans . {arguments} --protocol kattis"), best).fails(42, &[]);
    }
}

#[test]
fn a_blank_answer_file_is_no_answer_for_kattis_and_cms() {
    let folder = boards();
    for blank in [&b""[..], b"\n", b"\r\n", b" \t\n\n", b"\xef\xbb\xbf\n", b"\xff\xfe\r\0\n\0"] {
        folder.write("blank", blank);
        folder.run("check --protocol kattis checker in blank .", "6").fails(42, &[]);
        folder.run("check --protocol kattis checker in blank .", "3").fails(43, &[]);
        assert_eq!(folder.run("check --protocol cms checker in blank right", "").stdout, "1.0\n");
    }
}

/// As `checker_step` and `extract_outcome_and_text` in cms/grading/steps/trusted.py have it.
#[test]
fn cms_gets_a_score_and_the_contestant_only_a_stock_message() {
    let folder = boards();
    for (output, score, stock, ours) in [
        ("right", "1.0\n", "translate:success", "ok"),
        ("worse", "0.0\n", "translate:wrong", "the best is 6"),
        ("junk", "0.0\n", "translate:wrong", "wrong output format"),
    ] {
        let outcome = folder.run(&format!("check --protocol cms checker in right {output}"), "");
        let (first, rest) = outcome.stderr.split_once('\n').unwrap();
        assert_eq!((outcome.status, &*outcome.stdout, first), (Some(0), score, stock));
        assert!(rest.starts_with("ADMIN_MESSAGE: ") && rest.contains(ours), "{rest}");
    }
}

#[test]
fn a_validators_argument_that_is_nearly_our_flag_is_a_jury_failure() {
    let folder = boards();
    for (word, meant) in [
        ("--sett", "--set"),
        ("-set", "--set"),
        ("--SET=a=1", "--set"),
        ("'--set a=1'", "--set"),
        ("\u{2014}set", "--set"),
        ("set", "--set"),
        ("second_labels", "--second-labels"),
        ("--second", "--second-labels"),
        ("--timeuot", "--timeout"),
    ] {
        let command = "check --protocol kattis checker in right .";
        folder.run(&format!("{command} {word} a=1"), "6").fails(3, &["FAIL", &format!("mean `{meant}`")]);
        folder.run(&format!("{command} -- {word} a=1"), "6").fails(42, &[]);
    }
}

#[test]
fn help_among_a_judges_arguments_is_no_acceptance() {
    let folder = boards();
    for flag in ["-h", "--help"] {
        folder.run(&format!("check --protocol kattis checker in right . {flag}"), "3").fails(43, &[]);
        folder.run(&format!("check --protocol cms checker in right worse {flag}"), "").fails(3, &[]);
        folder.run(&format!("check checker in worse right {flag}"), "").fails(3, &[]);
    }
}

/// As cms/grading/tasktypes/BatchAndOutput.py has it.
#[test]
fn cms_may_add_how_the_test_is_submitted() {
    let folder = boards();
    for kind in ["batch", "outputonly"] {
        assert_eq!(
            folder.run(&format!("check --protocol cms checker in right right {kind}"), "").stdout,
            "1.0\n"
        );
    }
    folder.run("check --protocol cms checker in right right junk", "").fails(3, &["INPUT ANSWER OUTPUT"]);
}

/// As `_sanitize_message` in cms/grading/steps/trusted.py has it.
#[test]
fn no_byte_of_a_contestants_gives_cms_a_line_that_it_refuses() {
    let folder = boards();
    for output in [&b"x\x7f"[..], b"x\xa7", b"x\x85y", "x\u{a1}\u{bf}".as_bytes(), b"x\0\x1b"] {
        folder.write("stray", output);
        let outcome = folder.run("check --protocol cms checker in right stray", "");
        assert_eq!((outcome.status, &*outcome.stdout, outcome.stderr.lines().count()), (Some(0), "0.0\n", 2));
        let is_refused = |character| matches!(character, '\0'..='\x08' | '\x0b'..='\x1f' | '\x7f'..='\u{bf}');
        assert!(!outcome.stderr.contains(is_refused), "{outcome:?}");
    }
}
