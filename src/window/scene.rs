//! A picture that a program declares in code.

use egui::Ui;

use super::shell::{Shell, Subject};
use super::{Input, theme};
use crate::{Graph, Picture, Settings};

pub(super) struct Scene<'a> {
    pub title: &'a str,
    pub settings: Settings,
    pub declare: &'a mut dyn FnMut(&mut Graph, &mut Input) -> Picture,
    /// From the last frame.
    pub readouts: Vec<(String, String)>,
}

impl Subject for Scene<'_> {
    fn settings(&self) -> Settings {
        self.settings
    }

    fn picture(&mut self, g: &mut Graph, input: &mut Input) -> Picture {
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
