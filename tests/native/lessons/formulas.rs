//! An author's TeX is set as TeX sets it, and only ever gives tags of ours.

use bayes_lens::figure::mathml::MathNode;
use bayes_lens::lesson::prose;
use bayes_lens::math::random::Random;

/// The tree in brief, such as `msup(p k)`. Rows, which only group, are left out.
fn outline(node: &MathNode) -> String {
    match node {
        MathNode::Text(text) => text.clone(),
        MathNode::Element { tag, attribute, children } => {
            let inside = children.iter().map(outline).collect::<Vec<_>>().join(" ");
            match (*tag, attribute) {
                ("mrow", Some((_, role))) => format!("{role}({inside})"),
                ("mspace", _) => "·".into(),
                ("span" | "math" | "mrow" | "mi" | "mn" | "mo" | "mtext", _) => inside,
                _ => format!("{tag}({inside})"),
            }
        }
    }
}

#[test]
fn formulas_are_set_as_tex_sets_them() {
    for (tex, expected) in [
        (r"p^kq^{n-k}", "msup(p k) msup(q n − k)"),
        (r"x_iy_i", "msub(x i) msub(y i)"),
        (r"x^2_i", "msubsup(x i 2)"),
        (r"\frac12", "mfrac(1 2)"),
        (r"\sqrt[3]{x}", "mroot(x 3)"),
        (r"\binom nk", "( mfrac(n k) )"),
        (r"\tilde y \bar{x}", "mover(y ~) mover(x ‾)"),
        (r"\overline{x+y}^2 z \overline x y", "msup(mpadded(x + y) 2) z mpadded(x) y"),
        (r"\mathcal{N} \mathcal L \mathbb{E} \mathbb R \mathbf x \boldsymbol\beta", "𝒩 ℒ 𝔼 ℝ 𝐱 𝜷"),
        (r"\operatorname{Var}(x) \log y", "Var ( x ) log · y"),
        (r"\prior{p(\theta)} \posterior y", "prior(p ( θ )) posterior(y)"),
        (r"95% = 95\% \text{ of <b>}", "95 % = 95 % \u{a0}of\u{a0}<b>"),
        (r"\begin{cases} 1 & a \\ 0 & b \end{cases}", "{ mtable(mtr(mtd(1) mtd(a)) mtr(mtd(0) mtd(b)))"),
        (r"\frac{1}", r"code(\frac{1})"),
        (r"\def\a{\a\a}\a", r"code(\def\a{\a\a}\a)"),
    ] {
        assert_eq!(outline(&prose::line(&format!("${tex}$"))[0]), expected, "{tex}");
    }
}

#[test]
fn any_run_of_tokens_is_set_or_shown_as_typed() {
    let tokens: Vec<&str> =
        r"{ } { } [ ] ( ) ^ _ & \\ \ % # ~ ' x 1 1. é θ 𝔼 \frac \sqrt \left \right \middle | . \text
        \not \prior \hat \mathbb \operatorname \sum \limits \begin{cases} \end{cases} \begin{array} {c|} \end{array}
        \hline \char \kern \hspace 1em 99999999999999999999 - ` \big \substack \genfrac \overset \relax \displaystyle
        \begingroup \endgroup \begin{alignat} \end{alignat} \over \choose \bf \mathop \pmod"
            .split_whitespace()
            .chain([" ", "\u{a0}"])
            .collect();
    let mut random = Random::new(1, 1);
    let mut set = 0;
    for _ in 0..200_000 {
        let length = 1 + (8.0 * random.uniform()) as usize;
        let tex: String = (0..length).map(|_| tokens[(tokens.len() as f64 * random.uniform()) as usize]).collect();
        let bare = std::panic::catch_unwind(|| prose::bare(&format!("${tex}$"))).expect(&tex);
        set += usize::from(bare != tex);
    }
    assert!(set > 1000, "{set}");
}

#[test]
fn a_lesson_of_format_1_keeps_its_powers_of_several_digits() {
    let lesson = bayes_lens::lesson::Lesson::parse("@lesson 1\n## A\nIn 2^10, $x^10 + y_2$ and $$z^0.5.$$").unwrap();
    assert_eq!(lesson.pages[0].text, "In 2^10, $x^{10} + y_2$ and $$z^{0.5}.$$");
}
