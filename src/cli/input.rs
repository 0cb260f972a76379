//! Files and folders on disk, and standard input, as sources.

use crate::error::{Error, Result};
use crate::import::containers::folder;
use crate::import::source::{OnDisk, Source};
use crate::limits;
use same_file::Handle;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use walkdir::WalkDir;

const STANDARD_INPUT: &str = "stdin";

#[derive(Clone)]
pub struct Input {
    name: String,
    size: u64,
    bytes: Bytes,
    folder: Option<Arc<Path>>,
    folder_number: usize,
    /// Clones share it.
    reached: Arc<AtomicU64>,
}

#[derive(Clone)]
enum Bytes {
    OnDisk(OnDisk),
    /// A pipe can be read only once, so it is copied to a file without a name, which leaves nothing behind.
    Spooled(Arc<std::sync::Mutex<File>>),
}

impl Input {
    /// The sources that some paths name. A folder stands for the files in it, at any depth.
    pub fn all<'a>(paths: impl Iterator<Item = &'a Path>) -> Result<Vec<Self>> {
        let mut folders = 0..;
        let open = |path: &Path| {
            let number = (path != Path::new("-") && path.is_dir()).then(|| folders.next()).flatten();
            let inputs = match number {
                Some(number) => Self::in_folder(path, number),
                None => Self::open(path).map(|input| vec![input]),
            };
            inputs.map_err(|error| error.in_file(&path.to_string_lossy()))
        };
        Ok(paths.map(open).collect::<Result<Vec<_>>>()?.concat())
    }

    /// The folder that was named, if it came from one.
    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Where it is on disk, unless it came through a pipe.
    pub fn path(&self) -> Option<&Path> {
        if let Bytes::OnDisk(file) = &self.bytes { Some(&file.path) } else { None }
    }

    /// Whether it was read from the file at `path`, by its name or as standard input.
    pub fn is_file(&self, path: &Path) -> bool {
        let own = match self.path() {
            Some(own) => Handle::from_path(own),
            None if self.name == STANDARD_INPUT => Handle::stdin(),
            None => return false,
        };
        // Opening a pipe to compare it would wait for its other end.
        path.is_file() && own.is_ok_and(|own| Handle::from_path(path).is_ok_and(|other| own == other))
    }

    /// Fails if it is a file on disk that has changed since it was opened.
    pub fn check_unchanged(&self) -> Result<()> {
        let Bytes::OnDisk(file) = &self.bytes else { return Ok(()) };
        file.check_unchanged().map_err(|error| error.in_file(&self.name))
    }

    /// A copy whose readers leave [`Self::reached`] alone, for hashing beside the analysis.
    pub fn uncounted(&self) -> Self {
        Self { reached: Arc::default(), ..self.clone() }
    }

    /// The offset of the latest read. It starts again with each pass over the file.
    pub fn reached(&self) -> u64 {
        self.reached.load(Ordering::Relaxed)
    }

    fn on_disk(name: String, path: &Path, details: &fs::Metadata) -> Self {
        let bytes = Bytes::OnDisk(OnDisk::new(path, details));
        Self { name, size: details.len(), bytes, folder: None, folder_number: 0, reached: Arc::default() }
    }

    fn open(path: &Path) -> Result<Self> {
        if path == Path::new("-") {
            return Self::spool(STANDARD_INPUT.to_owned(), io::stdin().lock());
        }
        let (name, details) =
            (path.file_name().unwrap_or_default().to_string_lossy().into_owned(), fs::metadata(path)?);
        if details.is_file() { Ok(Self::on_disk(name, path, &details)) } else { Self::spool(name, File::open(path)?) }
    }

    /// The files in the order of their paths. A link to a file counts, and a link to a folder is not followed.
    fn in_folder(root: &Path, folder_number: usize) -> Result<Vec<Self>> {
        let shown =
            |entry: &walkdir::DirEntry| entry.depth() == 0 || !folder::is_hidden(&entry.file_name().to_string_lossy());
        let (mut inputs, mut total, folder) = (Vec::new(), 0, Some(Arc::from(root)));
        for entry in WalkDir::new(root).into_iter().filter_entry(shown) {
            let path = entry.map_err(io::Error::from)?.into_path();
            let Some(details) = fs::metadata(&path).ok().filter(fs::Metadata::is_file) else { continue };
            let parts: Vec<_> =
                path.strip_prefix(root).unwrap_or(&path).iter().map(|part| part.to_string_lossy()).collect();
            inputs.push(Self {
                folder: folder.clone(),
                folder_number,
                ..Self::on_disk(parts.join("/"), &path, &details)
            });
            total += details.len();
            if inputs.len() > limits::MEMBERS {
                return Err(limits::too_many_members());
            } else if total > limits::INPUT_BYTES {
                return Err(limits::too_large().remedy("Name the files to audit."));
            }
        }
        if inputs.is_empty() {
            return Err(Error::input("the folder is empty"));
        }
        inputs.sort_by(|a, b| a.name.cmp(&b.name));
        let names = folder::names(&inputs.iter().map(|input| &input.name).collect::<Vec<_>>());
        Ok(inputs.into_iter().zip(names).filter_map(|(input, name)| Some(Self { name: name?, ..input })).collect())
    }

    fn spool(name: String, pipe: impl Read) -> Result<Self> {
        let mut file = tempfile::tempfile()?;
        let size = io::copy(&mut pipe.take(limits::INPUT_BYTES + 1), &mut file)?;
        Ok(Self {
            name,
            size,
            bytes: Bytes::Spooled(Arc::new(file.into())),
            folder: None,
            folder_number: 0,
            reached: Arc::default(),
        })
    }
}

/// One reader's own position in a shared file.
struct Position<'a>(&'a std::sync::Mutex<File>, u64);

impl Read for Position<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut file = self.0.lock().map_err(|_| io::Error::other("another reader failed"))?;
        io::Seek::seek(&mut *file, io::SeekFrom::Start(self.1))?;
        file.read(buffer).inspect(|&count| self.1 += count as u64)
    }
}

struct Counted<'a> {
    bytes: Box<dyn Read + 'a>,
    offset: u64,
    reached: &'a AtomicU64,
}

impl Read for Counted<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        self.offset += count as u64;
        self.reached.store(self.offset, Ordering::Relaxed);
        Ok(count)
    }
}

impl Source for Input {
    fn name(&self) -> &str {
        &self.name
    }

    fn size(&self) -> u64 {
        self.size
    }

    fn is_from_folder(&self) -> bool {
        self.folder.is_some()
    }

    fn folder_number(&self) -> usize {
        self.folder_number
    }

    fn open_at(&self, offset: u64) -> io::Result<Box<dyn Read + '_>> {
        let bytes: Box<dyn Read> = match &self.bytes {
            Bytes::OnDisk(file) => file.open_at(offset)?,
            Bytes::Spooled(file) => Box::new(Position(file, offset)),
        };
        Ok(Box::new(Counted { bytes, offset, reached: &self.reached }))
    }
}
