//! Checking that a claim's numbers are in its passages, however either spells them.

mod read;
mod spelled;

pub(super) use read::read;

/// The most by which a rounded number may differ, as a share of it: without and with "about".
const ROUNDING: f64 = 0.05;
const LOOSE_ROUNDING: f64 = 0.2;
/// With more operands than this, almost any number could be derived by chance.
const MAX_OPERANDS: usize = 12;

/// A number as some text gives it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Number {
    /// How it was written.
    pub text: String,
    /// What it may mean, the likeliest first: the 10 of "10 to 15 million" is 10 or 10 million.
    readings: Vec<Reading>,
    hedge: Option<Hedge>,
    /// Set for "three", "Q3" or "March", which often count nothing that a passage would state.
    incidental: bool,
    /// The term for what it counts, if it is a count.
    counted: Option<String>,
    /// Whether it is in a table, where its unit may be in the header.
    tabular: bool,
}

#[derive(Debug, Clone, Copy, PartialEq)]
struct Reading {
    /// The figure before any "million".
    figure: f64,
    scale: f64,
    /// The place of the figure's last written digit: 0.1 for 1.2.
    place: f64,
    percent: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Hedge {
    About,
    Over,
    Under,
}

impl Number {
    /// Whether a passage with these numbers bears this one out.
    pub fn is_among(&self, stated: &[&Self]) -> bool {
        // An incidental one is wrong only where the passage counts the same thing differently.
        let is_recounted =
            self.counted.is_some() && stated.iter().any(|n| n.counted == self.counted);
        stated.iter().any(|other| self.is_stated_by(other)) || (self.incidental && !is_recounted)
    }

    /// Whether `other` is this number, or rounds to it.
    pub fn is_stated_by(&self, other: &Self) -> bool {
        self.readings.iter().any(|ours| {
            other.readings.iter().any(|theirs| {
                let unit_in_header =
                    (self.tabular && ours.is_bare()) || (other.tabular && theirs.is_bare());
                (ours.percent == theirs.percent && self.rounds(*ours, theirs.value()))
                    || (unit_in_header
                        && self.rounds(Reading { scale: 1.0, ..*ours }, theirs.figure))
            })
        })
    }

    /// Whether this is a total, or the sum, difference, mean, product, ratio, share or change of
    /// two of `premises`.
    pub fn follows_from(&self, premises: &[&Self]) -> bool {
        let stated = premises.iter().filter(|premise| !premise.incidental);
        let operands: Vec<Reading> = stated
            .filter_map(|premise| premise.readings.last().copied())
            .take(MAX_OPERANDS)
            .collect();
        let mut results = Vec::new();
        for (at, a) in operands.iter().enumerate() {
            let alike = operands.iter().filter(|b| b.is_like(*a));
            let total: f64 = alike.clone().map(|b| b.value()).sum();
            results.extend([(total, a.percent), (total / alike.count() as f64, a.percent)]);
            for (_, b) in operands.iter().enumerate().filter(|&(other, _)| other != at) {
                let (x, y) = (a.value(), b.value());
                match (a.is_year(), b.is_year()) {
                    (true, true) => results.push((x - y, false)),
                    (false, false) if a.percent == b.percent => {
                        results.extend([(x + y, a.percent), (x - y, a.percent), (x / y, false)]);
                        results.extend([(x - y, false), (x * y, false), (100.0 * x / y, true)]);
                        results.push((100.0 * (x - y).abs() / y, true));
                        results.push((100.0 * x / total, true));
                    }
                    (false, false) if a.percent => results.push((x * y / 100.0, false)),
                    _ => {}
                }
            }
        }
        self.incidental
            || self.readings.iter().any(|ours| {
                let fits = |&(value, percent)| percent == ours.percent && self.rounds(*ours, value);
                results.iter().any(fits)
            })
    }

    /// Whether a careful writer could have written `ours` for `exact`.
    fn rounds(&self, ours: Reading, exact: f64) -> bool {
        let value = ours.value();
        let error = exact - value;
        if error.abs() <= value * 1e-9 {
            return true;
        }
        if ours.is_year() && (self.hedge.is_none() || !self.text.contains(',')) {
            return false;
        }
        // Zeros at the end show rounding after "about", or in the likes of 1,200. A plain 40 is not 42.
        let mut step = ours.place;
        if self.hedge.is_some() || (ours.figure >= 1000.0 && ours.place == 1.0) {
            let digits = if self.hedge.is_some() { 1.0 } else { 10.0 };
            while step >= 1.0
                && ours.figure >= step * 10.0 * digits
                && ours.figure % (step * 10.0) == 0.0
            {
                step *= 10.0;
            }
        }
        let step = step * ours.scale * (1.0 + 1e-9);
        match self.hedge {
            None => error.abs() <= (step / 2.0).min(value * ROUNDING),
            Some(Hedge::About) => error.abs() <= (step / 2.0).min(value * LOOSE_ROUNDING),
            Some(Hedge::Over) => (0.0..step).contains(&error),
            Some(Hedge::Under) => (0.0..step.min(value * LOOSE_ROUNDING)).contains(&-error),
        }
    }
}

impl Reading {
    fn plain(figure: f64) -> Self {
        Self { figure, scale: 1.0, place: 1.0, percent: false }
    }

    fn value(self) -> f64 {
        self.figure * self.scale
    }

    fn is_bare(self) -> bool {
        self.scale == 1.0 && !self.percent
    }

    fn is_year(self) -> bool {
        self.is_bare() && self.place == 1.0 && (1500.0..=2100.0).contains(&self.figure)
    }

    fn is_like(self, other: Self) -> bool {
        self.percent == other.percent && self.is_year() == other.is_year()
    }
}
