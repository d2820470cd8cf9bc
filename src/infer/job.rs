/// Work that may be too long for one frame, done in short steps. The result never depends on the slicing.
pub trait Job {
    /// Well under a millisecond of work, as a rule.
    fn step(&mut self);

    /// From 0 to 1, and exactly 1 when there is nothing left to do.
    fn progress(&self) -> f64;

    fn is_done(&self) -> bool {
        self.progress() >= 1.0
    }

    fn finish(&mut self) {
        while !self.is_done() {
            self.step();
        }
    }
}
