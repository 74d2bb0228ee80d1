//! Makes doctests of the Rust samples in the README and the manual.

macro_rules! pages {
    ($($name:ident: $file:literal,)*) => {
        $(#[doc = include_str!(concat!("../", $file))] mod $name {})*
    };
}

pages! {
    readme: "README.md",
    embedding: "docs/embedding.md",
    presets: "docs/presets.md",
    shipping_effects: "docs/shipping-effects.md",
    viewer: "docs/viewer.md",
}
