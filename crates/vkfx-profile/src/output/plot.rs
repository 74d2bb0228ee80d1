//! Results as lines against a number, or as bars.

use glam::{DVec2, dvec2};

use super::axis::{Axis, tick_text};
use super::svg::{GREY, GRID, LETTER_WIDTH, MARGIN, Svg, WIDTH, shorten};
use crate::{Results, Row, Summary};

/// The Okabe-Ito palette, whose colours most colour-blind readers can tell apart.
const COLORS: [&str; 7] =
    ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000"];
const TOP: f64 = 64.0;
const LINE_HEIGHT: f64 = 20.0;
const LONGEST_NAME: usize = 36;

/// The quantity on the horizontal axis.
#[derive(Clone, Copy, PartialEq)]
enum Along {
    Parameter(usize),
    Size,
}

struct Series<'a> {
    name: String,
    points: Vec<(f64, &'a Row)>,
}

pub(super) fn plot(results: &Results) -> String {
    let is_numeric = |along: &Along| {
        results.rows.iter().all(|row| along.of(row).is_some())
            && results.varies(|row| along.of(row).map(|(number, _)| number))
            && !results.varies(|row| along.of(row).map(|(_, unit)| unit))
    };
    let mut choices = (0..results.parameters.len()).map(Along::Parameter).chain([Along::Size]);
    match choices.find(is_numeric).map(|along| (along, series(results, along))) {
        Some((along, series)) if series.len() <= COLORS.len() => lines(results, along, &series),
        _ => bars(results),
    }
}

impl Along {
    /// A row's value on this axis, with its unit. Sizes are in megapixels.
    fn of(self, row: &Row) -> Option<(f64, &'static str)> {
        match self {
            Self::Parameter(index) => crate::sweep::quantity(&row.values[index]),
            Self::Size => Some((row.size.as_dvec2().element_product() / 1e6, "")),
        }
    }
}

/// Groups the rows into lines. The rows of one line differ only in the quantity on the horizontal axis.
fn series(results: &Results, along: Along) -> Vec<Series<'_>> {
    let (sizes, formats) = (results.varies(|row| row.size), results.varies(|row| row.format));
    let mut all: Vec<Series> = Vec::new();
    for row in &results.rows {
        let swept = results.parameters.iter().zip(&row.values).enumerate();
        let others = swept.filter(|&(index, _)| along != Along::Parameter(index));
        let name: Vec<_> = (others.map(|(_, (name, value))| format!("{name}={value}")))
            .chain((row.values.is_empty() && !row.label.is_empty()).then(|| row.label.clone()))
            .chain((sizes && along != Along::Size).then(|| row.size_name()))
            .chain(formats.then(|| row.format.name().into()))
            .collect();
        let (name, point) = (name.join(", "), along.of(row).map(|(number, _)| (number, row)));
        match all.iter_mut().find(|series| series.name == name) {
            Some(series) => series.points.extend(point),
            None => all.push(Series { name, points: point.into_iter().collect() }),
        }
    }
    all.iter_mut().for_each(|series| series.points.sort_by(|a, b| a.0.total_cmp(&b.0)));
    all
}

/// Plots each series' median, with a band from the minimum to the 95th percentile. A dashed line shows F, the
/// time of a plain copy.
fn lines(results: &Results, along: Along, series: &[Series]) -> String {
    let (left, right, bottom) = (64.0, WIDTH - 24.0, 290.0);
    let numbers: Vec<_> = series.iter().flat_map(|one| &one.points).map(|point| point.0).collect();
    let (across, name) = match along {
        Along::Parameter(index) => {
            let percent = along.of(&results.rows[0]).is_some_and(|(_, unit)| unit == "%");
            let unit = if percent { ", % of the height" } else { "" };
            (Axis::fitting(&numbers), format!("{}{unit}", results.parameters[index]))
        }
        Along::Size => (Axis::linear(0.0, highest(numbers)), "megapixels".into()),
    };
    let tops = results.rows.iter().map(|row| row.profile.total.median_us.max(row.copy_us));
    let up = Axis::linear(0.0, 1.05 * highest(tops));
    let x = |number| left + (right - left) * across.share(number);
    let y = |time| bottom + (TOP + 12.0 - bottom) * up.share(time).min(1.0);

    let mut svg = heading(results);
    svg.text(dvec2(left - 8.0, TOP - 4.0), "end", "µs");
    for &tick in &up.ticks {
        let color = if tick == 0.0 { GREY } else { GRID };
        svg.rule(dvec2(left, y(tick)), dvec2(right, y(tick)), color);
        svg.text(dvec2(left - 8.0, y(tick)), "end", &tick_text(tick));
    }
    for &tick in &across.ticks {
        svg.rule(dvec2(x(tick), bottom), dvec2(x(tick), bottom + 4.0), GREY);
        svg.text(dvec2(x(tick), bottom + 14.0), "middle", &tick_text(tick));
    }
    svg.text(dvec2((left + right) / 2.0, bottom + 32.0), "middle", &name);

    let course = |series: &Series, time: fn(&Row) -> f64| -> Vec<DVec2> {
        series.points.iter().map(|&(number, row)| dvec2(x(number), y(time(row)))).collect()
    };
    let mut legend = Legend(dvec2(left, bottom + 54.0));
    for (one, color) in series.iter().zip(COLORS) {
        let mut band = course(one, |row| row.profile.total.min_us);
        band.extend(course(one, |row| row.profile.total.p95_us).into_iter().rev());
        svg.area(&band, color, 0.15);
        svg.curve(&course(one, |row| row.profile.total.median_us), color);
        let sample = legend.add(&mut svg, if one.name.is_empty() { "median" } else { &one.name });
        svg.curve(&sample, color);
    }
    if along == Along::Size || !results.varies(|row| row.size) {
        svg.dashes(&course(&series[0], |row| row.copy_us));
        let sample = legend.add(&mut svg, "F, one plain copy");
        svg.dashes(&sample);
    }
    svg.finish(legend.0.y + MARGIN)
}

/// The position of the legend's next entry.
struct Legend(DVec2);

impl Legend {
    /// Draws an entry's name, and returns the end points for the line sample to its left.
    fn add(&mut self, svg: &mut Svg, name: &str) -> [DVec2; 2] {
        let name = shorten(name, 2 * LONGEST_NAME);
        let width = 48.0 + LETTER_WIDTH * name.chars().count() as f64;
        if self.0.x + width > WIDTH {
            self.0 = dvec2(64.0, self.0.y + LINE_HEIGHT);
        }
        let at = self.0;
        svg.text(at + dvec2(26.0, 0.0), "start", &name);
        self.0.x += width;
        [at, at + dvec2(18.0, 0.0)]
    }
}

/// Draws a bar for each row. If there is only one row, draws a bar for each of its passes and for the total.
fn bars(results: &Results) -> String {
    let mut bars: Vec<(String, Summary, f64)> = Vec::new();
    for row in &results.rows {
        let alone = results.rows.len() == 1;
        let passes = row.profile.passes().into_iter().filter(|_| alone);
        bars.extend(passes.map(|pass| (pass.name.into(), pass.time, row.copy_us)));
        let name = if alone { "total".into() } else { results.name(row) };
        bars.push((name, row.profile.total, row.copy_us));
    }
    bars.iter_mut().for_each(|(name, ..)| *name = shorten(name, LONGEST_NAME));
    let letters = highest(bars.iter().map(|(name, ..)| name.chars().count() as f64));
    let left = MARGIN + 8.0 + LETTER_WIDTH * letters;
    let longest = highest(bars.iter().map(|(_, time, _)| time.median_us)).max(f64::MIN_POSITIVE);

    let mut svg = heading(results);
    let mut y = TOP;
    for (name, Summary { median_us, .. }, copy_us) in bars {
        y += LINE_HEIGHT / 2.0;
        let end = left + (WIDTH - 150.0 - left) * median_us / longest;
        let corners = [(left, -7.0), (end, -7.0), (end, 7.0), (left, 7.0)];
        svg.area(&corners.map(|(x, down)| dvec2(x, y + down)), COLORS[0], 1.0);
        svg.text(dvec2(left - 8.0, y), "end", &name);
        let figures = format!("{median_us:.1} µs, {:.2} F", median_us / copy_us);
        svg.text(dvec2(end + 6.0, y), "start", &figures);
        y += LINE_HEIGHT / 2.0;
    }
    svg.rule(dvec2(left, TOP), dvec2(left, y), GREY);
    svg.finish(y + MARGIN)
}

fn heading(results: &Results) -> Svg {
    let Some(first) = results.rows.first() else { return Svg::titled("No rows", &results.device) };
    let title = match &results.rows[..] {
        [_, second, ..] if second.difference.is_some() => {
            format!("A: {}; B: {}", first.title(), second.title())
        }
        _ if results.parameters.is_empty() && results.varies(|row| row.label.clone()) => {
            "Each effect".into()
        }
        _ => shared_words(&results.rows),
    };
    let noisy = results.rows.iter().any(|row| row.profile.total.is_noisy());
    let facts = [
        results.software.then(|| "software driver".into()),
        noisy.then(|| "noisy".into()),
        Some(results.device.clone()),
        (!results.varies(|row| row.size)).then(|| first.size_name()),
        (!results.varies(|row| row.format)).then(|| first.format.name().into()),
        Some(results.runs_text()),
    ];
    Svg::titled(&title, &facts.into_iter().flatten().collect::<Vec<String>>().join(" · "))
}

/// The words that all rows' chains have in common, which leaves out the swept parameters.
fn shared_words(rows: &[Row]) -> String {
    let everywhere =
        |word: &&str| rows.iter().all(|row| row.title().split(' ').any(|w| w == *word));
    rows[0].title().split(' ').filter(everywhere).collect::<Vec<_>>().join(" ")
}

fn highest(numbers: impl IntoIterator<Item = f64>) -> f64 {
    numbers.into_iter().fold(0.0, f64::max)
}
