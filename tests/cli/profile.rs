//! `vkfx profile`. No test depends on how long anything takes.

use serde_json::{Value, json};

use crate::support::{Folder, fail, succeed};

const SMALL: &str = "profile --runs 3 --size 32x16";

fn parse(text: impl AsRef<[u8]>) -> Value {
    serde_json::from_slice(text.as_ref()).unwrap()
}

fn each<'a>(list: &'a Value, key: &str) -> Vec<&'a Value> {
    list.as_array().unwrap().iter().map(|item| &item[key]).collect()
}

#[test]
fn the_report_and_the_trace_hold_every_pass() {
    let folder = Folder::new();
    let words = "--validate -e blur sigma=6 -o run.JSON --trace trace.json";
    let text = succeed(&mut folder.command(&format!("{SMALL} {words}")));
    let run = parse(folder.bytes("run.JSON"));
    assert_eq!((&run["size"], &run["runs"]), (&json!([32, 16]), &json!(3)));
    assert!(run["device"].is_string() && run["copy_us"].as_f64().unwrap() > 0.0);
    assert_eq!(text.contains("software driver"), run["software"] == true, "{text}");
    assert_eq!(text.contains("too noisy"), run["noisy"] == true, "{text}");
    assert!(run["clock"]["timestamps_us"].as_f64().unwrap() > 0.0);

    let names = each(&run["passes"], "name");
    assert!(names.len() > 1 && names.iter().all(|name| text.contains(name.as_str().unwrap())));
    let medians = each(&run["passes"], "median_us").into_iter().map(|time| time.as_f64().unwrap());
    let (_, costliest) = medians.zip(&names).max_by(|a, b| a.0.total_cmp(&b.0)).unwrap();
    let verdict = format!("The costliest pass is {},", costliest.as_str().unwrap());
    assert!(text.contains(&verdict), "{text}");
    assert_eq!(each(&run["effects"], "name"), ["blur"]);
    let wholes = [&run["total"], &run["recording"], &run["effects"][0]];
    for times in run["passes"].as_array().unwrap().iter().chain(wholes) {
        let ordered = ["min_us", "median_us", "p95_us"].map(|key| times[key].as_f64().unwrap());
        assert!(ordered[0] > 0.0 && ordered.is_sorted(), "{times}");
    }

    // Perfetto drops a slice that overlaps another without nesting in it.
    let trace = parse(folder.bytes("trace.json"));
    let slices = trace["traceEvents"].as_array().unwrap().iter().filter(|e| e["ph"] == "X");
    let slices: Vec<_> = slices.collect();
    let span = |slice: &Value| {
        let [start, length] = ["ts", "dur"].map(|key| (slice[key].as_f64().unwrap() * 1e3).round());
        (start, start + length)
    };
    assert_eq!(slices.len(), 3 * (1 + names.len()));
    let mut now = 0.0;
    for frame in slices.chunks(1 + names.len()) {
        let (start, end) = span(frame[0]);
        assert!(start >= now);
        now = start;
        for (pass, name) in frame[1..].iter().zip(&names) {
            assert_eq!((&pass["name"], span(pass).0), (*name, now));
            now = span(pass).1;
        }
        assert_eq!(now, end);
    }
}

#[test]
fn a_sweep_gives_a_row_for_each_combination_in_every_form() {
    let folder = Folder::new();
    let words = "profile --runs 1 -e fill --sweep opacity=0.25..0.75:3 --sweep blend=add,screen \
                 --sizes 8x8,16x8 --format srgb8 --csv -o run.json -o plot.svg";
    let csv = succeed(&mut folder.command(words));
    let lines: Vec<_> = csv.lines().collect();
    assert_eq!(lines.len(), 1 + 3 * 2 * 2);
    assert!(lines[0].starts_with("opacity,blend,chain,width,height,format,median_us,"), "{csv}");
    assert!(
        lines[12].starts_with("0.75,screen,fill blend=screen opacity=0.75,16,8,srgb8,"),
        "{csv}"
    );

    let last = &parse(folder.bytes("run.json"))["rows"][11];
    assert_eq!(last["parameters"], json!({"opacity": "0.75", "blend": "screen"}));
    assert_eq!(last["total"]["bytes_moved"], 16 * 8 * (4 + 4));
    let plot = String::from_utf8(folder.bytes("plot.svg")).unwrap();
    assert!(plot.contains(">opacity<") && plot.contains(">blend=screen, 16x8<"), "{plot}");
    roxmltree::Document::parse(&plot).unwrap();
}

#[test]
fn two_chains_are_compared_in_time_and_picture() {
    let folder = Folder::new();
    let mut command = folder.command(&format!("{SMALL} --space gamma -e fill color=1,1,1 --json"));
    let rows = &parse(succeed(command.args(["--versus", "fill color=1,0.5,1"])))["rows"];
    assert_eq!(each(rows, "label"), ["A", "B"]);
    // One channel of four is off by a half, so the mean square error is 1/16.
    assert_eq!(rows[1]["difference"], json!({"max_error": 0.5, "psnr": 12.041}));
}

#[test]
fn an_effect_that_needs_depth_gets_the_test_scene() {
    let words = "profile --runs 1 --sizes 16x8,1x1 --json -e scanner-pulse";
    let rows = &parse(succeed(&mut Folder::new().command(words)))["rows"];
    assert_eq!(each(rows, "test_scene"), [true, true]);
    assert_eq!(rows[0]["total"]["bytes_moved"], 16 * 8 * (8 + 4 + 8));
}

#[test]
fn an_effect_that_needs_motion_gets_it_moving_or_still() {
    for chain in
        ["taa", "taa factor=1.5", "motion-blur", "motion-blur --still", "ambient-occlusion"]
    {
        let words = format!("profile --runs 2 --sizes 22x14,1x1 --json -e {chain}");
        let rows = &parse(succeed(&mut Folder::new().command(&words)))["rows"];
        assert_eq!(each(rows, "test_scene"), [true, true], "{chain}");
        assert_eq!(rows[0]["chain"], format!("-e {chain}"));
    }
}

#[test]
fn a_saved_run_fails_a_slower_one_and_refuses_a_stranger() {
    let folder = Folder::new();
    let command = |more: &str| {
        folder.command(&format!(
            "profile --runs 1 --sizes 8x8,9x9 -e fill --baseline old.json {more}"
        ))
    };
    let device =
        parse(succeed(&mut folder.command("profile --runs 1 --sizes 1x1,2x2 --json")))["device"]
            .take();
    let save = |device: &Value, width: u32, median_us: f64| {
        let total = json!({ "median_us": median_us });
        let run = json!({"device": device, "size": [width, 8], "copy_us": 1, "total": total});
        folder.write("old.json", format!("\u{feff}{run:#}").replace('\n', "\r\n"));
    };
    save(&device, 8, 1e12);
    assert!(succeed(&mut command("")).contains("not in the saved run"));
    save(&device, 8, 1e-9);
    fail(
        &mut command("--threshold 5% -o new.csv"),
        1,
        "over 5% slower than the saved run in 1 of 2",
    );
    assert!(folder.path("new.csv").exists());
    fail(&mut command("-o ./old.json"), 2, "named twice");
    save(&device, 7, 1.0);
    fail(&mut command(""), 1, "with 8x8 rgba16f, 9x9 rgba16f; it holds 7x8 rgba16f");
    save(&json!("Abacus"), 8, 1e12);
    fail(&mut command(""), 1, "from Abacus");
    assert!(succeed(&mut command("--relative")).contains("saved × F"));
    save(&device, 8, 0.0);
    fail(&mut command(""), 1, "old.json is not a run saved as JSON: `total.median_us`");
}

#[test]
fn wrong_calls_are_named() {
    for (words, cause) in [
        ("-e blur --sweep sigma=1,-5", "out of range"),
        ("-e blur --sweep sigma=1 --sweep blur.sigma=2", "swept twice"),
        ("-e blur --sweep sigma=1..2:100 --sweep opacity=0..1:100", "at most 4096"),
        ("-e blur --sweep size=4K", "--sizes"),
        ("-e blur --versus blurr", "did you mean `blur`"),
        ("-e blur --versus=--size=8x8", "the same picture"),
        ("-e blur -o plot.png", ".svg"),
        ("--baseline old.json --threshold -1", "0 or more"),
    ] {
        fail(&mut Folder::new().command(&format!("profile {words}")), 2, cause);
    }
}
