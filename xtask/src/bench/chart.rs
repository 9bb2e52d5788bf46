//! A scatter chart with logarithmic axes, as SVG.

pub(super) struct Series {
    pub(super) name: &'static str,
    pub(super) colour: &'static str,
    pub(super) points: Vec<(f64, f64)>,
}

const WIDTH: f64 = 720.0;
const HEIGHT: f64 = 420.0;
const LEFT: f64 = 70.0;
const RIGHT: f64 = WIDTH - 25.0;
const TOP: f64 = 35.0;
const BOTTOM: f64 = HEIGHT - 50.0;

/// Maps whole decades to a stretch of the picture.
struct Axis {
    decades: (f64, f64),
    pixels: (f64, f64),
}

impl Axis {
    fn around(values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let low = values.clone().reduce(f64::min).unwrap_or(1.0).log10().floor();
        let high = values.reduce(f64::max).unwrap_or(1.0).log10().floor() + 1.0;
        Self { decades: (low, high), pixels }
    }

    fn place(&self, value: f64) -> f64 {
        let fraction = (value.log10() - self.decades.0) / (self.decades.1 - self.decades.0);
        (self.pixels.0 + fraction * (self.pixels.1 - self.pixels.0)).round()
    }

    /// Each power of ten, and its place.
    fn ticks(&self) -> impl Iterator<Item = (f64, f64)> {
        let powers = (self.decades.0 as i32..=self.decades.1 as i32).map(|exponent| 10_f64.powi(exponent));
        powers.map(|power| (power, self.place(power)))
    }
}

pub(super) fn log_log(x_title: &str, y_title: &str, all: &[Series]) -> String {
    let points = || all.iter().flat_map(|series| &series.points);
    let x_axis = Axis::around(points().map(|point| point.0), (LEFT, RIGHT));
    let y_axis = Axis::around(points().map(|point| point.1), (BOTTOM, TOP));
    let text = |x: f64, y: f64, anchor: &str, words: &dyn std::fmt::Display| {
        format!(r#"<text x="{x}" y="{y}" text-anchor="{anchor}">{words}</text>"#)
    };
    let dot = |x: f64, y: f64| format!(r#"<circle cx="{x}" cy="{y}" r="3.5"/>"#);

    let mut svg = vec![
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {WIDTH} {HEIGHT}" width="{WIDTH}">"#),
        format!(r#"<rect width="{WIDTH}" height="{HEIGHT}" fill="white"/>"#),
        r#"<g font-family="sans-serif" font-size="13">"#.to_owned(),
        text((LEFT + RIGHT) / 2.0, HEIGHT - 10.0, "middle", &x_title),
        text(10.0, TOP - 15.0, "start", &y_title),
    ];
    for (value, x) in x_axis.ticks() {
        svg.push(format!(r#"<path d="M{x} {TOP}V{BOTTOM}" stroke="gainsboro"/>"#));
        svg.push(text(x, BOTTOM + 18.0, "middle", &value));
    }
    for (value, y) in y_axis.ticks() {
        svg.push(format!(r#"<path d="M{LEFT} {y}H{RIGHT}" stroke="gainsboro"/>"#));
        svg.push(text(LEFT - 8.0, y + 4.0, "end", &value));
    }
    for (series, line) in all.iter().filter(|series| !series.points.is_empty()).zip(1..) {
        let legend = TOP + 18.0 * f64::from(line);
        svg.push(text(LEFT + 28.0, legend + 4.0, "start", &series.name));
        svg.push(format!(r#"<g fill="{}" fill-opacity="0.75">"#, series.colour));
        svg.push(dot(LEFT + 18.0, legend));
        svg.push(series.points.iter().map(|&(x, y)| dot(x_axis.place(x), y_axis.place(y))).collect());
        svg.push("</g>".to_owned());
    }
    svg.join("\n") + "\n</g>\n</svg>\n"
}
