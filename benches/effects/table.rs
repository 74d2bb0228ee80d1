//! Measures rows, and prints them as Markdown.

use std::cell::Cell;

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::glam::UVec2;
use vkfx::profile::Profiler;
use vkfx::{Bitmap, Effect, Graph, Image, Layout, Standalone};
use vkfx_testkit::model::Accuracy;

use crate::Args;

/// Declares passes from a source image to a target image.
pub type Work<'a> = &'a dyn Fn(&mut Graph, Image, Image);

/// A picture, and a judge of what the work makes of it.
pub struct Check<'a> {
    pub input: &'a Bitmap,
    pub accuracy: &'a dyn Fn(&Bitmap) -> Accuracy,
}

pub struct Table<'a> {
    profiler: Profiler<'a>,
    /// What every row is timed on.
    pub noise: Bitmap,
    /// Where it is not the input's.
    result: Option<(UVec2, Layout)>,
    floor_us: f64,
    passes: bool,
    baselines: bool,
}

/// The work of applying one effect.
pub fn effect(effect: &dyn Effect, mix: Mix) -> impl Fn(&mut Graph, Image, Image) {
    move |g, source, target| {
        let input = g.import(source);
        let result = g.apply_mixed(effect, mix, input);
        g.export(result, target);
    }
}

/// The effect on copies of a picture in turn, in place of the table's noise.
pub fn on_picture(effect: &dyn Effect, picture: &Bitmap) -> impl Fn(&mut Graph, Image, Image) {
    let copies: [Bitmap; 4] = std::array::from_fn(|_| {
        Bitmap::new(picture.size(), picture.layout(), picture.bytes().to_vec())
            .expect("the same size")
    });
    let turn = Cell::new(0);
    move |g, _, target| {
        turn.update(|turn| (turn + 1) % copies.len());
        let source = g.bitmap(&copies[turn.get()]);
        self::effect(effect, Mix::default())(g, source, target);
    }
}

/// For a baseline with one pixel a thread, in groups of 16 by 8.
pub fn groups(target: Image) -> UVec2 {
    (target.size() + UVec2::new(15, 7)) / UVec2::new(16, 8)
}

impl<'a> Table<'a> {
    pub fn begin(gpu: &'a mut Standalone, size: UVec2, args: &Args) -> Result<Self> {
        gpu.check_size(size)?;
        let noise = Profiler::noise(size);
        let mut profiler = Profiler::new(gpu, &noise)?;
        let floor_us = profiler.copy_floor()?;
        let gpu = profiler.gpu();
        println!("{}, {}x{}, RGBA16F. F = {floor_us:.1} µs.", gpu.device().name, size.x, size.y);
        if gpu.device().is_software() {
            println!("This is a software driver: its times say nothing about a GPU.");
        }
        println!("\n| Work | µs | × F | dB | Max error | Baseline µs | Speed-up | Baseline dB |");
        println!("|---|--:|--:|--:|--:|--:|--:|--:|");
        Ok(Self {
            profiler,
            noise,
            result: None,
            floor_us,
            passes: args.passes,
            baselines: !args.no_baselines,
        })
    }

    pub fn gpu(&mut self) -> &mut Standalone {
        self.profiler.gpu()
    }

    pub fn size(&self) -> UVec2 {
        self.noise.size()
    }

    /// The rows on which slow models are evaluated: all near the top and bottom, and some between.
    pub fn sample_rows(&self) -> Vec<u32> {
        let height = self.size().y;
        (0..height).filter(|&y| y < 8 || y + 8 >= height || y % 37 == 0).collect()
    }

    /// Prints a row, with the worst accuracy over `checks`.
    pub fn row(
        &mut self,
        name: &str,
        ours: Work,
        baseline: Option<Work>,
        checks: &[Check],
    ) -> Result<()> {
        self.print_row(name, ours, baseline.map(|work| (work, checks)), checks)
    }

    /// Prints a row for work whose result has another size.
    pub fn resized_row(
        &mut self,
        name: &str,
        size: UVec2,
        ours: Work,
        checks: &[Check],
    ) -> Result<()> {
        self.with_result(size, Layout::HALF, |table| table.row(name, ours, None, checks))
    }

    /// For rows whose target is not an RGBA16F picture of the input's size.
    pub fn with_result(
        &mut self,
        size: UVec2,
        layout: Layout,
        rows: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.profiler.set_output(size, layout)?;
        self.result = Some((size, layout));
        rows(self)?;
        self.result = None;
        Ok(self.profiler.set_output(self.size(), Layout::HALF)?)
    }

    /// Prints the time that the work takes on the host, and the Vulkan objects that it creates.
    pub fn host_row(&mut self, name: &str, work: Work) -> Result<()> {
        self.profiler.recording(work)?;
        let before = self.profiler.gpu().usage().objects_created;
        let time = self.profiler.recording(work)?.median_us;
        let created = self.profiler.gpu().usage().objects_created - before;
        println!("| {name}, creating {created} objects | {time:.1} | | | | | | |");
        Ok(())
    }

    /// For a baseline that does the same job by another formula, and so is not checked.
    pub fn row_beside_another_look(
        &mut self,
        name: &str,
        ours: Work,
        baseline: Work,
        checks: &[Check],
    ) -> Result<()> {
        self.print_row(name, ours, Some((baseline, &[])), checks)
    }

    fn print_row(
        &mut self,
        name: &str,
        ours: Work,
        baseline: Option<(Work, &[Check])>,
        checks: &[Check],
    ) -> Result<()> {
        let (time, accuracy) = self.measure(ours, checks)?;
        let decibels =
            |accuracy: Option<Accuracy>| accuracy.map_or("".into(), |a| format!("{:.1}", a.psnr));
        let max_error = accuracy.map_or("".into(), |accuracy| format!("{:.4}", accuracy.max_error));
        print!(
            "| {name} | {time:.1} | {:.2} | {} | {max_error} ",
            time / self.floor_us,
            decibels(accuracy)
        );
        match baseline.filter(|_| self.baselines) {
            Some((baseline, checks)) => {
                let (slower, accuracy) = self.measure(baseline, checks)?;
                println!("| {slower:.0} | {:.1} | {} |", slower / time, decibels(accuracy));
            }
            None => println!("| | | |"),
        }
        if self.passes {
            for pass in self.profiler.profile(ours)?.passes() {
                println!("| · {} | {:.1} | | | | | | |", pass.name, pass.time.median_us);
            }
        }
        Ok(())
    }

    /// What the work makes of a picture.
    pub fn render(&mut self, work: Work, input: &Bitmap) -> Result<Bitmap> {
        let mut g = Graph::default();
        let source = g.bitmap(input);
        let (size, layout) = self.result.unwrap_or((source.size(), Layout::HALF));
        let target = g.readback_image(size, layout);
        work(&mut g, source, target);
        Ok(self.profiler.gpu().run(&g)?.downloads.remove(0))
    }

    fn measure(&mut self, work: Work, checks: &[Check]) -> Result<(f64, Option<Accuracy>)> {
        let time = self.profiler.total(work)?.median_us;
        let mut accuracies = Vec::new();
        for check in checks {
            accuracies.push((check.accuracy)(&self.render(work, check.input)?));
        }
        Ok((time, accuracies.into_iter().reduce(Accuracy::worst)))
    }
}
