//! Keeps the manual's page on extensions in step with the table of them and with the lit tests.

use std::fs;
use std::path::Path;

use spirv_llc_target::Extension;

const PAGE: &str = include_str!("../../../docs/extensions.md");

/// The extensions that `text` names in backquotes.
fn names(text: &str) -> impl Iterator<Item = &str> {
    text.split('`').filter(|word| word.starts_with("SPV_"))
}

/// The text of every file under `folder`.
fn contents(folder: &Path) -> String {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let read = |path: &Path| String::from_utf8_lossy(&fs::read(path).unwrap()).into_owned();
    paths.map(|path| if path.is_dir() { contents(&path) } else { read(&path) }).collect()
}

#[test]
fn the_page_names_each_extension_once() {
    let mut listed: Vec<_> = names(PAGE).collect();
    listed.sort_unstable();
    assert_eq!(listed, Extension::ALL.iter().map(|extension| extension.name()).collect::<Vec<_>>());
}

#[test]
fn a_lit_test_names_each_extension_in_a_table() {
    let tests = contents(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../lit"));
    let rows = PAGE.lines().filter(|line| line.starts_with('|'));
    let untested: Vec<_> = rows.flat_map(names).filter(|name| !tests.contains(name)).collect();
    assert!(untested.is_empty(), "no lit test names {untested:?}");
}
