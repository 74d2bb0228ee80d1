//! `-e` and `--preset`, in the order in which they were given.

use anyhow::Result;
use clap::{ArgMatches, Args, Command, FromArgMatches};
use vkfx::{Look, Preset};

use crate::failure::WrongCall;

#[derive(Args)]
struct Unordered {
    /// Append a built-in effect or a shader file, followed by its parameters; `vkfx list` shows them. A value may be
    /// keyframes, as in sigma=0s:0/2s:8:ease
    #[arg(short, long = "effect", value_names = ["EFFECT", "NAME=VALUE"], num_args = 1..)]
    effects: Vec<String>,
    /// Append a chain saved as TOML, or a built-in one; `vkfx list --presets` shows those
    #[arg(long = "preset", value_name = "FILE|NAME")]
    presets: Vec<String>,
}

enum Link {
    Word(String),
    Preset(String),
}

pub struct ChainArgs(Vec<Link>);

impl ChainArgs {
    /// The whole chain. What `options` leaves open comes from the presets.
    pub fn preset(&self, options: Look) -> Result<Preset> {
        let mut whole = Preset { look: options, ..Preset::default() };
        for link in &self.0 {
            match link {
                Link::Word(word) => whole.chain.push_word(word)?,
                Link::Preset(name) => {
                    let next = Preset::open(name)?;
                    let spaces = whole.look.space.zip(next.look.space);
                    if options.space.is_none() && spaces.is_some_and(|(ours, its)| ours != its) {
                        Err(WrongCall(format!(
                            "{name} works in another space than the preset before it; \
                             choose one with --space"
                        )))?;
                    }
                    whole.append(next);
                }
            }
        }
        for stage in &whole.chain.stages {
            let say = |note| crate::failure::say(format_args!("{}: {note}", stage.info().name));
            stage.effect.notes().iter().for_each(say);
        }
        whole.chain.check_names()?;
        Ok(whole)
    }
}

impl FromArgMatches for ChainArgs {
    fn from_arg_matches(matches: &ArgMatches) -> Result<Self, clap::Error> {
        let Unordered { effects, presets } = Unordered::from_arg_matches(matches)?;
        let positions = |id| matches.indices_of(id).into_iter().flatten();
        let mut links: Vec<_> = (positions("effects").zip(effects.into_iter().map(Link::Word)))
            .chain(positions("presets").zip(presets.into_iter().map(Link::Preset)))
            .collect();
        links.sort_by_key(|&(position, _)| position);
        Ok(Self(links.into_iter().map(|(_, link)| link).collect()))
    }

    fn update_from_arg_matches(&mut self, matches: &ArgMatches) -> Result<(), clap::Error> {
        Self::from_arg_matches(matches).map(|links| *self = links)
    }
}

impl Args for ChainArgs {
    fn augment_args(command: Command) -> Command {
        Unordered::augment_args(command)
    }

    fn augment_args_for_update(command: Command) -> Command {
        Unordered::augment_args_for_update(command)
    }
}
