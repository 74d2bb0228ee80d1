//! Compiles an effect that needs no Rust: its passes, and what each of them reads.

use vkfx_param::compiled::{Compiled, Datum, Input, Pass, Samples, Size, Target};
use vkfx_param::{Kind, find_name};

use crate::Error;
use crate::compile::Compiler;
use crate::glsl::Unit;
use crate::header::{Fault, PassDeclaration, Scale};
use crate::module::Module;
use crate::shader::Shader;

const MAX_PASSES: usize = 32;
const MAX_SCALE: f64 = 4.0;
/// The longest side that every device allows.
const MAX_SIDE: u32 = 4096;

const DATA: [(&str, &str, Datum); 7] = [
    ("time", "float", Datum::Time),
    ("frame", "int", Datum::Frame),
    ("frame_seconds", "float", Datum::FrameSeconds),
    ("pointer", "vec2", Datum::Pointer),
    ("camera", "Camera", Datum::Camera),
    ("sun", "vec3", Datum::Sun),
    ("has_depth", "bool", Datum::HasDepth),
];
const SAMPLES: [(&str, Samples); 3] =
    [("byte", Samples::Byte), ("half", Samples::Half), ("full", Samples::Full)];

/// `neighbours` are the shaders whose choices it may name.
pub fn compile(
    compiler: &Compiler,
    shader: &Shader,
    neighbours: &[Shader],
) -> Result<Compiled, Error> {
    let (header, at) = (&shader.header, Error::at(&shader.path));
    check(shader).map_err(at)?;
    let data = data(shader).map_err(at)?;
    let pass = |unit: Unit, images: Vec<&str>, tile: Option<[u32; 2]>| {
        let fault = |message| at(Fault(unit.line(), message));
        let images = inputs(shader, unit.pass, &images).map_err(fault)?;
        if tile.is_some_and(|tile| !is_size(tile)) {
            return Err(at(
                header.fault("tile", format!("a tile's sides are 1 to {MAX_SIDE} pixels"))
            ));
        }
        let Module { words, group } = Module::compile(compiler, &unit, neighbours)?;
        Ok(Pass {
            name: unit.pass.unwrap_or_default().into(),
            module: words,
            vectors: shader.vectors(),
            kernel: group.map(|group| (group, tile.unwrap_or([group.size[0], group.size[1]]))),
            ignores_color: unit.pass.is_some() || header.ignores_color,
            images,
        })
    };
    let passes = header.passes.iter().map(|(name, declared)| {
        let target = target(declared)
            .map_err(|error| at(header.fault(name, format!("pass `{name}`: {error}"))))?;
        let images: Vec<&str> = declared.images.iter().map(String::as_str).collect();
        let samplers = images.iter().map(|name| name.trim_end_matches('?')).collect();
        Ok((pass(Unit { shader, pass: Some(name), samplers }, images, declared.tile)?, target))
    });
    let images = shader.pictures().chain(header.images.iter().map(String::as_str));
    Ok(Compiled {
        name: shader.label(),
        about: header.about.clone().unwrap_or_default(),
        blend: header.blend as u8,
        params: shader.params.clone(),
        data,
        taps: header.taps,
        passes: passes.collect::<Result<_, Error>>()?,
        layer: pass(Unit::own(shader), images.collect(), header.tile)?,
    })
}

fn check(shader: &Shader) -> Result<(), Fault> {
    let header = &shader.header;
    let for_rust = [
        ("custom", header.custom),
        ("cache", header.cache.is_some()),
        ("refines", header.refines),
        ("outputs", !header.outputs.is_empty()),
        ("constants", !header.constants.is_empty()),
    ];
    if let Some((key, _)) = for_rust.into_iter().find(|&(_, is_used)| is_used) {
        return Err(header
            .fault(key, format!("`{key}` is for effects that have a Rust file; use `[passes]`")));
    }
    if let Some(param) = shader.params.iter().find(|param| param.kind == Kind::File) {
        return Err(header
            .fault(&param.name, "only Rust can read a `file`; use the type `picture` or `map`"));
    }
    if header.passes.len() > MAX_PASSES {
        return Err(header.fault(
            "passes",
            format!("{} passes; the limit is {MAX_PASSES}", header.passes.len()),
        ));
    }
    let is_taken = |name: &&String| {
        ["effect", "main", "source", "depth"].contains(&name.as_str()) || name.starts_with("last_")
    };
    match header.passes.keys().find(is_taken) {
        Some(name) => Err(header.fault(name, format!("a pass cannot be named `{name}`"))),
        None => Ok(()),
    }
}

/// In the order of [`Shader::data`].
fn data(shader: &Shader) -> Result<Vec<Datum>, Fault> {
    let header = &shader.header;
    let declared = header.data.iter().map(|(name, glsl)| {
        let index = find_name("data", name, DATA.iter().map(|(name, ..)| *name));
        let (_, right, datum) = DATA[index.map_err(|error| header.fault(name, error))?];
        (glsl == right)
            .then_some(datum)
            .ok_or_else(|| header.fault(name, format!("write `{name} = \"{right}\"`")))
    });
    let source = (!header.passes.is_empty()).then_some(Datum::SourceSize);
    let sizes = source.into_iter().chain((0..header.passes.len()).map(Datum::PassSize));
    declared.chain(sizes.map(Ok)).collect()
}

/// What the images of this pass, or else of the layer, stand for.
fn inputs(shader: &Shader, reader: Option<&str>, names: &[&str]) -> Result<Vec<Input>, String> {
    let passes = &shader.header.passes;
    let drawn = reader.and_then(|name| passes.get_index_of(name)).unwrap_or(passes.len());
    let fixed =
        [("source", Input::Source), ("depth", Input::Depth), ("depth?", Input::OptionalDepth)];
    let mut known: Vec<(String, Input)> = fixed.map(|(name, input)| (name.into(), input)).into();
    known.extend(shader.pictures().enumerate().map(|(n, name)| (name.into(), Input::Picture(n))));
    for (n, name) in passes.keys().enumerate() {
        known.extend([(name.clone(), Input::Pass(n)), (format!("last_{name}"), Input::Last(n))]);
    }
    let input = |(position, name): (usize, &&str)| {
        let index = find_name("image", name, known.iter().map(|(name, _)| name.as_str()));
        match known[index.map_err(|error| error.to_string())?].1 {
            _ if names[..position].contains(name) => {
                Err(format!("`{name}` is among the images already"))
            }
            Input::Pass(n) if n >= drawn => Err(format!(
                "`{name}` is not drawn yet; `last_{name}` is what it drew in the frame before"
            )),
            input => Ok(input),
        }
    };
    names.iter().enumerate().map(input).collect()
}

fn target(declared: &PassDeclaration) -> Result<Target, String> {
    let size = match (declared.scale, declared.size) {
        (Some(_), Some(_)) => return Err("give `scale` or `size`, and not both".into()),
        (None, Some(size)) if is_size(size) => Size::Fixed(size),
        (None, Some(_)) => return Err(format!("each side of `size` is 1 to {MAX_SIDE} pixels")),
        (None, None) => Size::Scale([1.0; 2]),
        (Some(Scale::Both(scale)), None) => Size::Scale([scale; 2]),
        (Some(Scale::Each(scales)), None) => Size::Scale(scales),
    };
    if matches!(size, Size::Scale(scales) if !scales.iter().all(|&s| s > 0.0 && s <= MAX_SCALE)) {
        return Err(format!("`scale` is above 0, and at most {MAX_SCALE}"));
    }
    let samples = declared
        .format
        .as_deref()
        .map(|name| vkfx_param::find_word("format", name, SAMPLES.iter().map(|(name, _)| *name)));
    Ok(Target {
        size,
        samples: samples
            .transpose()
            .map_err(|error| error.to_string())?
            .map(|index| SAMPLES[index].1),
    })
}

fn is_size(sides: [u32; 2]) -> bool {
    sides.iter().all(|side| (1..=MAX_SIDE).contains(side))
}
