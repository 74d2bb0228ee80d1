//! Results as JSON.

use serde_json::{Map, Value, json};

use crate::{EffectCost, PassCost, Results, Row, Summary};

/// Converts results to JSON. If there is only one row, its fields are at the top level, not in `rows`.
pub(super) fn results(results: &Results) -> Value {
    let run = json!({
        "device": results.device,
        "software": results.software,
        "runs": results.runs,
        "warnings": results.warnings(),
    });
    let mut rows: Vec<_> = results.rows.iter().map(|one| row(one, &results.parameters)).collect();
    merge(run, if rows.len() == 1 { rows.remove(0) } else { json!({ "rows": rows }) })
}

fn row(row: &Row, parameters: &[String]) -> Value {
    let (profile, footprint) = (&row.profile, &row.profile.footprint);
    let values = parameters.iter().cloned().zip(row.values.iter().map(|value| json!(value)));
    let passes = profile.passes().into_iter().map(|cost| pass(cost, row));
    let effects = profile.effects().into_iter().map(|cost| effect(cost, row));
    let mut fields = json!({
        "label": row.label,
        "parameters": values.collect::<Map<_, _>>(),
        "chain": row.chain,
        "size": row.size.to_array(),
        "format": row.format.name(),
        "test_scene": row.in_test_scene,
        "noisy": profile.total.is_noisy(),
        "copy_us": rounded(row.copy_us),
        "total": merge(on_gpu(profile.total, row), json!({
            "bytes_moved": footprint.bytes_moved(),
            "gb_per_s": rounded(row.gigabytes_per_second()),
        })),
        "passes": passes.collect::<Value>(),
        "effects": effects.collect::<Value>(),
        "memory": {
            "working_bytes": footprint.working_bytes,
            "lasting_bytes": footprint.lasting_bytes,
        },
    });
    if let Some(recording) = row.recording {
        fields["recording"] = times(recording);
    }
    if let Some(clock) = row.clock {
        fields["clock"] = json!({
            "frames": clock.frames,
            "wall_us": rounded(clock.wall_us),
            "timestamps_us": rounded(clock.timestamps_us),
            "busy_us": rounded(clock.busy_us),
        });
    }
    if let Some(difference) = row.difference {
        fields["difference"] =
            json!({ "max_error": difference.max_error, "psnr": rounded(difference.psnr) });
    }
    fields
}

fn pass(PassCost { name, time, footprint }: PassCost, row: &Row) -> Value {
    let statistics = footprint.statistics.iter().map(|one| (one.name.clone(), json!(one.value)));
    let rest = json!({
        "bytes_read": footprint.bytes_read,
        "bytes_written": footprint.bytes_written,
        "gb_per_s": rounded(time.gigabytes_per_second(footprint.bytes_moved())),
        "statistics": statistics.collect::<Map<_, _>>(),
    });
    merge(merge(json!({ "name": name }), on_gpu(time, row)), rest)
}

fn effect(EffectCost { name, time, shared_us, shared_with }: EffectCost, row: &Row) -> Value {
    let rest = json!({ "shared_us": rounded(shared_us), "shared_with": shared_with });
    merge(merge(json!({ "name": name }), on_gpu(time, row)), rest)
}

fn on_gpu(time: Summary, row: &Row) -> Value {
    merge(times(time), json!({ "copies": rounded(time.median_us / row.copy_us) }))
}

fn times(Summary { median_us, min_us, p95_us }: Summary) -> Value {
    json!({ "median_us": rounded(median_us), "min_us": rounded(min_us), "p95_us": rounded(p95_us) })
}

fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}

fn merge(mut first: Value, second: Value) -> Value {
    if let (Value::Object(first), Value::Object(second)) = (&mut first, second) {
        first.extend(second);
    }
    first
}
