//! The release's new examples and Rust blocks, word for word, and a use of each new public item.

// Later lints and deprecations must not force an edit.
#![allow(deprecated, unused, clippy::all)]

#[cfg(feature = "rules")]
mod rules_items;

mod weighted_grid {
    include!("weighted_grid.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

mod manual_pancakes {
    include!("manual_pancakes.rs");

    #[test]
    fn runs() {
        main().unwrap();
    }
}

#[test]
fn the_deep_methods_have_their_own_error_and_limit() {
    assert_ne!(bestplay::Error::FalseReverse, bestplay::Error::FalseEstimate);
    assert_ne!(bestplay::Limit::Work(1u64), bestplay::Limit::Positions);
}

#[cfg(feature = "rules")]
#[test]
fn the_manuals_example_of_rules_runs() -> Result<(), Box<dyn std::error::Error>> {
    include!("manual_rules.rs")
}

#[cfg(feature = "rules")]
#[test]
fn the_example_of_rules_runs() -> Result<(), bestplay::rules::Error> {
    include!("doc_rules.rs")
}

#[cfg(feature = "rules")]
#[test]
fn the_example_of_a_case_runs() -> Result<(), bestplay::rules::Error> {
    include!("doc_case.rs")
}

#[cfg(feature = "rules")]
#[test]
fn the_example_of_an_integer_runs() -> Result<(), bestplay::rules::ParseIntegerError> {
    include!("doc_integer.rs")
}
