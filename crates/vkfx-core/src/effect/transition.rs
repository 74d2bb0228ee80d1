//! How parameters behave when two looks are blended.

/// How a parameter gets from its value in one chain to its value in another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Transition {
    /// Through the values between, if its type has any. Otherwise it switches.
    Interpolate,
    /// In one step, halfway through the blend.
    Switch,
    /// The effect is applied once with each value, and one fades out as the other fades in.
    CrossFade,
}
