//! One colour and one line style for each role.
//!
//! The hues are Okabe and Ito's, which stay apart under colour blindness, darkened or lightened until
//! text in them has a contrast of 4.5 to 1.

use crate::figure::Role;

pub type Colour = [u8; 3];

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Theme {
    Light,
    Dark,
}

const fn rgb(hex: u32) -> Colour {
    [(hex >> 16) as u8, (hex >> 8) as u8, hex as u8]
}

/// As CSS writes it.
pub fn hex([red, green, blue]: Colour) -> String {
    format!("#{:06x}", u32::from_be_bytes([0, red, green, blue]))
}

impl Theme {
    fn pick(self, light: u32, dark: u32) -> Colour {
        rgb(if self == Self::Light { light } else { dark })
    }

    pub fn paper(self) -> Colour {
        self.pick(0xffffff, 0x15181d)
    }

    pub fn rule(self) -> Colour {
        self.pick(0x8b939e, 0x6c7582)
    }

    pub fn colour(self, role: Role) -> Colour {
        match role {
            Role::Prior => self.pick(0x006cab, 0x56b4e9),
            Role::Likelihood => self.pick(0x007a59, 0x35c79e),
            Role::Posterior => self.pick(0xbd4b00, 0xf7964a),
            Role::Predictive => self.pick(0xa6457c, 0xe39ac4),
            Role::Draw => self.pick(0x946200, 0xe6b84d),
            Role::Second => self.pick(0x6b4fbb, 0xb5a1f2),
            Role::Third => self.pick(0x00737f, 0x4fc9d6),
            Role::Fourth => self.pick(0x6e6a00, 0xd6d04f),
            Role::Fifth => self.pick(0x8a4f2d, 0xd9a888),
            Role::Sixth => self.pick(0x2f3f94, 0x93a4ff),
            Role::Fault => self.pick(0xc0182f, 0xff8088),
            Role::Contrast | Role::Muted => self.pick(0x59626e, 0xa3acb9),
            Role::Ink => self.pick(0x1b2027, 0xe9ecf1),
        }
    }

    /// Lengths on and off, in line widths.
    pub fn dash(role: Role) -> Option<(f64, f64)> {
        match role {
            Role::Prior => Some((4.5, 2.4)),
            Role::Likelihood => Some((1.0, 1.5)),
            Role::Contrast => Some((2.4, 1.6)),
            _ => None,
        }
    }
}
