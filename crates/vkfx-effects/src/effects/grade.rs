//! Folds a grade's controls into a matrix and a power.

use glam::{DMat3, DVec3, Vec3, dvec3};
use vkfx_assets::color::adapt;
use vkfx_core::shader::Rare;
use vkfx_core::{Blend, Effect, EffectError, Graph, Layer, Picture};

use super::Grade;
use crate::generated::calls;

const MIDDLE_GREY: f32 = 0.18;
const NEUTRAL_KELVIN: f64 = 6500.0;
const LUMINANCE: DVec3 = dvec3(0.2126, 0.7152, 0.0722);
const RGB_TO_XYZ: DMat3 = DMat3::from_cols(
    dvec3(0.412_390_8, 0.212_639_0, 0.019_330_8),
    dvec3(0.357_584_3, 0.715_168_7, 0.119_194_8),
    dvec3(0.180_480_8, 0.072_192_3, 0.950_532_2),
);

impl Effect for Grade {
    fn layer(&self, g: &mut Graph, _: Picture, _: Blend) -> Result<Layer, EffectError> {
        let matrix = saturation(self.saturation.into())
            * white_balance(self.temperature.into(), self.tint.into())
            * f64::from(self.exposure).exp2();
        let exponent = self.contrast / self.gamma;
        // The factor that keeps middle grey fixed under contrast, raised to the power that gamma applies.
        let pivot = self.gamma.map(|gamma| MIDDLE_GREY.powf((1.0 - self.contrast) / gamma));
        let slope = (self.gain - self.lift) * pivot;
        let grade = calls::GradeShader {
            params: self,
            matrix: [0, 1, 2].map(|column| matrix.col(column).as_vec3()),
            curved: exponent != Vec3::ONE,
            exponent,
            slope,
            crushes: Rare(self.lift.min(slope).min_element() < 0.0),
        };
        Ok(g.step_layer("", grade))
    }
}

fn saturation(amount: f64) -> DMat3 {
    let grey = DMat3::from_cols(LUMINANCE, LUMINANCE, LUMINANCE).transpose();
    grey * (1.0 - amount) + DMat3::IDENTITY * amount
}

/// Makes a light of this temperature neutral, and keeps the luminance of greys.
fn white_balance(kelvin: f64, tint: f64) -> DMat3 {
    let balance = DMat3::from_diagonal(dvec3(1.0, (-0.5 * tint).exp2(), 1.0))
        * RGB_TO_XYZ.inverse()
        * adapt(black_body(kelvin), black_body(NEUTRAL_KELVIN))
        * RGB_TO_XYZ;
    balance / LUMINANCE.dot(balance * DVec3::ONE)
}

/// The XYZ of a black body with a luminance of 1, by Krystek's fit in CIE 1960 (u, v).
fn black_body(kelvin: f64) -> DVec3 {
    let powers = dvec3(1.0, kelvin, kelvin * kelvin);
    let u = powers.dot(dvec3(0.860_117_757, 1.541_182_54e-4, 1.286_412_12e-7))
        / powers.dot(dvec3(1.0, 8.424_202_35e-4, 7.081_451_63e-7));
    let v = powers.dot(dvec3(0.317_398_726, 4.228_062_45e-5, 4.204_816_91e-8))
        / powers.dot(dvec3(1.0, -2.897_418_16e-5, 1.614_560_53e-7));
    dvec3(3.0 * u, 2.0 * v, 4.0 - u - 10.0 * v) / (2.0 * v)
}
