//! Forgives values that arithmetic has left just outside their range.

use glam::Vec4;

use crate::declaration::MAX_COLOR;
use crate::{Color, Kind, Length, Param, Value};

/// The largest rounding error, as a share of the limit, or of 1 if the limit is smaller. It is about eight
/// steps of an `f32`.
const SLACK: f64 = 1e-6;

impl Param {
    /// Clamps the numbers of a value that lie outside their range by no more than a rounding error: a
    /// millionth of the limit, or of 1 if the limit is smaller. Any others are left for
    /// [`check`](Self::check) to refuse.
    pub fn clamp_rounding(&self, value: Value) -> Value {
        let range = self.range.unwrap_or([f64::MIN, f64::MAX]);
        let within = |range| move |number: f32| clamp(number.into(), range) as f32;
        match value {
            Value::Float(float) => Value::Float(within(range)(float)),
            Value::Rate(rate) => Value::Rate(clamp(rate, range)),
            Value::Length(Length::Pixels(px)) => Value::Length(Length::Pixels(within(range)(px))),
            Value::Length(Length::Percent(percent)) => {
                Value::Length(Length::Percent(within(self.percent_range())(percent)))
            }
            Value::Vec2(vector) => Value::Vec2(vector.map(within(range))),
            Value::Vec3(vector) => Value::Vec3(vector.map(within(range))),
            Value::Vec4(vector) => Value::Vec4(vector.map(within(range))),
            Value::Color(Color(rgba)) => {
                let rgb = rgba.truncate().map(within([0.0, MAX_COLOR.into()]));
                Value::Color(Color(Vec4::from((rgb, within([0.0, 1.0])(rgba.w)))))
            }
            Value::List(list) => {
                let range = if self.kind == Kind::Colors { [0.0, 1.0] } else { range };
                // Some effects cache by a list's address, so a list that is in range keeps its storage.
                if list.iter().all(|&number| clamp(number, range) == number) {
                    return Value::List(list);
                }
                Value::List(list.iter().map(|&number| clamp(number, range)).collect())
            }
            other => other,
        }
    }

    /// [Clamps rounding errors](Self::clamp_rounding), and then [checks](Self::check) the value.
    pub fn accept(&self, value: Value) -> Result<Value, crate::ValueError> {
        let value = self.clamp_rounding(value);
        self.check(&value).map(|()| value)
    }
}

fn clamp(number: f64, [min, max]: [f64; 2]) -> f64 {
    let limit = number.max(min).min(max);
    if (number - limit).abs() <= SLACK * limit.abs().max(1.0) { limit } else { number }
}
