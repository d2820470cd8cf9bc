//! Least squares by Givens rotations on a sparse triangle (George and Heath, 1980).
//!
//! Rows are taken in one at a time, and leave an upper triangle R with the same RᵀR. Nothing is squared, so powers of a
//! year keep their digits. Zeros stay zeros, so a thousand groups cost no more than a thousand rows.

#[derive(Clone, Copy, Debug)]
pub struct Entry {
    pub column: usize,
    pub value: f64,
}

#[derive(Clone)]
pub struct Triangle {
    /// Each starts at its diagonal and ascends. All its later columns are also in the row of the first of them.
    rows: Vec<Vec<Entry>>,
    /// The row that is being taken in. Between times it is all zeros.
    incoming: Vec<f64>,
}

impl Triangle {
    pub fn new(size: usize) -> Self {
        let rows = (0..size).map(|column| vec![Entry { column, value: 0.0 }]).collect();
        Self { rows, incoming: vec![0.0; size] }
    }

    pub fn rows(&self) -> &[Vec<Entry>] {
        &self.rows
    }

    pub fn diagonal(&self, index: usize) -> f64 {
        self.rows[index][0].value
    }

    /// Back to zeros, with the room that it has made.
    pub fn clear(&mut self) {
        for entry in self.rows.iter_mut().flatten() {
            entry.value = 0.0;
        }
    }

    /// For a row with these columns, and for all that it becomes on its way down.
    pub fn make_room(&mut self, entries: &[Entry]) {
        let Some(mut index) = entries.iter().map(|entry| entry.column).min() else { return };
        let mut wanted = std::borrow::Cow::Borrowed(entries);
        for _ in 0..self.rows.len() {
            let row = &mut self.rows[index];
            let length = row.len();
            for entry in wanted.iter() {
                if let Err(place) = row.binary_search_by_key(&entry.column, |other| other.column) {
                    row.insert(place, Entry { column: entry.column, value: 0.0 });
                }
            }
            if row.len() == length {
                return;
            }
            index = row[1].column;
            wanted = row[1..].to_vec().into();
        }
    }

    /// There must be room for it. Entries in one column are added together.
    pub fn take_in(&mut self, entries: impl Iterator<Item = Entry>) {
        let mut next = None;
        for Entry { column, value } in entries {
            self.incoming[column] += value;
            next = Some(column.min(next.unwrap_or(column)));
        }
        while let Some(index) = next {
            let Some((pivot, rest)) = self.rows[index].split_first_mut() else { return };
            let leading = std::mem::take(&mut self.incoming[index]);
            let length = (pivot.value * pivot.value + leading * leading).sqrt();
            if leading != 0.0 && length != 0.0 {
                let cosine = pivot.value / length;
                let sine = leading / length;
                pivot.value = length;
                for entry in rest.iter_mut() {
                    let other = &mut self.incoming[entry.column];
                    (entry.value, *other) =
                        (cosine * entry.value + sine * *other, cosine * *other - sine * entry.value);
                }
            }
            next = rest.first().map(|entry| entry.column);
        }
    }

    /// Sets to 0 each diagonal that is only rounding: that of a column which those before it give exactly.
    pub fn drop_rounding(&mut self, rows_taken: usize) {
        let rounding = 4.0 * f64::EPSILON * (10.0 + (rows_taken as f64).sqrt());
        let mut squares = vec![0.0; self.rows.len()];
        for entry in self.rows.iter().flatten() {
            squares[entry.column] += entry.value * entry.value;
        }
        for (row, square) in self.rows.iter_mut().zip(squares) {
            if row[0].value < rounding * f64::sqrt(square) {
                row[0].value = 0.0;
            }
        }
    }

    /// The x, ending in 1, at which R x has these values in all rows but the last.
    pub fn solve(&self, mut value_in_row: impl FnMut(usize) -> f64) -> Vec<f64> {
        let mut x = vec![1.0; self.rows.len()];
        for (index, row) in self.rows.iter().enumerate().rev().skip(1) {
            let known: f64 = row[1..].iter().map(|entry| entry.value * x[entry.column]).sum();
            x[index] = (value_in_row(index) - known) / row[0].value;
        }
        x
    }

    /// cᵀ (RᵀR)⁻¹ c = |R⁻ᵀ c|², without the last row and column. Only the rows that c reaches are visited.
    pub fn inverse_form(&mut self, c: &[Entry]) -> f64 {
        let last = self.rows.len() - 1;
        let mut waiting: std::collections::BTreeSet<usize> = c.iter().map(|entry| entry.column).collect();
        for entry in c {
            self.incoming[entry.column] += entry.value;
        }
        let mut total = 0.0;
        while let Some(index) = waiting.pop_first().filter(|&index| index < last) {
            let row = &self.rows[index];
            let solved = std::mem::take(&mut self.incoming[index]) / row[0].value;
            total += solved * solved;
            for entry in &row[1..] {
                self.incoming[entry.column] -= entry.value * solved;
            }
            waiting.extend(row.get(1).map(|entry| entry.column));
        }
        self.incoming[last] = 0.0;
        total
    }
}
