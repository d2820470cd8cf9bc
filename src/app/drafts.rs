//! What has been typed into each control, and what came of it.

pub struct Draft {
    id: String,
    /// Set while the field must keep showing what was typed, rather than the scenario's value.
    pub typed: Option<String>,
    /// A report on accepted input, or the cause of a refusal.
    pub outcome: Result<String, String>,
    /// "0." and "-" are on their way to being numbers, so an error waits for a pause.
    pub settled: bool,
}

#[derive(Default)]
pub struct Drafts(Vec<Draft>);

impl Drafts {
    pub fn of(&self, id: &str) -> Option<&Draft> {
        self.0.iter().find(|draft| draft.id == id)
    }

    pub fn record(&mut self, id: &str, typed: Option<&str>, outcome: Result<String, String>) {
        let was_showing_error = self.of(id).is_some_and(|draft| draft.settled && draft.outcome.is_err());
        // Other accepted numbers may just have been overtaken, and a refused click is old news.
        self.0.retain(|draft| {
            draft.id != id
                && (draft.typed.is_some() || (draft.id == "file" && id != "data"))
                && draft.outcome != Ok(String::new())
        });
        let settled = typed.is_none() || was_showing_error;
        self.0.push(Draft { id: id.to_owned(), typed: typed.map(str::to_owned), outcome, settled });
    }

    /// The refused texts, as (control, text).
    pub fn refused(&self) -> Vec<(String, String)> {
        let refused = self.0.iter().filter(|draft| draft.outcome.is_err());
        refused.filter_map(|draft| Some((draft.id.clone(), draft.typed.clone()?))).collect()
    }

    pub fn leave(&mut self, id: &str) {
        self.0.retain(|draft| draft.id != id || draft.outcome != Ok(String::new()));
        self.settle();
    }

    pub fn forget_accepted(&mut self, id: &str) {
        self.0.retain(|draft| draft.id != id || draft.outcome.is_err());
    }

    pub fn forget(&mut self, id: &str) {
        self.0.retain(|draft| draft.id != id);
    }

    pub fn settle(&mut self) {
        self.0.iter_mut().for_each(|draft| draft.settled = true);
    }
}
