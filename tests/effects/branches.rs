//! Picture parameters, and the names through which chains branch.

use vkfx::effect::Mix;
use vkfx::effects::{Blur, Composite, Fill};
use vkfx::glam::{Vec4, uvec2};
use vkfx::param::{Color, Length};
use vkfx::{Bitmap, Chain, Graph, Layout, Plan, Settings, Source, Space};
use vkfx_testkit::model::patterns;

use crate::support::{difference, render, render_with};

fn input() -> Bitmap {
    patterns::traps(uvec2(40, 24), Layout::HALF, 1.0)
}

fn chain(words: &str) -> Chain {
    Chain::from_words(words.split(' ')).unwrap()
}

fn run(chain: &Chain) -> Bitmap {
    render(&input(), |g, picture| chain.apply(g, picture))
}

fn plan(words: &str) -> Result<String, String> {
    let mut g = Graph::default();
    let picture = g.load(&input());
    let result = chain(words).apply(&mut g, picture);
    g.download(result, Layout::HALF);
    Plan::new(&g).map(|plan| plan.to_string()).map_err(|error| error.to_string())
}

#[test]
fn a_branching_chain_does_what_the_same_graph_does() {
    let words = "blur sigma=1 name=soft fill input=@input color=#ff000080 composite picture=@soft scale=0.7";
    let expected = render(&input(), |g, picture| {
        let soft = g.apply(Blur { sigma: Length::Pixels(1.0), ..Default::default() }, picture);
        let red = g.apply(Fill { color: Color::from_hex("#ff000080").unwrap() }, picture);
        g.apply(Composite { picture: Some(soft.into()), scale: 0.7, ..Default::default() }, red)
    });
    assert_eq!(difference(&run(&chain(words)), &expected), 0.0);
}

#[test]
fn every_source_of_one_picture_gives_the_same_mask() {
    let mask = patterns::traps(uvec2(40, 24), Layout::SRGB8, 1.0);
    let expected = Bitmap::from_fn(mask.size(), Layout::FLOAT, |at| {
        let stored = mask.get(at);
        Vec4::splat(stored.dot(Vec4::new(0.2126, 0.7152, 0.0722, 0.0)) * stored.w)
    });
    for (space, kind) in [Space::Linear, Space::Gamma]
        .into_iter()
        .flat_map(|space| (0..4).map(move |kind| (space, kind)))
    {
        let output = render_with(
            Settings { space, ..Default::default() },
            &mask,
            Layout::HALF,
            |g, picture| {
                g.name_picture("mask", picture);
                let sources = [
                    mask.clone().into(),
                    g.bitmap(&mask).into(),
                    picture.into(),
                    Source::Named("mask".into()),
                ];
                let mix = Mix { mask: Some(g.stored_values_of(&sources[kind])), ..Mix::default() };
                let canvas = g.canvas(mask.size());
                g.apply_mixed(&Fill { color: Color::rgb(1.0, 1.0, 1.0) }, mix, canvas)
            },
        );
        assert!(difference(&output, &expected) < 0.002, "{space:?} {kind}");
    }
}

#[test]
fn a_stage_that_is_off_still_branches() {
    let off =
        chain("fill blur input=@input name=soft mask=@none enabled=false fill resize input=@soft");
    assert_eq!(difference(&run(&off), &input()), 0.0);
}

#[test]
fn a_branch_that_nothing_uses_is_culled() {
    let [unused, used] = ["", " mask=@soft"]
        .map(|end| plan(&format!("blur name=soft fill input=@input{end}")).unwrap());
    assert!(!unused.contains("blur") && used.contains("blur/gaussian+to-map"), "{unused}{used}");
}

#[test]
fn wrong_names_are_refused_with_the_cause() {
    let cases = [
        (
            "blur name=soft fill mask=@sotf",
            "fill: parameter `mask`: unknown picture `sotf`; did you mean `soft`?",
        ),
        (
            "blur map=@soft fill name=soft",
            "blur: parameter `map`: the picture `soft` is not made yet",
        ),
        ("blur input=@soft name=soft", "`soft` is not made yet"),
        ("blur name=soft fill name=soft enabled=false", "has the name `soft` already"),
        ("blur name=input", "has the name `input` already"),
    ];
    for (words, cause) in cases {
        let message = plan(words).unwrap_err();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn an_appended_chain_keeps_to_its_own_input_and_names() {
    let part = chain("blur sigma=1 name=soft composite input=@input picture=@soft scale=0.7");
    for first in [chain("fill opacity=0.5"), part.clone(), Chain::default()] {
        let mut whole = first.clone();
        whole.append(part.clone());
        whole.append(part.clone());
        let expected = render(&input(), |g, picture| {
            [&first, &part, &part]
                .into_iter()
                .fold(picture, |picture, chain| chain.apply(g, picture))
        });
        assert_eq!(difference(&run(&whole), &expected), 0.0, "{whole:?}");
    }
}
