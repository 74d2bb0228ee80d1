//! The chains, sizes and formats that people use, each judged against itself without fusion.

use std::fs;

use anyhow::Result;
use vkfx::glam::{UVec2, Vec3, uvec2};
use vkfx::profile::{Profile, TestScene};
use vkfx::{Bitmap, Chain, Graph, Image, Layout, Picture, Scene, Stage};

use crate::finishing::lut;
use crate::table::{Check, Table, Work, print_lines};

const SIZES: [UVec2; 3] = [uvec2(3840, 2160), uvec2(1920, 1080), uvec2(1280, 800)];
/// A time at which the scanner's pulse is in view.
const TIME: f64 = 3.0;
const LONG_FRAME: &str = "fog light-rays depth-of-field auto-exposure bloom lens-flare \
    chromatic-aberration tonemap lut fxaa sharpen vignette grain";
const SHORT_FRAME: &str = "scanner-pulse light-rays bloom tonemap vignette grain";
const AT_EVERY_SIZE: [&str; 6] = [
    "bloom tonemap",
    "light-rays",
    "depth-of-field",
    "blur sigma=8",
    "blur sigma=16",
    "blur sigma=64",
];
const IN_8_BITS: [&str; 5] = ["blur sigma=8", "blur sigma=16", "blur sigma=64", "bloom", "sharpen"];
/// Each is timed as it stands, and then with each of `MIXES` in place of the underscore.
const MIXED: [&str; 3] = [
    "grade exposure=0.3 _ vignette tonemap grade grain fill color=#1a334d1a",
    "blur sigma=16 grade exposure=0.3 vignette _ tonemap grain",
    "bloom _ tonemap vignette grain",
];
const MIXES: [&str; 2] = ["opacity=0.5", "blend=screen"];
const DIALECTS: [(&str, &str); 3] = [
    ("ripples.glsl", include_str!("../../examples/dialects/ripples.glsl")),
    ("frost.gdshader", include_str!("../../examples/dialects/frost.gdshader")),
    ("streaks.fs", include_str!("../../examples/dialects/streaks.fs")),
];

/// A chain, and the name of its row.
pub struct Case {
    pub name: String,
    pub chain: Chain,
}

impl Case {
    /// From the words of a command line. A `lut` gets a table of 33³.
    pub fn parse(words: &str) -> Result<Self> {
        let mut chain = Chain::default();
        for word in words.split_whitespace() {
            match word {
                "lut" => chain.stages.push(Stage::new(Box::new(lut(33)?))),
                _ => chain.push_word(word)?,
            }
        }
        Ok(Self {
            name: format!("`{}`", Vec::from_iter(words.split_whitespace()).join(" ")),
            chain,
        })
    }

    fn named(name: &str, words: &str) -> Result<Self> {
        Ok(Self { name: name.into(), ..Self::parse(words)? })
    }

    /// The work of the chain. As in `vkfx profile`, it gets the scene only if it cannot run without.
    pub fn work<'a>(&'a self, scene: &'a TestScene) -> impl Fn(&mut Graph, Image, Image) + 'a {
        let mut trial = Graph::default();
        let canvas = trial.canvas(scene.depth.size());
        self.chain.apply(&mut trial, canvas);
        let needs_scene = trial.check().is_err();
        move |g, source, target| {
            let mut input = g.import(source);
            if needs_scene {
                let (depth, camera) = (Some(g.bitmap(&scene.depth)), Some(scene.camera));
                input = Picture { scene: Scene { depth, camera, sun: None }, ..input };
                let data = scene.data(g);
                g.set_scene_data(&input, data);
            }
            let result = self.chain.apply(g, input);
            g.export(result, target);
        }
    }
}

pub fn rows(table: &mut Table) -> Result<()> {
    let mut cases = vec![
        Case::named("the long frame", LONG_FRAME)?,
        Case::named("the short frame", SHORT_FRAME)?,
    ];
    cases.extend(parse_all(AT_EVERY_SIZE)?);
    for size in SIZES {
        print_cases(table, size, Layout::HALF, &cases)?;
    }
    print_cases(table, SIZES[0], Layout::SRGB8, &parse_all(IN_8_BITS)?)?;

    let mut random = fastrand::Rng::with_seed(1);
    let colors = [(); 16].map(|()| format!("#{:06x}", random.u32(..1 << 24))).join(",");
    let mut mapped = Case::named("`blur map=`, tilt-shift", "blur")?;
    let band = |at: UVec2| Vec3::splat((at.y as f32 / 127.5 - 1.0).abs()).extend(1.0);
    let map = Some(Bitmap::from_fn(uvec2(1, 256), Layout::FLOAT, band).into());
    mapped.chain.stages[0].effect = Box::new(vkfx::effects::Blur { map, ..Default::default() });
    let palette = Case::named("`palette` with 16 colours", &format!("palette colors={colors}"))?;
    print_cases(
        table,
        SIZES[0],
        Layout::HALF,
        &[Case::parse("light-rays decay=0.6")?, palette, mapped],
    )
}

/// Chains in which one effect has an opacity or a blend mode.
pub fn mixes(table: &mut Table) -> Result<()> {
    let with_mixes =
        |words: &'static str| [""].into_iter().chain(MIXES).map(|mix| words.replace('_', mix));
    print_cases(table, SIZES[0], Layout::HALF, &parse_all(MIXED.into_iter().flat_map(with_mixes))?)
}

/// The examples of other engines' shaders.
pub fn dialects(table: &mut Table) -> Result<()> {
    let (folder, mut cases) = (tempfile::tempdir()?, Vec::new());
    for (name, text) in DIALECTS {
        let path = folder.path().join(name);
        fs::write(&path, text)?;
        let chain = Chain { stages: vec![Stage::load(path)?] };
        cases.push(Case { name: format!("`{name}`"), chain });
    }
    print_cases(table, SIZES[0], Layout::HALF, &cases)
}

fn parse_all(all: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Vec<Case>> {
    all.into_iter().map(|words| Case::parse(words.as_ref())).collect()
}

/// How a row's name ends.
pub fn describe(size: UVec2, layout: Layout) -> String {
    format!("{} × {}, {:?}", size.x, size.y, layout.format)
}

/// Times the cases together, on the table's noise.
pub fn time(table: &mut Table, cases: &[Case], scene: &TestScene) -> Result<Vec<Profile>> {
    let works = Vec::from_iter(cases.iter().map(|case| case.work(scene)));
    table.set_time(TIME);
    table.time(&[], &Vec::from_iter(works.iter().map(|work| work as Work)))
}

fn print_cases(table: &mut Table, size: UVec2, layout: Layout, cases: &[Case]) -> Result<()> {
    let size = table.scaled(size);
    let (mut table, scene) = (table.on_noise(size, layout)?, TestScene::new(size, true));
    let input = table.noise.clone();
    for (case, profile) in cases.iter().zip(time(&mut table, cases, &scene)?) {
        let work = case.work(&scene);
        let accuracy = table.against_no_fusion(&work)?;
        let accuracy = table.accuracy(&work, &[Check { input: &input, accuracy: &accuracy }])?;
        let name = format!("{}, {}", case.name, describe(size, layout));
        print_lines(&table.lines(&name, &profile, accuracy));
    }
    Ok(())
}
