//! Writing a file whole or not at all: beside it, and then renamed over it.

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use lzma_rust2::{XzOptions, XzWriter};

use super::escape::Harmless;
use super::{cause, io_error, is_standard};
use crate::error::{Error, ErrorKind, Result, bail};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

#[derive(Clone, Copy)]
enum Packing {
    Plain,
    Gzip,
    Xz,
}

impl Packing {
    fn of(path: &Path) -> Result<Self> {
        let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
        Ok(match extension.as_deref() {
            Some("gz") => Self::Gzip,
            Some("xz") => Self::Xz,
            Some(other @ ("bz2" | "zst" | "zip" | "7z" | "lz4" | "lzma")) => {
                bail!(Unsupported: "{}: sy compresses to .gz and .xz, but not to .{other}", path.display())
            }
            _ => Self::Plain,
        })
    }
}

type Fill<'a> = Box<dyn FnOnce(&mut dyn Write) -> io::Result<()> + 'a>;

/// Writes a file, compressed if its name ends in `.gz` or `.xz`. One that exists keeps its mode and
/// its owner. `-`, a pipe, a device or an open descriptor is added to, as [`Harmless`] text.
pub(crate) fn write_whole(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_packed(path, Packing::of(path)?, Box::new(fill))
}

/// [`write_whole`] for a format that is gzip whatever its name.
pub(crate) fn write_gzip(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_packed(path, Packing::Gzip, Box::new(fill))
}

/// [`write_whole`] for a format that is not compressed whatever its name.
pub(crate) fn write_plain(path: &Path, fill: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    write_packed(path, Packing::Plain, Box::new(fill))
}

/// It is compiled once, and not for each caller.
fn write_packed(path: &Path, packing: Packing, fill: Fill) -> Result<()> {
    let stream = |sink: &mut dyn Write, fill| {
        let written = match packing {
            Packing::Plain => pack(&mut Harmless(sink), packing, fill),
            _ => pack(sink, packing, fill),
        };
        // A reader that has gone away is no error.
        written.or_else(|error| if error.kind() == io::ErrorKind::BrokenPipe { Ok(()) } else { Err(error) })
    };
    let target = destination(path);
    let written = match descriptor(&target).or(is_standard(path).then_some(1)) {
        Some(1) => {
            return stream(&mut io::stdout().lock(), fill)
                .map_err(|error| cause(&error).at("standard output"));
        }
        Some(2) => stream(&mut io::stderr().lock(), fill),
        _ if is_stream(path) => {
            File::options().append(true).open(path).and_then(|mut file| stream(&mut file, fill))
        }
        _ => draft_for(&target).and_then(|mut draft| {
            pack(draft.as_file_mut(), packing, fill)?;
            draft.as_file().sync_data()?;
            draft.persist(&target).map(drop).map_err(|failure| failure.error)
        }),
    };
    written.map_err(|error| io_error(path, &error))
}

fn pack(sink: &mut dyn Write, packing: Packing, fill: Fill) -> io::Result<()> {
    let buffered = |sink: &mut dyn Write| {
        let mut buffered = BufWriter::with_capacity(1 << 16, sink);
        fill(&mut buffered)?;
        buffered.into_inner().map(drop).map_err(io::Error::from)
    };
    match packing {
        Packing::Plain => buffered(sink).and_then(|()| sink.flush()),
        Packing::Gzip => {
            let mut packed = flate2::write::GzEncoder::new(sink, flate2::Compression::fast());
            buffered(&mut packed)?;
            packed.finish()?.flush()
        }
        Packing::Xz => {
            let mut packed = XzWriter::new(sink, XzOptions::with_preset(1))?;
            buffered(&mut packed)?;
            packed.finish()?.flush()
        }
    }
}

/// Where a write to `path` lands, whether or not a file is there yet. Links are followed, but not
/// that of an open descriptor: whoever opened it has decided what becomes of the file's contents.
pub(crate) fn destination(path: &Path) -> PathBuf {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some((folder, name)) = folder_of(&path).canonicalize().ok().zip(path.file_name()) else { break };
        // `file_name` passes over a final slash, with which the name can only be a folder's.
        if !path.as_os_str().as_encoded_bytes().ends_with(name.as_encoded_bytes()) {
            break;
        }
        path = folder.join(name);
        match path.read_link() {
            Ok(link) if descriptor(&path).is_none() => path = folder.join(link),
            _ => break,
        }
    }
    path
}

/// The number of the open descriptor that a [`destination`] names, as `/dev/stdout` does.
fn descriptor(target: &Path) -> Option<u32> {
    let folder = target.parent()?;
    let lists_them = folder == Path::new("/dev/fd") || folder.starts_with("/proc") && folder.ends_with("fd");
    lists_them.then(|| target.file_name()?.to_str()?.parse().ok())?
}

/// Whether a write to `path` adds to something, and replaces no file.
pub(crate) fn is_stream(path: &Path) -> bool {
    is_standard(path)
        || descriptor(&destination(path)).is_some()
        || path.metadata().is_ok_and(|file| !file.is_file())
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

/// An empty file that can take the place of `target`, unless that is protected against writing.
fn draft_for(target: &Path) -> io::Result<tempfile::NamedTempFile> {
    let old = match File::options().append(true).open(target) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => None,
        opened => Some(opened?.metadata()?),
    };
    let mut options = File::options();
    options.write(true).create_new(true);
    #[cfg(unix)]
    if old.is_some() {
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    }
    let draft =
        tempfile::Builder::new().prefix(".sy-").make_in(folder_of(target), |draft| options.open(draft))?;
    if let Some(old) = old {
        // Only root can give a file away, and some file systems have neither owners nor modes.
        #[cfg(unix)]
        {
            use std::os::unix::fs::{MetadataExt, fchown};
            let _ = fchown(&draft, Some(old.uid()), Some(old.gid()))
                .or_else(|_| fchown(&draft, None, Some(old.gid())));
        }
        let _ = draft.as_file().set_permissions(old.permissions());
    }
    Ok(draft)
}

/// Makes a folder and those above it, unless they exist.
pub(crate) fn create_folder(path: &Path) -> Result<()> {
    std::fs::create_dir_all(path).map_err(|error| io_error(path, &error))
}

/// Fails now if [`write_whole`] could not write `path`, so that long work is not lost at its end.
pub(crate) fn ensure_writable(path: &Path) -> Result<()> {
    Packing::of(path)?;
    let target = destination(path);
    if is_standard(path) {
        Ok(())
    } else if target.is_dir() {
        Err(Error::new("this is a folder, not a file").of_kind(ErrorKind::Io).in_file(path))
    } else if is_stream(path) {
        Ok(())
    } else {
        draft_for(&target).map(drop).map_err(|error| io_error(path, &error))
    }
}
