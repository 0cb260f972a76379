//! Floats as Python's `repr` prints them.

/// Appends a finite float: the shortest digits that read back exactly, in plain notation from 1e-4
/// up to 1e16 and otherwise with a signed exponent of at least two digits.
pub fn write(value: f64, text: &mut String) {
    if value.is_sign_negative() {
        text.push('-');
    }
    if value == 0.0 {
        return text.push_str("0.0");
    }
    // Ryū, like Python and unlike Rust's own formatting, breaks a tie between digits towards even.
    let mut buffer = ryu_js::Buffer::new();
    let shortest = buffer.format_finite(value.abs());
    if (1e-4..1e16).contains(&value.abs()) {
        text.push_str(shortest);
        return text.push_str(if shortest.contains('.') { "" } else { ".0" });
    }
    let (mantissa, power) =
        shortest.split_once('e').map_or((shortest, 0), |(mantissa, power)| (mantissa, power.parse().unwrap_or(0)));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let digits = format!("{whole}{fraction}");
    let significant = digits.trim_start_matches('0');
    let power = power + whole.len() as i32 - 1 - (digits.len() - significant.len()) as i32;
    let (first, rest) = significant.trim_end_matches('0').split_at(1);
    text.push_str(&format!("{first}{}{rest}e{power:+03}", if rest.is_empty() { "" } else { "." }));
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    fn repr(value: f64) -> String {
        let mut text = String::new();
        super::write(value, &mut text);
        text
    }

    #[test]
    fn values_print_as_in_cpython() {
        for text in [
            "0.0",
            "-0.0",
            "2.0",
            "0.0001",
            "9.999999999999999e-05",
            "1e-05",
            "1.5e-07",
            "9999999999999998.0",
            "1e+16",
            "1.2345678901234568e+20",
            "1e+22",
            "1e+23",
            "5e-324",
            "1.7976931348623157e+308",
            "-1e+100",
            "1125899906842624.2",
        ] {
            assert_eq!(repr(text.parse().unwrap()), text);
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(20_000))]

        #[test]
        fn the_notation_follows_pythons_rule_around_each_power_of_ten(
            power in prop_oneof![-8..-2, 14..23, -323..308],
            steps in prop_oneof![-3i64..4, 0i64..1 << 52],
        ) {
            let near: f64 = format!("1e{power}").parse().unwrap();
            let value = f64::from_bits(near.to_bits().saturating_add_signed(steps).max(1));
            let (text, scientific) = (repr(value), format!("{value:e}"));
            let (mantissa, exponent) = scientific.split_once('e').unwrap();
            let exponent: i32 = exponent.parse().unwrap();
            prop_assert_eq!(text.parse::<f64>().unwrap(), value);
            if (-4..16).contains(&exponent) {
                prop_assert!(text.contains('.') && !text.contains('e'), "{}", text);
            } else {
                let (ours, suffix) = text.split_once('e').unwrap();
                prop_assert_eq!(ours.len(), mantissa.len());
                prop_assert_eq!(suffix, format!("{}{:02}", if exponent < 0 { '-' } else { '+' }, exponent.abs()));
            }
        }
    }
}
