//! Solving with a symmetric, positive definite matrix, through its factor L, where L Lᵀ is the matrix.

#[derive(Clone)]
pub struct Cholesky {
    /// The rows of L, each up to its diagonal.
    rows: Vec<Vec<f64>>,
}

impl Cholesky {
    pub fn identity(size: usize) -> Self {
        Self { rows: (0..size).map(|row| (0..=row).map(|column| f64::from(column == row)).collect()).collect() }
    }

    /// Of `matrix` with `damping` times its diagonal added. Only its lower half is read. The error is the row at
    /// which it turns out not to be positive definite.
    pub fn of(matrix: &[Vec<f64>], damping: f64) -> Result<Self, usize> {
        let mut factor = Self { rows: Vec::new() };
        for (index, entries) in matrix.iter().enumerate() {
            let mut row = entries[..index].to_vec();
            factor.solve_lower(&mut row);
            let size = entries[index].abs().max(1e-200);
            let pivot = entries[index] + damping * size - row.iter().map(|entry| entry * entry).sum::<f64>();
            if !(pivot > 1e-13 * size && pivot.is_finite()) {
                return Err(index);
            }
            row.push(pivot.sqrt());
            factor.rows.push(row);
        }
        Ok(factor)
    }

    /// x becomes L⁻¹ x.
    pub fn solve_lower(&self, x: &mut [f64]) {
        for (index, row) in self.rows.iter().enumerate() {
            let known: f64 = row[..index].iter().zip(&*x).map(|(entry, value)| entry * value).sum();
            x[index] = (x[index] - known) / row[index];
        }
    }

    /// x becomes L⁻ᵀ x.
    pub fn solve_upper(&self, x: &mut [f64]) {
        for (index, row) in self.rows.iter().enumerate().rev() {
            x[index] /= row[index];
            let solved = x[index];
            for (value, entry) in x.iter_mut().zip(&row[..index]) {
                *value -= entry * solved;
            }
        }
    }

    /// x becomes the matrix's inverse times x.
    pub fn solve(&self, x: &mut [f64]) {
        self.solve_lower(x);
        self.solve_upper(x);
    }

    /// x becomes L x.
    pub fn times_lower(&self, x: &mut [f64]) {
        for (index, row) in self.rows.iter().enumerate().rev() {
            x[index] = row.iter().zip(&*x).map(|(entry, value)| entry * value).sum();
        }
    }

    /// x becomes Lᵀ x.
    pub fn times_upper(&self, x: &mut [f64]) {
        for index in 0..x.len() {
            x[index] = (index..x.len()).map(|row| self.rows[row][index] * x[row]).sum();
        }
    }

    /// That of L.
    pub fn diagonal(&self) -> impl Iterator<Item = f64> {
        self.rows.iter().map(|row| row[row.len() - 1])
    }
}
