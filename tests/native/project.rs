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
    let table = include_str!("../../docs/architecture.md").split("## Models").next().unwrap();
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

/// Names of models that also mean something else: a figure, a kind of unknown, a kind of element and a kind of display.
const COMMON_WORDS: [&str; 4] = ["normal", "hypotheses", "custom", "pooling"];

/// The first word in `text` that belongs to one model.
fn word_of_a_model(text: &str) -> Option<String> {
    let names = MODELS.map(|definition| definition.name).into_iter().filter(|name| !COMMON_WORDS.contains(name));
    let text = text.to_lowercase();
    names
        .chain(["ld50", "dose", "success", "trials", "group 1", "group 2", "groups", "school"])
        .find(|word| text.contains(word))
        .map(Into::into)
}

#[test]
fn no_view_knows_a_model_and_nor_does_the_shell() {
    for folder in ["src/analysis", "src/view", "src/figure", "src/app", "www"] {
        for (path, text) in sources(Path::new(folder)) {
            assert_eq!(word_of_a_model(&text), None, "{path:?}");
        }
    }
    // The check can fail: it does on every model's own file.
    let models = sources(Path::new("src/model"));
    for name in MODELS.map(|it| it.name).into_iter().filter(|name| !COMMON_WORDS.contains(name)) {
        assert!(
            word_of_a_model(&models.iter().find(|it| it.1.contains(&format!("name: {name:?}"))).expect(name).1)
                .is_some()
        );
    }
}

#[test]
fn nothing_above_the_solvers_knows_how_a_model_is_kept() {
    let kinds = ["TextPosterior", "Univariate", ".program()", ".wording"];
    for folder in ["table", "scenario", "infer", "analysis", "figure", "view", "controls", "render", "lesson", "app"] {
        for (path, text) in sources(&Path::new("src").join(folder)) {
            assert_eq!(kinds.iter().find(|kind| text.contains(*kind)), None, "{path:?}");
        }
    }
    let models = sources(Path::new("src/model"));
    assert!(kinds.iter().all(|kind| models.iter().any(|(_, text)| text.contains(kind))));
}

#[test]
fn every_key_and_option_is_documented() {
    let docs =
        ["links", "models", "embedding"].map(|name| fs::read_to_string(format!("docs/{name}.md")).unwrap()).concat();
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
        let [linked, own] =
            [Scenario::parse(link), example.scenario()].map(|it| it.unwrap().without(&[&keys::TITLE, &keys::AUTO]));
        assert_eq!(linked.text(), own.text());
    }
}
