//! Results for a spreadsheet.

use crate::{Results, Row};

const COLUMNS: [&str; 18] = [
    "chain",
    "width",
    "height",
    "format",
    "median_us",
    "min_us",
    "p95_us",
    "copy_us",
    "copies",
    "bytes_moved",
    "gb_per_s",
    "working_bytes",
    "noisy",
    "max_error",
    "psnr",
    "runs",
    "device",
    "software",
];

pub(super) fn rows(results: &Results) -> String {
    // A parameter may share its name with a column.
    let swept = results.parameters.iter().map(|name| match COLUMNS.contains(&name.as_str()) {
        true => format!("swept_{name}"),
        false => name.clone(),
    });
    let heading = line(swept.chain(COLUMNS.map(String::from)));
    let rows =
        results.rows.iter().map(|row| line(row.values.iter().cloned().chain(cells(row, results))));
    [heading].into_iter().chain(rows).collect()
}

fn cells(row: &Row, results: &Results) -> [String; COLUMNS.len()] {
    let (total, footprint) = (row.profile.total, &row.profile.footprint);
    let number = |number: f64| format!("{number:.3}");
    [
        row.title().into(),
        row.size.x.to_string(),
        row.size.y.to_string(),
        row.format.name().into(),
        number(total.median_us),
        number(total.min_us),
        number(total.p95_us),
        number(row.copy_us),
        number(row.copies()),
        footprint.bytes_moved().to_string(),
        number(row.gigabytes_per_second()),
        footprint.working_bytes.to_string(),
        total.is_noisy().to_string(),
        row.difference.map_or(String::new(), |difference| format!("{:.6}", difference.max_error)),
        row.difference.map_or(String::new(), |difference| number(difference.psnr)),
        results.runs.to_string(),
        results.device.clone(),
        results.software.to_string(),
    ]
}

fn line(cells: impl Iterator<Item = String>) -> String {
    cells.map(|text| cell(&text)).collect::<Vec<_>>().join(",") + "\n"
}

/// Escapes one CSV cell. Text that a spreadsheet would run as a formula is prefixed with an apostrophe.
fn cell(text: &str) -> String {
    let is_number = text.parse().is_ok_and(f64::is_finite);
    let is_formula = text.trim_start().starts_with(['=', '+', '-', '@']) && !is_number;
    let text = if is_formula { format!("'{text}") } else { text.into() };
    match text.contains([',', ';', '"', '\n', '\r', '\t']) {
        true => format!("\"{}\"", text.replace('"', "\"\"")),
        false => text,
    }
}

#[cfg(test)]
mod tests {
    use super::cell;

    #[test]
    fn text_stays_text_and_numbers_stay_numbers() {
        for (text, written) in [
            ("-0.5", "-0.5"),
            ("=1+1.png", "'=1+1.png"),
            ("\t@x", "\"'\t@x\""),
            ("-1,2", "\"'-1,2\""),
            ("a;=b", "\"a;=b\""),
            ("say \"a\"\n", "\"say \"\"a\"\"\n\""),
        ] {
            assert_eq!(cell(text), written);
        }
    }
}
