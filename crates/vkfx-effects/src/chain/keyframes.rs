//! Values at given times, and the values between them.

use std::fmt;
use std::sync::Arc;

use glam::Vec4;
use vkfx_param::{Color, Kind, Length, Param, Value};

use super::{Easing, MotionError};

/// A parameter's value at one time.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframe {
    /// In seconds.
    pub time: f64,
    /// The value, which must have the parameter's type.
    pub value: Value,
    /// How the value gets here from the keyframe before.
    pub easing: Easing,
}

/// The keyframes of one parameter. The value is constant before the first keyframe and after the last.
#[derive(Clone, Debug, PartialEq)]
pub struct Keyframes {
    /// The parameter's allowed range.
    range: Option<[f64; 2]>,
    /// At least one, in order of time.
    keys: Arc<[Keyframe]>,
}

impl Keyframes {
    pub(super) const MAX_TIME: f64 = 1e12;

    pub(super) fn new(param: &Param, keys: Vec<Keyframe>) -> Result<Self, MotionError> {
        if !param.kind.is_gradual() {
            return Err(MotionError::Kind(param.kind.name()));
        }
        // Give the parameter a default, so that `check` refuses an unset value.
        let required = Param { default: Some("".into()), ..param.clone() };
        let mut previous = f64::NEG_INFINITY;
        for &Keyframe { time, ref value, .. } in &keys {
            if !(-Self::MAX_TIME..=Self::MAX_TIME).contains(&time) {
                return Err(MotionError::Time(time));
            }
            if time <= previous {
                return Err(MotionError::Order(previous, time));
            }
            required.check(value).map_err(|error| MotionError::Value(time, error))?;
            previous = time;
        }
        (!keys.is_empty())
            .then(|| Self { range: param.range, keys: keys.into() })
            .ok_or(MotionError::Empty)
    }

    pub(super) fn parse(param: &Param, text: &str) -> Result<Self, MotionError> {
        let parse_key = |text: &str| {
            let misspelt = || MotionError::Spelling(text.into());
            let (time, value, easing) = match text.split(':').collect::<Vec<_>>()[..] {
                [time, value] => (time, value, Easing::default()),
                [time, value, easing] if easing.trim().starts_with(char::is_alphabetic) => {
                    (time, value, easing.parse()?)
                }
                _ => return Err(misspelt()),
            };
            let time = Self::parse_time(time).ok_or_else(misspelt)?;
            let value = param.parse(value).map_err(|error| MotionError::Value(time, error))?;
            Ok(Keyframe { time, value, easing })
        };
        Self::new(param, text.split_terminator('/').map(parse_key).collect::<Result<_, _>>()?)
    }

    /// Reads `2.5` or `2.5s`.
    pub(crate) fn parse_time(text: &str) -> Option<f64> {
        let text = text.trim();
        text.strip_suffix('s').unwrap_or(text).trim().parse().ok()
    }

    /// The keyframes, in order of time. There is at least one.
    pub fn keys(&self) -> &[Keyframe] {
        &self.keys
    }

    /// The value at a time. The picture's `height` relates lengths in pixels and in percent.
    pub fn value_at(&self, time: f64, height: u32) -> Value {
        let next = self.keys.partition_point(|key| key.time <= time);
        match (&self.keys[next.saturating_sub(1)], self.keys.get(next)) {
            (from, Some(to)) if next > 0 => {
                let progress = to.easing.progress((time - from.time) / (to.time - from.time));
                self.between(&from.value, &to.value, progress, height)
            }
            (held, _) => held.value.clone(),
        }
    }

    fn between(&self, from: &Value, to: &Value, progress: f64, height: u32) -> Value {
        let number = |a: f32, b: f32| lerp(a.into(), b.into(), progress) as f32;
        match (from, to) {
            (&Value::Int(a), &Value::Int(b)) => {
                Value::Int(lerp(a.into(), b.into(), progress).round() as i32)
            }
            (&Value::Float(a), &Value::Float(b)) => Value::Float(number(a, b)),
            (&Value::Rate(a), &Value::Rate(b)) => Value::Rate(lerp(a, b, progress)),
            (&Value::Length(Length::Percent(a)), &Value::Length(Length::Percent(b))) => {
                Value::Length(Length::Percent(number(a, b)))
            }
            (Value::Length(a), Value::Length(b)) => {
                // A percentage may come to more pixels than the parameter takes.
                let [min, max] = self.range.unwrap_or([f64::MIN, f64::MAX]);
                let pixels = number(a.pixels(height), b.pixels(height));
                Value::Length(Length::Pixels(pixels.clamp(min as f32, max as f32)))
            }
            (Value::Vec2(a), Value::Vec2(b)) => {
                Value::Vec2(lerp_each(a.to_array(), b.to_array(), progress).into())
            }
            (Value::Vec3(a), Value::Vec3(b)) => {
                Value::Vec3(lerp_each(a.to_array(), b.to_array(), progress).into())
            }
            (Value::Vec4(a), Value::Vec4(b)) => {
                Value::Vec4(lerp_each(a.to_array(), b.to_array(), progress).into())
            }
            (Value::Color(Color(a)), Value::Color(Color(b))) => {
                // Weighted by alpha, so that a transparent end lends no colour to the fade.
                let alpha = number(a.w, b.w);
                let share = if alpha > 0.0 { progress * f64::from(b.w / alpha) } else { progress };
                let mixed = Vec4::from(lerp_each(a.to_array(), b.to_array(), share));
                Value::Color(Color(mixed.with_w(alpha)))
            }
            _ => unreachable!("`new` checked the types"),
        }
    }

    /// The mean of a keyframed rate from time 0 to `time`. An effect multiplies its rate by the time, so
    /// passing it this mean makes its phase the integral of the rate. The phase then never jumps as the
    /// rate changes.
    pub(super) fn mean_rate(&self, time: f64) -> f64 {
        match time {
            0.0 => rate(&self.value_at(0.0, 0)),
            _ => (self.travel(time) - self.travel(0.0)) / time,
        }
    }

    /// The integral of a rate from the first keyframe to `time`.
    fn travel(&self, time: f64) -> f64 {
        let (first, last) = (&self.keys[0], &self.keys[self.keys.len() - 1]);
        let before = rate(&first.value) * (time - first.time).min(0.0);
        let after = rate(&last.value) * (time - last.time).max(0.0);
        let between = self.keys.array_windows().map(|[from, to]| {
            let (span, start, end) = (to.time - from.time, rate(&from.value), rate(&to.value));
            let x = ((time - from.time) / span).clamp(0.0, 1.0);
            span * (start * x + (end - start) * to.easing.area(x))
        });
        before + between.sum::<f64>() + after
    }
}

fn rate(value: &Value) -> f64 {
    if let Value::Rate(rate) = value { *rate } else { 0.0 }
}

/// Interpolates linearly, and clamps so that rounding never takes the result beyond either end.
fn lerp(from: f64, to: f64, progress: f64) -> f64 {
    (from + (to - from) * progress).max(from.min(to)).min(from.max(to))
}

fn lerp_each<const N: usize>(from: [f32; N], to: [f32; N], progress: f64) -> [f32; N] {
    std::array::from_fn(|i| lerp(from[i].into(), to[i].into(), progress) as f32)
}

impl fmt::Display for Keyframes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // Formatting needs the real declaration only for a choice, and a choice cannot have keyframes.
        let any = Param::optional("", "", Kind::Float);
        for (index, Keyframe { time, value, easing }) in self.keys.iter().enumerate() {
            let separator = if index == 0 { "" } else { "/" };
            write!(f, "{separator}{time}s:{}", any.format(value).unwrap_or_default())?;
            if *easing != Easing::default() {
                write!(f, ":{}", easing.name())?;
            }
        }
        Ok(())
    }
}
