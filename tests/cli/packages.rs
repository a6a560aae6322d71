//! The pages that are shown apart from the source, where a link to another file would lead nowhere.

use std::fs;
use std::path::Path;

fn read(path: &str) -> String {
    fs::read_to_string(Path::new(env!("CARGO_MANIFEST_DIR")).join(path)).unwrap()
}

/// The text between `before` and the next quote.
fn named_after(before: &str, path: &str) -> String {
    read(path).split_once(before).unwrap().1.split('"').next().unwrap().into()
}

#[test]
fn the_pages_of_the_packages_link_to_no_file() {
    let pages = [
        named_after("readme = \"", "Cargo.toml"),
        named_after("readme = \"", "pyproject.toml"),
        named_after("include_str!(\"../", "src/lib.rs"),
    ];
    for page in pages {
        let text = read(&page);
        for opening in ["](", "src=\"", "href=\""] {
            for rest in text.split(opening).skip(1) {
                let target = rest.split([')', '"']).next().unwrap();
                assert!(target.starts_with('#') || target.starts_with("https://"), "{page}: {target}");
            }
        }
    }
}
