//! Stand-ins for `collect` and `array::map`. The standard ones are compiled afresh, with all their fast
//! paths, at each of several hundred uses, and that added 10 KB to the download.

pub trait Listed: Iterator + Sized {
    fn listed(self) -> Vec<Self::Item> {
        let mut list = Vec::new();
        for item in self {
            list.push(item);
        }
        list
    }
}

impl<I: Iterator> Listed for I {}

pub trait AppendAll<T> {
    fn append_all(&mut self, items: impl IntoIterator<Item = T>);
}

impl<T> AppendAll<T> for Vec<T> {
    fn append_all(&mut self, items: impl IntoIterator<Item = T>) {
        for item in items {
            self.push(item);
        }
    }
}

pub trait Each<T, const N: usize> {
    fn each<U>(self, f: impl FnMut(T) -> U) -> [U; N];
}

macro_rules! each {
    ($count:literal: $($item:ident)*) => {
        impl<T> Each<T, $count> for [T; $count] {
            fn each<U>(self, mut f: impl FnMut(T) -> U) -> [U; $count] {
                let [$($item),*] = self;
                [$(f($item)),*]
            }
        }
    };
}

each!(2: a b);
each!(3: a b c);
each!(4: a b c d);
