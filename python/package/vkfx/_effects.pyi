# Generated from the effects' declarations by tests/test_stubs.py.

from typing import Literal, Unpack

from ._chain import ImageT
from ._options import Options
from ._values import Animated, Colors, File, Numbers, Points

def ambient_occlusion(
    image: ImageT,
    *,
    radius: Animated[float] = 0.5,
    strength: Animated[float] = 1,
    show: Literal["picture", "visibility"] = "picture",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Darkens creases and the places where objects meet, by the share of ambient light that nearby
    surfaces block. Needs depth and a camera, and uses normals if the picture has them. It
    belongs before `fog` and `tonemap`.

    Args:
        image: An image or a batch. The result has its type and layout.
        radius: How far away a surface still blocks light, in world units. On screen it is held
            to half the picture's longer side. From 0 to 1e+09.
        strength: The power to which the visibility is raised. At 1, white becomes the cosine-
            weighted share of directions that are free. From 0 to 16.
        show: The darkened picture, or the visibility alone as opaque grey, for a host's own
            lighting.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def auto_exposure(
    image: ImageT,
    *,
    target: Animated[float] = 0.18,
    min: Animated[float] = -24,
    max: Animated[float] = 24,
    ignore_dark: Animated[float] = 0.1,
    ignore_bright: Animated[float] = 0.1,
    adaptation: Animated[float] | None = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Exposes the picture so that its mean brightness, in stops, is middle grey. Transparent
    pixels do not count, nor do black bars: whatever is 8 stops below the bright parts.

    Args:
        image: An image or a batch. The result has its type and layout.
        target: The light that the mean becomes. From 0.001 to 16.
        min: The fewest stops to add. From -24 to 24.
        max: The most stops to add. From -24 to 24.
        ignore_dark: The darkest share of the picture, which the mean leaves out. From 0 to 0.9.
        ignore_bright: The brightest share, likewise. From 0 to 0.9.
        adaptation: The seconds in which exposure follows 63% of a change. Each frame then
            depends on all before it, so `--frames` runs from frame 0. Without it, a frame is
            exposed by itself. From 0 to 3600.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def bloom(
    image: ImageT,
    *,
    intensity: Animated[float] = 0.2,
    radius: Animated[float] = "10%",
    anamorphic: Animated[float] = 1,
    threshold: Animated[float] = 0,
    knee: Animated[float] = 0.5,
    tint: Animated[Numbers] = "#ffffff",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Scatters light into a halo over several scales, as a lens does.

    Args:
        image: An image or a batch. The result has its type and layout.
        intensity: The light that is scattered, for each unit that stays in place. From 0 to
            100.
        radius: The standard deviation of the halo's widest scale. From 1 to 16384 pixels.
        anamorphic: Stretches the halo sideways by this factor, as an anamorphic lens does.
            `radius` stays its height. From 0.0625 to 16.
        threshold: Only the light above this scatters. From 0 to 65504.
        knee: How softly the threshold sets in, as a share of it. From 0 to 1.
        tint: Multiplies the halo.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def blur(
    image: ImageT,
    *,
    sigma: Animated[float] = "1%",
    sigma_y: Animated[float] | None = None,
    edge: Literal["mirror", "clamp", "transparent"] = "mirror",
    map: object = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A Gaussian blur, at nearly the same cost for every width.

    Args:
        image: An image or a batch. The result has its type and layout.
        sigma: The standard deviation. From 0 to 16384 pixels.
        sigma_y: The vertical standard deviation. If it is given, `sigma` is only the horizontal
            one. It cannot differ from `sigma` with a `map`. From 0 to 16384 pixels.
        edge: What lies beyond the picture's borders.
        map: A picture, stretched to fit, whose luminance times alpha scales sigma for each
            pixel.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def chroma_key(
    image: ImageT,
    *,
    color: Animated[Numbers] = "#00b140",
    tolerance: Animated[float] = 0.55,
    softness: Animated[float] = 0.3,
    spread: Animated[float] = 60,
    despill: Animated[float] = 1,
    show: Literal["picture", "matte"] = "picture",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Makes a green or blue screen transparent, and takes its spill out of what remains.

    Args:
        image: An image or a batch. The result has its type and layout.
        color: The screen's colour. The default suits most green screens, and pure green.
        tolerance: How much of the screen's colourfulness a pixel may lack, and still be wholly
            transparent. Raise it for shadows on the screen. From 0 to 0.99.
        softness: How much more it must lack to be wholly opaque. From 0 to 1.
        spread: The degrees of hue, on each side, at which colours are left alone. At 60, any
            green screen is keyed from yellow to cyan, and any blue one from cyan to magenta.
            From 5 to 90.
        despill: How much of the screen's colour is taken out of the pixels that remain. They
            keep their brightness. From 0 to 1.
        show: The keyed picture, or its alpha in grey, to tune the key or to serve as a mask.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def chromatic_aberration(
    image: ImageT,
    *,
    amount: Animated[float] = "0.5%",
    center: Animated[Numbers] = (0.5, 0.5),
    samples: Animated[int] = 2,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Spreads colours apart towards the corners, red outwards and blue inwards, as a simple lens
    does.

    Args:
        image: An image or a batch. The result has its type and layout.
        amount: How far each end of the spectrum moves, half a diagonal from the centre. At 0
            nothing changes. From 0 to 16384 pixels.
        center: Where the colours meet, from 0,0 at the top left to 1,1. From -10 to 10.
        samples: Samples on each side of green. 1 splits red, green and blue cleanly; more make
            a smooth spectrum of a wide `amount`. From 1 to 16.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def composite(
    image: ImageT,
    *,
    picture: object = None,
    position: Animated[Numbers] = (0.5, 0.5),
    anchor: Animated[Numbers] = (0.5, 0.5),
    fit: Literal["none", "contain", "cover", "stretch"] = "none",
    scale: Animated[float] = 1,
    snap: bool = True,
    antiring: bool = True,
    angle: Animated[float] = 0,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Lays a second picture, or another branch of the chain, over this one.

    Args:
        image: An image or a batch. The result has its type and layout.
        picture: A file, or @name for an earlier picture. An SVG is drawn sharp at any size.
        position: Where it goes, from 0 to 1 across this picture. From -16 to 16.
        anchor: The point of it that goes there, from 0 to 1 across it. From -16 to 16.
        fit: Its size before `scale`: its own, the largest within this picture, the smallest
            over it, or this picture's.
        scale: Multiplies its size. From 0 to 1024.
        snap: At its own size, keeps it sharp on whole pixels. Turn it off for a slow move.
        antiring: Keeps rings from forming round highlights as it shrinks, as in `resize`.
        angle: Turns it about its `anchor`, in degrees clockwise. From -36000 to 36000.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def contour_trails(
    image: ImageT,
    *,
    path: File | None = None,
    polygon: Points | str | None = None,
    smoothing: Animated[int] = 10,
    loops: Animated[int] = 20,
    scale_step: Animated[float] = 0.2,
    stroke_width: Animated[float] = "0.4%",
    trail_length: Animated[float] = "50%",
    speeds: Points | str | None = None,
    head_color: Animated[Numbers] = (0.13333334, 0.75686276, 1.1568627),
    tail_color: Animated[Numbers] = "#fdbb2d",
    seed: Animated[int] = 0,
    progress: Animated[float] | None = None,
    stagger: Animated[float] = 0,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Fading coloured stretches that travel along still curves, or a pen that draws them on.

    Args:
        image: An image or a batch. The result has its type and layout.
        path: The curves, in place of nested loops: the paths, shapes and text of an SVG file,
            fitted to the picture.
        polygon: The corners of the first loop, as x,y pairs in pixels about the picture's
            centre. Left out, a seeded triangle. From -1e+06 to 1e+06.
        smoothing: Rounds of corner cutting. Each doubles the polygon's points, which may come
            to 4,194,304. From 0 to 16.
        loops: Copies of the smoothed polygon. From 1 to 4096.
        scale_step: Copy k is scaled by 1 + k times this. From -1 to 16.
        stroke_width: The width of a trail. From 0 to 4096 pixels.
        trail_length: The length of a trail, which is at most that of its curve. From 0 to 1e+09
            pixels.
        speeds: Laps a second, one for each curve, repeated as needed. Left out, seeded from
            0.33 to 0.42. From -1000 to 1000.
        head_color: The colour at the front of a trail.
        tail_color: The colour to which it fades.
        seed: Chooses the triangle and the speeds where they are left out.
        progress: Draws the curves on, in place of trails: the share that is drawn. Strokes run
            from `tail_color` to `head_color`, and do not fade. From 0 to 1.
        stagger: With `progress`, 0 draws all the curves at once, and 1 draws one after another
            at a steady speed. From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def crop(
    image: ImageT,
    *,
    aspect: float | str | None = None,
    width: Animated[int] | None = None,
    height: Animated[int] | None = None,
    anchor: Animated[Numbers] = (0.5, 0.5),
    x: Animated[int] | None = None,
    y: Animated[int] | None = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Keeps a rectangle of the picture: the largest of an `aspect`, or one of a size in pixels.
    Depth, the camera and motion follow.

    Args:
        image: An image or a batch. The result has its type and layout.
        aspect: The shape to keep, as in 9:16. With `width` or `height`, it gives the other
            side. From 0.001 to 1000.
        width: In pixels. If left out, as much as there is. From 1 to 32768.
        height: In pixels. If left out, as much as there is. From 1 to 32768.
        anchor: Which part is kept, from 0,0 for the top left to 1,1 for the bottom right. From
            0 to 1.
        x: The first column to keep, in place of `anchor`. From 0 to 32767.
        y: The first row to keep, in place of `anchor`. From 0 to 32767.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def crt(
    image: ImageT,
    *,
    pitch: Animated[float] = "0.5%",
    scanlines: Animated[float] = 0.8,
    grille: Animated[float] = 0.35,
    curvature: Animated[float] = 0.05,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Shows the picture on a curved tube, with scanlines and stripes of phosphor. It keeps the
    mean light.

    Args:
        image: An image or a batch. The result has its type and layout.
        pitch: The distance between scanlines, and between stripes of one colour. It is rounded
            to whole pixels, and at least three. From 0 to 1024 pixels.
        scanlines: How dark the gaps between lines are. Bright lines are wider, and fill them in
            part. From 0 to 1.
        grille: The strength of the red, green and blue stripes. From 0 to 1.
        curvature: How far the tube's corners are drawn in, as a share of their distance from
            the middle. Beyond the tube is black. From 0 to 0.5.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def curves(
    image: ImageT,
    *,
    all: Points | str | None = None,
    red: Points | str | None = None,
    green: Points | str | None = None,
    blue: Points | str | None = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Maps sRGB values through smooth curves, which never overshoot their points. Light above
    white and colours outside sRGB keep their excess.

    Args:
        image: An image or a batch. The result has its type and layout.
        all: Points x,y,x,y,… from left to right, for all three channels:
            0,0,0.25,0.2,0.75,0.8,1,1 adds contrast. The curve is level before the first and
            after the last. From 0 to 1.
        red: Likewise for red, before `all`. From 0 to 1.
        green: For green. From 0 to 1.
        blue: For blue. From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def debug_view(
    image: ImageT,
    *,
    show: Literal["depth", "position", "normals", "depth-normals", "motion", "motion-error", "reprojection", "reactive"] = "depth",
    distance: Animated[float] = 10,
    cell: Animated[float] = 1,
    pixels: Animated[float] = 8,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Shows the scene as effects see it, so that a wrong matrix or sign is plain. Purple stripes
    mean that the picture lacks the data. Needs depth and a camera.

    Args:
        image: An image or a batch. The result has its type and layout.
        show: What to draw. The page on scene data says how each should look.
        distance: The distance from the camera that `depth` draws as middle grey. From 1e-06 to
            1e+09.
        cell: The world units after which the colours of `position` repeat. From 1e-06 to 1e+09.
        pixels: The motion that gets the strongest colour. From 0.001 to 65536.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def depth_of_field(
    image: ImageT,
    *,
    focus: Animated[float] | None = None,
    focus_point: Animated[Numbers] = (0.5, 0.5),
    focus_area: Animated[float] = "25%",
    radius: Animated[float] = "1%",
    aperture: Animated[float] = 1,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Blurs what is nearer or further than the focus into round bokeh, with no halos round what is
    sharp. Needs depth and a camera, and is at its best before `tonemap`.

    Args:
        image: An image or a batch. The result has its type and layout.
        focus: The distance ahead of the camera that is sharp, in world units. By default that
            of the nearest surface round `focus_point`. From 1e-06 to 1e+12.
        focus_point: Where to look for the focus, from 0,0 at the top left to 1,1. From 0 to 1.
        focus_area: The radius in which to look, at 128 points. At 0 it is the one pixel. From 0
            to 16384 pixels.
        radius: The radius of the widest blur. It is held to 384 px, and at 0 nothing changes.
            From 0 to 16384 pixels.
        aperture: How fast blur grows. A point at distance z gets aperture · |1 − focus / z| of
            `radius`, up to all of it. From 0 to 1000.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def directional_blur(
    image: ImageT,
    *,
    length: Animated[float] = "4%",
    angle: Animated[float] = 0,
    edge: Literal["mirror", "clamp", "transparent"] = "mirror",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Averages along a straight line centred on each pixel, as a moving camera does, at nearly the
    same cost for every length.

    Args:
        image: An image or a batch. The result has its type and layout.
        length: The line's length, from end to end. From 0 to 16384 pixels.
        angle: The line's direction, in degrees clockwise from the right. From -36000 to 36000.
        edge: What lies beyond the picture's borders.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def drop_shadow(
    image: ImageT,
    *,
    distance: Animated[float] = "1.5%",
    angle: Animated[float] = 60,
    sigma: Animated[float] = "1%",
    color: Animated[Numbers] = "#000000b0",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Lays a soft shadow under what is drawn on a transparent picture. An opaque picture hides its
    own shadow.

    Args:
        image: An image or a batch. The result has its type and layout.
        distance: How far the shadow falls. From 0 to 16384 pixels.
        angle: Which way it falls, in degrees: 0 is to the right, and 90 is down. From -360 to
            360.
        sigma: The standard deviation of its blur. At 0 it is hard. From 0 to 16384 pixels.
        color: Its colour. The alpha is its strength.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def fill(
    image: ImageT,
    *,
    color: Animated[Numbers] = "#1d2b53",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A flat colour.

    Args:
        image: An image or a batch. The result has its type and layout.
        color: The colour.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def flip(
    image: ImageT,
    *,
    axis: Literal["horizontal", "vertical", "both"] = "horizontal",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Mirrors the picture. Depth, the camera and motion follow.

    Args:
        image: An image or a batch. The result has its type and layout.
        axis: Swaps left for right, top for bottom, or both.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def fog(
    image: ImageT,
    *,
    density: Animated[float] = 0.015,
    color: Animated[Numbers] = "#8590a8",
    start: Animated[float] = 0,
    falloff: Animated[float] = 0.15,
    height: Animated[float] = 0,
    background: Animated[float] = 1,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Fades what is far away into fog, which thins out with height. Needs depth and a camera.

    Args:
        image: An image or a batch. The result has its type and layout.
        density: How much light the fog takes in one world unit. After a distance d,
            exp(-density × d) is left. From 0 to 1000.
        color: The colour of the fog. Its alpha is the most that the fog hides.
        start: The distance from the camera at which the fog starts. From 0 to 1e+09.
        falloff: Thins the fog by exp(-falloff) for each unit along the world's up axis, so that
            the sky stays clear. At 0 it is the same everywhere. From 0 to 1000.
        height: The height at which the fog has its `density`. From -1e+09 to 1e+09.
        background: How much of the fog shows over the background, which counts as infinitely
            far. From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def fxaa(
    image: ImageT,
    *,
    threshold: Animated[float] = 0.125,
    min_contrast: Animated[float] = 0.04,
    subpixel: Animated[float] = 0.5,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Smooths jagged edges, by finding where each stair step ends. It works best after `tonemap`,
    and before `grain` or `sharpen`.

    Args:
        image: An image or a batch. The result has its type and layout.
        threshold: The least contrast that makes an edge, as a share of its brighter side. At 1
            an opaque picture is unchanged. From 0 to 1.
        min_contrast: The least contrast that makes an edge in the dark, where white is about 1.
            From 0 to 1.
        subpixel: How much lone pixels and thin lines are softened. At 0 only stair steps are.
            From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def glow(
    image: ImageT,
    *,
    threshold: Animated[float] = 0.65,
    knee: Animated[float] = 0.75,
    sigma: Animated[float] = "1%",
    intensity: Animated[float] = 0.5,
    source: Literal["color", "white"] = "color",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Blurs the bright parts of the picture, and adds them to it.

    Args:
        image: An image or a batch. The result has its type and layout.
        threshold: The mean of red, green and blue at which pixels start to glow. From 0 to
            65504.
        knee: How softly the threshold sets in: the glow fades in from this share below it to as
            far above. At 0 it is a hard step. From 0 to 1.
        sigma: The standard deviation of the blur. From 0 to 16384 pixels.
        intensity: Multiplies the glow. From 0 to 1000.
        source: Whether a pixel glows in its own colour, or in white.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def grade(
    image: ImageT,
    *,
    exposure: Animated[float] = 0,
    temperature: Animated[float] = 6500,
    tint: Animated[float] = 0,
    saturation: Animated[float] = 1,
    contrast: Animated[float] = 1,
    lift: Animated[Numbers | float] = 0,
    gamma: Animated[Numbers | float] = 1,
    gain: Animated[Numbers | float] = 1,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Corrects exposure, white balance, saturation, contrast, lift, gamma and gain, in that order
    and on linear light. With no arguments it changes nothing.

    Args:
        image: An image or a batch. The result has its type and layout.
        exposure: Stops of light to add. From -24 to 24.
        temperature: The light to correct for, in kelvin. As on a camera, more gives a warmer
            picture. From 2000 to 15000.
        tint: Towards green below 0, and towards magenta above. From -1 to 1.
        saturation: Multiplies each colour's distance from the grey of its luminance. From 0 to
            4.
        contrast: Multiplies each value's distance in stops from middle grey, 0.18. From 0.1 to
            4.
        lift: The light that black becomes; 0.01 is a clear fade. One number, or r,g,b. From -1
            to 1.
        gamma: Above 1, brightens what lies between black and white. One number, or r,g,b. From
            0.2 to 5.
        gain: The light that white becomes. One number, or r,g,b. From 0 to 16.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def gradient(
    image: ImageT,
    *,
    shape: Literal["linear", "mirrored", "radial"] = "linear",
    from_: Animated[Numbers] = "#000000",
    to: Animated[Numbers] = "#ffffff",
    colors: Colors | str | None = None,
    start: Animated[Numbers] | None = None,
    end: Animated[Numbers] = (0.5, 1),
    inner: Animated[float] = 0,
    ease: bool = False,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A ramp of colours. It is even in sRGB values, so with a `name` it is an even `mask` or `map`
    for later effects.

    Args:
        image: An image or a batch. The result has its type and layout.
        shape: From `start` towards `end`, the same on both sides of `start`, or in circles
            round it.
        from_: The colour at `start`.
        to: The colour at `end` and beyond.
        colors: Opaque colours at even steps, as #rrggbb,#rrggbb,..., in place of `from` and
            `to`.
        start: From 0,0 at the top left to 1,1. If left out, the top of a linear gradient, and
            the middle of the others. From -16 to 16.
        end: Likewise. From -16 to 16.
        inner: The share of the way that keeps the first colour. From 0 to 1.
        ease: Starts and ends the ramp gently, so that its ends do not show.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def grain(
    image: ImageT,
    *,
    intensity: Animated[float] = 0.1,
    size: Animated[float] = "0.15%",
    rate: Animated[float] = 1000,
    seed: Animated[int] = 0,
    chroma: Animated[float] = 0,
    style: Literal["film", "digital"] = "film",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Film grain: soft, irregular and strongest in the midtones. It keeps the picture's mean
    brightness, and black stays black.

    Args:
        image: An image or a batch. The result has its type and layout.
        intensity: The grain's strength. At 0.1, middle grey varies by about five 8-bit codes.
            From 0 to 1.
        size: The size of a grain. Grains smaller than a pixel average out, as in a scan, so a
            percentage looks the same at any resolution. From 0 to 256 pixels.
        rate: New patterns a second: 24 for film, 0 for still grain. By default every frame has
            its own. From 0 to 1000.
        seed: Chooses the patterns.
        chroma: How far red, green and blue have grain of their own, as colour film does. At 0
            hues are kept. From 0 to 1.
        style: `digital` is a sensor's noise. It is as strong in the highlights, has no
            `chroma`, and its `size` is rounded to whole pixels, at least one.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def halftone(
    image: ImageT,
    *,
    size: Animated[float] = "1.2%",
    inks: Literal["cmyk", "black"] = "cmyk",
    angle: Animated[float] = 45,
    ink: Animated[Numbers] = "#000000",
    paper: Animated[Numbers] = "#ffffff",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Prints the picture in dots of ink. Seen from afar, it keeps its tones.

    Args:
        image: An image or a batch. The result has its type and layout.
        size: The distance between dots. Below three pixels they fade out. From 0 to 16384
            pixels.
        inks: Four screens at a printer's angles, or one.
        angle: The angle of the black screen, in degrees. From -360 to 360.
        ink: The colour that black prints in.
        paper: The colour where there is no ink.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def hue(
    image: ImageT,
    *,
    angle: Animated[float] = 0,
    saturation: Animated[float] = 1,
    near: Animated[Numbers] | None = None,
    width: Animated[float] = 60,
    softness: Animated[float] = 30,
    invert: bool = False,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Turns hues round the colour wheel and changes their saturation, for all colours or for those
    near one. It works as HSL does, on sRGB values, so greys stay as they are.

    Args:
        image: An image or a batch. The result has its type and layout.
        angle: In degrees: 120 turns red into green, and green into blue. From -36000 to 36000.
        saturation: Multiplies the saturation. No channel is taken below black. From 0 to 4.
        near: Changes only the hues near this colour's.
        width: The degrees of the wheel, centred on `near`, that change in full. From 1 to 360.
        softness: The degrees on each side of those over which the change fades out. From 0.1 to
            180.
        invert: Changes all hues but those.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def lens_distortion(
    image: ImageT,
    *,
    k1: Animated[float] = 0.15,
    k2: Animated[float] = 0,
    center: Animated[Numbers] = (0.5, 0.5),
    fit: bool = True,
    zoom: Animated[float] = 1,
    edge: Literal["transparent", "clamp", "mirror"] = "transparent",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Bends the picture like a barrel or a pincushion, or straightens what a lens has bent. Depth
    is not bent, so put it after the effects that use depth.

    Args:
        image: An image or a batch. The result has its type and layout.
        k1: Above 0 makes a barrel, and below 0 a pincushion. A pixel r half-diagonals from the
            centre shows what lay at r · (1 + k1 · r² + k2 · r⁴). From -1 to 4.
        k2: As `k1`, but mostly in the corners. From -1 to 4.
        center: The lens's axis, from 0,0 at the top left to 1,1. From 0 to 1.
        fit: Scales the result so that it just fills the frame.
        zoom: Magnifies the result, after `fit`. From 0.1 to 10.
        edge: What lies beyond the picture's borders.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def lens_flare(
    image: ImageT,
    *,
    intensity: Animated[float] = 1,
    threshold: Animated[float] = 0.85,
    knee: Animated[float] = 0.1,
    ghosts: Animated[float] = 0.12,
    ghost_count: Animated[int] = 6,
    ghost_radius: Animated[float] = "2.5%",
    dispersion: Animated[float] = 0.015,
    streaks: Animated[float] = 1,
    streak_length: Animated[float] = "20%",
    streak_width: Animated[float] = "0.35%",
    streak_color: Animated[Numbers] = "#6fa8ff",
    boost: Animated[float] = 50,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Adds the ghosts that bright lights cast through a lens, and the level streaks of an
    anamorphic one. On an HDR picture, put it before `tonemap`.

    Args:
        image: An image or a batch. The result has its type and layout.
        intensity: Multiplies the whole flare. At 0 nothing changes. From 0 to 100.
        threshold: Only the light above this flares. From 0 to 65504.
        knee: How softly the threshold sets in, as a share of it. From 0 to 1.
        ghosts: The share of a light that each ghost takes, before its tint. From 0 to 100.
        ghost_count: Ghosts of each light, on the line from it through the middle of the
            picture. From 0 to 8.
        ghost_radius: The radius of the first ghost of a point of light. The others are larger
            and smaller. From 0 to 16384 pixels.
        dispersion: How much larger a ghost is in red, and smaller in blue, as a share of its
            size. From 0 to 0.5.
        streaks: The share of a light that its streak takes, before `streak_color`. From 0 to
            100.
        streak_length: The distance over which a streak fades to 37%. From 1 to 16384 pixels.
        streak_width: The standard deviation across a streak. It is held between about 0.3% and
            2% of the height. From 0 to 16384 pixels.
        streak_color: Multiplies the streaks.
        boost: Makes up for lights that a photograph has clipped: a small light that stands
            alone gets this many times more of what it has between `threshold` and white. From 0
            to 1000.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def light_rays(
    image: ImageT,
    *,
    light: Animated[Numbers] | None = None,
    light_position: Animated[Numbers | float] | None = None,
    light_direction: Animated[Numbers | float] | None = None,
    samples: Animated[int] = 100,
    density: Animated[float] = 0.99,
    decay: Animated[float] = 0.96,
    weight: Animated[float] = 0.2,
    exposure: Animated[float] = 0.25,
    threshold: Animated[float] = 0.5,
    color: Animated[Numbers] = "#ffffff",
    occlusion: Literal["auto", "depth", "none"] = "auto",
    method: Literal["fast", "march"] = "fast",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Shafts of light, streaming from the bright parts of the picture away from a light.

    Args:
        image: An image or a batch. The result has its type and layout.
        light: Where the light is, from 0,0 at the top left to 1,1; it may lie outside. By
            default the picture's sun, or else 0.5,0.25. From -1000 to 1000.
        light_position: The light as a place in the world, seen through the camera. From -1e+12
            to 1e+12.
        light_direction: The light as a direction in the world, towards it, seen through the
            camera. From -1e+12 to 1e+12.
        samples: Samples along each ray. With `method=fast` they shape the rays and cost
            nothing. From 1 to 2048.
        density: How far towards the light a ray reaches; 1 is all the way. From 0 to 4.
        decay: The weight of each sample over that of the one before. Above 1, the far end of a
            ray counts most. From 0 to 1.2.
        weight: The weight of the first sample. From 0 to 100.
        exposure: The brightness of the rays. From 0 to 100.
        threshold: Only what is brighter than this casts rays. From 0 to 65504.
        color: Multiplies the rays.
        occlusion: With `depth`, only the background casts rays, so geometry casts shadows.
            `auto` does so if the picture has depth and a camera.
        method: `march` sums the samples. `fast` is the limit of that sum, and shows no steps.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def linear_bars(
    image: ImageT,
    *,
    bars: Animated[int] = 64,
    values: Points | str | None = None,
    shape: Literal["bars", "mirrored", "line"] = "bars",
    color: Animated[Numbers] = "#ffa94d",
    center: Animated[Numbers] = (0.5, 0.5),
    size: Animated[Numbers] = (0.8, 0.4),
    gap: Animated[float] = 0.35,
    thickness: Animated[float] = "0.5%",
    seed: Animated[int] = 0,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A row of bars, or a line through their tips, for a spectrum or a waveform.

    Args:
        image: An image or a batch. The result has its type and layout.
        bars: Bars in the row, or points on the line. From 2 to 1024.
        values: The heights from the left, repeated as needed: `spectrum` or `waveform`, say. By
            default they are random. From 0 to 1.
        shape: `bars` stand on the bottom of the box, `mirrored` ones grow both ways from its
            middle, and `line` joins the tips of `bars`.
        color: The colour of the bars.
        center: The middle of the box, from 0,0 at the top left to 1,1. From -16 to 16.
        size: The width and height of the box, as shares of the picture's. From 0 to 16.
        gap: The share of each bar's column that is left empty. From 0 to 1.
        thickness: The width of the line, and the least height of a bar. From 0 to 1000 pixels.
        seed: Picks the random heights.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def lut(
    image: ImageT,
    *,
    file: File | None = None,
    values: Literal["srgb", "linear", "log", "pq"] = "srgb",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Maps colours through a 1D or 3D lookup table, with tetrahedral interpolation. Values outside
    the table's domain are clipped to it.

    Args:
        image: An image or a batch. The result has its type and layout.
        file: A .cube file. Without one, nothing changes.
        values: What the table takes and gives: sRGB values, as most looks do, or linear light.
            For HDR, `log` is the ACEScct curve, which reaches 222 times white, and `pq` is the
            curve of SMPTE ST 2084, which reaches 10,000 nits. Neither changes the primaries.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def motion_blur(
    image: ImageT,
    *,
    shutter: Animated[float] = 0.5,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Blurs each surface along its motion, past its silhouette too. It needs motion vectors, or
    depth and the cameras of two frames. It works best before `tonemap`.

    Args:
        image: An image or a batch. The result has its type and layout.
        shutter: How long the shutter is open, as a share of the time between frames. It is
            centred on the frame. From 0 to 8.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def outline(
    image: ImageT,
    *,
    width: Animated[float] = "0.25%",
    color: Animated[Numbers] = "#101018",
    threshold: Animated[float] = 0.05,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Draws a line just inside each silhouette, where a surface lies before another or before the
    background. Needs depth and a camera.

    Args:
        image: An image or a batch. The result has its type and layout.
        width: The width of the line, rounded to whole pixels. Below one pixel it fades. From 0
            to 64 pixels.
        color: The colour of the line.
        threshold: The least step in depth that gets a line, as a share of the distance; for an
            orthographic camera, of the view's height. The line is whole at about 1.5 times
            this. From 0.0001 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def pad(
    image: ImageT,
    *,
    aspect: float | str | None = None,
    width: Animated[int] | None = None,
    height: Animated[int] | None = None,
    anchor: Animated[Numbers] = (0.5, 0.5),
    margin: Animated[float] = 0,
    color: Animated[Numbers] = "#00000000",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Puts the picture on a larger canvas: the smallest of an `aspect`, one of a size in pixels,
    or one that leaves a `margin`. Depth, the camera and motion follow.

    Args:
        image: An image or a batch. The result has its type and layout.
        aspect: The canvas's shape, as in 9:16. With `width` or `height`, it gives the other
            side. From 0.001 to 1000.
        width: In pixels. If left out, as little as is needed. From 1 to 32768.
        height: In pixels. If left out, as little as is needed. From 1 to 32768.
        anchor: Where the picture goes, from 0,0 for the top left to 1,1 for the bottom right.
            From 0 to 1.
        margin: The least border on each side, rounded to whole pixels. From 0 to 16384 pixels.
        color: The colour of the border. The picture keeps its own transparency.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def palette(
    image: ImageT,
    *,
    preset: Literal["amiga", "game-boy"] = "amiga",
    bits: Animated[int] = 2,
    colors: Colors | str | None = None,
    ramp: bool = False,
    dither: Literal["ordered", "blue-noise", "none"] = "ordered",
    cell: Animated[float] = "0.25%",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Reduces the picture to a few colours, and dithers between them on sRGB values.

    Args:
        image: An image or a batch. The result has its type and layout.
        preset: The colours, unless `colors` gives them: all that `bits` allow, or four greens
            by brightness.
        bits: The bits for each of red, green and blue: 2 gives 64 colours, and 4 all of the
            Amiga's 4,096. From 1 to 8.
        colors: 1 to 256 colours of your own, as #rrggbb,#rrggbb,...
        ramp: Takes `colors` as even steps from black to white, and chooses by brightness alone.
        dither: An 8 × 8 Bayer pattern, even noise, or just the nearest colour.
        cell: The size of the dither's dots, rounded to whole pixels and at least one. After
            `pixelate`, give its `size`. From 0 to 16384 pixels.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def pixelate(
    image: ImageT,
    *,
    size: Animated[float] = "2.5%",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Makes the picture of large square pixels, each the mean of those that it covers.

    Args:
        image: An image or a batch. The result has its type and layout.
        size: The side of a square, rounded to whole pixels and at least one. Squares start at
            the top left. From 0 to 16384 pixels.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def radial_bars(
    image: ImageT,
    *,
    bars: Animated[int] = 96,
    inner_radius: Animated[float] = 0.17,
    min_length: Animated[float] = 0.2,
    max_length: Animated[float] = 0.5,
    color: Animated[Numbers] = "#ffa94d",
    values: Points | str | None = None,
    seed: Animated[int] = 0,
    rotation_speed: Animated[float] = 0.15,
    pulsate_speed: Animated[float] = 3,
    pulsate_strength: Animated[float] = 0.02,
    symmetry: Animated[int] = 1,
    gap: Animated[float] = 0.35,
    center: Animated[Numbers] = (0.5, 0.5),
    fit: Literal["contain", "stretch"] = "contain",
    antialias: bool = True,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A turning, pulsing ring of bars, from a seed or from your values.

    Args:
        image: An image or a batch. The result has its type and layout.
        bars: Bars in the full turn. From 2 to 1024.
        inner_radius: Where the bars start. From the middle of the picture, 0.5 reaches its
            border. From 0 to 16.
        min_length: The radius at which a bar of height 0 ends. From 0 to 16.
        max_length: The radius at which a bar of height 1 ends. From 0 to 16.
        color: The colour of the bars.
        values: The heights of the bars, repeated as needed: a spectrum, say. By default they
            are random. From 0 to 1.
        seed: Picks the random heights.
        rotation_speed: Radians a second by which the ring turns anticlockwise. From -1000 to
            1000.
        pulsate_speed: Radians a second of the pulse. From -1000 to 1000.
        pulsate_strength: How far the pulse moves the end of a bar. From 0 to 16.
        symmetry: How often the heights repeat in a turn; 2 makes opposite bars equal. It is
            exact if it divides `bars`. From 1 to 1024.
        gap: The share of each bar's sector that is left empty. From 0 to 1.
        center: The middle of the ring, from 0,0 at the top left to 1,1. From -16 to 16.
        fit: `contain` keeps the ring round, and `stretch` gives it the picture's shape.
        antialias: Smooths the edges of the bars.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def radial_blur(
    image: ImageT,
    *,
    center: Animated[Numbers] = (0.5, 0.5),
    zoom: Animated[float] = 0.1,
    spin: Animated[float] = 0,
    edge: Literal["mirror", "clamp", "transparent"] = "mirror",
    method: Literal["fast", "sharp"] = "fast",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Streaks the picture away from a centre, round it, or both, as zooming or turning the camera
    does. The centre stays sharp.

    Args:
        image: An image or a batch. The result has its type and layout.
        center: What stays sharp, from 0,0 at the top left to 1,1. From -10 to 10.
        zoom: A streak's length along the radius, as a share of its distance from the centre.
            The picture's scale runs from exp(-zoom / 2) to exp(zoom / 2). From -2 to 2.
        spin: A streak's arc, in degrees. With `zoom`, it turns clockwise as it leads outwards.
            From -360 to 360.
        edge: What lies beyond the picture's borders.
        method: From 1,440 lines up, `fast` samples short streaks sparsely, and draws long ones
            at a lower resolution, of at least 720 lines. That changes in steps as the length
            does. `sharp` keeps streaks one pixel wide, and takes two to three times as long.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def ray_march(
    image: ImageT,
    *,
    yaw: Animated[float] = 0,
    pitch: Animated[float] = 0,
    distance: Animated[float] = 27,
    fov: Animated[float] = 42,
    sway: Animated[float] = 8,
    speed: Animated[float] = 0.025,
    sun_azimuth: Animated[float] = 0.72,
    sun_elevation: Animated[float] = 3.9,
    steps: Animated[int] = 256,
    antialias: bool = True,
    show: Literal["scene", "steps"] = "scene",
    scene: File | None = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A broken ring over still water at sundown, traced from signed distances. Writes HDR colour,
    depth, motion, a camera and a sun.

    Args:
        image: An image or a batch. The result has its type and layout.
        yaw: Degrees by which the camera orbits to the right. A picture's own camera overrides
            this and the next four. From -360 to 360.
        pitch: Degrees by which the camera orbits upwards. It stays above the water. From -89 to
            89.
        distance: From the camera to the middle of the scene. From 1 to 500.
        fov: The field of view across the picture's shorter side, in degrees. From 1 to 150.
        sway: Degrees by which the camera drifts to either side. From 0 to 180.
        speed: Loops a second, of the camera and of all that moves. From -100 to 100.
        sun_azimuth: Degrees from -z towards +x. From -360 to 360.
        sun_elevation: Degrees above the horizon. From 0 to 90.
        steps: The most steps that one ray may take. From 1 to 1024.
        antialias: Traces eight more rays in each pixel on an edge, unless `taa` follows.
        show: `steps` draws each pixel's cost, from black through red and yellow to white at
            `steps`.
        scene: A GLSL file whose distance function and materials replace the ring. `vkfx new
            NAME --kind scene` writes one.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def resize(
    image: ImageT,
    *,
    width: Animated[int] | None = None,
    height: Animated[int] | None = None,
    factor: Animated[float] = 1,
    fit: Literal["stretch", "contain", "cover"] = "stretch",
    method: Literal["lanczos", "area", "nearest"] = "lanczos",
    antiring: bool = True,
    enlarge: bool = True,
    anchor: Animated[Numbers] = (0.5, 0.5),
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Changes the picture's size. Depth, the camera and motion follow.

    Args:
        image: An image or a batch. The result has its type and layout.
        width: In pixels. If left out, it keeps the picture's shape. From 1 to 32768.
        height: In pixels. If left out, it keeps the picture's shape. From 1 to 32768.
        factor: Multiplies both sides. From 0.0001 to 64.
        fit: Given both sides: stretch the picture to them, keep its shape within them, or keep
            its shape and crop what lies beyond them.
        method: Lanczos is the sharpest, area has no halos, and nearest suits pixel art.
        antiring: Keeps Lanczos from drawing rings round highlights. Without it, only negative
            values are cut off.
        enlarge: If false, a picture that is small enough keeps its size. With `cover` it is
            still cropped to the shape.
        anchor: Which part `cover` keeps, from 0,0 for the top left to 1,1 for the bottom right.
            From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def rotate(
    image: ImageT,
    *,
    angle: Animated[float] = 0,
    fit: Literal["expand", "keep", "cover"] | None = None,
    color: Animated[Numbers] = "#00000000",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Turns the picture about its middle. Quarter turns are exact, and other angles use a bicubic
    filter. Depth, the camera and motion follow.

    Args:
        image: An image or a batch. The result has its type and layout.
        angle: In degrees, clockwise. From -36000 to 36000.
        fit: The frame grows to hold the whole picture, or keeps its size, or keeps its size and
            is filled by enlarging the picture. If left out, it is `expand`, or `keep` if
            `angle` is animated.
        color: The colour of the corners that the picture leaves empty.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def scanner_pulse(
    image: ImageT,
    *,
    origin: Animated[Numbers | float] = (0, 0, 0),
    radius: Animated[float] | None = None,
    width: Animated[float] = 2,
    fade: Animated[float] | None = None,
    color: Animated[Numbers] = (0, 0.9, 1.05),
    shape: Literal["sphere", "cylinder"] = "sphere",
    speed: Animated[float] = 2,
    max_distance: Animated[float] = 20,
    repeat: bool = False,
    pulses: Points | str | None = None,
    antialias: bool = True,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """A shell that grows through a 3D scene and tints the surfaces it crosses. Needs depth and a
    camera.

    Args:
        image: An image or a batch. The result has its type and layout.
        origin: Where the pulse starts, in the world. From -1e+09 to 1e+09.
        radius: How far the front has come. By default it grows from 0 at `speed`. From 0 to
            1e+09.
        width: The thickness of the shell. From 0 to 1e+09.
        fade: The distance behind the front at which the tint reaches 0. By default the width.
            From 0 to 1e+09.
        color: The tint. Values above 1 glow more under bloom.
        shape: A cylinder stands along the world's up axis.
        speed: World units a second by which the radius grows. From 0 to 1e+09.
        max_distance: The radius past which a growing pulse ends. From 0 to 1e+09.
        repeat: Starts a growing pulse again when it ends.
        pulses: Up to 64 pulses at once, as x,y,z,radius for each, in place of `origin` and
            `radius`. From -1e+09 to 1e+09.
        antialias: Smooths the edges of the shell.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def sharpen(
    image: ImageT,
    *,
    amount: Animated[float] = 0.8,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Sharpens fine detail, and less as contrast rises, so that hard edges get no halos. It keeps
    hues, and acts the same at any exposure.

    Args:
        image: An image or a batch. The result has its type and layout.
        amount: The gain on faint detail: 1 doubles a pixel's difference from its four
            neighbours, and 0 changes nothing. From 0 to 8.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def smaa(
    image: ImageT,
    *,
    threshold: Animated[float] = 0.08,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Smooths jagged edges by subpixel morphological antialiasing, and leaves corners and textures
    sharp. It needs no motion vectors, and works best after `tonemap`, and before `grain` or
    `sharpen`.

    Args:
        image: An image or a batch. The result has its type and layout.
        threshold: The least difference in colour that makes an edge, where black to white is
            about 1. Lower values smooth fainter edges, and take longer. From 0 to 1.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def stipple_sky(
    image: ImageT,
    *,
    horizon: Animated[float] = 0.78,
    roll: Animated[float] = 0,
    use_camera: bool = True,
    band_height: Animated[float] = "4.5%",
    altitude: Animated[float] = 0,
    cell: Animated[int] = 1,
    horizon_color: Animated[Numbers] = "#87d7fc",
    zenith_color: Animated[Numbers] = "#898bed",
    ground_color: Animated[Numbers] = "#000000",
    gradient_bands: Animated[float] = 12.8,
    stipple_bands: Animated[float] = 5,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """The banded sky of an Amiga flight simulator, stippled above the horizon. With depth it fills
    only the background.

    Args:
        image: An image or a batch. The result has its type and layout.
        horizon: Where the horizon crosses the middle column, from 0 at the top to 1. From -1000
            to 1000.
        roll: Degrees by which the horizon is turned clockwise. From -3600 to 3600.
        use_camera: If the picture has a camera, the horizon follows that, and not `horizon` and
            `roll`.
        band_height: The height of one step of colour. From 0 to 65536 pixels.
        altitude: Metres above the ground. The bands sink by one for every 351.5625. From -1e+06
            to 1e+06.
        cell: The side of a square of the stipple, in pixels. From 1 to 4096.
        horizon_color: The lowest band.
        zenith_color: The top of the sky.
        ground_color: All below the lowest band.
        gradient_bands: Bands from the horizon's colour to the zenith's. From 0 to 1024.
        stipple_bands: Bands over which the stipple fades out. From 0 to 1024.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def taa(
    image: ImageT,
    *,
    factor: Animated[float] = 1,
    width: Animated[int] | None = None,
    height: Animated[int] | None = None,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Temporal antialiasing, which can also upscale: it gathers jittered frames into a smooth one.
    It needs depth, a camera and motion, and belongs before `bloom` and `tonemap`.

    Args:
        image: An image or a batch. The result has its type and layout.
        factor: The output's size over the input's. With `width` or `height`, it only chooses
            the jitter and the mip bias. From 1 to 3.
        width: The output's width in pixels, for an input whose size varies. If left out, it
            keeps the picture's shape. From 1 to 32768.
        height: The output's height, likewise. From 1 to 32768.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def text(
    image: ImageT,
    *,
    text: str = "Title",
    size: Animated[float] = "12%",
    font: File | None = None,
    color: Animated[Numbers] = "#ffffff",
    position: Animated[Numbers] = (0.5, 0.5),
    anchor: Animated[Numbers] = (0.5, 0.5),
    weight: Animated[int] = 400,
    italic: bool = False,
    align: Literal["left", "center", "right"] = "center",
    wrap: Animated[float] | None = None,
    line_height: Animated[float] = 1.2,
    tracking: Animated[float] = 0,
    angle: Animated[float] = 0,
    snap: bool = True,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Writes a title or a caption.

    Args:
        image: An image or a batch. The result has its type and layout.
        text: What to write, exactly as it is. It may have several lines.
        size: The font's size: the height of its em. From 0 to 32768 pixels.
        font: A TrueType or OpenType file, or the name of an installed family. Left out, Inter,
            which is built in.
        color: The colour of the letters.
        position: Where it goes, from 0 to 1 across the picture. From -16 to 16.
        anchor: The point of the block of text that goes there, from 0 to 1 across it. From -16
            to 16.
        weight: 400 is regular and 700 bold. The nearest that the font has is used. From 1 to
            1000.
        italic: Uses the family's italic, if it has one.
        align: Where shorter lines lie in the block.
        wrap: Breaks lines between words at this share of the picture's width. Left out, lines
            break only where the text does. From 0 to 16.
        line_height: From one baseline to the next, as a multiple of `size`. From 0 to 16.
        tracking: Extra room between letters, as a multiple of `size`. From -1 to 16.
        angle: Turns it about its `anchor`, in degrees clockwise. From -36000 to 36000.
        snap: Keeps it sharp on whole pixels. It is off by itself while a chain animates the
            place or the size.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def tonemap(
    image: ImageT,
    *,
    operator: Literal["agx", "aces", "neutral", "reinhard", "none"] = "agx",
    exposure: Animated[float] = 0,
    peak: Animated[float] = 1,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Fits HDR light into the range of a display.

    Args:
        image: An image or a batch. The result has its type and layout.
        operator: The curve: `agx` is soft and filmic, `aces` has more contrast, `neutral`
            (Khronos PBR Neutral) keeps colours true, `reinhard` is x/(1+x), and `none` only
            exposes.
        exposure: Stops of light to add before the curve. From -24 to 24.
        peak: The display's peak brightness, as a multiple of diffuse white. Light up to 1 looks
            the same at any peak, and highlights roll off to it. `none` ignores it. From 1 to
            1000.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def upscale(
    image: ImageT,
    *,
    width: Animated[int] | None = None,
    height: Animated[int] | None = None,
    factor: Animated[float] = 1,
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Enlarges the picture along its edges, so that diagonals stay smooth and nothing rings. Depth
    and the camera follow. It works best on an antialiased picture, after `tonemap` and before
    `grain`. To shrink a picture, use `resize`.

    Args:
        image: An image or a batch. The result has its type and layout.
        width: In pixels, and at least the picture's. If left out, it keeps the picture's shape.
            From 1 to 32768.
        height: In pixels, and at least the picture's. If left out, it keeps the picture's
            shape. From 1 to 32768.
        factor: Multiplies both sides. From 1 to 64.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """

def vignette(
    image: ImageT,
    *,
    intensity: Animated[float] = 0.7,
    radius: Animated[float] = 0.3,
    softness: Animated[float] = 0.8,
    roundness: Animated[float] = 0,
    center: Animated[Numbers] = (0.5, 0.5),
    color: Animated[Numbers] = "#000000",
    blend: Literal["replace", "normal", "add", "screen", "multiply", "overlay", "soft-light"] | None = None,
    opacity: Animated[float] = 1,
    mask: object = None,
    input: object = None,
    name: str | None = None,
    **options: Unpack[Options],
) -> ImageT:
    """Darkens the picture towards its corners.

    Args:
        image: An image or a batch. The result has its type and layout.
        intensity: How far the picture fades to `color` where the vignette is whole. From 0 to
            1.
        radius: Where the fade starts. The corners are 1 from the middle of the picture. From 0
            to 4.
        softness: How much further out the fade is whole. From 0 to 4.
        roundness: From an ellipse with the picture's shape to a circle. From 0 to 1.
        center: The middle of the vignette, from 0 to 1 across the picture. From -4 to 4.
        color: What the picture fades to.
        blend: How the effect is combined with the picture. Each effect has its own default.
        opacity: How much of the effect shows. From 0 to 1.
        mask: A picture, stretched to fit, whose luminance times alpha scales the opacity.
        input: The picture to work on, in place of the last result. The chain's own is @input.
        name: Lets later effects use the result, as @name.
        **options: See `vkfx.Options`.
    """
