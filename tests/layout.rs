//! Each folder of `src/` uses only those above it, and no modules of a crate import each other in a circle.
//! Cargo keeps the crates themselves in order.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::Path;

/// From the top down.
const FOLDERS: [&str; 5] = ["cluster", "games", "api", "cli", "fuzzing"];

type Module = Vec<String>;

/// The modules of a crate, each with the modules that it names.
struct Imports(BTreeMap<Module, BTreeSet<Module>>);

impl Imports {
    fn of_folder(folder: &str) -> Imports {
        let mut sources = BTreeMap::new();
        read_modules(&Path::new(env!("CARGO_MANIFEST_DIR")).join(folder), &[], &mut sources);
        Imports::new(&sources)
    }

    fn new(sources: &BTreeMap<Module, String>) -> Imports {
        let mut imports = BTreeMap::new();
        for (module, source) in sources {
            let mut named = BTreeSet::new();
            for path in paths(source) {
                let Some(mut target) = resolve(module, &path) else { continue };
                while !target.is_empty() && !sources.contains_key(&target) {
                    target.pop();
                }
                named.insert(target);
            }
            imports.insert(module.clone(), named);
        }
        Imports(imports)
    }

    fn pairs(&self) -> Vec<(&Module, &Module)> {
        let mut pairs = Vec::new();
        for (module, named) in &self.0 {
            pairs.extend(named.iter().map(|target| (module, target)));
        }
        pairs
    }

    fn against_the_order(&self) -> Vec<String> {
        let rank =
            |module: &Module| FOLDERS.iter().position(|folder| module.first().is_some_and(|it| it == folder));
        let mut faults = Vec::new();
        for (module, target) in self.pairs() {
            // The crate's root holds the public names, and so counts as the last.
            if !module.is_empty() && rank(target).is_none_or(|target| Some(target) > rank(module)) {
                faults.push(format!("{} uses {}", module.join("::"), target.join("::")));
            }
        }
        faults
    }

    /// The imports that lie on a circle between the files and folders of one folder.
    fn circles(&self) -> Vec<String> {
        let mut edges = BTreeSet::new();
        for (module, target) in self.pairs() {
            let shared = module.iter().zip(target).take_while(|(one, other)| one == other).count();
            // A module and its own parts make one whole.
            if shared < module.len() && shared < target.len() {
                edges.insert((module[..=shared].join("::"), target[..=shared].join("::")));
            }
        }
        let on_circles = edges.iter().filter(|(from, to)| leads(&edges, to, from));
        on_circles.map(|(from, to)| format!("{from} uses {to}")).collect()
    }
}

fn leads(edges: &BTreeSet<(String, String)>, first: &String, last: &String) -> bool {
    let mut seen = BTreeSet::from([first]);
    let mut waiting = vec![first];
    while let Some(at) = waiting.pop() {
        for (from, to) in edges {
            if from == at && seen.insert(to) {
                waiting.push(to);
            }
        }
    }
    seen.contains(last)
}

fn read_modules(folder: &Path, module: &[String], sources: &mut BTreeMap<Module, String>) {
    for entry in fs::read_dir(folder).unwrap() {
        let path = entry.unwrap().path();
        let name = path.file_stem().unwrap().to_str().unwrap();
        let inner = [module, &[name.to_owned()]].concat();
        // Tests may drive their subject through any layer.
        if name == "tests" {
            continue;
        }
        if path.is_dir() {
            read_modules(&path, &inner, sources);
        } else if path.extension().is_some_and(|it| it == "rs") {
            let owner = if ["mod", "lib", "main"].contains(&name) { module.to_vec() } else { inner };
            sources.entry(owner).or_default().push_str(&fs::read_to_string(&path).unwrap());
        }
    }
}

/// The paths that begin with `crate` or `super`, with their braces written out.
fn paths(source: &str) -> Vec<Vec<String>> {
    let lines: Vec<_> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let code = lines.join("\n");
    // In a module within the file, `super` is the file itself.
    let code = code.split("\nmod tests {").next().unwrap();
    let mut paths = Vec::new();
    for root in ["crate::", "super::"] {
        for (at, _) in code.match_indices(root) {
            if !code[..at].ends_with(':') {
                paths.extend(written_out(&code[at..]));
            }
        }
    }
    paths
}

fn written_out(text: &str) -> Vec<Vec<String>> {
    let mut paths = Vec::new();
    let mut path = vec![String::new()];
    let mut open = Vec::new();
    for character in text.replace("::", ":").chars() {
        match character {
            ':' => path.push(String::new()),
            '{' if path.last().unwrap().is_empty() => open.push(path.clone()),
            _ if character.is_alphanumeric() || character == '_' => path.last_mut().unwrap().push(character),
            _ if character.is_whitespace() && !open.is_empty() => {}
            _ => {
                if !path.last().unwrap().is_empty() {
                    paths.push(path.clone());
                }
                if character == '}' {
                    open.pop();
                }
                let Some(prefix) = open.last() else { break };
                path = prefix.clone();
            }
        }
    }
    paths
}

fn resolve(module: &Module, path: &[String]) -> Option<Module> {
    if path[0] == "crate" {
        return Some(path[1..].to_vec());
    }
    let ups = path.iter().take_while(|part| *part == "super").count();
    Some([&module[..module.len().checked_sub(ups)?], &path[ups..]].concat())
}

#[test]
fn each_folder_uses_only_those_above_it() {
    let imports = Imports::of_folder("src");
    assert!(imports.pairs().len() > 100);
    assert_eq!(imports.against_the_order(), [""; 0]);
}

#[test]
fn no_modules_import_each_other_in_a_circle() {
    let mut folders = ["src", "benches/compare", "benches/workloads"].map(String::from).to_vec();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("crates")).unwrap() {
        folders.push(format!("crates/{}/src", entry.unwrap().file_name().display()));
    }
    for folder in folders {
        assert_eq!(Imports::of_folder(&folder).circles(), [""; 0], "in {folder}");
    }
}

#[test]
fn a_wrong_import_is_seen() {
    let files = [
        ("api", "use crate::games::{one::A, two::{B, C}};"),
        ("games::one", "fn f() { super::two::g() }"),
        ("games::two", "use super::{\n    one::A,\n};\nuse crate::api::Reader;"),
    ];
    let sources = files.map(|(name, code)| (name.split("::").map(String::from).collect(), code.to_owned()));
    let imports = Imports::new(&sources.into());
    assert_eq!(imports.against_the_order(), ["games::two uses api"]);
    assert_eq!(
        imports.circles(),
        ["api uses games", "games uses api", "games::one uses games::two", "games::two uses games::one"]
    );
}
