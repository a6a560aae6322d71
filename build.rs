//! Builds the files in `games/` into the program, so that adding a game is adding its file.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed=games");
    let folder = |name| {
        env::var_os(name).map(PathBuf::from).ok_or_else(|| io::Error::other(format!("{name} is not set")))
    };
    let mut files = fs::read_dir(folder("CARGO_MANIFEST_DIR")?.join("games"))?
        .map(|entry| Ok(entry?.path()))
        .collect::<io::Result<Vec<_>>>()?;
    files.retain(|file| file.extension().is_some_and(|extension| extension == "game"));
    files.sort();
    // No absolute paths: cargo reuses this list after the crate has moved.
    let entry = |file: &Path| {
        let name = file.file_stem().unwrap_or_default();
        format!(
            r#"({name:?}, include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/games/", {name:?}, ".game"))),"#
        )
    };
    let entries: String = files.iter().map(|file| entry(file)).collect();
    fs::write(folder("OUT_DIR")?.join("catalogue.rs"), format!("&[{entries}]"))
}
