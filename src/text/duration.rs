//! Reads a duration such as `90s` or `1h 30m`, for the command line and the policy alike.

use std::time::Duration;

/// `None` if `text` is not a duration with its unit, or is longer than `longest`.
pub fn parse(text: &str, longest: Duration) -> Option<Duration> {
    // In lower case, or "20M" would be twenty months.
    let duration = humantime::parse_duration(&text.trim().to_lowercase()).ok()?;
    (duration <= longest).then_some(duration)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_its_unit_in_either_case_and_has_a_limit() {
        let seconds = |text| parse(text, Duration::from_hours(1)).map(|duration| duration.as_secs());
        assert_eq!([" 90s ", "20M", "1h"].map(seconds), [Some(90), Some(1200), Some(3600)]);
        assert_eq!(["20", "61m", "-1s", ""].map(seconds), [None; 4]);
    }
}
