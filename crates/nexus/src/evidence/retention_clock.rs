//! The time that erasing goes by. What is erased cannot come back, so one start with a wrong clock must erase nothing.

use std::path::Path;

use jiff::{SignedDuration, Timestamp};

/// A clock that is further than this from the last round has jumped, or the machine was off for long.
const USUAL_GAP: SignedDuration = SignedDuration::from_hours(3 * 24);
/// A jump is believed once the clock has gone on from it for this long.
const PROBATION: SignedDuration = SignedDuration::from_hours(24);

pub struct Clock {
    believed: Timestamp,
    /// Where the clock has jumped to.
    doubted: Option<Timestamp>,
}

impl Clock {
    /// As the last round left it, but not before the time at which a person made the setting.
    pub fn load(path: &Path, set_at: Timestamp) -> Self {
        let text = std::fs::read_to_string(path).unwrap_or_default();
        let mut times = text.lines().map_while(|line| line.parse().ok());
        Self { believed: times.next().map_or(set_at, |believed| set_at.max(believed)), doubted: times.next() }
    }

    pub fn save(&self, path: &Path) -> std::io::Result<()> {
        let lines: String = [self.believed].into_iter().chain(self.doubted).map(|time| format!("{time}\n")).collect();
        std::fs::write(path, lines)
    }

    /// Takes in what the system's clock says, and returns the latest time that has surely come.
    pub fn believed(&mut self, now: Timestamp) -> Timestamp {
        self.doubted.take_if(|doubted| now < *doubted);
        if let Some(confirmed) = self.doubted.take_if(|doubted| now.duration_since(*doubted) >= PROBATION) {
            self.believed = confirmed;
        }
        if now.duration_since(self.believed) <= USUAL_GAP {
            *self = Self { believed: now, doubted: None };
        } else {
            self.doubted.get_or_insert(now);
        }
        self.believed
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn believed_hours(rounds: &[i64]) -> Vec<i64> {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("stamp");
        let round = |hours: &i64| {
            let mut clock = Clock::load(&path, Timestamp::UNIX_EPOCH);
            let believed = clock.believed(Timestamp::UNIX_EPOCH + SignedDuration::from_hours(*hours));
            clock.save(&path).unwrap();
            believed.as_second() / 3_600
        };
        rounds.iter().map(round).collect()
    }

    #[test]
    fn a_jump_is_believed_only_once_it_has_lasted() {
        assert_eq!(believed_hours(&[1, 9_000, 9_001, 3, 9_100, 4]), [1, 1, 1, 3, 3, 4]);
        assert_eq!(believed_hours(&[1, 500, 510, 524, 525]), [1, 1, 1, 524, 525]);
        // A machine that is used once a month erases one use late.
        assert_eq!(believed_hours(&[720, 1_440, 2_160]), [0, 720, 1_440]);
    }
}
