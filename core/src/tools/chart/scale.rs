//! An axis of numbers, with round ticks.

const STEPS: f64 = 5.0;

/// Maps values to pixels.
pub struct Scale {
    /// The ends, in steps.
    low: f64,
    high: f64,
    step: f64,
    pixels: (f64, f64),
}

impl Scale {
    /// An axis that holds all of `values`, the least towards the first of `pixels`.
    pub fn new(values: impl Iterator<Item = f64> + Clone, pixels: (f64, f64)) -> Self {
        let least = values.clone().reduce(f64::min).unwrap_or(0.0);
        let most = values.clone().reduce(f64::max).unwrap_or(0.0);
        // Divided first, since the range itself may overflow.
        let rough = match most / STEPS - least / STEPS {
            range if range > most.abs().max(1e-200) * 1e-13 => range,
            _ => most.abs().max(1.0) / STEPS,
        };
        let power = 10_f64.powf(rough.log10().floor());
        let steps = [1.0, 2.0, 5.0].map(|factor| factor * power);
        let mut step = steps.into_iter().find(|&step| step >= rough).unwrap_or(power * 10.0);
        // There is no half a year, or half an album.
        if values.into_iter().all(|value| value.fract() == 0.0) {
            step = step.max(1.0);
        }
        let low = (least / step).floor();
        Self { low, high: (most / step).ceil().max(low + 1.0), step, pixels }
    }

    pub fn at(&self, value: f64) -> f64 {
        self.pixel(value / self.step)
    }

    /// Each tick's pixel and label.
    pub fn ticks(&self) -> impl Iterator<Item = (f64, String)> {
        let places = (-self.step.log10().floor()).max(0.0) as usize;
        (0..=(self.high - self.low) as u8).map(move |count| {
            let steps = self.low + f64::from(count);
            (self.pixel(steps), number(steps * self.step, places))
        })
    }

    fn pixel(&self, steps: f64) -> f64 {
        let (from, to) = self.pixels;
        from + (to - from) * (steps - self.low) / (self.high - self.low)
    }
}

/// With commas from 10,000 on, so that a year has none.
pub fn number(value: f64, places: usize) -> String {
    if value == 0.0 {
        return "0".to_owned();
    }
    if value.abs() >= 1e13 || value.abs() < 1e-6 {
        return format!("{value:.2e}");
    }
    let mut text = format!("{value:.places$}");
    if value.abs() >= 10_000.0 {
        let (sign, mut at) = (usize::from(value < 0.0), text.find('.').unwrap_or(text.len()));
        while at > sign + 3 {
            at -= 3;
            text.insert(at, ',');
        }
    }
    text
}
