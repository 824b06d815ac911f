//! Reads a duration such as `90s` or `1h 30m`, for the command line and the policy alike.

use std::time::Duration;

/// Reads `text` in either case. `example` ends the message if it is no duration, or is longer than `longest`.
pub fn parse(text: &str, longest: Duration, example: &str) -> Result<Duration, String> {
    let mut units = text.split(|c: char| !c.is_alphabetic());
    if units.any(|unit| unit == "M") {
        return Err(format!(
            "the M in {text:?} could mean minutes or months; write m for minutes, or give days, as in 30d"
        ));
    }
    match humantime::parse_duration(&text.trim().to_lowercase()) {
        Ok(duration) if duration <= longest => Ok(duration),
        _ => Err(format!("{text:?} is not {example}")),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn seconds(text: &str) -> Result<u64, String> {
        parse(text, Duration::from_hours(1), "short").map(|duration| duration.as_secs())
    }

    #[test]
    fn a_duration_needs_its_unit_in_either_case_and_has_a_limit() {
        assert_eq!([" 90s ", "20m", "20MIN", "1H"].map(seconds), [Ok(90), Ok(1200), Ok(1200), Ok(3600)]);
        for text in ["20", "61m", "-1s", ""] {
            assert_eq!(seconds(text), Err(format!("{text:?} is not short")));
        }
    }

    #[test]
    fn a_bare_capital_m_is_refused_wherever_it_stands() {
        for text in ["1M", "20 M", "1M30s", "0h 5M"] {
            assert!(seconds(text).unwrap_err().contains("minutes or months"), "{text}");
        }
    }
}
