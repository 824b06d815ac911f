//! Reads a duration such as `90s` or `1h 30m`, for the command line and the policy alike.

use std::time::Duration;

/// `None` if `text` is not a duration with its unit, or is longer than `longest`. `M` means months.
pub fn parse(text: &str, longest: Duration) -> Option<Duration> {
    let duration = humantime::parse_duration(text.trim()).ok()?;
    (duration <= longest).then_some(duration)
}

/// Reads a period of the policy, where "20M" means twenty minutes.
pub fn parse_ignoring_case(text: &str, longest: Duration) -> Option<Duration> {
    parse(&text.to_lowercase(), longest)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_duration_needs_its_unit_in_either_case_and_has_a_limit() {
        let seconds =
            |text| parse_ignoring_case(text, Duration::from_hours(1)).map(|duration| duration.as_secs());
        assert_eq!([" 90s ", "20M", "1h"].map(seconds), [Some(90), Some(1200), Some(3600)]);
        assert_eq!(["20", "61m", "-1s", ""].map(seconds), [None; 4]);
    }
}
