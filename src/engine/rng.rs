use rand::RngExt;

/// A generator whose numbers for a seed are the same on every machine and in every release.
pub(crate) type Rng = rand::rngs::Xoshiro256PlusPlus;

/// Added to each score, this noise makes a move's chance fall exponentially with what it gives away: small slips are
/// common and gross ones rare.
pub(crate) fn gumbel(rng: &mut Rng) -> f64 {
    -(-rng.random_range(1e-9..1.0f64).ln()).ln()
}
