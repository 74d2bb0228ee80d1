//! A picture that a program declares in code.

use egui::Ui;
use vkfx_core::{Graph, Picture, Settings};

use super::shell::{Shell, Subject};
use super::{UserInput, theme};

pub(super) struct Scene<'a> {
    pub title: &'a str,
    pub settings: Settings,
    pub declare: &'a mut dyn FnMut(&mut Graph, &mut UserInput) -> Picture,
    /// The labels and values that the scene passed to `UserInput::readout` in the last frame.
    pub readouts: Vec<(String, String)>,
}

impl Subject for Scene<'_> {
    fn settings(&self) -> Settings {
        self.settings
    }

    fn picture(&mut self, g: &mut Graph, input: &mut UserInput) -> Picture {
        (self.declare)(g, input)
    }

    fn panel(&mut self, ui: &mut Ui, shell: &mut Shell) {
        ui.label(theme::title(self.title));
        shell.screenshot_button(ui);
        if self.readouts.is_empty() {
            return;
        }
        theme::card().show(ui, |ui| {
            for (label, value) in &self.readouts {
                let value = |ui: &mut Ui| drop(ui.colored_label(theme::ACCENT, value));
                theme::row(ui, |ui| drop(ui.label(label)), value);
            }
        });
    }
}
