//! Opening a project. A new log is made only where there never was one, and only for a caller that will write.

use std::cell::RefCell;
use std::path::{Path, PathBuf};

use crate::db::{self, Access, Db};
use crate::{Error, Home, Result, Store};

/// Where a project is kept. Projects share nothing: each has a database file or schema, and keys, of its own.
#[derive(Clone)]
pub struct Place {
    /// The home's folder.
    pub folder: PathBuf,
    /// A PostgreSQL database to use instead of SQLite.
    pub database_url: Option<String>,
    /// `None` for the default project.
    pub project: Option<String>,
}

impl Place {
    /// The default project of a home in SQLite.
    pub fn in_folder(folder: &Path) -> Self {
        Self { folder: folder.to_owned(), database_url: None, project: None }
    }

    /// Another project of the same home and database.
    pub fn of_project(&self, project: Option<String>) -> Self {
        Self { project, ..self.clone() }
    }

    /// The project's name.
    pub fn project_name(&self) -> &str {
        self.project.as_deref().unwrap_or("default")
    }

    /// Where its files are, or would be.
    pub fn home(&self) -> Result<Home> {
        Home::of(self)
    }

    /// The database, for a message. A URL may hold a password, so it is not shown.
    pub fn database_name(&self) -> String {
        match (&self.database_url, self.home()) {
            (None, Ok(home)) => home.path(db::FILE).display().to_string(),
            _ => "the database at NEXUS_DATABASE_URL".to_owned(),
        }
    }

    fn lost(&self, proof: &str) -> Error {
        Error::Damaged(format!(
            "{} is missing or empty, but {proof}. Put it back, or run `nexus restore BACKUP`. To start a new log, choose \
             another NEXUS_HOME",
            self.database_name()
        ))
    }
}

/// The project's database, or `None` if it never had a log.
fn find_log(place: &Place, home: &Home, access: Access) -> Result<Option<Db>> {
    if place.of_project(None).home()?.unfinished_copy().exists() {
        return Err(Error::Damaged(format!(
            "a backup or restore into {} has not finished. Make the backup again in a new folder, or run the restore \
             again",
            place.folder.display()
        )));
    }
    if let Some(db) = Db::find(place, home, access)? {
        return Ok(Some(db));
    }
    let Some(remnant) = home.remnant_of_log() else { return Ok(None) };
    // Another process may have made the log, and that file with it, since the first look.
    match Db::find(place, home, access)? {
        Some(db) => Ok(Some(db)),
        None => Err(place.lost(&format!("{} shows that there was a log", remnant.display()))),
    }
}

impl Store {
    /// Opens the default project in SQLite. On first use this makes the folder, the database and the first key.
    pub fn open(folder: &Path) -> Result<Self> {
        Self::connect(&Place::in_folder(folder))
    }

    /// Opens a project to write to it. The default project is made on first use, and any other must exist.
    pub fn connect(place: &Place) -> Result<Self> {
        if place.project.is_none() {
            return Self::create(place);
        }
        let mut store = Self::find(place, Access::Write)?;
        store.home.make_folders()?;
        store.check()?;
        Ok(store)
    }

    /// Opens a project, and makes it if it never had a log.
    pub fn create(place: &Place) -> Result<Self> {
        let home = place.home()?;
        let found = find_log(place, &home, Access::Write)?;
        home.make_folders()?;
        let db = match found {
            Some(db) => db,
            None => {
                home.begin_first_use()?;
                Db::create(place, &home)?
            }
        };
        home.end_first_use();
        let mut store = Self::new(db, place, home);
        store.check()?;
        Ok(store)
    }

    /// Opens a project that has a log. This makes no folder, key or table, and works on a read-only disk.
    pub fn existing(place: &Place) -> Result<Self> {
        let mut store = Self::unchecked(place)?;
        store.check()?;
        Ok(store)
    }

    /// As [`existing`](Self::existing), for a caller that wants what is left of a log that fails [`check`](Self::check).
    pub fn unchecked(place: &Place) -> Result<Self> {
        Self::find(place, Access::Any)
    }

    pub(crate) fn find(place: &Place, access: Access) -> Result<Self> {
        let home = place.home()?;
        match find_log(place, &home, access)? {
            Some(db) => Ok(Self::new(db, place, home)),
            None if place.project.is_some() => Err(place.lost(&format!("`{}` is a project", place.project_name()))),
            None if place.database_url.is_some() => Err(Error::NoLog(place.database_name())),
            None => Err(Error::NoLog(place.folder.display().to_string())),
        }
    }

    pub(crate) fn new(db: Db, place: &Place, home: Home) -> Self {
        Self { db, place: place.clone(), home, head: None, cache: RefCell::default(), signing: None }
    }

    /// Checks that the log ends where its checkpoint says, and is not behind its high-water mark.
    pub fn check(&mut self) -> Result<()> {
        self.read(|log| {
            log.checked_end()?;
            log.check_high_water(&log.note()?)
        })?;
        self.db.mark_sound()
    }

    /// Whether the database is on a disk, or a server, that takes no writes.
    pub fn is_read_only(&self) -> bool {
        self.db.is_read_only
    }

    /// Every project of this one's home, with the default project first. Call it on that one.
    pub fn all_projects(&mut self) -> Result<Vec<Place>> {
        let listed = self.read(|log| log.projects())?;
        for name in self.home.project_folders() {
            let home = self.place.of_project(Some(name.clone())).home();
            // A project that has no mark has no entries: making it was cut short.
            let has_entries = home.is_ok_and(|home| home.high_water_mark().0.exists());
            if has_entries && !listed.contains(&name) {
                return Err(Error::Damaged(format!(
                    "the project `{name}` has a log in this home, but is not in the list of projects. `nexus project \
                     create {name}` puts it back"
                )));
            }
        }
        let mut places = vec![self.place.clone()];
        places.extend(listed.into_iter().map(|name| self.place.of_project(Some(name))));
        Ok(places)
    }
}
