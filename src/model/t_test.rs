//! The default Bayesian t test (Rouder, Speckman, Sun, Morey and Iverson, 2009): a Cauchy prior on the effect in sds,
//! and Jeffreys's priors on what both hypotheses share. Its scale of √2 / 2 is that of R's BayesFactor and of JASP.

use super::Statements;
use crate::text::write::exact;

const PRIORS: &str = "effect ~ cauchy(0, 0.7071)\nsigma ~ gamma(0, 0)";

#[derive(Clone, Copy)]
pub struct TTest {
    /// The key of the quantity that a null can be given for.
    pub tested: &'static str,
    /// Lines that give the model's unknowns from `effect` and `sigma`. `{null}` stands for the null and a plus.
    pub lines: &'static str,
}

impl TTest {
    /// With a model's own lines for its data.
    pub fn of(self, mut statements: Statements, null: f64) -> Statements {
        let frame = &mut statements.frame;
        frame.columns.retain(|column| !["mu", "effect", "sigma"].contains(&&*column.name));
        let is_of_data = |line: &&str| line.split_once(" ~ ").is_some_and(|(name, _)| frame.column(name).is_some());
        let of_data: Vec<&str> = statements.text.lines().filter(is_of_data).collect();
        let shift = if null == 0.0 { String::new() } else { format!("{} + ", exact(null)) };
        let text = format!("{}\n{}\n{PRIORS}", of_data.join("\n"), self.lines.replace("{null}", &shift));
        Statements { text, names: vec!["effect".into()], ..statements }
    }
}
