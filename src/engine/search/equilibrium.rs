//! The best mixed strategies of a zero-sum game in which both sides choose at once, by the simplex method.

const TOLERANCE: f64 = 1e-9;

pub(crate) struct Equilibrium {
    /// How often to choose each row. No column then holds the chooser below `value`.
    pub(crate) rows: Vec<f64>,
    pub(crate) columns: Vec<f64>,
    pub(crate) value: f64,
}

impl Equilibrium {
    /// `payoffs` are those of the side that chooses the row, row by row.
    pub(crate) fn of(payoffs: &[f64], height: usize) -> Equilibrium {
        let width = payoffs.len() / height;
        let least = payoffs.iter().copied().fold(f64::MAX, f64::min);
        let span = payoffs.iter().map(|payoff| payoff - least).fold(TOLERANCE, f64::max);
        // With payoffs from 1 to 2: the most weight on the columns that lets no row pay more than 1.
        let constraint = |(row, payoffs): (usize, &[f64])| {
            let slack = (0..height).map(|other| f64::from(other == row));
            payoffs.iter().map(|payoff| 1.0 + (payoff - least) / span).chain(slack).chain([1.0]).collect()
        };
        let mut tableau: Vec<Vec<f64>> = payoffs.chunks(width).enumerate().map(constraint).collect();
        tableau.push([vec![-1.0; width], vec![0.0; height + 1]].concat());
        let mut basis: Vec<usize> = (width..width + height).collect();
        let last = width + height;

        // Taking the first column and row that will do (Bland's rule) can't cycle.
        while let Some(column) = tableau[height][..last].iter().position(|cost| *cost < -TOLERANCE) {
            let ratio = |row: usize| tableau[row][last] / tableau[row][column];
            let tighter = |a: &usize, b: &usize| ratio(*a).total_cmp(&ratio(*b)).then(basis[*a].cmp(&basis[*b]));
            let Some(row) = (0..height).filter(|row| tableau[*row][column] > TOLERANCE).min_by(tighter) else { break };
            let pivot: Vec<f64> = tableau[row].iter().map(|cell| cell / tableau[row][column]).collect();
            for line in &mut tableau {
                let factor = line[column];
                line.iter_mut().zip(&pivot).for_each(|(cell, pivot)| *cell -= factor * pivot);
            }
            tableau[row] = pivot;
            basis[row] = column;
        }

        let total = tableau[height][last];
        let weight = |column| basis.iter().position(|basic| *basic == column).map_or(0.0, |row| tableau[row][last]);
        Equilibrium {
            rows: tableau[height][width..last].iter().map(|price| price.max(0.0) / total).collect(),
            columns: (0..width).map(|column| weight(column).max(0.0) / total).collect(),
            value: least + (1.0 / total - 1.0) * span,
        }
    }
}

#[cfg(test)]
mod tests {
    use rand::{RngExt, SeedableRng, rngs::StdRng};

    use super::*;

    #[test]
    fn neither_side_gains_by_leaving_the_equilibrium() {
        let mut random = StdRng::seed_from_u64(1);
        for _ in 0..2000 {
            let height = random.random_range(1..10);
            let width = random.random_range(1..10);
            let kinds = random.random_range(1..9);
            let payoffs: Vec<f64> =
                (0..height * width).map(|_| f64::from(random.random_range(0..kinds)) - 3.0).collect();
            let Equilibrium { rows, columns, value } = Equilibrium::of(&payoffs, height);
            for mix in [&rows, &columns] {
                assert!((mix.iter().sum::<f64>() - 1.0).abs() < 1e-6);
            }
            for column in 0..width {
                assert!((0..height).map(|row| rows[row] * payoffs[row * width + column]).sum::<f64>() > value - 1e-6);
            }
            for row in payoffs.chunks(width) {
                assert!(row.iter().zip(&columns).map(|(payoff, weight)| payoff * weight).sum::<f64>() < value + 1e-6);
            }
        }
    }
}
