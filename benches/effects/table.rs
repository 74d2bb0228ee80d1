//! Measures rows, and prints them as Markdown.

use anyhow::Result;
use vkfx::effect::Mix;
use vkfx::glam::{UVec2, uvec2};
use vkfx::profile::{Profile, Profiler};
use vkfx::{Bitmap, Effect, Graph, Image, Layout, Plan, Settings, Standalone, Timing};
use vkfx_testkit::model::Accuracy;

use crate::Args;

pub use vkfx::profile::Work;

const COLUMNS: [&str; 10] = [
    "Work",
    "µs",
    "× F",
    "dB",
    "Max error",
    "MiB",
    "Fastest baseline",
    "Its µs",
    "Its dB",
    "Speed-up",
];

/// A picture, and a judge of what the work makes of it.
pub struct Check<'a> {
    pub input: &'a Bitmap,
    pub accuracy: &'a dyn Fn(&Bitmap) -> Accuracy,
}

/// Another way to do a row's work.
pub struct Baseline<'a> {
    name: &'a str,
    work: Work<'a>,
    is_checked: bool,
}

impl<'a> Baseline<'a> {
    pub fn new(name: &'a str, work: Work<'a>) -> Self {
        Self { name, work, is_checked: true }
    }

    /// One that does the same job by another formula, and so is not checked.
    pub fn with_another_look(name: &'a str, work: Work<'a>) -> Self {
        Self { name, work, is_checked: false }
    }
}

pub struct Table<'a> {
    profiler: Profiler<'a>,
    /// What every row is timed on.
    pub noise: Bitmap,
    /// Where it is not the input's.
    result: Option<(UVec2, Layout)>,
    floor_us: f64,
    args: &'a Args,
}

/// The work of applying one effect.
pub fn effect(effect: &dyn Effect, mix: Mix) -> impl Fn(&mut Graph, Image, Image) {
    move |g, source, target| {
        let input = g.import(source);
        let result = g.apply_mixed(effect, mix, input);
        g.export(result, target);
    }
}

/// For a baseline with one pixel a thread, in groups of 16 by 8.
pub fn groups(target: Image) -> UVec2 {
    (target.size() + UVec2::new(15, 7)) / UVec2::new(16, 8)
}

/// The cells of one line of the table. The columns after the last stay empty.
pub type Line = Vec<String>;

pub fn print_lines(lines: &[Line]) {
    for cells in lines {
        println!("| {} |{}", cells.join(" | "), " |".repeat(COLUMNS.len() - cells.len()));
    }
}

impl<'a> Table<'a> {
    /// Starts a table on RGBA16F noise, and prints its head.
    pub fn begin(gpu: &'a mut Standalone, size: UVec2, args: &'a Args) -> Result<Self> {
        let mut table = Self::new(gpu, size, Layout::HALF, args)?;
        let (floor_us, device) = (table.floor_us, table.gpu().device());
        println!("{}, {}x{}, RGBA16F. F = {floor_us:.1} µs.", device.name, size.x, size.y);
        if device.is_software() {
            println!("This is a software driver: its times say nothing about a GPU.");
        }
        println!("\n| {} |\n|---|--:|--:|--:|--:|--:|---|--:|--:|--:|", COLUMNS.join(" | "));
        Ok(table)
    }

    /// Continues the table on noise of another size and layout, with the F of that size.
    pub fn on_noise(&mut self, size: UVec2, layout: Layout) -> Result<Table<'_>> {
        Table::new(self.profiler.gpu(), size, layout, self.args)
    }

    fn new(gpu: &'a mut Standalone, size: UVec2, layout: Layout, args: &'a Args) -> Result<Self> {
        let mut profiler = Profiler::on_noise(gpu, size, layout)?;
        let (noise, floor_us) = (profiler.input().clone(), profiler.copy_floor()?);
        Ok(Self { profiler, noise, result: None, floor_us, args })
    }

    pub fn gpu(&mut self) -> &mut Standalone {
        self.profiler.gpu()
    }

    pub fn size(&self) -> UVec2 {
        self.noise.size()
    }

    /// The size that is to the table's as `size` is to 4K.
    pub fn scaled(&self, size: UVec2) -> UVec2 {
        (size * self.size() / uvec2(3840, 2160)).max(UVec2::ONE)
    }

    /// Sets the time, in seconds, of the rows that follow.
    pub fn set_time(&mut self, time: f64) {
        self.profiler.settings.time = time;
    }

    /// The cost in plain copies of the picture.
    pub fn copies(&self, profile: &Profile) -> f64 {
        profile.total.median_us / self.floor_us
    }

    /// The rows on which slow models are evaluated: all near the top and bottom, and some between.
    pub fn sample_rows(&self) -> Vec<u32> {
        let height = self.size().y;
        (0..height).filter(|&y| y < 8 || y + 8 >= height || y % 37 == 0).collect()
    }

    /// Prints a row, with the worst accuracy over `checks`. Its baseline, if any, is a plain shader.
    pub fn row(
        &mut self,
        name: &str,
        ours: Work,
        baseline: Option<Work>,
        checks: &[Check],
    ) -> Result<()> {
        let baseline = baseline.map(|work| Baseline::new("plain shader", work));
        self.row_beside(name, ours, baseline.as_slice(), checks)
    }

    /// Prints a row with the fastest of its baselines, and a line for each of the slower ones.
    pub fn row_beside(
        &mut self,
        name: &str,
        ours: Work,
        baselines: &[Baseline],
        checks: &[Check],
    ) -> Result<()> {
        let baselines = if self.args.no_baselines { &[] } else { baselines };
        let works = Vec::from_iter([ours].into_iter().chain(baselines.iter().map(|it| it.work)));
        let mut profiles = self.time(&[], &works)?.into_iter();
        let profile = profiles.next().expect("ours is the first");
        let accuracy = self.accuracy(ours, checks)?;
        let mut cells = self.cells(name, &profile, accuracy);

        let mut baselines = Vec::from_iter(baselines.iter().zip(profiles));
        baselines.sort_by(|(_, a), (_, b)| a.total.median_us.total_cmp(&b.total.median_us));
        let mut slower = Vec::new();
        for (rank, (baseline, cost)) in baselines.iter().enumerate() {
            let accuracy =
                self.accuracy(baseline.work, if baseline.is_checked { checks } else { &[] })?;
            if rank == 0 {
                let time = cost.total.median_us;
                let speed_up = format!("{:.1}", time / profile.total.median_us);
                cells.extend([
                    baseline.name.into(),
                    format!("{time:.0}"),
                    psnr(accuracy),
                    speed_up,
                ]);
            } else {
                slower.push(self.cells(&format!("· by {}", baseline.name), cost, accuracy));
            }
        }
        print_lines(&[vec![cells], self.passes(&profile), slower].concat());
        Ok(())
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

    /// For rows whose target has not the size and layout of the input.
    pub fn with_result(
        &mut self,
        size: UVec2,
        layout: Layout,
        rows: impl FnOnce(&mut Self) -> Result<()>,
    ) -> Result<()> {
        self.profiler.set_output(size, layout)?;
        self.result = Some((size, layout));
        let outcome = rows(self);
        self.result = None;
        self.profiler.set_output(self.size(), self.noise.layout())?;
        outcome
    }

    /// Prints the time that the work takes on the host, and the Vulkan objects that it creates.
    pub fn host_row(&mut self, name: &str, work: Work) -> Result<()> {
        self.profiler.recording(work)?;
        let before = self.profiler.gpu().usage().objects_created;
        let time = self.profiler.recording(work)?.median_us;
        let created = self.profiler.gpu().usage().objects_created - before;
        print_lines(&[vec![format!("{name}, creating {created} objects"), format!("{time:.1}")]]);
        Ok(())
    }

    /// Times these in turns, with `other` work before every run. That takes one warm-up for all of them, and
    /// their pipelines are built in parallel.
    pub fn time(&mut self, other: &[Work], works: &[Work]) -> Result<Vec<Profile>> {
        let settings = self.profiler.settings;
        let graphs = other.iter().chain(works).map(|work| self.graph(settings, work, &self.noise));
        let graphs = Vec::from_iter(graphs);
        let plans: Vec<_> = graphs.iter().map(Plan::new).collect::<Result<_, _>>()?;
        self.gpu().pipeline_builder().build(&plans)?;

        let rivals = Vec::from_iter(works.iter().map(|&work| (settings, work)));
        let timing = if self.args.passes { Timing::Passes } else { Timing::Total };
        Ok(self.profiler.alternate_after(other, &rivals, timing)?)
    }

    /// The lines of a row that has no baseline.
    pub fn lines(&self, name: &str, profile: &Profile, accuracy: Option<Accuracy>) -> Vec<Line> {
        [vec![self.cells(name, profile, accuracy)], self.passes(profile)].concat()
    }

    fn cells(&self, name: &str, profile: &Profile, accuracy: Option<Accuracy>) -> Line {
        let bytes = profile.footprint.working_bytes + profile.footprint.history_bytes;
        vec![
            name.into(),
            format!("{:.1}", profile.total.median_us),
            format!("{:.2}", self.copies(profile)),
            psnr(accuracy),
            accuracy.map_or("".into(), |accuracy| format!("{:.4}", accuracy.max_error)),
            format!("{:.0}", bytes as f64 / f64::from(1 << 20)),
        ]
    }

    fn passes(&self, profile: &Profile) -> Vec<Line> {
        let passes = self.args.passes.then(|| profile.passes()).into_iter().flatten();
        passes
            .map(|pass| vec![format!("· {}", pass.name), format!("{:.1}", pass.time.median_us)])
            .collect()
    }

    /// What the work makes of a picture.
    pub fn render(&mut self, work: Work, input: &Bitmap) -> Result<Bitmap> {
        self.render_with(self.profiler.settings, work, input)
    }

    /// A judge that compares a picture with what the work makes of the table's noise without fusion.
    pub fn against_no_fusion(
        &mut self,
        work: Work,
    ) -> Result<impl Fn(&Bitmap) -> Accuracy + use<>> {
        let settings = Settings { fusion: false, ..self.profiler.settings };
        let unfused = self.render_with(settings, work, &self.noise.clone())?;
        let (rows, width) = (self.sample_rows(), unfused.size().x);
        let row = |&y: &u32| (0..width).map(|x| unfused.get(uvec2(x, y)).as_dvec4()).collect();
        let expected = Vec::from_iter(rows.iter().map(row));
        Ok(move |actual: &Bitmap| Accuracy::of_rows(actual, &rows, &expected))
    }

    /// The worst over `checks`.
    pub fn accuracy(&mut self, work: Work, checks: &[Check]) -> Result<Option<Accuracy>> {
        let mut accuracies = Vec::new();
        for check in checks {
            accuracies.push((check.accuracy)(&self.render(work, check.input)?));
        }
        Ok(accuracies.into_iter().reduce(Accuracy::worst))
    }

    fn render_with(&mut self, settings: Settings, work: Work, input: &Bitmap) -> Result<Bitmap> {
        let g = self.graph(settings, work, input);
        Ok(self.gpu().run(&g)?.downloads.remove(0))
    }

    fn graph(&self, settings: Settings, work: Work, input: &Bitmap) -> Graph {
        let mut g = Graph::new(settings);
        let source = g.bitmap(input);
        let (size, layout) = self.result.unwrap_or((source.size(), self.noise.layout()));
        let target = g.readback_image(size, layout);
        work(&mut g, source, target);
        g
    }
}

fn psnr(accuracy: Option<Accuracy>) -> String {
    accuracy.map_or("".into(), |accuracy| format!("{:.1}", accuracy.psnr))
}
