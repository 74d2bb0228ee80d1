use vkfx::{Chain, EffectFile, Stage};

fn append(chain: &mut Chain, bytes: &[u8]) -> Result<(), Box<dyn std::error::Error>> {
    // SAFETY: our own build made the file.
    let file = unsafe { EffectFile::from_compiled(bytes) }?;
    chain.stages.push(Stage::new(file.effect));
    Ok(())
}

#[test]
fn it_appends_the_effect() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/effects/pixel.glsl");
    let mut chain = Chain::default();
    append(&mut chain, &EffectFile::compile(file).unwrap()).unwrap();
    assert_eq!(chain.stages[0].info().name, "pixel");
}
