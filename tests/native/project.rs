//! The code against docs/architecture.md, and the docs against the code.

use bayes_lens::model::MODELS;
use bayes_lens::scenario::{Scenario, all_keys, examples, keys};
use std::fs;
use std::path::{Path, PathBuf};

fn sources(path: &Path) -> Vec<(PathBuf, String)> {
    match fs::read_dir(path) {
        Ok(entries) => entries.flat_map(|entry| sources(&entry.unwrap().path())).collect(),
        Err(_) => vec![(path.to_owned(), fs::read_to_string(path).unwrap())],
    }
}

#[test]
fn imports_run_one_way() {
    let table = include_str!("../../docs/architecture.md").split("## The shell").next().unwrap();
    let order: Vec<&str> = table.lines().filter_map(|line| line.strip_prefix("| `")?.split('`').next()).collect();
    assert!(order.len() > 10);
    for (rank, module) in order.iter().enumerate() {
        for (path, text) in sources(&Path::new("src").join(module)) {
            let later = order[rank + 1..].iter().find(|later| text.contains(&format!("crate::{later}")));
            assert_eq!(later, None, "{path:?}");
            assert!(
                *module == "wasm" || !["wasm_bindgen", "web_sys", "js_sys"].iter().any(|name| text.contains(name)),
                "{path:?}"
            );
        }
    }
}

#[test]
fn no_view_names_a_model_and_the_shell_names_none() {
    for (path, text) in [sources(Path::new("src/view")), sources(Path::new("www"))].concat() {
        // "normal" is also a view of Learn.
        for name in MODELS.map(|definition| definition.name).into_iter().filter(|&name| name != "normal") {
            assert!(!text.to_lowercase().contains(name), "{path:?} names {name}");
        }
    }
}

#[test]
fn every_key_and_option_is_documented() {
    let docs = [include_str!("../../docs/links.md"), include_str!("../../docs/embedding.md")].concat();
    for key in MODELS.into_iter().flat_map(all_keys) {
        for word in key.options().iter().map(|option| option.0).chain([key.name]) {
            assert!(docs.contains(&format!("`{word}`")), "{}: {word}", key.name);
        }
    }
}

#[test]
fn the_teaching_guide_links_to_every_example() {
    for example in examples::all() {
        let start = format!("[{}]: ../dist/index.html#", example.name);
        let link = include_str!("../../docs/teaching.md")
            .lines()
            .find_map(|line| line.strip_prefix(&start))
            .expect(example.name);
        let titled = Scenario::parse(link).unwrap().edited(vec![keys::TITLE.set(example.title)]).unwrap();
        assert_eq!(titled.text(), example.scenario().unwrap().text());
    }
}
