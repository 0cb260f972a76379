//! Writes a Parquet value as JSON, in the digits that the same table would have in CSV.

use chrono::{DateTime, Datelike, Timelike};
use parquet::basic::{ConvertedType, LogicalType, TimeUnit};
use parquet::data_type::{ByteArray, FixedLenByteArray, Int96};
use parquet::schema::types::ColumnDescriptor;
use std::io::Write;

/// What the stored integer or bytes stand for.
#[derive(Clone, Copy, PartialEq)]
pub enum Spelling {
    Plain,
    Unsigned,
    Decimal { scale: i32 },
    Date,
    Timestamp { per_second: i64 },
    Half,
}

impl Spelling {
    pub fn of(column: &ColumnDescriptor) -> Self {
        use ConvertedType::*;
        match (column.logical_type_ref(), column.converted_type()) {
            (Some(LogicalType::Timestamp(time)), _) if matches!(time.unit, TimeUnit::NANOS) => {
                Self::Timestamp { per_second: 1_000_000_000 }
            }
            (Some(LogicalType::Float16), _) => Self::Half,
            (_, TIMESTAMP_MICROS) => Self::Timestamp { per_second: 1_000_000 },
            (_, TIMESTAMP_MILLIS) => Self::Timestamp { per_second: 1000 },
            (_, DECIMAL) => Self::Decimal { scale: column.type_scale() },
            (_, DATE) => Self::Date,
            (_, UINT_8 | UINT_16 | UINT_32 | UINT_64) => Self::Unsigned,
            _ => Self::Plain,
        }
    }
}

pub trait ToJson {
    fn write(&self, spelling: Spelling, json: &mut Vec<u8>);
}

impl ToJson for bool {
    fn write(&self, _: Spelling, json: &mut Vec<u8>) {
        json.extend_from_slice(if *self { b"true" } else { b"false" });
    }
}

/// The shortest digits that give the same single-precision number, so 0.9 stays 0.9 and falls in the same bin.
impl ToJson for f32 {
    fn write(&self, _: Spelling, json: &mut Vec<u8>) {
        json.extend_from_slice(ryu_js::Buffer::new().format(*self).as_bytes());
    }
}

impl ToJson for f64 {
    fn write(&self, _: Spelling, json: &mut Vec<u8>) {
        json.extend_from_slice(ryu_js::Buffer::new().format(*self).as_bytes());
    }
}

impl ToJson for i32 {
    fn write(&self, spelling: Spelling, json: &mut Vec<u8>) {
        let wide = if spelling == Spelling::Unsigned { i64::from(*self as u32) } else { i64::from(*self) };
        wide.write(spelling, json);
    }
}

impl ToJson for i64 {
    fn write(&self, spelling: Spelling, json: &mut Vec<u8>) {
        match spelling {
            Spelling::Unsigned => _ = serde_json::to_writer(json, &(*self as u64)),
            Spelling::Decimal { scale } => decimal((*self).into(), scale, json),
            Spelling::Date => time(self.saturating_mul(86_400), 0, json),
            Spelling::Timestamp { per_second } => {
                time(self.div_euclid(per_second), self.rem_euclid(per_second) * (1_000_000_000 / per_second), json);
            }
            Spelling::Plain | Spelling::Half => _ = serde_json::to_writer(json, self),
        }
    }
}

/// Spark's timestamps.
impl ToJson for Int96 {
    fn write(&self, _: Spelling, json: &mut Vec<u8>) {
        self.to_micros().write(Spelling::Timestamp { per_second: 1_000_000 }, json);
    }
}

impl ToJson for ByteArray {
    fn write(&self, spelling: Spelling, json: &mut Vec<u8>) {
        match (spelling, self.data(), self.as_utf8()) {
            (Spelling::Decimal { scale }, bytes @ [first, ..], _) if bytes.len() <= 16 => {
                let sign = -i128::from(first >> 7);
                decimal(bytes.iter().fold(sign, |value, &byte| value << 8 | i128::from(byte)), scale, json);
            }
            (Spelling::Half, &[low, high], _) => half(u16::from_le_bytes([low, high])).write(spelling, json),
            (Spelling::Plain, _, Ok(text)) => _ = serde_json::to_writer(json, text),
            // A UUID or a hash may serve as an id. Longer bytes, such as images, serve as nothing.
            (Spelling::Plain, bytes, _) if bytes.len() <= 64 => {
                _ = write!(json, "\"0x{}\"", bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>());
            }
            _ => json.extend_from_slice(b"null"),
        }
    }
}

impl ToJson for FixedLenByteArray {
    fn write(&self, spelling: Spelling, json: &mut Vec<u8>) {
        (**self).write(spelling, json);
    }
}

fn decimal(digits: i128, scale: i32, json: &mut Vec<u8>) {
    match scale {
        0 => _ = write!(json, "{digits}"),
        _ => fast_float2::parse(format!("{digits}e{}", -i64::from(scale)))
            .unwrap_or(f64::NAN)
            .write(Spelling::Plain, json),
    }
}

/// An IEEE half-precision number: a sign, 5 bits of exponent and 10 of fraction.
fn half(bits: u16) -> f64 {
    let (exponent, fraction) = (i32::from(bits >> 10 & 0x1f), f64::from(bits & 0x3ff));
    let size = match exponent {
        0 => libm::scalbn(fraction, -24),
        31 if fraction == 0.0 => f64::INFINITY,
        31 => f64::NAN,
        _ => libm::scalbn(1024.0 + fraction, exponent - 25),
    };
    if bits >> 15 == 1 { -size } else { size }
}

/// ISO 8601, and the date alone at midnight.
fn time(seconds: i64, nanoseconds: i64, json: &mut Vec<u8>) {
    let Some(time) = DateTime::from_timestamp(seconds, 0) else { return json.extend_from_slice(b"null") };
    _ = write!(json, "\"{:04}-{:02}-{:02}", time.year(), time.month(), time.day());
    if time.num_seconds_from_midnight() > 0 || nanoseconds > 0 {
        _ = write!(json, "T{:02}:{:02}:{:02}", time.hour(), time.minute(), time.second());
    }
    if nanoseconds > 0 {
        _ = write!(json, ".{}", format!("{nanoseconds:09}").trim_end_matches('0'));
    }
    json.push(b'"');
}
