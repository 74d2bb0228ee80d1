//! The few shapes that a plot needs.

use glam::DVec2;

pub(super) const WIDTH: f64 = 640.0;
/// The assumed width of a character. It is generous, because the viewer chooses the font.
pub(super) const LETTER_WIDTH: f64 = 7.2;
pub(super) const MARGIN: f64 = 16.0;
pub(super) const GRID: &str = "#e3e5e8";
pub(super) const GREY: &str = "#69707a";

#[derive(Default)]
pub(super) struct Svg(Vec<String>);

impl Svg {
    /// Starts a plot with a title and a grey subtitle.
    pub fn titled(title: &str, subtitle: &str) -> Self {
        let (title, subtitle) = (escape(&shorten(title, 72)), escape(&shorten(subtitle, 96)));
        Self(vec![
            format!("<title>{title}</title>"),
            format!(
                r#"<text x="{MARGIN}" y="26" font-size="14" font-weight="bold">{title}</text>"#
            ),
            format!(r#"<text x="{MARGIN}" y="44" fill="{GREY}">{subtitle}</text>"#),
        ])
    }

    /// Draws text, centred vertically on `at`. `anchor` is SVG's `text-anchor`: `start`, `middle` or `end`.
    pub fn text(&mut self, at: DVec2, anchor: &str, text: &str) {
        let (x, y, text) = (at.x, at.y + 4.0, escape(text));
        self.0.push(format!(r#"<text x="{x:.0}" y="{y:.0}" text-anchor="{anchor}">{text}</text>"#));
    }

    pub fn rule(&mut self, from: DVec2, to: DVec2, color: &str) {
        self.0.push(format!(r#"<path d="{}" stroke="{color}"/>"#, path(&[from, to])));
    }

    pub fn dashes(&mut self, points: &[DVec2]) {
        let path = path(points);
        self.0.push(format!(
            r#"<path d="{path}" fill="none" stroke="{GREY}" stroke-dasharray="5 4"/>"#
        ));
    }

    /// Draws a polyline, with a dot at each point unless there are too many points.
    pub fn curve(&mut self, points: &[DVec2], color: &str) {
        let line = path(points);
        self.0.push(format!(r#"<path d="{line}" fill="none" stroke="{color}" stroke-width="2"/>"#));
        if points.len() <= 48 {
            let dots: String = points.iter().map(|&at| path(&[at]) + "h.01").collect();
            let style = r#"stroke-width="6" stroke-linecap="round""#;
            self.0.push(format!(r#"<path d="{dots}" stroke="{color}" {style}/>"#));
        }
    }

    pub fn area(&mut self, outline: &[DVec2], color: &str, opacity: f64) {
        self.0
            .push(format!(r#"<path d="{}z" fill="{color}" opacity="{opacity}"/>"#, path(outline)));
    }

    /// Returns the SVG document. It has a white background, so that it is also legible on a dark page.
    pub fn finish(self, height: f64) -> String {
        let size = format!(r#"width="{WIDTH}" height="{height}""#);
        let font = r##"font-family="sans-serif" font-size="12" fill="#24292f""##;
        let (title, rest) = (&self.0[0], self.0[1..].join("\n"));
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" {size} viewBox=\"0 0 {WIDTH} {height}\" {font}>\n\
             {title}\n<rect {size} rx=\"6\" fill=\"#fff\"/>\n{rest}\n</svg>\n"
        )
    }
}

pub(super) fn shorten(text: &str, letters: usize) -> String {
    match text.chars().count() > letters {
        true => text.chars().take(letters - 1).chain(['…']).collect(),
        false => text.into(),
    }
}

fn path(points: &[DVec2]) -> String {
    let points: Vec<_> = points.iter().map(|at| format!("{:.1},{:.1}", at.x, at.y)).collect();
    format!("M{}", points.join(" "))
}

fn escape(text: &str) -> String {
    let printable = text.replace(char::is_control, " ");
    printable.replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;")
}
