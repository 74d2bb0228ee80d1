//! `vkfx view`: a chain to tune, keep and export.

mod cards;
mod controls;
mod gallery;
mod gesture;
mod open;
mod player;
mod reload;
mod slider;
mod source;
mod undo;
mod watcher;
mod widgets;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::{Align2, Event, Id, Key, Modifiers, Ui};
use glam::UVec2;

use super::host::Canvas;
use super::shell::{Shell, Subject, banner, unused_path};
use super::{Input, theme};
use crate::media::Spectrum;
use crate::preset::quote;
use crate::render::{self, Render};
use crate::{Graph, Picture, Preset, Settings, media};
use cards::{Cards, Request};
use controls::Moment;
use gallery::Gallery;
pub use reload::PresetFiles;
use reload::{Reloaded, Reloader};
use source::Source;
use undo::Undo;

/// How soon to look again for a video frame that is still being decoded.
const DECODER_POLL: Duration = Duration::from_millis(10);

/// What [`Window::edit`](super::Window::edit) starts with.
#[derive(Clone, Debug)]
pub struct Project {
    /// The chain, its settings and its first time. The window plays no sound.
    pub render: Render,
    /// Without one, the chain starts from a transparent picture as large as the room for it.
    pub input: Option<render::Input>,
    /// The file that the input came from, to name in the command line.
    pub input_file: Option<PathBuf>,
    /// Other options to repeat in the command line, such as `--depth` with its file.
    pub file_options: Vec<(&'static str, PathBuf)>,
    /// The presets to follow. Shaders and the files that parameters name are always followed.
    pub presets: Option<PresetFiles>,
}

pub(super) struct Editor {
    render: Render,
    source: Source,
    /// Of the sound, for parameters that follow it.
    spectrum: Option<Spectrum>,
    file_options: Vec<(&'static str, PathBuf)>,
    /// The picture's size in the last frame.
    size: UVec2,
    /// The same, after the chain.
    result_size: UVec2,
    gallery: Option<Gallery>,
    cards: Cards,
    undo: Undo<Preset>,
    reloader: Reloader,
    /// Counts changes to the chain and the input.
    revision: u64,
}

impl Editor {
    pub fn new(project: Project) -> Result<Self, media::Error> {
        let Project { render, input, input_file, file_options, presets } = project;
        let mut reloader = Reloader::default();
        reloader.follow(&render.preset, presets);
        let source = Source::new(input, input_file)?;
        let empty = render.preset.chain.stages.is_empty();
        Ok(Self {
            gallery: empty.then(|| Gallery::new(source.bitmap.as_ref())),
            size: source.size.unwrap_or(UVec2::ONE),
            result_size: source.size.unwrap_or(UVec2::ONE),
            undo: Undo::new(&render.preset),
            cards: Cards::default(),
            revision: 0,
            reloader,
            spectrum: render.sound.as_ref().map(Spectrum::new).transpose()?,
            render,
            source,
            file_options,
        })
    }

    pub fn ui(&mut self, ui: &mut Ui, canvas: &mut Canvas, shell: &mut Shell) {
        for file in ui.input(|input| input.raw.dropped_files.clone()) {
            let opened = self.open(file.path(), shell);
            shell.notice.tell(opened.map(|()| format!("Opened {}", file.path().display())));
        }
        let reloaded = self.reloader.update(ui, &mut self.render.preset, &mut shell.notice);
        if reloaded != Reloaded::Nothing {
            canvas.hurry();
        }
        match reloaded {
            Reloaded::Nothing => {}
            Reloaded::Stages => self.revision += 1,
            Reloaded::Preset => self.note_change(),
        }
        if self.gallery.is_some() {
            self.browse(ui, canvas, shell);
        } else {
            self.edit(ui, canvas, shell);
        }
        if ui.input(|input| !input.raw.hovered_files.is_empty()) {
            banner(
                ui,
                "drop",
                "Drop it to open it".into(),
                ui.content_rect(),
                Align2::CENTER_CENTER,
            );
        }
    }

    fn browse(&mut self, ui: &mut Ui, canvas: &mut Canvas, shell: &mut Shell) {
        let Some(gallery) = &self.gallery else { return };
        let mut leave = ui.input(|input| input.key_pressed(Key::G));
        let page = egui::CentralPanel::default().frame(theme::panel().inner_margin(0));
        let chosen = page.show(ui, |ui| {
            let scrolled = egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                theme::panel().inner_margin(18).show(ui, |ui| {
                    theme::row(ui, gallery::heading, |ui| {
                        leave |= ui.button("To the chain").on_hover_text("(G)").clicked();
                    });
                    gallery.ui(ui, canvas, self.render.time + ui.input(|input| input.time))
                })
            });
            scrolled.inner.inner
        });
        shell.notice.ui(ui, ui.content_rect());
        if let Some(preset) = chosen.inner {
            self.adopt(preset, None);
        } else if leave {
            self.gallery = None;
        }
    }

    fn edit(&mut self, ui: &mut Ui, canvas: &mut Canvas, shell: &mut Shell) {
        match self.source.follow(&mut shell.clock) {
            Ok(ready) => shell.viewport.waiting = !ready,
            Err(error) => shell.notice.fail(error),
        }
        if shell.viewport.waiting {
            ui.request_repaint_after(DECODER_POLL);
        }
        if let Some(spectrum) = &mut self.spectrum {
            let heard =
                self.render.preset.chain.hear(|bands| spectrum.bars(shell.clock.time, bands));
            heard.unwrap_or_else(|error| shell.notice.fail(error));
        }
        let mut input = shell.ui(ui, canvas, self);
        self.reloader.ui(ui, shell.room);
        let drawn = self.revision;
        let chain = &self.render.preset.chain;
        if let (Some(pointer), Some(drag), Some((index, gesture))) =
            (input.pointer, input.drag, self.cards.dragged(chain))
        {
            for edit in gesture.edits(&chain.stages[index], self.moment(shell), pointer, drag) {
                self.request(Request::Edit(index, edit), shell);
            }
        }
        shell.viewport.comparing ^= input.pressed(Key::C);
        if input.pressed(Key::G) {
            self.open_gallery();
        }
        if !shell.viewport.typing {
            self.take_shortcuts(ui, shell);
        }
        if self.revision != drawn {
            ui.request_repaint();
        }
        if !ui.input(|input| input.pointer.any_down()) {
            self.undo.settle(&self.render.preset);
        }
    }

    fn take_shortcuts(&mut self, ui: &Ui, shell: &mut Shell) {
        let pressed = |modifiers, key| ui.input_mut(|input| input.consume_key(modifiers, key));
        if pressed(Modifiers::COMMAND | Modifiers::SHIFT, Key::Z) {
            self.undo.redo(&mut self.render.preset);
            self.reloader.catch_up(&self.render.preset);
            self.revision += 1;
        }
        if pressed(Modifiers::COMMAND, Key::Z) {
            self.undo.undo(&mut self.render.preset);
            self.reloader.catch_up(&self.render.preset);
            self.revision += 1;
        }
        if pressed(Modifiers::COMMAND, Key::S) {
            self.save_preset(shell);
        }
        if ui.input(|input| input.events.contains(&Event::Copy)) {
            self.copy_command(ui, shell);
        }
    }

    fn request(&mut self, request: Request, shell: &mut Shell) {
        match self.cards.apply(request, &mut self.render.preset.chain, &mut shell.clock) {
            Ok(()) => self.note_change(),
            Err(error) => shell.notice.fail(error),
        }
    }

    fn note_change(&mut self) {
        self.reloader.watch(&self.render.preset);
        self.undo.changed = true;
        self.revision += 1;
    }

    fn moment(&self, shell: &Shell) -> Moment {
        Moment { time: shell.clock.time, height: self.size.y }
    }

    fn open_gallery(&mut self) {
        self.gallery = Some(Gallery::new(self.source.bitmap.as_ref()));
    }

    fn save_preset(&self, shell: &mut Shell) {
        let path = unused_path("toml");
        let saved = self.render.preset.save(&path);
        shell.notice.tell(saved.map(|()| format!("Saved {}", path.display())));
    }

    fn copy_command(&self, ui: &Ui, shell: &mut Shell) {
        let command = self.command_line(shell.clock.time);
        shell.notice.say(format!("Copied: {command}"));
        ui.copy_text(command);
    }

    /// The call that renders the present picture, or the whole of a video.
    fn command_line(&self, now: f64) -> String {
        let file =
            |option: &str, path: &Path| format!("{option} {}", quote(&path.to_string_lossy()));
        let size = || format!("--size {}x{}", self.size.x, self.size.y);
        let (time, extension) =
            if self.source.is_video() { (self.render.time, "mp4") } else { (now, "png") };
        let mut words = vec!["vkfx render".into()];
        words.push(self.source.path.as_ref().map_or_else(size, |path| file("-i", path)));
        words.extend(self.file_options.iter().map(|(option, path)| file(option, path)));
        words.extend((time != 0.0).then(|| format!("--time {time}")));
        words.extend((!self.render.fusion).then(|| "--no-fusion".into()));
        words.extend(Some(self.render.preset.command_line()).filter(|chain| !chain.is_empty()));
        words.push(file("-o", &unused_path(extension)));
        words.join(" ")
    }

    fn start(&mut self, g: &mut Graph, input: &Input) -> Picture {
        self.size = self.source.size.unwrap_or(input.size);
        g.load_or_canvas(self.source.bitmap.as_ref(), self.size)
    }
}

impl Subject for Editor {
    const KEYS: &[(&str, &str)] = &[
        ("Drag", "Move the light, or orbit"),
        ("G", "The gallery"),
        ("C", "Before and after"),
        ("Ctrl+Z", "Undo; with Shift, redo"),
        ("Ctrl+S", "Save the preset"),
        ("Ctrl+C", "Copy the command line"),
    ];
    const COMPARES: bool = true;

    fn revision(&self) -> Option<Id> {
        Some(Id::new((self.revision, self.source.frame())))
    }

    fn settings(&self) -> Settings {
        self.render.settings(self.source.stored)
    }

    fn picture(&mut self, g: &mut Graph, input: &mut Input) -> Picture {
        let start = self.start(g, input);
        let result = self.render.apply(g, start);
        self.result_size = result.size();
        result
    }

    /// Without an input, the first stage is what the others work on.
    fn before(&mut self, g: &mut Graph, input: &mut Input) -> Picture {
        let start = self.start(g, input);
        let mut first = self.render.clone();
        let stages = &mut first.preset.chain.stages;
        let drawn = stages.iter().position(|stage| stage.enabled && self.source.bitmap.is_none());
        stages.truncate(drawn.map_or(0, |index| index + 1));
        first.apply(g, start)
    }

    fn panel(&mut self, ui: &mut Ui, shell: &mut Shell) {
        let name = self.source.path.as_deref().and_then(Path::file_name).unwrap_or_default();
        let about = format!("{} × {}   {}", self.result_size.x, self.result_size.y, name.display());
        theme::row(
            ui,
            |ui| drop(ui.label(about)),
            |ui| {
                if ui
                    .button("Gallery")
                    .on_hover_text("Start from an effect or a preset (G)")
                    .clicked()
                {
                    self.open_gallery();
                }
            },
        );
        ui.columns_const(|[picture, preset, command]| {
            shell.screenshot_button(picture);
            if theme::wide_button(preset, "Save preset", "The chain, as TOML (Ctrl+S)") {
                self.save_preset(shell);
            }
            if theme::wide_button(
                command,
                "Copy command",
                "The command line that renders this (Ctrl+C)",
            ) {
                self.copy_command(command, shell);
            }
        });
        ui.add_space(2.0);
        let moment = self.moment(shell);
        let chain = &self.render.preset.chain;
        if let Some((index, gesture)) = self.cards.dragged(chain) {
            let hint = format!("{} ({})", gesture.hint(), chain.stages[index].info().name);
            let line =
                egui::Panel::bottom("hint").frame(egui::Frame::NONE).show_separator_line(false);
            let hint = egui::Label::new(egui::RichText::new(hint).size(11.5).weak()).truncate();
            line.resizable(false)
                .exact_size(20.0)
                .show(ui, |ui| ui.centered_and_justified(|ui| ui.add(hint)));
        }
        let list = egui::ScrollArea::vertical().auto_shrink(false);
        let requests = list.show(ui, |ui| self.cards.ui(ui, chain, moment));
        requests.inner.into_iter().for_each(|request| self.request(request, shell));
    }
}
