//! The JSON that Shadertoy's export button and its API give.

use serde_json::Value;
use vkfx_assets::Format;
use vkfx_ir::{Target, TargetSize};

use super::channel::{Channel, Media};
use super::{CHANNELS, start, unit};
use crate::build::{BLACK, Builder, description};
use crate::dialects::json::{self, list};
use crate::error::{FileId, Place, Result};
use crate::text::preprocess::Text;

/// An image, four buffers, and the common, sound and cube map tabs.
const MAX_TABS: usize = 8;

struct Tab<'a> {
    name: String,
    kind: String,
    code: Text<'a>,
    json: &'a Value,
}

/// Builds the project in `text`. Returns false if the JSON is not a Shadertoy project.
pub fn build(builder: &mut Builder, text: &str) -> Result<bool> {
    let json = json::parse(text, 1)?;
    let Some(shader) = only_shader(&json)? else { return Ok(false) };
    start(builder);
    builder.draft.about = description(&json::text(&shader["info"]["name"]));
    let tabs = tabs(builder, list(&shader["renderpass"]))?;
    let of_kind = |kind: &'static str| tabs.iter().filter(move |tab| tab.kind == kind);
    let Some(image) = of_kind("image").next() else {
        return Place::NOWHERE.fault("the project has no Image tab");
    };
    if of_kind("sound").next().is_some() {
        builder.draft.note("the Sound tab is not played".into());
    }
    let mut buffers: Vec<&Tab> = of_kind("buffer").collect();
    buffers.sort_by_key(|tab| tab.name.chars().last());

    let mut media = Media::default();
    for (index, tab) in buffers.iter().enumerate() {
        let id = json::text(&tab.json["outputs"][0]["id"]);
        // A tab reads the previous frame of its own buffer, and of buffers that are drawn after it. Those
        // buffers must persist between frames.
        let mut inputs = buffers[..=index].iter().flat_map(|reader| list(&reader.json["inputs"]));
        let persistent = inputs.any(|input| json::text(&input["id"]) == id);
        let (name, size) = (tab.name.clone(), TargetSize::default());
        let buffer = Target {
            name,
            size,
            format: Some(Format::RgbaF32),
            persistent,
            keeps_discarded: false,
        };
        media.buffers.insert(id, builder.draft.add_target(buffer));
    }
    let targets = buffers.iter().enumerate().map(|(index, tab)| (*tab, Some(index)));
    for (tab, target) in targets.chain([(image, None)]) {
        let code: Vec<Text> = of_kind("common").chain([tab]).map(|tab| tab.code).collect();
        add_tab(builder, tab, &code, target, &mut media)?;
    }
    Ok(true)
}

fn only_shader(json: &Value) -> Result<Option<&Value>> {
    let listed = if json.is_array() { json } else { &json["shaders"] };
    let shader = match list(listed) {
        [] => json,
        [only] => only,
        [first, ..] if first.get("renderpass").or(first.get("Shader")).is_none() => {
            return Ok(None);
        }
        all => {
            let message = format!("the file holds {} shaders; export one at a time", all.len());
            return Place::NOWHERE.fault(message);
        }
    };
    Ok(Some(shader.get("Shader").unwrap_or(shader))
        .filter(|shader| shader["renderpass"].is_array()))
}

fn tabs<'a>(builder: &mut Builder, passes: &'a [Value]) -> Result<Vec<Tab<'a>>> {
    if passes.len() > MAX_TABS {
        return Place::NOWHERE.fault(format!("the project is over the limit of {MAX_TABS} tabs"));
    }
    let files = &mut builder.reader.files;
    let path = files.path(FileId::MAIN).to_owned();
    let tab = |json: &'a Value| {
        let [mut name, kind] = ["name", "type"].map(|key| description(&json::text(&json[key])));
        let kind = kind.to_lowercase();
        if name.is_empty() {
            name.clone_from(&kind);
        }
        match (kind.as_str(), json["code"].as_str()) {
            ("image" | "buffer" | "common" | "sound", Some(code)) => {
                Ok(Tab { code: Text(files.add(&path, Some(&name)), code), name, kind, json })
            }
            (_, None) => Place::NOWHERE.fault(format!("the tab `{name}` has no code")),
            _ => Place::NOWHERE.refuse(format!("{kind} tabs, such as `{name}`")),
        }
    };
    passes.iter().map(tab).collect()
}

fn add_tab(
    builder: &mut Builder,
    tab: &Tab,
    code: &[Text],
    target: Option<usize>,
    media: &mut Media,
) -> Result<()> {
    let mut channels: [Option<Channel>; 4] = Default::default();
    for input in list(&tab.json["inputs"]) {
        let Ok(index @ 0..4) = json::text(&input["channel"]).trim().parse::<usize>() else {
            let message = format!("an input of `{}` has no `channel` from 0 to 3", tab.name);
            return Place::NOWHERE.fault(message);
        };
        channels[index] = Some(Channel::new(index, input));
    }
    let has_size = channels.each_ref().map(|c| c.as_ref().is_some_and(Channel::is_supported));
    let has_cube = channels.iter().flatten().any(Channel::is_cube);
    let unit = unit(builder, code, has_size, has_cube)?;

    let used = unit.used();
    if let Some(buffer) = target.filter(|_| used.contains("discard")) {
        let buffer = &mut builder.draft.targets[buffer];
        (buffer.persistent, buffer.keeps_discarded) = (true, true);
    }
    let mut samplers = Vec::new();
    for channel in channels.iter().flatten().filter(|channel| used.contains(channel.name())) {
        samplers.push((channel.name(), media.bind(builder, channel, &tab.name)?));
    }
    let draw = builder.covering(&tab.name, unit, target)?;
    builder.add(draw, &mut |draft, sampler| {
        let bound = samplers.iter().find(|(name, _)| *name == sampler.name());
        Ok(bound.map(|(_, sampler)| *sampler).unwrap_or_else(|| {
            let source = match CHANNELS.contains(&sampler.name()) {
                true => draft.picture("unbound", "What an empty channel reads.", BLACK),
                false => draft.picture_for(sampler, BLACK),
            };
            draft.sampler(source)
        }))
    })
}
