//! Links, embed code and the single HTML file.

use qrcodegen::{QrCode, QrCodeEcc};

fn escaped(text: &str, escape: fn(char) -> Option<String>) -> String {
    text.chars().map(|character| escape(character).unwrap_or(character.into())).collect()
}

pub(super) fn html(text: &str) -> String {
    escaped(text, |c| match c {
        '&' => Some("&amp;".into()),
        '<' | '>' | '"' | '\'' => Some(format!("&#{};", c as u32)),
        _ => None,
    })
}

/// Quarto would otherwise try to copy the frame into a self-contained deck.
pub fn iframe(link: &str, title: &str) -> String {
    let (link, title) = (html(link), html(title));
    format!(
        "<iframe src=\"{link}\" title=\"{title}\" width=\"960\" height=\"540\" style=\"border:0;max-width:100%\" allow=\"clipboard-write; fullscreen\" data-external=\"1\"></iframe>"
    )
}

/// What an element shows until its script has come. Either part may be empty.
#[derive(Default)]
pub struct StandIn {
    pub svg: String,
    pub sentence: String,
}

impl StandIn {
    /// On one line and with no block element, so that it can stand in Markdown.
    fn markup(&self) -> String {
        let sentence = inert_text(&self.sentence);
        if self.svg.is_empty() {
            return sentence;
        }
        let inert_label = |piece: &str| match piece.split_once('<') {
            Some((label, tag)) => format!("{}<{tag}", escaped(label, markdown_entity)),
            None => piece.to_owned(),
        };
        let svg: String = self.svg.replace('\n', "").split_inclusive('>').map(inert_label).collect();
        let svg = svg.replacen("<svg ", "<svg aria-hidden=\"true\" style=\"width:100%;height:auto\" ", 1);
        // The element's own height, from www/style/base.css, so that nothing below it moves.
        let height = "max(270px,56.25%,min(150%,540px,(480px - 100%)/0.001))";
        let outer = format!("display:block;height:0;padding-bottom:{height};font:15px system-ui,sans-serif");
        format!("<span style=\"{outer}\">{svg}{sentence}</span>")
    }
}

fn markdown_entity(character: char) -> Option<String> {
    "\\`*_[]$~^@{}|".contains(character).then(|| format!("&#{};", character as u32))
}

/// Text that neither HTML nor Markdown takes for anything else.
fn inert_text(text: &str) -> String {
    escaped(&html(&text.replace('\n', " ")), markdown_entity)
}

/// `home` is the full page that its links lead to, if there is one. The script comes last, so as not to hold it up.
pub fn element(script: &str, scenario: &str, home: &str, stand_in: &StandIn) -> String {
    let home = if home.is_empty() { String::new() } else { format!(" home=\"{}\"", html(home)) };
    format!(
        "<bayes-lens scenario=\"{}\"{home}>{}</bayes-lens>\n<script src=\"{}\"></script>",
        html(scenario),
        stand_in.markup(),
        html(script)
    )
}

/// R Markdown takes a backslash before a bracket for mathematics, so brackets are written as entities.
pub fn markdown(link: &str, title: &str) -> String {
    let link = escaped(link, |c| "()<> \\".contains(c).then(|| format!("%{:02X}", c as u32)));
    let title = escaped(title, |c| match c {
        '(' | ')' | '[' | ']' => Some(format!("&#{};", c as u32)),
        _ => c.is_ascii_punctuation().then(|| format!("\\{c}")),
    });
    format!("[{title}]({link})")
}

/// Signs that pdfLaTeX has only in mathematics, each with its code there.
const IN_MATHEMATICS: &str = r"α\alpha β\beta γ\gamma δ\delta ε\varepsilon ζ\zeta η\eta θ\theta ι\iota κ\kappa λ\lambda
μ\mu µ\mu ν\nu ξ\xi οo π\pi ρ\rho σ\sigma ς\varsigma τ\tau υ\upsilon φ\varphi ϕ\phi χ\chi ψ\psi ω\omega Γ\Gamma Δ\Delta
∆\Delta Θ\Theta Λ\Lambda Ξ\Xi Π\Pi Σ\Sigma Υ\Upsilon Φ\Phi Ψ\Psi Ω\Omega ≤\le ≥\ge ≠\ne ≈\approx ≡\equiv ∼\sim ∝\propto
±\pm ×\times ·\cdot ÷\div −- ∞\infty √\surd ∑\sum ∏\prod ∫\int ∂\partial ∈\in ∩\cap ∪\cup →\to ←\gets ⇒\Rightarrow ∣\mid
ȳ\bar{y} ⁰^0 ¹^1 ²^2 ³^3 ⁴^4 ⁵^5 ⁶^6 ⁷^7 ⁸^8 ⁹^9 ⁻^- ₀_0 ₁_1 ₂_2 ₃_3 ₄_4 ₅_5 ₆_6 ₇_7 ₈_8 ₉_9";

/// For hyperref. The escapes in the address hold inside a Beamer frame too.
pub fn latex(link: &str, title: &str) -> String {
    let link = escaped(link, |c| match c {
        '#' | '%' | '&' => Some(format!("\\{c}")),
        '\\' | '{' | '}' | '^' | '~' | '$' | ' ' => Some(format!("\\%{:02X}", c as u32)),
        _ => None,
    });
    let title = escaped(title, |c| {
        let names = [
            ('\\', "backslash"),
            ('^', "asciicircum"),
            ('~', "asciitilde"),
            ('<', "less"),
            ('>', "greater"),
            ('|', "bar"),
        ];
        let named = names.iter().find(|name| name.0 == c).map(|name| format!("\\text{}{{}}", name.1));
        let sign =
            || IN_MATHEMATICS.split_whitespace().find_map(|word| word.strip_prefix(c)).map(|code| format!("${code}$"));
        // Any other character would stop pdfLaTeX, so only XeLaTeX and LuaLaTeX get it.
        let is_safe = c.is_ascii() || (('À'..='ÿ').contains(&c) && !"ÐðÞþ".contains(c)) || "‘’“”–—…°£€§".contains(c);
        let other = || (!is_safe).then(|| format!("\\ifdefined\\Umathchar {c}\\else?\\fi{{}}"));
        named.or_else(sign).or_else(other).or_else(|| "#$%&_{}".contains(c).then(|| format!("\\{c}")))
    });
    format!("\\href{{{link}}}{{{title}}}")
}

/// `stand_in` is HTML that shows until the script has run.
pub fn page_file(scenario: &str, stand_in: &str, script: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<title>Bayes Lens</title>\n\
         <bayes-lens page scenario=\"{}\">{stand_in}</bayes-lens>\n<script>{script}</script>\n</html>\n",
        html(scenario)
    )
}

/// What `page_file` or `element` was given.
pub fn scenario_in(page: &str) -> Option<String> {
    let (_, element) = page.split_once("<bayes-lens ")?;
    let (scenario, _) = element.split_once("scenario=\"")?.1.split_once('"')?;
    Some(scenario.replace("&amp;", "&"))
}

/// The width in modules, and an SVG path of the dark ones. `None` where the text is too long.
pub fn qr_code(text: &str) -> Option<(i32, String)> {
    let code = QrCode::encode_binary(text.as_bytes(), QrCodeEcc::Low).ok()?;
    let cells = (0..code.size()).flat_map(|y| (0..code.size()).map(move |x| (x, y)));
    Some((
        code.size(),
        cells.filter(|&(x, y)| code.get_module(x, y)).map(|(x, y)| format!("M{x} {y}h1v1h-1z")).collect(),
    ))
}
