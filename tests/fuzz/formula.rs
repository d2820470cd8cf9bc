//! Any formula is refused, or gives a summary that is in order.

#![no_main]

libfuzzer_sys::fuzz_target!(|text: &str| {
    for model in ["binomial", "normal", "poisson"] {
        if let Ok(it) = bayes_lens::summary(&format!("model={model}&prior=formula({})", text.replace(['&', '%'], " ")))
        {
            assert!(it.equal_tailed.contains(it.median) && !format!("{it:?}").contains("NaN"), "{model}: {it:?}");
        }
    }
});
