//! Drawing a chart. It brings its own background, so it can be read wherever it is put.

use super::scale::{Scale, number};
use super::{Chart, Kind};
use crate::xml::escape;

pub const MAX_SERIES: usize = COLOURS.len();

/// For light and for dark, told apart with any kind of colour blindness.
const COLOURS: [(&str, &str); 5] = [
    ("#0072b2", "#56b4e9"),
    ("#d55e00", "#f0a030"),
    ("#008560", "#3cc9a0"),
    ("#b0508a", "#e29cc4"),
    ("#555555", "#cccccc"),
];
const WIDTH: f64 = 640.0;
const MARGIN: f64 = 16.0;
const PLOT_HEIGHT: f64 = 260.0;
const LINE: f64 = 18.0;
/// The width of a Latin letter. There are no fonts here to measure with.
const LETTER: f64 = 7.2;
const MAX_LABEL_WIDTH: f64 = 200.0;
/// More points than this on a line are not marked one by one.
const MAX_DOTS: usize = 40;

pub fn draw(chart: &Chart) -> String {
    let mut canvas = Canvas::default();
    let title = fitted(&chart.title, (WIDTH - 2.0 * MARGIN) * 0.8);
    canvas.0 += &format!(
        r#"<text x="{MARGIN}" y="28" font-size="16" font-weight="600">{}</text>"#,
        escape(&title)
    );
    let top = canvas.legend(chart, 52.0) + LINE;
    let bottom = match chart.kind {
        Kind::Bar => canvas.bars(chart, top),
        Kind::Line | Kind::Scatter => canvas.points(chart, top),
    };
    canvas.text(MARGIN, bottom + LINE, "start", &fitted(&chart.caption, WIDTH - 2.0 * MARGIN));
    let height = bottom + LINE + MARGIN;
    let dark = COLOURS.iter().enumerate().map(|(at, (_, dark))| format!(".s{at}{{color:{dark}}}"));
    format!(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"{WIDTH}\" height=\"{height}\" \
         viewBox=\"0 0 {WIDTH} {height}\" role=\"img\" font-family=\"system-ui, sans-serif\" \
         font-size=\"13\" fill=\"#24292f\"><title>{}</title><desc>{}</desc>\
         <style>@media (prefers-color-scheme:dark){{svg{{fill:#e4e4e4}}.paper{{fill:#1c1c1e}}{}}}</style>\
         <rect class=\"paper\" width=\"100%\" height=\"100%\" fill=\"#fff\"/>{}</svg>\n",
        escape(&chart.title),
        escape(&chart.query),
        dark.collect::<String>(),
        canvas.0,
    )
}

/// The methods that draw a part give the height at which it ends.
#[derive(Default)]
struct Canvas(String);

impl Canvas {
    fn legend(&mut self, chart: &Chart, mut y: f64) -> f64 {
        let mut x = MARGIN;
        for (series, (name, _)) in chart.series.iter().enumerate() {
            let name = fitted(name, MAX_LABEL_WIDTH);
            if x + LINE + width(&name) > WIDTH - MARGIN {
                (x, y) = (MARGIN, y + LINE);
            }
            self.mark(
                series,
                &format!(r#"rect x="{x:.1}" y="{}" width="11" height="11""#, y - 10.0),
            );
            self.text(x + 16.0, y, "start", &name);
            x += width(&name) + 2.0 * LINE;
        }
        y
    }

    /// Bars lie on their side, where names have room, and start at zero.
    fn bars(&mut self, chart: &Chart, top: f64) -> f64 {
        let labels: Vec<_> =
            chart.labels.iter().map(|text| fitted(text, MAX_LABEL_WIDTH)).collect();
        let figure = |value: f64| match value.abs() {
            _ if value.fract() == 0.0 => number(value, 0),
            size if size < 1.0 => number(value, 2 + (-size.log10()) as usize),
            _ => number(value, 2),
        };
        let left = MARGIN + widest(labels.iter().cloned()) + 8.0;
        let right = WIDTH - MARGIN - widest(values(chart).map(figure)) - 8.0;
        let scale = Scale::new(values(chart).chain([0.0]), (left, right));
        let band = LINE * chart.series.len() as f64 + 8.0;
        let bottom = top + band * labels.len() as f64;
        self.x_axis(scale.ticks().collect(), top, bottom);
        for (row, label) in labels.iter().enumerate() {
            let y = top + band * row as f64 + 4.0;
            self.text(left - 8.0, y + band / 2.0, "end", label);
            for (series, (_, values)) in chart.series.iter().enumerate() {
                let Some(&Some(value)) = values.get(row) else { continue };
                let (from, to) = (scale.at(value.min(0.0)), scale.at(value.max(0.0)));
                let (y, length) = (y + LINE * series as f64, to - from);
                let bar = format!(r#"rect x="{from:.1}" y="{y}" width="{length:.1}" height="16""#);
                self.mark(series, &bar);
                self.text(to + 5.0, y + 13.0, "start", &figure(value));
            }
        }
        bottom + LINE + 8.0
    }

    fn points(&mut self, chart: &Chart, top: f64) -> f64 {
        let bottom = top + PLOT_HEIGHT;
        let up = Scale::new(values(chart), (bottom, top));
        let left = MARGIN + widest(up.ticks().map(|(_, label)| label)).max(LINE) + 8.0;
        let right = WIDTH - 3.0 * MARGIN;
        for (y, label) in up.ticks() {
            self.rule(&format!("M{left:.1} {y:.1}H{right}"));
            self.text(left - 8.0, y + 4.0, "end", &label);
        }
        let (xs, ticks): (Vec<_>, Vec<_>) = match &chart.positions {
            Some(positions) => {
                let across = Scale::new(positions.iter().copied(), (left, right));
                (positions.iter().map(|&x| across.at(x)).collect(), across.ticks().collect())
            }
            None => {
                let step = (right - left) / chart.labels.len() as f64;
                let place = |(row, label): (usize, &String)| {
                    let x = left + step * (row as f64 + 0.5);
                    (x, (x, fitted(label, MAX_LABEL_WIDTH / 2.0)))
                };
                chart.labels.iter().enumerate().map(place).unzip()
            }
        };
        self.x_axis(ticks, top, bottom);
        let name = fitted(&chart.x_name, right - left);
        self.text(left.midpoint(right), bottom + 2.0 * LINE + 2.0, "middle", &name);
        for (series, (_, values)) in chart.series.iter().enumerate() {
            let ys = values.iter().map(|value| value.map(|value| up.at(value)));
            let mut points: Vec<_> = xs.iter().copied().zip(ys).collect();
            points.sort_by(|a, b| a.0.total_cmp(&b.0));
            for stretch in points.split(|(_, y)| y.is_none()) {
                let stretch = stretch.iter().filter_map(|&(x, y)| Some((x, y?)));
                self.stretch(chart.kind, series, &stretch.collect::<Vec<_>>());
            }
        }
        bottom + 2.0 * LINE + 8.0
    }

    /// Points with no gap between them.
    fn stretch(&mut self, kind: Kind, series: usize, points: &[(f64, f64)]) {
        if kind == Kind::Line && points.len() > 1 {
            let path: String = points.iter().map(|(x, y)| format!("{x:.1},{y:.1} ")).collect();
            let stroke = r#"fill-opacity="0" stroke="currentColor" stroke-width="2""#;
            self.mark(series, &format!(r#"polyline points="{}" {stroke}"#, path.trim_end()));
        }
        if kind == Kind::Scatter || points.len() <= MAX_DOTS {
            for (x, y) in points {
                self.mark(series, &format!(r#"circle cx="{x:.1}" cy="{y:.1}" r="3""#));
            }
        }
    }

    /// Leaves out as many ticks as would make their labels collide.
    fn x_axis(&mut self, ticks: Vec<(f64, String)>, top: f64, bottom: f64) {
        let room = widest(ticks.iter().map(|(_, label)| label.clone())) + LINE;
        let mut last = f64::MIN;
        for (x, label) in ticks {
            if x - last >= room {
                self.rule(&format!("M{x:.1} {top}V{bottom}"));
                self.text(x, bottom + LINE, "middle", &label);
                last = x;
            }
        }
    }

    fn mark(&mut self, series: usize, shape: &str) {
        let colour = COLOURS.get(series).map_or("", |(light, _)| light);
        self.0 += &format!(r#"<{shape} class="s{series}" color="{colour}" fill="currentColor"/>"#);
    }

    fn rule(&mut self, path: &str) {
        self.0 += &format!(r#"<path d="{path}" stroke="gray" stroke-opacity=".3"/>"#);
    }

    fn text(&mut self, x: f64, y: f64, anchor: &str, text: &str) {
        let text = escape(text);
        self.0 += &format!(r#"<text x="{x:.1}" y="{y:.1}" text-anchor="{anchor}">{text}</text>"#);
    }
}

fn values(chart: &Chart) -> impl Iterator<Item = f64> + Clone {
    chart.series.iter().flat_map(|(_, values)| values).flatten().copied()
}

fn letter_width(letter: char) -> f64 {
    match letter {
        '\u{2e80}'.. => 1.85 * LETTER,
        'A'..='Z' => 1.25 * LETTER,
        _ => LETTER,
    }
}

fn width(text: &str) -> f64 {
    text.chars().map(letter_width).sum()
}

fn widest(texts: impl Iterator<Item = String>) -> f64 {
    texts.map(|text| width(&text)).fold(0.0, f64::max)
}

fn fitted(text: &str, mut room: f64) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let fits = |&letter: &char| {
        room -= letter_width(letter);
        room >= LETTER
    };
    text.chars().take_while(fits).chain(['…']).collect()
}
