//! The small pictures that stand for the figures in a choice among them.

/// An SVG path, to be stroked in a box 28 wide and 18 high.
pub fn outline(option: &str) -> &'static str {
    match option {
        "curves" => "M1 17C5 17 5 10 9 10S14 17 20 17M9 17C14 17 14 1 17 1S20 17 27 17",
        "product" => "M1 15C4 15 3 5 6 5S8 15 10 15M12 7L16 11M16 7L12 11M18 15C20 15 20 2 22 2S24 15 27 15",
        "elimination" => {
            "M4 16h.1M9 16h.1M14 16h.1M19 16h.1M24 16h.1M9 11.5h.1M14 11.5h.1M19 11.5h.1M14 7h.1M19 7h.1M14 2.5h.1"
        }
        "panels" => "M3 1H12V8H3ZM16 1H25V8H16ZM3 11H12V17H3ZM16 11H25V17H16Z",
        "population" => {
            "M5 4h.1M11 4h.1M17 4h.1M23 4h.1M5 9h.1M11 9h.1M17 9h.1M23 9h.1M5 14h.1M11 14h.1M17 14h.1M23 14h.1"
        }
        "area" => "M3 1H25V17H3ZM11 1V17M3 6H11M11 13H25",
        "jars" => "M4 2H11M5 2V4L3 6V17H12V6L10 4V2M17 2H24M18 2V4L16 6V17H25V6L23 4V2",
        "table" => "M3 2H25M3 7H25M3 12H25M3 17H25M11 2V17",
        "posterior" | "estimate" => "M1 17C9 17 10 1 14 1S19 17 27 17M14 7V17",
        "lines" => "M2 15L26 2M2 12L26 6M2 17L26 4",
        "bands" => "M2 10Q14 9 26 1M2 17Q14 11 26 9M2 13.5L26 5",
        "intervals" | "repeated" => "M4 2H18M10 7H25M2 12H13M8 17H22",
        "marginals" | "sizes" => {
            "M1 16C3 16 2 10 5 10S7 16 9 16M11 16C13 16 12 6 14 6S15 16 17 16M20 16C23 16 22 1 23.5 1S24 16 27 16"
        }
        "pairs" => "M5 15C1 10 18 0 23 3S9 20 5 15ZM11 11C10 9 15 6 17 7S12 13 11 11Z",
        "values" | "data" => "M2 1V17H26M7 13h.1M11 9h.1M15 11h.1M19 6h.1M24 4h.1",
        "belonging" => "M3 16h.1M7 16h.1M11 14h.1M14 9h.1M17 4h.1M21 2h.1M25 2h.1",
        "triangle" => "M14 1L24 17H4ZM14 11h.1",
        "diagram" => "M4 1H10V6H4ZM18 1H24V6H18ZM11 12H17V17H11ZM8 6L12 12M20 6L16 12",
        "future" | "sampling" => "M4 17V14M9 17V8M14 17V2M19 17V7M24 17V13",
        "replicates" => {
            "M1 17C8 17 9 2 14 2S20 17 27 17M1 17C7 17 7 6 12 6S19 17 25 17M4 17C11 17 12 5 16 5S21 17 27 17"
        }
        "residuals" => "M2 9H26M5 5h.1M9 13h.1M13 3h.1M17 15h.1M21 6h.1M24 12h.1",
        "coverage" => "M4 8V17M10 6V15M16 4V13M22 1V10M4 12h.1M10 2h.1M16 9h.1M22 5h.1",
        "models" => "M22 1V17M22 4h.1M9 9H21M15 9h.1M2 14H14M8 14h.1",
        "check" | "statistic" => "M1 17C7 17 7 4 11 4S15 17 27 17M21 2V17",
        "steps" => "M1 17C5 17 8 11 14 11S23 17 27 17M5 17C12 17 12 1 15 1S18 17 25 17",
        "trace" => "M2 2Q8 7 26 7M2 17Q8 11 26 11",
        "normal" | "frequentist" => "M1 17C8 17 8 2 12 2S17 17 24 17M5 17C12 17 12 2 16 2S20 17 27 17",
        "factor" => "M2 11H26M2 11L7 14L12 8L16 9L26 1",
        "trial" => "M2 9H8L14 3H26M8 9L14 15H20",
        "range" => "M1 17C9 17 10 1 14 1S19 17 27 17M10.5 8V17M17.5 8V17",
        "point" => "M1 17C9 17 12 7 17 7S22 17 27 17M8 17V2M8 2h.1",
        "priors" => "M1 17C4 17 4 5 7 5S10 17 14 17M14 17C18 17 18 2 21 2S24 17 27 17M1 12H27",
        "walk" => "M3 14L8 5L13 12L17 3L19 10L25 8",
        "traces" => "M2 5L6 2L10 7L15 3L20 7L26 3M2 13L7 16L11 11L16 16L21 12L26 15",
        "lags" => "M4 17V1M9 17V8M14 17V12M19 17V15M24 17V16",
        _ => "",
    }
}
