//! Links, embed code and the single HTML file.

use qrcodegen::{QrCode, QrCodeEcc};

fn escaped(text: &str, escape: fn(char) -> Option<String>) -> String {
    text.chars().map(|character| escape(character).unwrap_or(character.into())).collect()
}

fn html(text: &str) -> String {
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
        "<iframe src=\"{link}\" title=\"{title}\" width=\"960\" height=\"540\" style=\"border:0;max-width:100%\" data-external=\"1\"></iframe>"
    )
}

pub fn element(script: &str, scenario: &str) -> String {
    format!("<script src=\"{}\"></script>\n<bayes-lens scenario=\"{}\"></bayes-lens>", html(script), html(scenario))
}

pub fn markdown(link: &str, title: &str) -> String {
    let link = escaped(link, |c| "()<> \\".contains(c).then(|| format!("%{:02X}", c as u32)));
    format!("[{}]({link})", escaped(title, |c| c.is_ascii_punctuation().then(|| format!("\\{c}"))))
}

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
        // pdfLaTeX has no Greek in text.
        const GREEK: &str =
            "αalpha βbeta γgamma δdelta θtheta κkappa λlambda μmu νnu πpi ρrho σsigma τtau φphi χchi ψpsi";
        let greek = || GREEK.split(' ').find_map(|word| word.strip_prefix(c)).map(|name| format!("$\\{name}$"));
        named.or_else(greek).or_else(|| "#$%&_{}".contains(c).then(|| format!("\\{c}")))
    });
    format!("\\href{{{link}}}{{{title}}}")
}

pub fn page_file(scenario: &str, script: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <meta name=\"color-scheme\" content=\"light dark\">\n<title>Bayes Lens</title>\n\
         <bayes-lens page scenario=\"{}\"></bayes-lens>\n<script>{script}</script>\n</html>\n",
        html(scenario)
    )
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
